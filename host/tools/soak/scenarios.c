/* The scenarios that have a fixed script, and the running of them all. */
#include "tools/soak/scenarios.h"

#include "tools/interrupt.h"
#include "tools/soak/script_builder.h"

#include <inttypes.h>
#include <string.h>

enum { PLAY_FRAMES = 90, FEW_FRAMES = 5, MOST_ORDERS = 24 };

static void populate(struct script_builder *builder, enum classes classes) {
    build_spawn(builder, classes);
    build_crowd(builder, classes);
    build_facts(builder, "ready");
}

static void play(struct script_builder *builder, int frames) {
    script_add(&builder->script, "tick");
    build_events(builder);
    script_add(&builder->script, "tick %d", frames);
}

static void expect_baseline(struct script_builder *builder) {
    build_leave(builder);
    build_compare(builder, "without");
    build_try(builder);
}

static void soak_earlier_actors(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    populate(&builder, CLASSES_EARLY);
    build_enter(&builder);
    expect_baseline(&builder);
}

static void soak_later_actors(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    populate(&builder, CLASSES_ALL);
    expect_baseline(&builder);
}

static void soak_dead_actors(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    populate(&builder, CLASSES_EARLY);
    build_enter(&builder);
    populate(&builder, CLASSES_ALL);
    build_destroy(&builder);
    expect_baseline(&builder);
}

static void soak_withdrawn_facts(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    build_cast(&builder, CLASSES_ALL);
    build_facts(&builder, "unready");
    build_facts(&builder, "ready");
    build_facts(&builder, "ready");
    expect_baseline(&builder);
}

/* Unloading wipes a plugin's statics, so it is tried again with the plugin kept loaded. */
static void soak_reactivation(struct campaign *campaign) {
    for (int kept = 0; kept < 2; kept++) {
        struct script_builder builder = kept ? build_begin_kept(campaign) : build_begin(campaign);
        populate(&builder, CLASSES_EARLY);
        build_enter(&builder);
        build_leave(&builder);
        build_enter(&builder);
        build_cast(&builder, CLASSES_OWN);
        build_compare(&builder, "once");
        build_try(&builder);
    }
}

/* One actor at a time: which of several gets the first team or the first slot is rightly a matter
 * of order. */
static void soak_arrival_order(struct campaign *campaign) {
    for (size_t i = 0; i < campaign->interests.early_classes; i++) {
        struct script_builder builder = build_begin(campaign);
        build_enter(&builder);
        build_spawn_one(&builder, campaign->interests.classes.items[i]);
        build_facts(&builder, "ready");
        build_compare(&builder, "last");
        build_try(&builder);
    }
}

/* Only code can rely on order. A peer that requires the target brings it in on both sides, which
 * then agree. */
static void soak_activation_order(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    const struct words *peers = &campaign->target->peers;
    for (size_t i = 0; i < peers->count && !interests->is_data; i++) {
        const char *peer = peers->items[i];
        if (words_have(&interests->ground, peer) || words_have(&interests->misfits, peer) ||
            !word_compare(peer, campaign->target->name))
            continue;
        struct script_builder builder = build_begin(campaign);
        build_cast(&builder, CLASSES_EARLY);
        build_enter(&builder);
        script_say(&builder.script, "activate", peer, NULL);
        build_compare(&builder, "last");
        build_try(&builder);
    }
}

/* The partner goes away under the target, comes back, and is reloaded. */
static void play_with_partner(struct script_builder *builder, const char *partner) {
    static const char *const verbs[] = {"deactivate", "activate", "reload"};
    for (size_t verb = 0; verb < COUNT_OF(verbs); verb++) {
        script_add(&builder->script, "tick %d", FEW_FRAMES);
        script_say(&builder->script, verbs[verb], partner, NULL);
        if (verb == 1) build_cast(builder, CLASSES_EARLY);
        build_events(builder);
    }
    script_add(&builder->script, "tick %d", FEW_FRAMES);
}

