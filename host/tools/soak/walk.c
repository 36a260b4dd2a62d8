/* Seeded random walks over everything that the named scenarios do. */
#include "tools/soak/scenarios.h"
#include "tools/soak/script_builder.h"

/* --cycles counts the steps of all walks together. Short walks shrink well, and can be sharded. */
enum { WALK_STEPS = 100, FENCED_WALKS = 2 /* one in this many */ };

static const char *pick(struct script_builder *builder, const struct words *words) {
    return words->count ? words->items[random_below(builder, words->count)] : NULL;
}

static void say_of_actor(struct script_builder *builder, const char *verb,
                         const struct words *words) {
    const char *actor = pick(builder, &builder->cast);
    const char *word = words ? pick(builder, words) : NULL;
    if (actor && (word || !words)) script_say(&builder->script, verb, actor, word);
}

/* Otherwise a feature that both have might be linked in two ways, which the host refuses. */
static bool have_same_stand_ins(const struct target *a, const struct target *b) {
    for (size_t i = 0; i < a->stand_ins.count; i++) {
        if (!words_have(&b->stand_ins, a->stand_ins.items[i])) return false;
    }
    return a->stand_ins.count == b->stand_ins.count;
}

/* A feature's walk goes between two experiences that share it, and one that lacks it. */
static void step_switch(struct script_builder *builder) {
    static const char *const made_up[] = {"one", "two", "neither"};
    const struct campaign *campaign = builder->campaign;
    const struct targets *targets = &campaign->targets;
    if (!campaign->target->is_experience) {
        script_say(&builder->script, "switch", made_up[random_below(builder, COUNT_OF(made_up))],
                   NULL);
        return;
    }
    struct words files = {0};
    for (size_t i = 0; i < targets->count; i++) {
        const struct target *other = &targets->items[i];
        if (other->is_experience && !other->status && have_same_stand_ins(other, campaign->target))
            words_add(&files, other->file);
    }
    script_say(&builder->script, "switch", pick(builder, &files), NULL);
    words_free(&files);
}

static void step_spawn(struct script_builder *builder) {
    const char *class_name = pick(builder, &builder->interests->classes);
    if (class_name) build_spawn_one(builder, class_name);
}

static void step_destroy(struct script_builder *builder) {
    say_of_actor(builder, "destroy", NULL);
}

static void step_fact(struct script_builder *builder) {
    const struct interests *interests = builder->interests;
    bool own = random_below(builder, 3) && interests->facts.count;
    say_of_actor(builder, random_below(builder, 3) ? "ready" : "unready",
                 own ? &interests->facts : &interests->other_facts);
}

static void step_event(struct script_builder *builder) {
    const struct interests *interests = builder->interests;
    const struct audience *audience = &interests->own;
    bool is_own = audience->declared.count && random_below(builder, 2);
    const char *event = pick(builder, is_own ? &audience->declared : &audience->world_events);
    if (event && random_below(builder, 2)) {
        build_event(builder, "world", event);
        return;
    }
    const char *actor = pick(builder, &builder->cast);
    if (!is_own) event = pick(builder, &audience->actor_events);
    if (actor && event) build_event(builder, actor, event);
}

static void step_guess(struct script_builder *builder) {
    const struct interests *interests = builder->interests;
    const char *event = pick(builder, &interests->read.events);
    if (event && audience_may_hear(&interests->own, event) && random_below(builder, 2))
        build_event_as_read(builder, event);
    else
        build_shout(builder, &interests->own, random_below(builder, 2));
}

static void step_tick(struct script_builder *builder) {
    size_t most = random_below(builder, 8) ? 3 : 60;
    script_add(&builder->script, "tick %zu", 1 + random_below(builder, most));
}

static void step_world(struct script_builder *builder) {
    struct words cast = builder->cast;
    builder->cast = builder->other_cast;
    builder->other_cast = cast;
    builder->in_second = !builder->in_second;
    script_say(&builder->script, "world", builder->in_second ? "second" : "first", NULL);
}

static void step_fail(struct script_builder *builder) {
    script_add(&builder->script, "fail action %zu", 1 + random_below(builder, 4));
    build_enter(builder);
    script_add(&builder->script, "mend");
}

static void step_resume(struct script_builder *builder) {
    script_add(&builder->script, "resume");
}

/* Those that are listed more often are taken more often. The last is only for what is saveable. */
static void (*const steps[])(struct script_builder *builder) = {
    build_enter,  build_enter,  build_enter, build_leave, build_leave, build_reload, step_switch,
    step_spawn,   step_spawn,   step_spawn,  step_fact,   step_fact,   step_fact,    step_fact,
    step_event,   step_event,   step_tick,   step_tick,   step_tick,   step_world,   step_fail,
    step_destroy, step_destroy, step_guess,  step_resume};

static void try_walk(struct campaign *campaign, uint64_t number) {
    struct script_builder builder = build_blank(campaign);
    builder.random = campaign->seed * 0x9e3779b97f4a7c15U + number * 0xbf58476d1ce4e5b9U;
    if (number % FENCED_WALKS == 0 && interests_have_code(builder.interests))
        script_add(&builder.script, "fence");
    build_world(&builder, "second", "standalone");
    build_world(&builder, "first", "standalone");
    if (!campaign->target->is_experience) {
        script_say(&builder.script, "experience", "one", campaign->target->name);
        script_say(&builder.script, "experience", "two", campaign->target->name);
        script_say(&builder.script, "experience", "neither", NULL);
    }
    size_t choices = COUNT_OF(steps) - !campaign->interests.is_saveable;
    for (int i = 0; i < WALK_STEPS; i++) steps[random_below(&builder, choices)](&builder);
    struct trial trial = build_judge(&builder);
    trial_free(&trial);
}

uint64_t walks_count(const struct campaign *campaign) {
    return (campaign->cycles - 1) / WALK_STEPS + 1;
}

void soak_walks(struct campaign *campaign) {
    uint64_t count = walks_count(campaign);
    for (uint64_t i = 0; i < count && campaign_goes_on(campaign); i++) {
        progress_advance(&campaign->lab.share, (double)i / (double)count);
        if (campaign_takes_turn(campaign)) try_walk(campaign, i);
    }
}
