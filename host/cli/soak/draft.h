/* The pieces that scenarios make their scripts of. */
#ifndef DAVIT_CLI_SOAK_DRAFT_H
#define DAVIT_CLI_SOAK_DRAFT_H

#include "cli/soak/campaign.h"

struct draft {
    struct campaign *campaign;
    const struct interests *interests;
    struct script script;
    struct words cast; /* the named actors that facts and destroys go to */
    unsigned spawned;  /* numbers their names */
};

/* Classes to spawn: those that are there without the target, its own, or both. */
enum classes { CLASSES_EARLY = 1, CLASSES_OWN = 2, CLASSES_ALL = 3 };

struct draft draft_blank(struct campaign *campaign);
/* One that starts by activating the ground: all that the target requires. */
struct draft draft_begin(struct campaign *campaign);
/* Hands it to campaign_try(), and frees it. */
void draft_try(struct draft *draft, struct tally *tally);

void draft_ground(struct draft *draft);
/* Makes a world and goes there, with a new cast, and activates the ground. */
void draft_world(struct draft *draft, const char *name, const char *role);
/* Keeps the target loaded, with its statics, in a world of its own; then starts the world `main`.
 */
void draft_keeper(struct draft *draft);

/* Activates the target or switches to it, and the reverse. */
void draft_enter(struct draft *draft);
void draft_leave(struct draft *draft);
void draft_reload(struct draft *draft);
void draft_compare(struct draft *draft, const char *way);

/* Spawns one named actor of a class, and adds it to the cast. */
void draft_spawn_one(struct draft *draft, const char *class_name);
/* The same for each class. */
void draft_spawn(struct draft *draft, enum classes classes);
/* Spawns the rest of --actors, without names. */
void draft_crowd(struct draft *draft, enum classes classes);
/* These concern the whole cast. Destroying empties it. */
void draft_facts(struct draft *draft, const char *verb);
void draft_destroy(struct draft *draft);
/* Sends each event that the target listens to. */
void draft_events(struct draft *draft);
/* The manifest's own script. */
void draft_own_script(struct draft *draft);

/* The next of a sequence that depends only on `*state`, from 0 to below `bound`. */
size_t random_below(uint64_t *state, size_t bound);

#endif
