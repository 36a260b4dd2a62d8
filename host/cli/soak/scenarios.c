/* The scenarios that compare a script with its control. */
#include "cli/soak/scenarios.h"

#include "cli/soak/draft.h"

enum { PLAY_FRAMES = 90, FEW_FRAMES = 5, MOST_ORDERS = 24 };

static void populate(struct draft *draft, enum classes classes) {
    draft_spawn(draft, classes);
    draft_crowd(draft, classes);
    draft_facts(draft, "ready");
}

static void play(struct draft *draft, int frames) {
    script_add(&draft->script, "tick");
    draft_events(draft);
    script_add(&draft->script, "tick %d", frames);
}

static void expect_baseline(struct draft *draft) {
    draft_leave(draft);
    draft_compare(draft, "without");
    draft_try(draft, NULL);
}

static void soak_earlier_actors(struct campaign *campaign) {
    struct draft draft = draft_begin(campaign);
    populate(&draft, CLASSES_EARLY);
    draft_enter(&draft);
    expect_baseline(&draft);
}

static void soak_later_actors(struct campaign *campaign) {
    struct draft draft = draft_begin(campaign);
    draft_enter(&draft);
    populate(&draft, CLASSES_ALL);
    expect_baseline(&draft);
}

static void soak_dead_actors(struct campaign *campaign) {
    struct draft draft = draft_begin(campaign);
    populate(&draft, CLASSES_EARLY);
    draft_enter(&draft);
    populate(&draft, CLASSES_ALL);
    draft_destroy(&draft);
    expect_baseline(&draft);
}

static void soak_withdrawn_facts(struct campaign *campaign) {
    struct draft draft = draft_begin(campaign);
    draft_enter(&draft);
    draft_spawn(&draft, CLASSES_ALL);
    draft_facts(&draft, "ready");
    draft_facts(&draft, "unready");
    draft_facts(&draft, "ready");
    draft_facts(&draft, "ready");
    expect_baseline(&draft);
}

/* Unloading wipes a plugin's statics, so it is tried again with the plugin kept loaded. */
static void soak_reactivation(struct campaign *campaign) {
    for (int kept = 0; kept < 2; kept++) {
        struct draft draft = kept ? draft_blank(campaign) : draft_begin(campaign);
        if (kept) draft_keeper(&draft);
        populate(&draft, CLASSES_EARLY);
        draft_enter(&draft);
        draft_leave(&draft);
        draft_enter(&draft);
        draft_spawn(&draft, CLASSES_OWN);
        draft_facts(&draft, "ready");
        draft_compare(&draft, "once");
        draft_try(&draft, NULL);
    }
}

/* One actor at a time: which of several gets the first team or the first slot is rightly a matter
 * of order. */
static void soak_arrival_order(struct campaign *campaign) {
    for (size_t i = 0; i < campaign->interests.early_classes; i++) {
        struct draft draft = draft_begin(campaign);
        draft_enter(&draft);
        draft_spawn_one(&draft, campaign->interests.classes.items[i]);
        draft_facts(&draft, "ready");
        draft_compare(&draft, "last");
        draft_try(&draft, NULL);
    }
}

/* Only code can rely on order. A peer that requires the target brings it in on both sides, which
 * then agree. */
static void soak_activation_order(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    const struct words *peers = &campaign->target->peers;
    for (size_t i = 0; i < peers->count && !interests->is_data; i++) {
        const char *peer = peers->items[i];
        if (words_have(&interests->ground, peer) || !word_compare(peer, campaign->target->name))
            continue;
        struct draft draft = draft_begin(campaign);
        draft_spawn(&draft, CLASSES_EARLY);
        draft_facts(&draft, "ready");
        draft_enter(&draft);
        script_say(&draft.script, "activate", peer, NULL);
        draft_compare(&draft, "last");
        draft_try(&draft, NULL);
    }
}

/* The digits of `number`, in factorial base, pick the facts. With too many for every order to be
 * tried, chance picks them. */
static void state_in_order(struct draft *draft, const char *actor, uint64_t number,
                           bool by_chance) {
    const struct words *facts = &draft->interests->facts;
    uint64_t random = draft->script.seed * MOST_ORDERS + number;
    uint64_t taken = 0;
    for (size_t left = facts->count; left > 0; number /= left--) {
        size_t skip = by_chance ? random_below(&random, left) : number % left;
        size_t index = 0;
        while (((taken >> index) & 1) || skip-- > 0) index++;
        taken |= UINT64_C(1) << index;
        script_say(&draft->script, "ready", actor, facts->items[index]);
    }
    const struct words *others = &draft->interests->other_facts;
    for (size_t i = 0; i < others->count; i++)
        script_say(&draft->script, "ready", actor, others->items[i]);
}

