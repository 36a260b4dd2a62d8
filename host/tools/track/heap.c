/* malloc() and its like. All that allocates comes to these: strdup(), `new`, the loader. */
#include "tools/text.h"
#include "tools/track/fence.h"
#include "tools/track/redirect.h"
#include "tools/track/track.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* As a pointer the poison faults, and as a number it is far from any that play makes. The C library
 * finds a double free by the first bytes of a block, so those are left to it. */
enum { POISON = 0xDB, SPARED = 2 * sizeof(void *), MOST_POISONED = 1 << 16 };

REAL(malloc);
REAL(calloc);
REAL(realloc);
REAL(free);
REAL(memalign);
REAL(aligned_alloc);
REAL(posix_memalign);
REAL(malloc_usable_size);

static _Thread_local bool fences_all, serves_host;

static void *noted(void *memory, size_t size, const struct site *site) {
    if (memory && site)
        resource_note((struct resource){RESOURCE_BLOCK, (uintptr_t)memory, size, site});
    return memory;
}

/* What other libraries take for a plugin is theirs to look after. */
static void *try_fence(size_t size, const struct site *site) {
    bool is_own = site && (!site->via || site->via == OWNER_RUNTIME);
    return is_own || fences_all ? fence_allocate(size) : NULL;
}

static void *allocate(size_t size, const struct site *site) {
    void *memory = try_fence(size, site);
    return noted(memory ? memory : real_malloc(size), size, site);
}

static void *watched_malloc(size_t size) {
    return allocate(size, site_of_caller(CALLER));
}

static void *watched_calloc(size_t count, size_t size) {
    const struct site *site = site_of_caller(CALLER);
    size_t total;
    void *memory = __builtin_mul_overflow(count, size, &total) ? NULL : try_fence(total, site);
    return noted(memory ? memory : real_calloc(count, size), total, site);
}

static size_t watched_malloc_usable_size(void *memory) {
    return fence_has(memory) ? fence_size(memory) : real_malloc_usable_size(memory);
}

static void watched_free(void *memory) {
    if (!memory) return;
    resource_forget(RESOURCE_BLOCK, (uintptr_t)memory);
    if (fence_has(memory)) {
        int error = errno;
        fence_free(memory);
        errno = error;
        return;
    }
    size_t size = real_malloc_usable_size(memory);
    if (size > SPARED)
        memset((char *)memory + SPARED, POISON,
               (size < MOST_POISONED ? size : MOST_POISONED) - SPARED);
    real_free(memory);
}

static void *copied(void *to, size_t size, const void *from, size_t old_size) {
    return to && from ? memcpy(to, from, size < old_size ? size : old_size) : to;
}

static void *watched_realloc(void *memory, size_t size) {
    const struct site *site = site_of_caller(CALLER);
    struct resource old = {0};
    resource_find(RESOURCE_BLOCK, (uintptr_t)memory, &old);
    if (!site) site = old.site;
    if (!memory) return allocate(size, site);
    if (fence_has(memory)) {
        void *moved = size ? copied(allocate(size, site), size, memory, fence_size(memory)) : NULL;
        if (moved || !size) watched_free(memory);
        return moved;
    }
    /* Another thread may have the address as soon as it is free. */
    if (old.site) resource_forget(RESOURCE_BLOCK, old.key);
    void *moved = real_realloc(memory, size);
    if (!moved && size && old.site) resource_note(old);
    return noted(moved, size, site);
}

static void *watched_memalign(size_t alignment, size_t size) {
    return noted(real_memalign(alignment, size), size, site_of_caller(CALLER));
}

static void *watched_aligned_alloc(size_t alignment, size_t size) {
    return noted(real_aligned_alloc(alignment, size), size, site_of_caller(CALLER));
}

static int watched_posix_memalign(void **memory, size_t alignment, size_t size) {
    int error = real_posix_memalign(memory, alignment, size);
    if (!error) noted(*memory, size, site_of_caller(CALLER));
    return error;
}

static size_t (*sanitizer_stack)(void *memory, void **frames, size_t room, int *thread);

/* AddressSanitizer has just noted who called it, and asking is much quicker than unwinding. */
static bool is_for_program(void *memory) {
    void *frames[2];
    int thread;
    return sanitizer_stack &&
           sanitizer_stack(memory, frames, COUNT_OF(frames), &thread) == COUNT_OF(frames) &&
           code_is_programs((uintptr_t)frames[1]);
}

static void hear_allocation(const volatile void *memory, size_t size) {
    if (!serves_host && plugins_are_open() && !is_for_program((void *)memory))
        noted((void *)memory, size, site_of_call());
}

static void hear_free(const volatile void *memory) {
    resource_forget(RESOURCE_BLOCK, (uintptr_t)memory);
}

/* A sanitizer has its own malloc(), its own poison, and a way to listen. */
void heap_track(void) {
    static const struct redirection calls[] = {
        REDIRECTION(malloc),         REDIRECTION(calloc),
        REDIRECTION(realloc),        REDIRECTION(free),
        REDIRECTION(memalign),       REDIRECTION(aligned_alloc),
        REDIRECTION(posix_memalign), REDIRECTION(malloc_usable_size)};
    int (*listen)(__typeof__(hear_allocation) *, __typeof__(hear_free) *);
    function_find((void *)&listen, "__sanitizer_install_malloc_and_free_hooks");
    function_find((void *)&sanitizer_stack, "__asan_get_alloc_stack");
    if (listen)
        listen(hear_allocation, hear_free);
    else
        redirect(calls, COUNT_OF(calls));
}

void *heap_serve_host(void *memory, size_t old_size, size_t new_size) {
    serves_host = true;
    void *moved = fence_allocate(new_size);
    if (!moved && new_size && !fence_has(memory)) {
        moved = realloc(memory, new_size);
    } else {
        moved = copied(moved || !new_size ? moved : malloc(new_size), new_size, memory, old_size);
        if (moved || !new_size) (fence_has(memory) ? fence_free : free)(memory);
    }
    serves_host = false;
    return moved;
}

void heap_fence_all(bool is_on) {
    fences_all = is_on;
}
