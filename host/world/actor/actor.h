/* Spawning actors, taking them through their stages, and ending them. */
#ifndef DAVIT_WORLD_ACTOR_ACTOR_H
#define DAVIT_WORLD_ACTOR_ACTOR_H

#include "world/storage/table.h"

struct spawn {
    struct class *class;
    struct row owner, root;
    const davit_value *components; /* as in davit_spawn_desc, named as the scope sees them */
    void *object;
    uint16_t flags; /* ROW_PLACED, ROW_DEFERRED or ROW_MIRRORED */
    bool own_root;
    uint32_t stamp; /* if it is not to be counted for one; see scope/start.h */
};

/* Makes an actor and its components, and runs no callback. Until actor_advance() it has reached
 * no stage, so ending it runs none either. */
davit_status actor_allocate(struct scope *scope, const struct spawn *spawn, struct row *row);
/* Runs its stages up to and including `last`, unless it is deferred, delayed or destroyed first.
 * One that was delayed goes all the way when it is let go. */
void actor_advance(struct row row, enum stage last);
/* The same from a given stage, inside a dispatch bracket that is named `spawn_frame`. */
void actor_run_stages(struct row row, enum stage first, enum stage last);
extern const char spawn_frame[];
/* actor_allocate(), and then actor_advance(). */
davit_status actor_spawn(struct scope *scope, const struct spawn *spawn, davit_actor *actor);
/* Takes a new actor through all its stages. `cache` is its page's, as when it was placed, or NULL.
 */
void actor_start(const struct spawn_cache *cache, struct row row);
/* Spawns an actor that has no owner, root, object or flags beside the last of its class, if the
 * spawn cache that was made for that one still holds. Otherwise it does nothing, and gives false.
 */
bool actor_spawn_again(struct scope *scope, const struct symbol *class,
                       const davit_value *components, davit_actor *actor, davit_status *status);
/* The child actor that a re-rooting component will live on. */
davit_status carrier_allocate(struct row parent, struct type *type, struct row *carrier);
davit_status actor_finish(struct row row);

COLD davit_status actor_refuse_destroy(struct row row);

/* Refuses the host's own actors, and a client's copies. */
static inline davit_status actor_check_destroy(struct row row) {
    return UNLIKELY(!row.page->table->class->receiver || row_has(row, ROW_MIRRORED))
               ? actor_refuse_destroy(row)
               : DAVIT_OK;
}

/* Destroys a living actor for a caller: held back until the commit if a change did not spawn it. */
davit_status actor_destroy(struct row row);
/* Ends it and all that it owns: now, or when its world unlocks. It cannot fail. */
void actor_end(struct row row, davit_end_reason reason);
/* While a callback runs on a pinned actor, destroying it waits, as under a lock. */
struct pin {
    struct row row;
    struct row doomed; /* it, or the owner that it is to end with */
    struct pin *outer;
};

void actor_pin(struct pin *pin, struct row row);
void actor_unpin(const struct pin *pin);

/* Ends all its actors, and refuses new ones. */
void table_end_actors(struct table *table, davit_end_reason reason);
/* Leaves its ending or, if it lives, what follows from a withdrawn fact, to world_end_doomed(). */
void row_hold_back(struct row row);
/* Does what was held back. */
void world_end_doomed(struct world *world);

/* Says what is wrong with reaching for an actor, if anything is. */
COLD davit_status actor_check_found(struct world *world, davit_actor actor, struct row row);

/* An actor of this world that has not finished ending, or an error. */
static inline davit_status actor_find_any(struct world *world, davit_actor actor, struct row *row) {
    *row = directory_find(&world->runtime->directory, actor);
    if (row->page && row->page->world == world && !UNLIKELY(world->runtime->constructing))
        return DAVIT_OK;
    davit_status status = actor_check_found(world, actor, *row);
    return row->page || status ? status : DAVIT_STALE;
}

/* The same, for a living one. */
static inline davit_status actor_find(struct world *world, davit_actor actor, struct row *row) {
    TRY(actor_find_any(world, actor, row));
    return row_has(*row, ROW_DEAD) ? fail(world->base, DAVIT_STALE, "the actor has been destroyed")
                                   : DAVIT_OK;
}

/* Refuses what a construct callback may not do. */
davit_status actor_check_constructing(struct runtime *runtime, const char *what);
/* Refuses to change, on a client, what the server decides. */
davit_status actor_check_authority(struct row row, const char *what);
const char *row_class_name(struct row row);

davit_status actor_delay(struct scope *scope, struct row row, davit_entry *handle);
void actor_end_delays(struct row row);
davit_status actor_await(struct scope *scope, struct row row, davit_actor_callback constructed,
                         void *user, davit_entry *handle);

/* Runs one callback of a class, in the actor's scope. */
void class_call(const struct class *class, davit_lifecycle_callback callback, struct row row,
                davit_end_reason reason);

davit_status world_anchor(struct world *world, struct row *anchor);

/* Commits a reload: the old classes end their part in each actor, and the new ones start theirs. */
void tables_rebind_classes(struct table *chosen);

#endif