/* A latecomer may require the target, so there is no run without that to compare with. */
static void soak_partners(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    for (size_t i = 0; i < interests->partners.count; i++) {
        struct script_builder builder = build_begin(campaign);
        build_enter(&builder);
        play_with_partner(&builder, interests->partners.items[i]);
        expect_baseline(&builder);
    }
    for (size_t i = 0; i < interests->latecomers.count; i++) {
        struct script_builder builder = build_blank(campaign);
        build_providers(&builder);
        build_enter(&builder);
        script_say(&builder.script, "activate", interests->latecomers.items[i], NULL);
        play_with_partner(&builder, interests->latecomers.items[i]);
        build_try(&builder);
    }
}

/* The digits of `number`, in factorial base, pick the facts. With too many for every order to be
 * tried, chance picks them. */
static void state_in_order(struct script_builder *builder, const char *actor, uint64_t number,
                           bool by_chance) {
    const struct words *facts = &builder->interests->facts;
    builder->random = builder->script.seed * MOST_ORDERS + number;
    uint64_t taken = 0;
    for (size_t left = facts->count; left > 0; number /= left--) {
        size_t skip = by_chance ? random_below(builder, left) : number % left;
        size_t index = 0;
        while (((taken >> index) & 1) || skip-- > 0) index++;
        taken |= UINT64_C(1) << index;
        script_say(&builder->script, "ready", actor, facts->items[index]);
    }
    const struct words *others = &builder->interests->other_facts;
    for (size_t i = 0; i < others->count; i++)
        script_say(&builder->script, "ready", actor, others->items[i]);
}

static void soak_fact_order(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    if (interests->facts.count + interests->other_facts.count < 2) return;
    uint64_t orders = 1;
    for (size_t i = 2; i <= interests->facts.count && orders <= MOST_ORDERS; i++) orders *= i;
    for (uint64_t order = 0; order < orders && order < MOST_ORDERS; order++) {
        struct script_builder builder = build_begin(campaign);
        build_enter(&builder);
        build_spawn(&builder, CLASSES_ALL);
        for (size_t i = 0; i < builder.cast.count; i++)
            state_in_order(&builder, builder.cast.items[i], order, orders > MOST_ORDERS);
        script_add(&builder.script, "compare sorted");
        build_try(&builder);
    }
}

static void soak_play(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    populate(&builder, CLASSES_EARLY);
    build_enter(&builder);
    populate(&builder, CLASSES_OWN);
    play(&builder, PLAY_FRAMES);
    expect_baseline(&builder);
}

static void soak_own_script(struct campaign *campaign) {
    if (!campaign->interests.script.count) return;
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    build_own_script(&builder);
    expect_baseline(&builder);
}

/* The second world comes after the first and leaves before it, so whichever of them a static
 * remembers, the first gets it wrong. */
static void soak_two_worlds(struct campaign *campaign) {
    struct script_builder builder = build_blank(campaign);
    for (int second = 0; second < 2; second++) {
        build_world(&builder, second ? "second" : "first", "standalone");
        build_enter(&builder);
        populate(&builder, CLASSES_ALL);
        play(&builder, FEW_FRAMES);
    }
    words_free(&builder.cast);
    script_add(&builder.script, "world first");
    populate(&builder, CLASSES_ALL);
    play(&builder, FEW_FRAMES);
    script_add(&builder.script, "world second");
    build_leave(&builder);
    script_add(&builder.script, "world first");
    populate(&builder, CLASSES_ALL);
    play(&builder, FEW_FRAMES);
    script_add(&builder.script, "compare alone");
    build_try(&builder);
}

/* A client follows its server's experience by itself. */
static void soak_server_and_client(struct campaign *campaign) {
    bool follows = campaign->target->is_experience;
    struct script_builder builder = build_blank(campaign);
    build_world(&builder, "server", "server");
    build_enter(&builder);
    populate(&builder, CLASSES_ALL);
    play(&builder, FEW_FRAMES);
    build_world(&builder, "client", "client");
    if (!follows) build_enter(&builder);
    play(&builder, FEW_FRAMES);
    script_add(&builder.script, "world server");
    populate(&builder, CLASSES_ALL);
    play(&builder, PLAY_FRAMES);
    build_destroy(&builder);
    build_leave(&builder);
    play(&builder, FEW_FRAMES);
    build_enter(&builder);
    play(&builder, FEW_FRAMES);
    build_try(&builder);
}