static void soak_fact_order(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    if (interests->facts.count + interests->other_facts.count < 2) return;
    uint64_t orders = 1;
    for (size_t i = 2; i <= interests->facts.count && orders <= MOST_ORDERS; i++) orders *= i;
    for (uint64_t order = 0; order < orders && order < MOST_ORDERS; order++) {
        struct draft draft = draft_begin(campaign);
        draft_enter(&draft);
        draft_spawn(&draft, CLASSES_ALL);
        for (size_t i = 0; i < draft.cast.count; i++)
            state_in_order(&draft, draft.cast.items[i], order, orders > MOST_ORDERS);
        script_add(&draft.script, "compare sorted");
        draft_try(&draft, NULL);
    }
}

static void soak_play(struct campaign *campaign) {
    struct draft draft = draft_begin(campaign);
    populate(&draft, CLASSES_EARLY);
    draft_enter(&draft);
    populate(&draft, CLASSES_OWN);
    play(&draft, PLAY_FRAMES);
    expect_baseline(&draft);
}

static void soak_own_script(struct campaign *campaign) {
    if (!campaign->interests.script.count) return;
    struct draft draft = draft_begin(campaign);
    draft_enter(&draft);
    draft_own_script(&draft);
    expect_baseline(&draft);
}

/* The second world comes after the first and leaves before it, so whichever of them a static
 * remembers, the first gets it wrong. */
static void soak_two_worlds(struct campaign *campaign) {
    struct draft draft = draft_blank(campaign);
    for (int second = 0; second < 2; second++) {
        draft_world(&draft, second ? "second" : "first", "standalone");
        draft_enter(&draft);
        populate(&draft, CLASSES_ALL);
        play(&draft, FEW_FRAMES);
    }
    words_free(&draft.cast);
    script_add(&draft.script, "world first");
    populate(&draft, CLASSES_ALL);
    play(&draft, FEW_FRAMES);
    script_add(&draft.script, "world second");
    draft_leave(&draft);
    script_add(&draft.script, "world first");
    populate(&draft, CLASSES_ALL);
    play(&draft, FEW_FRAMES);
    script_add(&draft.script, "compare alone");
    draft_try(&draft, NULL);
}

/* A client follows its server's experience by itself. */
static void soak_server_and_client(struct campaign *campaign) {
    bool follows = campaign->target->is_experience;
    struct draft draft = draft_blank(campaign);
    draft_world(&draft, "server", "server");
    draft_enter(&draft);
    populate(&draft, CLASSES_ALL);
    play(&draft, FEW_FRAMES);
    draft_world(&draft, "client", "client");
    if (!follows) draft_enter(&draft);
    play(&draft, FEW_FRAMES);
    script_add(&draft.script, "world server");
    populate(&draft, CLASSES_ALL);
    play(&draft, PLAY_FRAMES);
    draft_destroy(&draft);
    draft_leave(&draft);
    play(&draft, FEW_FRAMES);
    draft_enter(&draft);
    play(&draft, FEW_FRAMES);
    draft_try(&draft, NULL);
}

static void soak_shared_feature(struct campaign *campaign) {
    for (int leaves = 0; leaves < 2; leaves++) {
        struct draft draft = draft_begin(campaign);
        script_say(&draft.script, "experience", "one", campaign->target->name);
        script_say(&draft.script, "experience", "two", campaign->target->name);
        populate(&draft, CLASSES_EARLY);
        script_add(&draft.script, "switch one");
        script_add(&draft.script, "switch two");
        if (leaves) script_add(&draft.script, "switch none");
        draft_compare(&draft, leaves ? "without" : "once");
        draft_try(&draft, NULL);
    }
}

static void soak_reload(struct campaign *campaign) {
    struct draft draft = draft_begin(campaign);
    populate(&draft, CLASSES_EARLY);
    draft_enter(&draft);
    populate(&draft, CLASSES_OWN);
    draft_reload(&draft);
    expect_baseline(&draft);
    soak_reloads(campaign);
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
    {"random_walk", soak_walks, true},
    {"failed_allocation", soak_allocations, true},
};
const size_t scenario_count = COUNT_OF(scenarios);
