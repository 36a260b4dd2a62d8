/* The scenarios that compare one way of reaching a state with a plainer one. */
#include "tools/soak/scenarios.h"
#include "tools/soak/script_builder.h"

enum { MOST_ORDERS = 24 };

void soak_earlier_actors(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_populate(&builder, CLASSES_EARLY);
    build_enter(&builder);
    build_expect_baseline(&builder);
}

void soak_later_actors(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    build_populate(&builder, CLASSES_ALL);
    build_expect_baseline(&builder);
}

void soak_dead_actors(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_populate(&builder, CLASSES_EARLY);
    build_enter(&builder);
    build_populate(&builder, CLASSES_ALL);
    build_destroy(&builder);
    build_expect_baseline(&builder);
}

void soak_withdrawn_facts(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    build_cast(&builder, CLASSES_ALL);
    build_facts(&builder, "unready");
    build_facts(&builder, "ready");
    build_facts(&builder, "ready");
    build_expect_baseline(&builder);
}

/* Unloading wipes a plugin's statics, so it is tried again with the plugin kept loaded. */
void soak_reactivation(struct campaign *campaign) {
    for (int kept = 0; kept < 2; kept++) {
        struct script_builder builder = kept ? build_begin_kept(campaign) : build_begin(campaign);
        build_populate(&builder, CLASSES_EARLY);
        build_enter(&builder);
        build_leave(&builder);
        build_enter(&builder);
        build_cast(&builder, CLASSES_OWN);
        build_compare(&builder, "once");
        build_try(&builder);
    }
}

/* One actor at a time: which of several gets the first team or the first slot is rightly a matter
 * of order. Without code there is no such thing, and they can come together. */
void soak_arrival_order(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    for (size_t next = 0; next < interests->early_classes;) {
        struct script_builder builder = build_begin(campaign);
        build_enter(&builder);
        do build_spawn_one(&builder, interests->classes.items[next++]);
        while (next < interests->early_classes && !interests_have_code(interests));
        build_facts(&builder, "ready");
        build_compare(&builder, "last");
        build_try(&builder);
    }
}

/* Only code can rely on order. A peer that requires the target brings it in on both sides, which
 * then agree. */
void soak_activation_order(struct campaign *campaign) {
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
void soak_partners(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    for (size_t i = 0; i < interests->partners.count; i++) {
        struct script_builder builder = build_begin_fenced(campaign);
        build_enter(&builder);
        play_with_partner(&builder, interests->partners.items[i]);
        build_expect_baseline(&builder);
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

void soak_fact_order(struct campaign *campaign) {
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
        build_compare(&builder, "sorted");
        build_try(&builder);
    }
}

void soak_play(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_enter_populated(&builder);
    build_play(&builder, PLAY_FRAMES);
    build_expect_baseline(&builder);
}

void soak_own_script(struct campaign *campaign) {
    if (!campaign->interests.script.count) return;
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    build_own_script(&builder);
    struct verdict failure = build_expect_baseline(&builder);
    failure.cure = "mend that line of the manifest's soak script";
    if (failure.code) campaign_add(campaign, &failure, NULL, 0);
}

static void play_in(struct script_builder *builder, const char *world) {
    script_say(&builder->script, "world", world, NULL);
    words_free(&builder->cast);
    build_populate(builder, CLASSES_ALL);
    build_play(builder, FEW_FRAMES);
}

enum two_worlds { FIRST_BESIDE, SECOND_BESIDE, FIRST_AFTER };

/* The second world comes after the first and leaves before it, so whichever of them a static
 * remembers, one gets it wrong. */
static void try_two_worlds(struct campaign *campaign, enum two_worlds compared) {
    struct script_builder builder = build_blank(campaign);
    for (int second = 0; second < 2; second++) {
        const char *world = second ? "second" : "first";
        build_world(&builder, world, "standalone");
        build_enter(&builder);
        if (compared == FIRST_AFTER || (second && compared == SECOND_BESIDE))
            play_in(&builder, world);
    }
    play_in(&builder, "first");
    if (compared != FIRST_BESIDE) script_add(&builder.script, "world second");
    if (compared == FIRST_AFTER) {
        build_leave(&builder);
        play_in(&builder, "first");
    }
    build_compare(&builder, "alone");
    build_try(&builder);
}

/* Only code can tell the three apart. */
void soak_two_worlds(struct campaign *campaign) {
    if (!campaign->interests.is_data) {
        try_two_worlds(campaign, SECOND_BESIDE);
        try_two_worlds(campaign, FIRST_BESIDE);
    }
    try_two_worlds(campaign, FIRST_AFTER);
}

/* A client follows its server's experience by itself. */
void soak_server_and_client(struct campaign *campaign) {
    bool follows = campaign->target->is_experience;
    struct script_builder builder = build_blank(campaign);
    build_world(&builder, "server", "server");
    build_enter(&builder);
    build_populate(&builder, CLASSES_ALL);
    build_play(&builder, FEW_FRAMES);
    build_world(&builder, "client", "client");
    if (!follows) build_enter(&builder);
    build_play(&builder, FEW_FRAMES);
    script_add(&builder.script, "world server");
    build_populate(&builder, CLASSES_ALL);
    build_play(&builder, PLAY_FRAMES);
    build_destroy(&builder);
    build_leave(&builder);
    build_play(&builder, FEW_FRAMES);
    build_enter(&builder);
    build_play(&builder, FEW_FRAMES);
    build_try(&builder);
    if (follows || campaign->interests.is_data) return;

    for (int is_client = 0; is_client < 2; is_client++) {
        builder = build_blank(campaign);
        build_world(&builder, "main", is_client ? "client" : "server");
        build_enter_populated(&builder);
        build_play(&builder, FEW_FRAMES);
        build_expect_baseline(&builder);
    }
}

void soak_shared_feature(struct campaign *campaign) {
    for (int leaves = 0; leaves < 2; leaves++) {
        struct script_builder builder = build_begin(campaign);
        script_say(&builder.script, "experience", "one", campaign->target->name);
        script_say(&builder.script, "experience", "two", campaign->target->name);
        build_populate(&builder, CLASSES_EARLY);
        script_add(&builder.script, "switch one");
        script_add(&builder.script, "switch two");
        if (leaves) script_add(&builder.script, "switch none");
        build_compare(&builder, leaves ? "without" : "once");
        build_try(&builder);
    }
}