static void soak_shared_feature(struct campaign *campaign) {
    for (int leaves = 0; leaves < 2; leaves++) {
        struct script_builder builder = build_begin(campaign);
        script_say(&builder.script, "experience", "one", campaign->target->name);
        script_say(&builder.script, "experience", "two", campaign->target->name);
        populate(&builder, CLASSES_EARLY);
        script_add(&builder.script, "switch one");
        script_add(&builder.script, "switch two");
        if (leaves) script_add(&builder.script, "switch none");
        build_compare(&builder, leaves ? "without" : "once");
        build_try(&builder);
    }
}

/* The scenarios that look for growth. Each round runs a frame, which is when what was queued goes.
 * In fewer rounds than this, a small array can double within the blocks that malloc rounds to. */
enum { LEAST_ROUNDS = 16 };

static void begin_loop(struct script_builder *builder, uint64_t rounds) {
    script_add(&builder->script, "repeat %" PRIu64, rounds < LEAST_ROUNDS ? LEAST_ROUNDS : rounds);
}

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

static void soak_cycles(struct campaign *campaign) {
    struct script_builder builder = begin_cycles(campaign);
    populate(&builder, CLASSES_EARLY);
    begin_loop(&builder, campaign->cycles);
    build_enter(&builder);
    come_and_go(&builder);
    build_leave(&builder);
    build_destroy(&builder);
    script_add(&builder.script, "end");
    struct tally tally = build_try(&builder);
    report_cycles(&campaign->report, &tally);
}

static void soak_churn(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    begin_loop(&builder, campaign->cycles);
    come_and_go(&builder);
    build_destroy(&builder);
    script_add(&builder.script, "end");
    build_try(&builder);
    if (!campaign->interests.script.count) return;

    builder = begin_cycles(campaign);
    begin_loop(&builder, LEAST_ROUNDS);
    build_enter(&builder);
    build_own_script(&builder);
    build_leave(&builder);
    script_add(&builder.script, "clear");
    script_add(&builder.script, "tick");
    script_add(&builder.script, "end");
    build_try(&builder);
}

static void soak_reload(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    populate(&builder, CLASSES_EARLY);
    build_enter(&builder);
    populate(&builder, CLASSES_OWN);
    build_reload(&builder);
    expect_baseline(&builder);
    if (campaign->interests.keeps_mapped) return;

    builder = build_begin(campaign);
    build_enter(&builder);
    build_cast(&builder, CLASSES_ALL);
    begin_loop(&builder, LEAST_ROUNDS);
    build_reload(&builder);
    script_add(&builder.script, "tick");
    script_add(&builder.script, "end");
    build_try(&builder);
}

/* A pointer, a static or a timer may show only in a new host, and a handle only in the same one. */
static const char *const resumes[] = {"resume afresh", "resume"};

static void expect_no_trace_of_load(struct script_builder *builder) {
    build_compare(builder, "unsaved");
    build_try(builder);
}

/* What follows a load. Time and new events can each show a difference, and each hide one. */
static const struct sequel {
    int frames;
    bool plays;
} sequels[] = {
    {0, false}, {PLAY_FRAMES, false}, {4 * PLAY_FRAMES, false}, {1, true}, {PLAY_FRAMES, true}};

static void try_resume(struct campaign *campaign, const char *resume, struct sequel sequel) {
    struct script_builder builder = build_begin(campaign);
    populate(&builder, CLASSES_EARLY);
    build_enter(&builder);
    populate(&builder, CLASSES_OWN);
    play(&builder, FEW_FRAMES);
    words_add(&builder.script.lines, resume);
    if (sequel.frames) script_add(&builder.script, "tick %d", sequel.frames);
    if (sequel.plays) {
        build_cast(&builder, CLASSES_ALL);
        play(&builder, FEW_FRAMES);
    }
    expect_no_trace_of_load(&builder);
}

