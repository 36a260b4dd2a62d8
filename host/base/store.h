/* Where the values of text and list fields live. Such a field holds only an id, so a component is
 * plain bytes. A value never changes, and an id is never used again.
 *
 * Copies of an id cannot be counted, so values are collected: see host_collect(). */
#ifndef DAVIT_BASE_STORE_H
#define DAVIT_BASE_STORE_H

#include "base/map.h"

struct stored {
    struct stored *older, *same_hash;
    uint64_t id;
    uint64_t hash;   /* as values_hash() gives it */
    uint64_t fits;   /* the signature of a shape that it is known to have, or 0 */
    bool has_actors; /* at any depth */
    bool is_kept;
    davit_value value[]; /* a TEXT or a LIST, followed by all that it points at */
};

/* NULL for 0, for an id that has been collected, and for any other bytes. */
static inline struct stored *store_find(const struct base *base, uint64_t id) {
    return id ? map_get(&base->store.by_id, id) : NULL;
}

/* The same, for the bytes of a field of this kind. A raw write can leave the other kind there. */
static inline struct stored *store_find_in(const struct base *base, davit_kind kind,
                                           const void *bytes) {
    uint64_t id;
    memcpy(&id, bytes, sizeof id);
    struct stored *stored = store_find(base, id);
    return stored && stored->value->kind == kind ? stored : NULL;
}

/* The first that has this hash, or NULL. */
struct stored *store_candidates(const struct base *base, uint64_t hash);
/* Adds one with `size` bytes of room for its value, which the caller fills in. */
davit_status store_add(struct base *base, uint64_t hash, size_t size, struct stored **added);

/* Whether enough has been added to pay for a walk over all the host's memory. */
static inline bool store_is_due(const struct base *base) {
    enum { LEAST = 64 << 10 };
    return UNLIKELY(base->store.added > LEAST + base->heap.bytes / 4);
}

/* A collection keeps each id that is in use, and then frees the rest. Neither needs memory. */
void store_keep(struct base *base, const void *id);
void store_free_unkept(struct base *base);

#endif
