/* Seeded random walks over everything that the named scenarios do. */
#include "tools/soak/scenarios.h"
#include "tools/soak/script_builder.h"

/* --cycles counts the steps of all walks together. Short walks shrink well, and can be sharded. */
enum { WALK_STEPS = 100 };

struct walk {
    struct script_builder builder;
    uint64_t random;
    struct words other_cast; /* of the world that it is not in */
    bool in_second;
};

static const char *pick(struct walk *walk, const struct words *words) {
    return words->count ? words->items[random_below(&walk->random, words->count)] : NULL;
}

static void say_of_actor(struct walk *walk, const char *verb, const struct words *words) {
    const char *actor = pick(walk, &walk->builder.cast);
    const char *word = words ? pick(walk, words) : NULL;
    if (actor && (word || !words)) script_say(&walk->builder.script, verb, actor, word);
}

static void step_enter(struct walk *walk) {
    build_enter(&walk->builder);
}

static void step_leave(struct walk *walk) {
    build_leave(&walk->builder);
}

static void step_reload(struct walk *walk) {
    build_reload(&walk->builder);
}

/* A feature's walk goes between two experiences that share it, and one that lacks it. */
static void step_switch(struct walk *walk) {
    static const char *const made_up[] = {"one", "two", "neither"};
    const struct campaign *campaign = walk->builder.campaign;
    const struct targets *targets = campaign->targets;
    if (!campaign->target->is_experience) {
        script_say(&walk->builder.script, "switch",
                   made_up[random_below(&walk->random, COUNT_OF(made_up))], NULL);
        return;
    }
    struct words files = {0};
    for (const struct target *other = targets->items; other < targets->items + targets->count;
         other++) {
        if (other->is_experience && !other->status) words_add(&files, other->file);
    }
    script_say(&walk->builder.script, "switch", pick(walk, &files), NULL);
    words_free(&files);
}

static void step_spawn(struct walk *walk) {
    const char *class_name = pick(walk, &walk->builder.interests->classes);
    if (class_name) build_spawn_one(&walk->builder, class_name);
}

static void step_destroy(struct walk *walk) {
    say_of_actor(walk, "destroy", NULL);
}

static void step_fact(struct walk *walk) {
    const struct interests *interests = walk->builder.interests;
    bool own = random_below(&walk->random, 3) && interests->facts.count;
    say_of_actor(walk, random_below(&walk->random, 3) ? "ready" : "unready",
                 own ? &interests->facts : &interests->other_facts);
}

static void step_event(struct walk *walk) {
    const char *event = pick(walk, &walk->builder.interests->world_events);
    if (event && random_below(&walk->random, 2))
        script_say(&walk->builder.script, "emit", "world", event);
    else
        say_of_actor(walk, "emit", &walk->builder.interests->actor_events);
}

static void step_tick(struct walk *walk) {
    size_t most = random_below(&walk->random, 8) ? 3 : 60;
    script_add(&walk->builder.script, "tick %zu", 1 + random_below(&walk->random, most));
}

static void step_world(struct walk *walk) {
    struct words cast = walk->builder.cast;
    walk->builder.cast = walk->other_cast;
    walk->other_cast = cast;
    walk->in_second = !walk->in_second;
    script_say(&walk->builder.script, "world", walk->in_second ? "second" : "first", NULL);
}

static void step_fail(struct walk *walk) {
    script_add(&walk->builder.script, "fail action %zu", 1 + random_below(&walk->random, 4));
    build_enter(&walk->builder);
    script_add(&walk->builder.script, "mend");
}

/* Those that are listed more often are taken more often. */
static void (*const steps[])(struct walk *walk) = {
    step_enter,  step_enter, step_enter, step_leave,   step_leave,  step_reload,
    step_switch, step_spawn, step_spawn, step_spawn,   step_fact,   step_fact,
    step_fact,   step_fact,  step_event, step_event,   step_tick,   step_tick,
    step_tick,   step_world, step_fail,  step_destroy, step_destroy};

static void try_walk(struct campaign *campaign, uint64_t number) {
    struct walk walk = {.builder = build_blank(campaign), .random = campaign->seed};
    walk.random = walk.random * 0x9e3779b97f4a7c15U + number * 0xbf58476d1ce4e5b9U;
    struct script *script = &walk.builder.script;
    build_world(&walk.builder, "second", "standalone");
    build_world(&walk.builder, "first", "standalone");
    if (!campaign->target->is_experience) {
        script_say(script, "experience", "one", campaign->target->name);
        script_say(script, "experience", "two", campaign->target->name);
        script_say(script, "experience", "neither", NULL);
    }
    for (int i = 0; i < WALK_STEPS; i++) steps[random_below(&walk.random, COUNT_OF(steps))](&walk);
    struct trial trial = campaign_judge(campaign, script);
    trial_free(&trial);
    words_free(&walk.builder.cast);
    words_free(&walk.other_cast);
}

void soak_walks(struct campaign *campaign) {
    uint64_t count = (campaign->cycles - 1) / WALK_STEPS + 1;
    for (uint64_t i = 0; i < count && campaign_goes_on(campaign); i++) {
        progress_advance(&campaign->progress, (double)i / (double)count);
        if (campaign_takes_turn(campaign)) try_walk(campaign, i);
    }
}
