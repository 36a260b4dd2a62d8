/* The component manager of one world: it decides which actors have which components and handlers.
 *
 * That depends only on the requests and facts there are now. Each event works out again what it
 * may have changed, so order has no part in the result. What cannot be added for want of memory
 * is tried again at the next frame; removing needs none. */
#ifndef DAVIT_EXTENSION_MANAGER_H
#define DAVIT_EXTENSION_MANAGER_H

#include "base/map.h"
#include "world/world.h"

/* The requests on one class, and the tables that they reach. */
struct class_node {
    const struct symbol *class;
    struct link requests; /* their scopes, oldest first */
    VEC(struct table *) tables;
};

/* The requests that reach one table. */
struct reach {
    VEC(struct class_node *) nodes; /* of its class, then of each ancestor */
    VEC(struct request *) handlers; /* in the order that they run */
    uint32_t conditional;           /* claims on it that wait for facts */
};

struct manager {
    struct world *world;
    struct map nodes;     /* by symbol */
    struct map needed;    /* by symbol: how many handlers wait for that type */
    struct link requests; /* all of them */
    uint32_t hold;        /* while not 0, components that were there before are not made afresh */
    bool has_held;        /* some are waiting for that */
    bool has_skipped;     /* a handler that a reload is replacing left an actor out */
    bool has_dormant;     /* some request is for a type whose feature is not in the world */
    davit_name receiver_added, receiver_removed, extension_added, extension_removed;
};

extern const struct world_hooks manager_hooks;

davit_status manager_create(struct world *world);
/* After the world's scope has closed. */
void manager_free(struct world *world);

/* Brackets a change. */
void manager_hold(struct world *world);
void manager_resume(struct world *world);

/* A feature has entered the world: requests for its types take effect. */
davit_status manager_enter(struct world *world, const struct owner *owner);
/* A feature is leaving: its requests end, and then the components of its types. */
void manager_leave(struct world *world, const struct owner *owner);
/* A reload has committed, and tables have their new classes. */
void manager_rebind(struct world *world);
/* The name or the place of a holder has changed, and with it the rank of its requests. */
void manager_rerank(const struct origin *origin);

/* For a failure that no caller can be told of. */
void manager_fault(struct world *world, davit_status status, const struct owner *owner);

#endif
