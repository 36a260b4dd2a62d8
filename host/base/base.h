/* What every layer of one host needs: its allocator, names, store, latest error, log and clock. */
#ifndef DAVIT_BASE_BASE_H
#define DAVIT_BASE_BASE_H

#include "base/witness.h"

#include <davit/host.h>

#include <string.h>

#define TRY(call) DAVIT_TRY(call)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, T, member) ((T *)(void *)((char *)(pointer)-offsetof(T, member)))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* For the few functions on the path of every actor, which the compiler would think too large. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NO_INLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))

enum { NAME_LIMIT = 128, QUALIFIED_LIMIT = 2 * NAME_LIMIT + 1, MESSAGE_SIZE = 1024 };

/* Makes the Nth of something fail, for tests. */
struct fuse {
    uint64_t count;   /* how many there have been */
    uint64_t fail_at; /* the count at which it blows; 0 for never */
    bool stays_blown;
};

static inline bool fuse_blows(struct fuse *fuse) {
    fuse->count++;
    return fuse->fail_at &&
           (fuse->count == fuse->fail_at || (fuse->stays_blown && fuse->count > fuse->fail_at));
}

struct heap {
    /* NULL for realloc. */
    void *(*allocate)(void *user, void *memory, size_t old_size, size_t new_size);
    size_t bytes, blocks;
    uint64_t refusals; /* how many allocations have failed */
    struct fuse fuse;
    struct block *retired;
};

struct names {
    struct spelling **spellings; /* by davit_name.spelling - 1 */
    struct name_slot *slots;     /* open addressing, twice `capacity` long */
    davit_name *recent;          /* by the address of the text that was asked for; see names.c */
    uint32_t count, capacity;
};

/* See map.h. */
struct map {
    struct map_slot *slots;
    uint32_t count, capacity;
};

/* See store.h. */
struct store {
    struct stored *newest;
    struct map by_id, by_hash;
    uint64_t serial;
    size_t added; /* bytes, since the last collection */
};

/* Told when a span of work begins and ends. `feature` is a feature's name, or NULL. */
struct tracer {
    void (*span)(void *user, bool begins, const char *category, const char *name,
                 const char *feature);
    void *user;
    /* Told of each event after its filters, but only while there is a `span`. */
    void (*event)(void *user, const char *world, const davit_event *event, bool is_consumed);
    void *event_user;
};

struct base {
    struct heap heap;
    struct names names;
    struct store store;
    struct tracer tracer;
    const davit_probe_witness *witness; /* or NULL */
    void *user, *log_user;
    void (*log)(void *user, const davit_message *message);
    uint64_t (*clock)(void *user);
    char error[MESSAGE_SIZE];
};

static inline void base_init(struct base *base, const davit_host_desc *desc) {
    *base = (struct base){.heap.allocate = desc->allocate,
                          .user = desc->user,
                          .log_user = desc->user,
                          .log = desc->log,
                          .clock = desc->clock};
}

static inline void base_trace(const struct base *base, bool begins, const char *category,
                              const char *name, const char *feature) {
    if (UNLIKELY(base->tracer.span))
        base->tracer.span(base->tracer.user, begins, category, name, feature);
}

/* WITNESS(base, asks, feature, question, word) calls that member of the witness, if there is one.
 */
#define WITNESS(base, member, ...)                                                                 \
    (UNLIKELY((base)->witness) ? (base)->witness->member((base)->witness->user, __VA_ARGS__)       \
                               : (void)0)
#define WITNESS_RUN(base, callback) WITNESS(base, runs, (uintptr_t)(callback))
#define WITNESS_GIVEN(base, what, callback) WITNESS(base, given, what, (uintptr_t)(callback))

/* Copies a caller's desc, which may be older and shorter, over a zeroed one of today's size. */
static inline void desc_copy(void *to, size_t size, const void *from) {
    uint32_t given = 0;
    if (from) memcpy(&given, from, sizeof given);
    memset(to, 0, size);
    if (given) memcpy(to, from, given < size ? given : size);
}

#endif
