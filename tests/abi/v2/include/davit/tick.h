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

enum {
    /* Its batches may have holes, so they stay long however many actors have gone. It has to loop
     * with DAVIT_BATCH_EACH(). */
    DAVIT_TICK_MASKED = 1,
    /* It writes only the components of its batch, and reads nothing that another batch writes. So
     * batches may run at once, on the threads of the game's `parallel_for`.
     *
     * With threads or without, every call to the host, through any scope, is refused as
     * DAVIT_WRONG_STAGE and logged. These work: davit_event_post(), whose events keep the order of
     * the batches; davit_fail(), whose cause is logged; davit_error(); and davit_pause_resume(). */
    DAVIT_TICK_PARALLEL = 2
};

/* Not for direct use. With it, the loops of davit.hpp hand back a masked batch that is out of date.
 */
typedef struct davit_detail_progress {
    const uint32_t *departures; /* changes when an actor may have left; NULL in a parallel tick */
    uint32_t done;              /* the batch's count; if it is lowered, the rest is offered again */
    uint32_t reserved;
} davit_detail_progress;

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
    /* NULL unless there are holes, which takes DAVIT_TICK_MASKED. Then place i holds an actor only
     * if bit i % 64 of mask[i / 64] is set, and no other place may be read or written. */
    const uint64_t *mask;
    davit_detail_progress *progress;
} davit_batch;

/* Runs the next statement for each actor of any batch, in order, with its place as a uint32_t:
 *
 *     DAVIT_BATCH_EACH(i, batch) positions[i].x += velocities[i].x * batch->dt;
 *
 * `break` and `continue` work as in any loop. */
#define DAVIT_BATCH_EACH(index, batch)                                                             \
    for (davit_detail_cursor davit_at_##index = davit_detail_begin(batch);                         \
         davit_detail_next_word(&davit_at_##index);)                                               \
        for (uint32_t index = 0; davit_detail_peek(&davit_at_##index, &(index));                   \
             davit_at_##index.bits &= davit_at_##index.bits - 1)

/* The parts of that loop, which are not for direct use. */
typedef struct davit_detail_cursor {
    const uint64_t *mask;
    uint64_t bits; /* the places that are left, among the 64 from `first` */
    uint32_t first, count;
} davit_detail_cursor;

static inline davit_detail_cursor davit_detail_begin(const davit_batch *batch) {
    davit_detail_cursor cursor = {batch->mask, 0, 0U - 64, batch->count};
    return cursor;
}

/* Places are left over only after a `break`. */
static inline bool davit_detail_next_word(davit_detail_cursor *cursor) {
    if (cursor->bits || (cursor->first += 64) >= cursor->count) return false;
    cursor->bits = cursor->mask ? cursor->mask[cursor->first / 64] : UINT64_MAX;
    if (cursor->count - cursor->first < 64) cursor->bits &= ~(UINT64_MAX << cursor->count % 64);
    return true;
}

static inline bool davit_detail_peek(const davit_detail_cursor *cursor, uint32_t *index) {
    if (!cursor->bits) return false;
#ifdef __GNUC__
    *index = cursor->first + (uint32_t)__builtin_ctzll(cursor->bits);
#else
    for (*index = cursor->first; !(cursor->bits >> *index % 64 & 1);) ++*index;
#endif
    return true;
}

/* Within a group, ticks run by `after` and `before`, and then by name: never by the order of
 * activation. One with an `after` waits its turn even while no tick has that name.
 *
 * "feature:name" names the ticks of one feature, and a bare name those of all. A name that no tick
 * of the world has had is no error, since one may come, but the next frame logs one warning. */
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
    uint64_t flags;                                   /* DAVIT_TICK_..., for a tick with types */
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
