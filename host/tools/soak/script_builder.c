#include "tools/soak/script_builder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MULTIPLIED = 10000 };

struct script_builder build_blank(struct campaign *campaign) {
    return (struct script_builder){
        .campaign = campaign,
        .interests = &campaign->interests,
        .script = {.seed = campaign->seed, .paths = &campaign->target->paths}};
}

struct script_builder build_begin(struct campaign *campaign) {
    struct script_builder builder = build_blank(campaign);
    build_ground(&builder);
    return builder;
}

struct script_builder build_begin_fenced(struct campaign *campaign) {
    struct script_builder builder = build_blank(campaign);
    if (interests_have_code(builder.interests)) script_add(&builder.script, "fence");
    build_ground(&builder);
    return builder;
}

struct script_builder build_begin_kept(struct campaign *campaign) {
    struct script_builder builder = build_blank(campaign);
    script_add(&builder.script, "world keeper standalone");
    build_providers(&builder);
    build_enter(&builder);
    build_world(&builder, "main", "standalone");
    return builder;
}

struct trial build_judge(struct script_builder *builder) {
    words_free(&builder->cast);
    words_free(&builder->other_cast);
    return campaign_judge(builder->campaign, &builder->script);
}

void build_discard(struct script_builder *builder) {
    script_free(&builder->script);
    words_free(&builder->cast);
}

/* Zero if it is not this turn's, or has a verdict. */
static struct tally try_out(struct script_builder *builder) {
    struct trial trial = {0};
    if (campaign_takes_turn(builder->campaign)) trial = build_judge(builder);
    trial_free(&trial);
    build_discard(builder);
    return trial.tally.verdict.code ? (struct tally){0} : trial.tally;
}

struct loop_figures build_try(struct script_builder *builder) {
    return try_out(builder).loop;
}

struct verdict build_expect_baseline(struct script_builder *builder) {
    build_leave(builder);
    build_compare(builder, "without");
    return try_out(builder).first_failure;
}

/* A line for each word. `actor` may be NULL. */
static void say_each(struct script_builder *builder, const char *verb, const char *actor,
                     const struct words *words) {
    for (size_t i = 0; i < words->count; i++)
        script_say(&builder->script, verb, actor, words->items[i]);
}

void build_providers(struct script_builder *builder) {
    say_each(builder, "activate", NULL, &builder->interests->providers);
}

void build_ground(struct script_builder *builder) {
    say_each(builder, "activate", NULL, &builder->interests->footing);
}

void build_world(struct script_builder *builder, const char *name, const char *role) {
    script_say(&builder->script, "world", name, role);
    words_free(&builder->cast);
    build_ground(builder);
}

void build_enter(struct script_builder *builder) {
    const struct target *target = builder->campaign->target;
    if (target->is_experience)
        script_say(&builder->script, "switch", target->file, NULL);
    else
        script_say(&builder->script, "activate", target->name, NULL);
}

void build_leave(struct script_builder *builder) {
    const struct target *target = builder->campaign->target;
    if (target->is_experience)
        script_add(&builder->script, "switch none");
    else
        script_say(&builder->script, "deactivate", target->name, NULL);
}

void build_reload(struct script_builder *builder) {
    const struct target *target = builder->campaign->target;
    if (!target->is_experience) script_say(&builder->script, "reload", target->name, NULL);
}

void build_compare(struct script_builder *builder, const char *way) {
    const struct target *target = builder->campaign->target;
    bool is_of_feature = !target->is_experience && strcmp(way, "sorted") && strcmp(way, "alone");
    if (interests_have_code(builder->interests))
        script_say(&builder->script, "compare", way, is_of_feature ? target->name : NULL);
}

/* "name=cart1" for a Cart; "name=actor1" if the class's name would make an awkward one. */
static char *name_option(const char *class_name, unsigned number) {
    const char *bare = strrchr(class_name, ':');
    char stem[25] = "";
    if (sscanf(bare ? bare + 1 : class_name, "%24[A-Za-z]", stem) != 1) strcpy(stem, "actor");
    for (char *letter = stem; *letter; letter++) *letter |= 'a' - 'A';
    return text_format("name=%s%u", stem, number);
}

void build_spawn_one(struct script_builder *builder, const char *class_name) {
    char *option = name_option(class_name, ++builder->spawned);
    script_say(&builder->script, "spawn", class_name, option);
    words_add(&builder->cast, option + strlen("name="));
    free(option);
}

static bool is_among(const struct interests *interests, size_t class, enum classes classes) {
    return classes & (class < interests->early_classes ? CLASSES_EARLY : CLASSES_OWN);
}

void build_spawn(struct script_builder *builder, enum classes classes) {
    const struct words *all = &builder->interests->classes;
    for (size_t i = 0; i < all->count; i++) {
        if (is_among(builder->interests, i, classes)) build_spawn_one(builder, all->items[i]);
    }
}

void build_cast(struct script_builder *builder, enum classes classes) {
    build_spawn(builder, classes);
    build_facts(builder, "ready");
}

