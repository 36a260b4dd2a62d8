/* The host's heap. A failed allocation records the error, so just return DAVIT_NO_MEMORY. */
#ifndef DAVIT_BASE_MEMORY_H
#define DAVIT_BASE_MEMORY_H

#include "base/base.h"

#include <string.h>

/* Zeroed. */
void *mem_alloc(struct base *base, size_t size);
/* As realloc: new bytes are not zeroed, and on failure `memory` is untouched. */
void *mem_resize(struct base *base, void *memory, size_t size);
void *mem_copy(struct base *base, const void *bytes, size_t size);
char *mem_copy_text(struct base *base, const char *text);
void mem_free(struct base *base, void *memory);
/* What was asked for; 0 for NULL. */
size_t mem_size(void *memory);

/* As memcpy, without its call for the sizes that fields and most components have. */
static inline void copy_small(void *to, const void *from, size_t size) {
    unsigned char *out = to;
    const unsigned char *in = from;
    if (size - 16 <= 16) {
        memcpy(out, in, 16);
        memcpy(out + size - 16, in + size - 16, 16);
    } else if (size - 8 <= 8) {
        memcpy(out, in, 8);
        memcpy(out + size - 8, in + size - 8, 8);
    } else if (size - 4 <= 4) {
        memcpy(out, in, 4);
        memcpy(out + size - 4, in + size - 4, 4);
    } else {
        memcpy(out, in, size);
    }
}

/* Writes `count` copies, at least one, of `stride` bytes. */
void copy_repeated(unsigned char *first, const unsigned char *bytes, size_t stride, size_t count);

/* Asks for memory that is about to be read, a cache line at a time. */
static inline void prefetch(const void *memory, size_t size) {
    for (size_t at = 0; at < size; at += 64) __builtin_prefetch((const char *)memory + at);
}

/* Frees at the next mem_collect(): for what a callback further up the stack may still point at. */
void mem_retire(struct base *base, void *memory);
void mem_collect(struct base *base);

/* For any thread. These are not counted, never made to fail, and leave the error alone. */
void *mem_alloc_shared(const struct base *base, size_t size);
void mem_free_shared(const struct base *base, void *memory, size_t size);

/* Many small allocations that are freed together. A zeroed arena is empty. */
struct arena {
    struct arena_block *newest;
};

/* Zeroed, and aligned as by malloc. */
void *arena_alloc(struct base *base, struct arena *arena, size_t size);
char *arena_copy_text(struct base *base, struct arena *arena, const char *text);
void arena_free(struct base *base, struct arena *arena);

#endif
