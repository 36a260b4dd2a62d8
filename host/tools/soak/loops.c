/* The scenarios that look for growth. Each round runs a frame, which is when what was queued goes.
 */
#include "tools/soak/scenarios.h"
#include "tools/soak/script_builder.h"

/* By default this outlasts a pool of 1,024 that is never given anything back. */
enum { POOL_TIMES = 6 };

static void come_and_go(struct script_builder *builder) {
    words_free(&builder->cast);
    build_cast(builder, CLASSES_ALL);
    script_add(&builder->script, "tick");
    build_events(builder);
}

/* Each load of a plugin with keep_mapped is meant to stay, so such a one is loaded only once. */
static struct script_builder begin_cycles(struct campaign *campaign) {
    return campaign->interests.keeps_mapped ? build_begin_kept(campaign) : build_begin(campaign);
}

static struct loop_figures try_cycles(struct script_builder *builder, unsigned times) {
    build_populate(builder, CLASSES_EARLY);
    build_loop(builder, times);
    build_enter(builder);
    come_and_go(builder);
    build_leave(builder);
    build_destroy(builder);
    script_add(&builder->script, "end");
    return build_try(builder);
}

static void try_churn(struct script_builder *builder, unsigned times) {
    build_enter(builder);
    build_loop(builder, times);
    come_and_go(builder);
    build_destroy(builder);
    script_add(&builder->script, "end");
    build_try(builder);
}

void soak_cycles(struct campaign *campaign) {
    struct script_builder builder = begin_cycles(campaign);
    campaign->outcome.cycles = try_cycles(&builder, 1);
}

/* What a plugin keeps until it is unloaded piles up only while another world keeps it loaded. */
void soak_other_worlds(struct campaign *campaign) {
    static const char *const roles[][2] = {
        {"standalone", "standalone"}, {"server", "client"}, {"client", "server"}};
    for (size_t i = 0; i < 2 * COUNT_OF(roles) && !campaign->outcome.findings.count; i++) {
        struct script_builder builder = build_blank(campaign);
        build_world(&builder, "keeper", roles[i / 2][0]);
        build_enter(&builder);
        build_cast(&builder, CLASSES_ALL);
        build_world(&builder, "main", roles[i / 2][1]);
        if (i % 2)
            try_churn(&builder, 0);
        else
            try_cycles(&builder, 0);
    }
}

/* The actors stay, so what ought to end with a fact does not end with them. */
void soak_flickering_facts(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    if (!interests->facts.count && !interests->other_facts.count && !interests->tags.count) return;
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    build_spawn(&builder, CLASSES_ALL);
    build_loop(&builder, POOL_TIMES);
    for (int is_withdrawn = 0; is_withdrawn < 2; is_withdrawn++) {
        build_facts(&builder, is_withdrawn ? "unready" : "ready");
        build_tags(&builder, is_withdrawn ? "untag" : "tag");
        script_add(&builder.script, "tick");
    }
    script_add(&builder.script, "end");
    build_try(&builder);
}

/* Actors come and go; and then they stay, while events come and timers fire. */
void soak_churn(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    bool has_plugin = !interests->is_data && !campaign->target->is_experience;
    struct script_builder builder = build_begin(campaign);
    try_churn(&builder, has_plugin ? POOL_TIMES : 1);
    if (has_plugin) {
        builder = build_begin(campaign);
        build_enter(&builder);
        build_cast(&builder, CLASSES_ALL);
        build_loop(&builder, 1);
        build_play(&builder, 1);
        build_longest_wait(&builder);
        script_add(&builder.script, "end");
        build_try(&builder);
    }
    if (!campaign->interests.script.count) return;

    builder = begin_cycles(campaign);
    build_loop(&builder, 0);
    build_enter(&builder);
    build_own_script(&builder);
    build_leave(&builder);
    script_add(&builder.script, "clear");
    script_add(&builder.script, "tick");
    script_add(&builder.script, "end");
    build_try(&builder);
}

void soak_reload(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_enter_populated(&builder);
    build_reload(&builder);
    build_expect_baseline(&builder);
    if (campaign->interests.keeps_mapped) return;

    builder = build_begin(campaign);
    build_enter(&builder);
    build_cast(&builder, CLASSES_ALL);
    build_loop(&builder, 0);
    build_reload(&builder);
    script_add(&builder.script, "tick");
    script_add(&builder.script, "end");
    build_try(&builder);
}
