#include "cli/soak/draft.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct draft draft_blank(struct campaign *campaign) {
    return (struct draft){campaign, &campaign->interests, campaign_script(campaign), {0}, 0};
}

struct draft draft_begin(struct campaign *campaign) {
    struct draft draft = draft_blank(campaign);
    draft_ground(&draft);
    return draft;
}

void draft_try(struct draft *draft, struct tally *tally) {
    campaign_try(draft->campaign, &draft->script, tally);
    words_free(&draft->cast);
}

void draft_ground(struct draft *draft) {
    const struct words *ground = &draft->interests->ground;
    for (size_t i = 0; i < ground->count; i++)
        script_say(&draft->script, "activate", ground->items[i], NULL);
}

void draft_world(struct draft *draft, const char *name, const char *role) {
    script_say(&draft->script, "world", name, role);
    words_free(&draft->cast);
    draft_ground(draft);
}

void draft_keeper(struct draft *draft) {
    script_add(&draft->script, "world keeper standalone");
    draft_enter(draft);
    draft_world(draft, "main", "standalone");
}

void draft_enter(struct draft *draft) {
    const struct target *target = draft->campaign->target;
    if (target->is_experience)
        script_say(&draft->script, "switch", target->file, NULL);
    else
        script_say(&draft->script, "activate", target->name, NULL);
}

void draft_leave(struct draft *draft) {
    const struct target *target = draft->campaign->target;
    if (target->is_experience)
        script_add(&draft->script, "switch none");
    else
        script_say(&draft->script, "deactivate", target->name, NULL);
}

void draft_reload(struct draft *draft) {
    const struct target *target = draft->campaign->target;
    if (!target->is_experience) script_say(&draft->script, "reload", target->name, NULL);
}

void draft_compare(struct draft *draft, const char *way) {
    const struct target *target = draft->campaign->target;
    script_say(&draft->script, "compare", way, target->is_experience ? NULL : target->name);
}

/* "cart1" for a Cart; "actor1" if the class's name would make an awkward one. */
static char *name_actor(const char *class_name, unsigned number) {
    const char *bare = strrchr(class_name, ':');
    char stem[25] = "";
    if (sscanf(bare ? bare + 1 : class_name, "%24[A-Za-z]", stem) != 1) strcpy(stem, "actor");
    for (char *letter = stem; *letter; letter++) *letter |= 'a' - 'A';
    return text_format("%s%u", stem, number);
}

static void spawn_with(struct draft *draft, const char *class_name, char *option) {
    script_say(&draft->script, "spawn", class_name, option);
    free(option);
}

void draft_spawn_one(struct draft *draft, const char *class_name) {
    char *name = name_actor(class_name, ++draft->spawned);
    spawn_with(draft, class_name, text_format("name=%s", name));
    words_add(&draft->cast, name);
    free(name);
}

static bool is_among(const struct interests *interests, size_t class, enum classes classes) {
    return classes & (class < interests->early_classes ? CLASSES_EARLY : CLASSES_OWN);
}

void draft_spawn(struct draft *draft, enum classes classes) {
    const struct words *all = &draft->interests->classes;
    for (size_t i = 0; i < all->count; i++) {
        if (is_among(draft->interests, i, classes)) draft_spawn_one(draft, all->items[i]);
    }
}

void draft_crowd(struct draft *draft, enum classes classes) {
    const struct words *all = &draft->interests->classes;
    uint64_t count = draft->campaign->actors - 1;
    for (size_t i = 0; count && i < all->count; i++) {
        if (is_among(draft->interests, i, classes))
            spawn_with(draft, all->items[i], text_format("count=%" PRIu64, count));
    }
}

static void say_each(struct draft *draft, const char *verb, const char *actor,
                     const struct words *words) {
    for (size_t i = 0; i < words->count; i++)
        script_say(&draft->script, verb, actor, words->items[i]);
}

void draft_facts(struct draft *draft, const char *verb) {
    for (size_t i = 0; i < draft->cast.count; i++) {
        say_each(draft, verb, draft->cast.items[i], &draft->interests->other_facts);
        say_each(draft, verb, draft->cast.items[i], &draft->interests->facts);
    }
}

void draft_events(struct draft *draft) {
    const struct words *events = &draft->interests->actor_events;
    for (size_t i = 0; i < events->count; i++)
        script_say(&draft->script, "broadcast", events->items[i], NULL);
    say_each(draft, "emit", "world", &draft->interests->world_events);
}

void draft_destroy(struct draft *draft) {
    for (size_t i = 0; i < draft->cast.count; i++)
        script_say(&draft->script, "destroy", draft->cast.items[i], NULL);
    words_free(&draft->cast);
}

void draft_own_script(struct draft *draft) {
    const struct words *lines = &draft->interests->script;
    for (size_t i = 0; i < lines->count; i++) words_add(&draft->script.lines, lines->items[i]);
}

size_t random_below(uint64_t *state, size_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U; /* Knuth's, from MMIX */
    return (size_t)((*state >> 33) % bound);
}