static void build_crowd(struct script_builder *builder, enum classes classes) {
    const struct words *all = &builder->interests->classes;
    char *option = text_format("count=%" PRIu64, builder->campaign->actors - 1);
    for (size_t i = 0; builder->campaign->actors > 1 && i < all->count; i++) {
        if (is_among(builder->interests, i, classes))
            script_say(&builder->script, "spawn", all->items[i], option);
    }
    free(option);
}

void build_facts(struct script_builder *builder, const char *verb) {
    for (size_t i = 0; i < builder->cast.count; i++) {
        say_each(builder, verb, builder->cast.items[i], &builder->interests->other_facts);
        say_each(builder, verb, builder->cast.items[i], &builder->interests->facts);
    }
}

void build_tags(struct script_builder *builder, const char *verb) {
    for (size_t i = 0; i < builder->cast.count; i++)
        say_each(builder, verb, builder->cast.items[i], &builder->interests->tags);
}

void build_populate(struct script_builder *builder, enum classes classes) {
    build_spawn(builder, classes);
    build_crowd(builder, classes);
    build_facts(builder, "ready");
}

void build_enter_populated(struct script_builder *builder) {
    build_populate(builder, CLASSES_EARLY);
    build_enter(builder);
    build_populate(builder, CLASSES_OWN);
}

/* To the last line. */
static void add_payload(struct script_builder *builder, const char *payload) {
    builder->sample.actor = builder->cast.count ? builder->cast.items[0] : "none";
    char *filled = sample_fill(payload ? payload + (*payload == ' ') : "", builder->sample);
    script_extend(&builder->script, filled);
    free(filled);
}

void build_event(struct script_builder *builder, const char *actor, const char *event) {
    script_say(&builder->script, actor ? "emit" : "broadcast", actor, event);
    add_payload(builder, payload_for(&builder->interests->declared, event));
}

void build_event_to_all(struct script_builder *builder, const char *event) {
    if (!words_have(&builder->interests->own.world_events, event))
        build_event(builder, "world", event);
    for (size_t i = 0; i < builder->cast.count; i++)
        build_event(builder, builder->cast.items[i], event);
}

void build_event_as_read(struct script_builder *builder, const char *event) {
    const char *payload = payload_for(&builder->interests->read, event);
    if (!payload) return;
    script_say(&builder->script, "send", event, NULL);
    add_payload(builder, payload);
}

void build_list(struct script_builder *builder, const char *verb, const struct words *words,
                bool backwards) {
    struct words line = {0};
    words_add(&line, verb);
    for (size_t i = 0; i < words->count; i++)
        words_add(&line, words->items[backwards ? words->count - 1 - i : i]);
    if (words->count) words_take(&builder->script.lines, words_join(&line, " "));
    words_free(&line);
}

/* One that is declared is never sent without its payload. */
void build_shout(struct script_builder *builder, const struct audience *audience, bool backwards) {
    struct words names = {0};
    bool shouts = audience->has_handler && builder->interests->may_shout;
    for (size_t i = 0; shouts && i < audience->names.count; i++) {
        const char *name = audience->names.items[i];
        if (!payload_for(&builder->interests->declared, name) &&
            !payload_for(&builder->interests->read, name))
            words_add(&names, name);
    }
    build_list(builder, "shout", &names, backwards);
    words_free(&names);
}

void build_events_for(struct script_builder *builder, const struct audience *audience) {
    const struct interests *interests = builder->interests;
    for (size_t i = 0; i < audience->actor_events.count; i++)
        build_event(builder, NULL, audience->actor_events.items[i]);
    for (size_t i = 0; i < audience->world_events.count; i++)
        build_event(builder, "world", audience->world_events.items[i]);
    for (size_t i = 0; i < interests->declared.events.count; i++) {
        const char *event = interests->declared.events.items[i];
        if (audience_may_pick(audience, event)) build_event_to_all(builder, event);
    }
    for (size_t i = 0; i < interests->read.events.count; i++) {
        const char *event = interests->read.events.items[i];
        if (audience_may_hear(audience, event)) build_event_as_read(builder, event);
    }
    build_shout(builder, audience, false);
}

void build_events(struct script_builder *builder) {
    build_events_for(builder, &builder->interests->own);
}

void build_play(struct script_builder *builder, int frames) {
    script_add(&builder->script, "tick");
    build_events(builder);
    script_add(&builder->script, "tick %d", frames);
}

void build_longest_wait(struct script_builder *builder) {
    const struct interests *interests = builder->interests;
    if (interests->delay_count)
        script_add(&builder->script, "jump %u", interests->delays[interests->delay_count - 1]);
}

void build_loop(struct script_builder *builder, unsigned times) {
    uint64_t cycles = builder->campaign->cycles;
    uint64_t rounds = cycles > MOST_MULTIPLIED && times ? cycles : cycles * times;
    script_add(&builder->script, "repeat %" PRIu64, rounds > LEAST_ROUNDS ? rounds : LEAST_ROUNDS);
}

void build_destroy(struct script_builder *builder) {
    say_each(builder, "destroy", NULL, &builder->cast);
    words_free(&builder->cast);
}

void build_own_script(struct script_builder *builder) {
    words_add_all(&builder->script.lines, &builder->interests->script);
}

size_t random_below(struct script_builder *builder, size_t bound) {
    /* Knuth's, from MMIX. */
    builder->random = builder->random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)((builder->random >> 33) % bound);
}
