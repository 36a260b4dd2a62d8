/* The scenarios that look for growth. Each round runs a frame, which is when what was queued goes.
 */
#include "tools/soak/scenarios.h"
#include "tools/soak/script_builder.h"

#include <inttypes.h>

/* In fewer, a small array can double without leaving the blocks that malloc rounds up to. */
enum { LEAST_ROUNDS = 16 };

static void begin_loop(struct script_builder *builder, uint64_t rounds) {
    script_add(&builder->script, "repeat %" PRIu64, rounds < LEAST_ROUNDS ? LEAST_ROUNDS : rounds);
}

static void come_and_go(struct script_builder *builder) {
    words_free(&builder->cast);
    build_spawn(builder, CLASSES_ALL);
    build_facts(builder, "ready");
    script_add(&builder->script, "tick");
    build_events(builder);
}

/* Each load of a plugin with keep_mapped is meant to stay, so such a one is loaded only once. */
static struct script_builder begin_cycles(struct campaign *campaign) {
    if (!campaign->interests.keeps_mapped) return build_begin(campaign);
    struct script_builder builder = build_blank(campaign);
    build_keeper(&builder);
    return builder;
}

void soak_cycles(struct campaign *campaign) {
    struct script_builder builder = begin_cycles(campaign);
    build_spawn(&builder, CLASSES_EARLY);
    build_crowd(&builder, CLASSES_EARLY);
    build_facts(&builder, "ready");
    begin_loop(&builder, campaign->cycles);
    build_enter(&builder);
    come_and_go(&builder);
    build_leave(&builder);
    build_destroy(&builder);
    script_add(&builder.script, "end");
    struct tally tally;
    build_try(&builder, &tally);
    report_cycles(&campaign->report, &tally);
}

void soak_churn(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    begin_loop(&builder, campaign->cycles);
    come_and_go(&builder);
    build_destroy(&builder);
    script_add(&builder.script, "end");
    build_try(&builder, NULL);
    if (!campaign->interests.script.count) return;

    builder = begin_cycles(campaign);
    begin_loop(&builder, LEAST_ROUNDS);
    build_enter(&builder);
    build_own_script(&builder);
    build_leave(&builder);
    script_add(&builder.script, "clear");
    script_add(&builder.script, "tick");
    script_add(&builder.script, "end");
    build_try(&builder, NULL);
}

void soak_reloads(struct campaign *campaign) {
    if (campaign->interests.keeps_mapped) return;
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    build_spawn(&builder, CLASSES_ALL);
    build_facts(&builder, "ready");
    begin_loop(&builder, LEAST_ROUNDS);
    build_reload(&builder);
    script_add(&builder.script, "tick");
    script_add(&builder.script, "end");
    build_try(&builder, NULL);
}
