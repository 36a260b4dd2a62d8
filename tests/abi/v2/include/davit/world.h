/* The world that a scope is in. */
#ifndef DAVIT_WORLD_H
#define DAVIT_WORLD_H

#include "table.h"

/* A standalone world is both a server and a client. */
typedef enum davit_role { DAVIT_STANDALONE, DAVIT_SERVER, DAVIT_CLIENT } davit_role;

enum {
    DAVIT_WORLD_PREVIEW = 1,     /* its actors end as PREVIEW_ENDED in place of QUIT */
    DAVIT_WORLD_INTERACTIVE = 2, /* a person is watching: features may open windows */
    DAVIT_WORLD_LOADING = 4,     /* the host's own: saved things are being brought back into it */
    DAVIT_WORLD_DEDICATED = 8    /* it only serves: nobody plays at this world itself */
};

struct davit_world_info {
    uint32_t size;
    davit_role role;
    const char *name; /* good for the life of the host */
    uint64_t flags;
    uint64_t frame; /* how many have started */
    double time;    /* in seconds */
};

/* Describes the scope's world. */
static inline davit_status davit_world_describe(davit_scope scope, davit_world_info *info) {
    info->size = sizeof *info;
    return scope.table->world_describe(scope, info);
}

/* The next 64 bits from the world's seeded generator, which everyone in it shares. A failed change
 * gives its draws back. */
static inline uint64_t davit_world_random(davit_scope scope) {
    return scope.table->world_random(scope);
}

/* The same from a stream that the scope's feature, or the game, has to itself in this world. It is
 * seeded from the world's seed and the feature's name, goes on over a reload or a save, and ends
 * when the feature leaves. 0 on failure. */
static inline uint64_t davit_feature_random(davit_scope scope) {
    return scope.table->feature_random(scope);
}

/* The replicated actor that owns replicated actors that have no other owner. It cannot be
 * destroyed, and no request or query sees it. None on failure. */
static inline davit_actor davit_world_anchor(davit_scope scope) {
    return scope.table->world_anchor(scope);
}

/* Asks the program to stop after this frame: see davit_host_should_quit(). Inside a change, it
 * waits for the commit. */
static inline davit_status davit_world_quit(davit_scope scope) {
    return scope.table->world_quit(scope);
}

/* These ask for the world to be saved to a file, or replaced from one; davit/save.h has the rest.
 * Like any change, it happens between frames and in turn, and a failure is logged. */
static inline davit_status davit_world_queue_save(davit_scope scope, const char *path) {
    return scope.table->world_queue_save(scope, path);
}

static inline davit_status davit_world_queue_load(davit_scope scope, const char *path) {
    return scope.table->world_queue_load(scope, path);
}

#endif