/* After each line, but for the names that the console makes up, which a load does not keep. */
static void try_resumes_in_own_script(struct campaign *campaign, const char *resume) {
    const struct words *lines = &campaign->interests.script;
    struct script_builder builder = build_begin(campaign);
    size_t first = 0;
    for (size_t i = 0; i < lines->count; i++) first = strchr(lines->items[i], '@') ? i : first;
    build_enter(&builder);
    for (size_t i = 0; i < lines->count; i++) {
        words_add(&builder.script.lines, lines->items[i]);
        if (i >= first) words_add(&builder.script.lines, resume);
    }
    script_add(&builder.script, "tick %d", PLAY_FRAMES);
    expect_no_trace_of_load(&builder);
}

static void soak_saved_game(struct campaign *campaign) {
    for (size_t i = 0; i < COUNT_OF(resumes) && campaign->interests.is_saveable; i++) {
        for (size_t j = 0; j < COUNT_OF(sequels); j++) try_resume(campaign, resumes[i], sequels[j]);
        if (campaign->interests.script.count) try_resumes_in_own_script(campaign, resumes[i]);
    }
}

const struct scenario scenarios[] = {
    {"survey", soak_survey, true},
    {"earlier_actors", soak_earlier_actors, true},
    {"later_actors", soak_later_actors, true},
    {"dead_actors", soak_dead_actors, true},
    {"withdrawn_facts", soak_withdrawn_facts, false},
    {"reactivation", soak_reactivation, true},
    {"arrival_order", soak_arrival_order, false},
    {"activation_order", soak_activation_order, false},
    {"partners", soak_partners, false},
    {"fact_order", soak_fact_order, false},
    {"play", soak_play, true},
    {"own_script", soak_own_script, false},
    {"two_worlds", soak_two_worlds, true},
    {"server_and_client", soak_server_and_client, true},
    {"shared_feature", soak_shared_feature, false},
    {"failed_action", soak_actions, true},
    {"cycles", soak_cycles, true},
    {"churn", soak_churn, true},
    {"reload", soak_reload, false},
    {"saved_game", soak_saved_game, true},
    {"random_walk", soak_walks, true},
    {"failed_allocation", soak_allocations, true},
};
const size_t scenario_count = COUNT_OF(scenarios);

static bool applies(const struct campaign *campaign, const struct scenario *scenario) {
    bool is_wanted = campaign->chosen.count ? words_have(&campaign->chosen, scenario->name)
                                            : campaign->faults || scenario->run != soak_allocations;
    if (!is_wanted && scenario->run != soak_survey) return false;
    return scenario->suits_experiences || !campaign->target->is_experience;
}

static void soak_target(struct campaign *campaign) {
    const struct target *target = campaign->target;
    struct progress *progress = &campaign->lab.progress;
    for (size_t i = 0; i < scenario_count && campaign_goes_on(campaign); i++) {
        if (!applies(campaign, &scenarios[i])) continue;
        size_t index = (size_t)(target - campaign->targets.items);
        /* Each scenario counts afresh, so that shards agree whatever each of them has found. */
        campaign->turn = index + i;
        progress->target = target->name;
        progress->step = index * scenario_count + i;
        progress->within = 0;
        progress_show(progress, scenarios[i].name);
        report_begin_scenario(&campaign->report, scenarios[i].name);
        scenarios[i].run(campaign);
        report_end_scenario(&campaign->report);
    }
    interests_free(&campaign->interests);
}

void scenarios_run(struct campaign *campaign) {
    const struct targets *targets = &campaign->targets;
    campaign->lab.progress.steps = targets->count * scenario_count;
    for (size_t i = 0; i < targets->count && !interrupt_has_come(); i++) {
        campaign->target = &targets->items[i];
        campaign->abandoned = false;
        report_begin_target(&campaign->report, campaign->target);
        soak_target(campaign);
        progress_erase(&campaign->lab.progress);
        report_end_target(&campaign->report);
    }
}
