/* Many small allocations that are freed together. A zeroed arena is empty. */
#ifndef DAVIT_BASE_ARENA_H
#define DAVIT_BASE_ARENA_H

#include "base/base.h"

struct arena {
    struct arena_block *newest;
};

/* Zeroed, and aligned as by malloc. */
void *arena_alloc(struct base *base, struct arena *arena, size_t size);
char *arena_copy_text(struct base *base, struct arena *arena, const char *text);
void arena_free(struct base *base, struct arena *arena);

#endif
