#include "base/memory.h"

#include "base/error.h"

#include <stdalign.h>
#include <string.h>

/* Comes before each allocation, so that freeing needs no size and retiring needs no memory. */
struct block {
    alignas(max_align_t) size_t size;
    struct block *next_retired;
};

static struct block *block_of(void *memory) {
    return memory ? (struct block *)memory - 1 : NULL;
}

void *mem_resize(struct base *base, void *memory, size_t size) {
    struct heap *heap = &base->heap;
    struct block *block = block_of(memory);
    size_t old_size = block ? block->size : 0;
    bool refused = fuse_blows(&heap->fuse) || size > SIZE_MAX / 2;
    block = refused ? NULL : heap->allocate(base->user, block, old_size, size + sizeof *block);
    if (!block) {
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
    base->heap.allocate(base->user, block, block->size, 0);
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
    return base->heap.allocate(base->user, NULL, 0, size);
}

void mem_free_shared(const struct base *base, void *memory, size_t size) {
    base->heap.allocate(base->user, memory, size, 0);
}
