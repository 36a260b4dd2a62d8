/* A host: the layers side by side, and its work on them between frames. */
#ifndef DAVIT_EXPERIENCE_HOST_H
#define DAVIT_EXPERIENCE_HOST_H

#include "base/store.h"
#include "experience/queue.h"
#include "world/actor/scopes.h"

struct davit_host {
    struct base base;
    struct runtime runtime;
    struct features features;
    struct queue queue;
    uint64_t seed;
    void *(*restore_object)(void *user, davit_scope world, davit_actor actor);
    bool is_pinned;  /* its tools are at work, so it cannot be destroyed */
    bool is_working; /* it is running frames or changes, so a log sink or a policy is a callback too
                      */
};

static inline struct runtime *runtime_of_scope(davit_scope scope) {
    return runtime_of(callback_table_of(scope)->ledger);
}

static inline struct davit_host *host_of(davit_scope scope) {
    return CONTAINER_OF(runtime_of_scope(scope), struct davit_host, runtime);
}

static inline struct davit_host *host_of_world(const struct world *world) {
    return CONTAINER_OF(world->runtime, struct davit_host, runtime);
}

static inline struct base *base_of(davit_scope scope) {
    return &host_of(scope)->base;
}

/* The cause of a failure goes to the log. */
davit_status host_create(const davit_host_desc *desc, const davit_table *table, davit_host **host);
void host_destroy(davit_host *host);

davit_status host_add_world(davit_host *host, davit_world_desc desc, struct world **world);
void host_remove_world(davit_host *host, struct world *world);
/* For a load: makes `old->replacement`; and the two halves of removing a world, during which no
 * other change is made. */
davit_status host_add_replacement(davit_host *host, struct world *old);
void host_empty_world(davit_host *host, struct world *world);
void host_free_world(struct world *world);

/* Works on changes, within the load budget. */
void host_update(davit_host *host);
/* One frame of each world, oldest first. `dt` has been checked. */
void host_tick_worlds(davit_host *host, double dt);
/* Finishes every change, and gives the first failure among them. */
davit_status host_settle(davit_host *host, double dt);
/* The same, with a caller's frames while it waits. If one of those fails, it stops waiting. */
davit_status host_settle_with(davit_host *host, davit_status (*frame)(void *user), void *user);

/* Frees the texts and lists that nothing holds, but for `also`, which may be 0. It does nothing in
 * a callback or while a change is under way, so only its direct callers have to fear it. */
void host_collect(davit_host *host, uint64_t also);

/* The same if it is due, at the end of a call that gives `status`. */
static inline davit_status host_tidy(davit_host *host, davit_status status) {
    if (store_is_due(&host->base)) host_collect(host, 0);
    return status;
}

#endif
