#include "tools/track/fence.h"

#include "tools/track/code.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A block in use is two of the 65,530 mappings that Linux allows a process. */
enum { FENCE_PAGES = 1 << 18, MOST_IN_USE = 16384, LARGEST = 1 << 24 };
enum { NO_PAGES = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

struct block {
    uint32_t size; /* 0 for a page that begins none */
    bool is_free;
};

static struct {
    char *start;
    size_t page;
    struct block *blocks; /* by first page */
    atomic_size_t taken, in_use;
} fence;

void fence_raise(void) {
    if (fence.start) return;
    fence.page = (size_t)sysconf(_SC_PAGESIZE);
    fence.blocks = pages_reserve(FENCE_PAGES * sizeof *fence.blocks);
    void *start = mmap(NULL, FENCE_PAGES * fence.page, PROT_NONE, NO_PAGES, -1, 0);
    if (start != MAP_FAILED) fence.start = start;
}

bool fence_is_raised(void) {
    return fence.start;
}

static size_t round_up(size_t size, size_t step) {
    return (size + step - 1) / step * step;
}

static char *address_of(const struct block *block) {
    return fence.start + (size_t)(block - fence.blocks) * fence.page +
           round_up(block->size, fence.page) - round_up(block->size, alignof(max_align_t));
}

void *fence_allocate(size_t size) {
    if (!fence.start || !size || size > LARGEST || fence.in_use >= MOST_IN_USE) return NULL;
    size_t length = round_up(size, fence.page), pages = length / fence.page + 1;
    size_t first = atomic_fetch_add(&fence.taken, pages);
    if (first + pages > FENCE_PAGES ||
        mprotect(fence.start + first * fence.page, length, PROT_READ | PROT_WRITE))
        return NULL;
    fence.in_use++;
    fence.blocks[first].size = (uint32_t)size;
    return address_of(&fence.blocks[first]);
}

bool fence_has(const void *memory) {
    return fence.start && (uintptr_t)memory - (uintptr_t)fence.start < FENCE_PAGES * fence.page;
}

/* The nearest that begins at or before its page. */
static struct block *block_of(const void *memory) {
    struct block *block = &fence.blocks[(size_t)((const char *)memory - fence.start) / fence.page];
    while (!block->size && block > fence.blocks) block--;
    return block;
}

size_t fence_size(const void *memory) {
    return block_of(memory)->size;
}

void fence_free(void *memory) {
    struct block *block = block_of(memory);
    if (block->is_free || memory != address_of(block)) {
        fputs(block->is_free ? "free(): double free\n" : "free(): invalid pointer\n", stderr);
        abort();
    }
    block->is_free = true;
    fence.in_use--;
    (void)mmap(fence.start + (size_t)(block - fence.blocks) * fence.page,
               round_up(block->size, fence.page), PROT_NONE, NO_PAGES | MAP_FIXED, -1, 0);
}

enum fence_fault fence_explain(uintptr_t address, size_t *size) {
    if (!fence_has((const void *)address)) return FENCE_NONE;
    const struct block *block = block_of((const void *)address);
    *size = block->size;
    return block->is_free ? FENCE_FREED : FENCE_PAST_END;
}
