/* Work done each frame, over runs of adjacent actors. */
#ifndef DAVIT_TICK_H
#define DAVIT_TICK_H

#include "table.h"

typedef enum davit_tick_group {
    DAVIT_PRE_PHYSICS,
    DAVIT_START_PHYSICS,
    DAVIT_DURING_PHYSICS,
    DAVIT_END_PHYSICS,
    DAVIT_POST_PHYSICS,
    DAVIT_POST_UPDATE
} davit_tick_group;

enum { DAVIT_TICK_COLUMNS = 8 };

/* Actors that began play before this frame, and whose listed components are all active. One that
 * is destroyed during the call stays readable to its end; davit_actor_is_alive() tells. */
typedef struct davit_batch {
    uint32_t size;
    uint32_t count;
    davit_scope scope; /* the one that holds the tick */
    const davit_actor *actors;
    void *columns[DAVIT_TICK_COLUMNS]; /* an array of `count` for each type, in the order listed */
    void *user;
    void *state; /* as davit_world_state() */
    float dt;    /* seconds since this tick last ran */
    davit_tick_group group;
} davit_batch;

/* Within a group, ticks run by `after` and `before`, and then by name: never by the order of
 * activation. One with an `after` waits its turn even while no tick has that name.
 *
 * To name ticks, write "feature:name" for those of one feature. A bare name means the caller's own
 * ticks of that name; if it has none, those of the game and of the features that it requires; and
 * if they have none, all. A name that no tick of the world has had is no error, since one may come,
 * but the next frame logs one warning. */
struct davit_tick_desc {
    uint32_t size;
    davit_tick_group group;
    const char *name;
    const char *const *types; /* with none, `run` is called once a frame, with a count of 0 */
    const char *after;        /* names ticks of the group that run first, if there are any */
    double interval;          /* least seconds between runs */
    void (*run)(const davit_batch *batch);
    void *user;
    const char *before; /* names ticks of the group that run later, if there are any */
    const char *const *after_all, *const *before_all; /* more of each: see DAVIT_NAMES() */
};

/* Adds a tick, from the next frame on. One that would close a cycle is refused. */
static inline davit_status davit_tick_add(davit_scope scope, davit_tick_desc desc,
                                          davit_entry *entry) {
    desc.size = sizeof desc;
    return scope.table->tick_add(scope, &desc, entry);
}

/* Keeps the ticks that this names, present or future, from running while the entry lasts. */
static inline davit_status davit_tick_disable(davit_scope scope, const char *name,
                                              davit_entry *entry) {
    return scope.table->tick_disable(scope, name, entry);
}

#endif
