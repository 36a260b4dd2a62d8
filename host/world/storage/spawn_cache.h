/* What spawning and ending come to in one page, worked out when its columns change and not for each
 * actor: a list of copies, and lists of callbacks.
 *
 * A spawn cache is only a shortcut. Where there is none, or a callback disturbs the actor or its
 * table, the general code carries on from the same masks. */
#ifndef DAVIT_WORLD_STORAGE_SPAWN_CACHE_H
#define DAVIT_WORLD_STORAGE_SPAWN_CACHE_H

#include "world/storage/table.h"

#include <string.h>

struct cached_copy {
    unsigned char *to;
    const unsigned char *from;
    size_t size;
    uint64_t *present;
};

/* Sets or clears one bit of a row, and calls back if there is a callback. */
struct cached_step {
    uint64_t *mask;
    davit_lifecycle_callback callback;
    unsigned char *bytes;
    size_t stride;
    const davit_table *calls;
    void *user, *state;
    const struct origin *batched; /* the column's, if its type takes batches; or NULL */
    uint64_t *then;          /* for a stop: cleared afterwards; `present` in a component's last */
    struct row_state during; /* for a start: what the row is while it runs */
};

struct spawn_cache {
    uint32_t revision; /* the table's `cache_revision` when it was made */
    bool places;       /* `copies` gives a new row its components */
    bool starts;       /* `start` is all that a new row's stages do */
    bool has_stop_callbacks;
    size_t capacity; /* in bytes, after this struct */
    struct cached_copy *copies, *copies_end;
    struct cached_step *start, *stop, *stop_end; /* the one list ends where the other begins */
};

/* NULL if the page can have none now. Only `may_allocate` lets it take memory. */
const struct spawn_cache *spawn_cache_make(struct page *page, bool may_allocate);

static inline const struct spawn_cache *spawn_cache_of(struct page *page, bool may_allocate) {
    const struct spawn_cache *cache = page->cache;
    return cache && cache->revision == page->table->cache_revision
               ? cache
               : spawn_cache_make(page, may_allocate);
}

static inline void spawn_cache_place(const struct spawn_cache *cache, size_t row) {
    for (const struct cached_copy *copy = cache->copies, *end = cache->copies_end; copy < end;
         copy++) {
        copy->present[row / 64] |= UINT64_C(1) << (row % 64);
        copy_small(copy->to + row * copy->size, copy->from, copy->size);
    }
}

static inline void spawn_cache_call(const struct cached_step *step, size_t row,
                                    davit_lifecycle *event) {
    event->scope.table = step->calls;
    event->component = step->bytes + row * step->stride;
    memcpy(&event->user, &step->user, 2 * sizeof(void *)); /* and `state` */
    if (UNLIKELY(step->batched)) {
        davit_lifecycle batch = *event;
        event_make_batch(&batch, step->batched, &event->actor, 1);
        step->callback(&batch);
    } else {
        step->callback(event);
    }
}

/* Runs a new row's component callbacks, and lets it play. False if it stopped part of the way
 * through a stage. */
ALWAYS_INLINE bool spawn_cache_start(const struct spawn_cache *cache, struct row row) {
    const uint32_t *departures = &row_world(row)->departures;
    const uint32_t before = *departures;
    const uint64_t bit = UINT64_C(1) << (row.index % 64);
    const size_t word = row.index / 64;
    struct row_state *state = row_state(row);
    struct start *start = &row_world(row)->ledger->start;
    davit_lifecycle event;
    event_begin(&event, row, DAVIT_END_NONE);
    for (const struct cached_step *step = cache->start, *end = cache->stop; step < end; step++) {
        step->mask[word] |= bit;
        if (UNLIKELY(!step->callback)) continue;
        *state = step->during;
        start->occasion = step->during.stage;
        spawn_cache_call(step, row.index, &event);
        if (UNLIKELY(*departures != before)) return false;
    }
    *state = (struct row_state){.stage = STAGE_PLAYING, .flags = ROW_RECEIVER | ROW_READY};
    row.page->playing.words[word] |= bit;
    return true;
}

/* Ends the components of a row that has no scopes and no overrides. False if it stopped part of the
 * way. */
ALWAYS_INLINE bool spawn_cache_stop(const struct spawn_cache *cache, struct row row,
                                    davit_end_reason reason) {
    const uint32_t *departures = &row_world(row)->departures;
    const uint32_t before = *departures;
    const uint64_t bit = UINT64_C(1) << (row.index % 64);
    davit_lifecycle event;
    event_begin(&event, row, reason);
    for (const struct cached_step *step = cache->stop, *end = cache->stop_end; step < end; step++) {
        uint64_t *word = &step->mask[row.index / 64];
        uint64_t was = *word;
        *word = was & ~bit;
        if ((was & bit) && step->callback) {
            spawn_cache_call(step, row.index, &event);
            if (UNLIKELY(*departures != before)) return false;
        }
        step->then[row.index / 64] &= ~bit;
    }
    return true;
}

#endif
