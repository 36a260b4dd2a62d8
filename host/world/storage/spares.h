/* The chunks of a column that a large table has dropped. The system's allocator would hand their
 * pages back, and taking them again costs ten times what filling them does. So they are kept for
 * the next column of that size, and freed a few each frame. */
#ifndef DAVIT_WORLD_STORAGE_SPARES_H
#define DAVIT_WORLD_STORAGE_SPARES_H

#include "base/map.h"

struct spares {
    struct map by_size; /* to the newest, which starts with a pointer to the next */
};

/* NULL if there is none of that size. */
void *spares_take(struct spares *spares, size_t size);
/* Makes sure that spares_keep() will need no memory for this size. */
davit_status spares_expect(struct base *base, struct spares *spares, size_t size);
void spares_keep(struct spares *spares, void *memory, size_t size);
/* Frees up to `count` of each size. */
void spares_trim(struct base *base, struct spares *spares, size_t count);
void spares_free(struct base *base, struct spares *spares);

#endif
