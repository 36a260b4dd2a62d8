#include "base/memory.h"

#include "base/error.h"

#include <stdalign.h>
#include <stdlib.h>

/* Comes before each allocation, so that freeing needs no size and retiring needs no memory. */
struct block {
    alignas(max_align_t) size_t size;
    struct block *next_retired;
};

static void *allocate(const struct base *base, void *memory, size_t old_size, size_t new_size) {
    if (base->heap.allocate) return base->heap.allocate(base->user, memory, old_size, new_size);
    if (new_size) return realloc(memory, new_size);
    free(memory);
    return NULL;
}

static struct block *block_of(void *memory) {
    return memory ? (struct block *)memory - 1 : NULL;
}

void *mem_resize(struct base *base, void *memory, size_t size) {
    struct heap *heap = &base->heap;
    struct block *block = block_of(memory);
    size_t old_size = block ? block->size : 0;
    bool refused = fuse_blows(&heap->fuse) || size > SIZE_MAX / 2;
    block = refused ? NULL : allocate(base, block, old_size, size + sizeof *block);
    if (!block) {
        heap->refusals++;
        (void)fail(base, DAVIT_NO_MEMORY, "out of memory (%zu bytes)", size);
        return NULL;
    }
    block->size = size + sizeof *block;
    heap->bytes += block->size - old_size;
    heap->blocks += !memory;
    return block + 1;
}

void *mem_alloc(struct base *base, size_t size) {
    void *memory = mem_resize(base, NULL, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void *mem_copy(struct base *base, const void *bytes, size_t size) {
    void *memory = mem_resize(base, NULL, size);
    return memory && size ? memcpy(memory, bytes, size) : memory;
}

char *mem_copy_text(struct base *base, const char *text) {
    return mem_copy(base, text, strlen(text) + 1);
}

void mem_free(struct base *base, void *memory) {
    struct block *block = block_of(memory);
    if (!block) return;
    base->heap.bytes -= block->size;
    base->heap.blocks--;
    allocate(base, block, block->size, 0);
}

size_t mem_size(void *memory) {
    return memory ? block_of(memory)->size - sizeof(struct block) : 0;
}

/* Copies by doubling up to a block that stays in the cache, and then repeats that. */
void copy_repeated(unsigned char *first, const unsigned char *bytes, size_t stride, size_t count) {
    enum { BLOCK = 4096 };
    size_t total = stride * count;
    memcpy(first, bytes, stride);
    for (size_t done = stride, block = stride; done < total; done += block) {
        if (done <= BLOCK) block = done;
        memcpy(first + done, first, block < total - done ? block : total - done);
    }
}

void mem_retire(struct base *base, void *memory) {
    struct block *block = block_of(memory);
    if (!block) return;
    block->next_retired = base->heap.retired;
    base->heap.retired = block;
}

void mem_collect(struct base *base) {
    while (base->heap.retired) {
        struct block *block = base->heap.retired;
        base->heap.retired = block->next_retired;
        mem_free(base, block + 1);
    }
}

void *mem_alloc_shared(const struct base *base, size_t size) {
    return allocate(base, NULL, 0, size);
}

void mem_free_shared(const struct base *base, void *memory, size_t size) {
    allocate(base, memory, size, 0);
}

enum { FIRST_BLOCK = 512, LARGEST_BLOCK = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t used, size;
    alignas(max_align_t) unsigned char bytes[];
};

void *arena_alloc(struct base *base, struct arena *arena, size_t size) {
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct arena_block *block = arena->newest;
    if (!block || block->size - block->used < size) {
        size_t next = block ? 2 * block->size : FIRST_BLOCK;
        if (next > LARGEST_BLOCK) next = LARGEST_BLOCK;
        if (next < size) next = size;
        block = mem_alloc(base, sizeof *block + next);
        if (!block) return NULL;
        block->older = arena->newest;
        block->size = next;
        arena->newest = block;
    }
    block->used += size;
    return block->bytes + block->used - size;
}

char *arena_copy_text(struct base *base, struct arena *arena, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = arena_alloc(base, arena, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void arena_free(struct base *base, struct arena *arena) {
    while (arena->newest) {
        struct arena_block *block = arena->newest;
        arena->newest = block->older;
        mem_free(base, block);
    }
}
