/* Getting one type of component from many actors, mostly without a call into the host. */
#ifndef DAVIT_ACCESSOR_H
#define DAVIT_ACCESSOR_H

#include "table.h"

/* What the host keeps for an accessor: where the type is in the pages that have been asked for.
 * Only davit_accessor_get() reads these two, and they never grow. */
struct davit_accessor_page {
    const davit_actor *actors;
    const uint64_t *present;
    unsigned char *bytes;
    uint32_t rows, stride;
};

struct davit_accessor_cache {
    const struct davit_accessor_page *pages;
    uint64_t mask;
};

/* Its members are the host's, and it never grows. Copy it freely; a zeroed one finds nothing. */
struct davit_accessor {
    davit_scope scope;
    davit_type type;
    davit_entry entry;
    const uint64_t *entry_now; /* differs from `entry` once `cache` is no more */
    const struct davit_accessor_cache *cache;
};

/* Gives an accessor that works for as long as the feature is in this world, and finds nothing after
 * that. It needs no release, and asking again gives the same. */
static inline davit_status davit_accessor_find(davit_scope scope, davit_type type,
                                               davit_accessor *accessor) {
    /* Through a copy, so that the compiler can keep the caller's in registers. */
    davit_accessor found;
    davit_status status = scope.table->accessor_find(scope, type, accessor ? &found : NULL);
    if (accessor) *accessor = found;
    return status;
}

#ifdef __GNUC__
#define DAVIT_DETAIL_USUALLY(condition) __builtin_expect(!!(condition), 1)
#else
#define DAVIT_DETAIL_USUALLY(condition) (condition)
#endif

/* What davit_component_get() would give with the feature's scope. */
static inline void *davit_accessor_get(const davit_accessor *accessor, davit_actor actor) {
    if (DAVIT_DETAIL_USUALLY(accessor->entry_now && *accessor->entry_now == accessor->entry.id)) {
        const struct davit_accessor_page *page =
            &accessor->cache->pages[actor.id >> 10 & accessor->cache->mask];
        uint32_t row = actor.id & 1023;
        if (DAVIT_DETAIL_USUALLY(row < page->rows && page->actors[row].id == actor.id))
            return page->present[row / 64] >> row % 64 & 1
                       ? page->bytes + (size_t)row * page->stride
                       : NULL;
    }
    if (!accessor->entry_now) return NULL;
    return accessor->scope.table->accessor_fetch(accessor->scope, accessor->entry, accessor->type,
                                                 actor);
}

#endif
