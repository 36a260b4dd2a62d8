/* What the component manager of one world keeps: its requests, and the tables that they reach. */
#ifndef DAVIT_EXTENSION_RECORDS_H
#define DAVIT_EXTENSION_RECORDS_H

#include "scope/journal.h"
#include "world/actor/label.h"

struct request {
    struct link in_manager;
    struct scope *scope;
    struct origin *origin;
    struct link references;
    uint64_t serial;
    uint32_t specificity; /* as in struct rank */
    bool is_handler;
    bool ended;

    const struct symbol *class; /* or else: */
    struct row row;
    VEC(davit_name) when;

    /* A component request's. */
    const struct symbol *type;
    davit_value *values;
    int32_t priority;
    struct link columns;

    /* A handler's. */
    VEC(const struct symbol *) needs;
    bool is_counted; /* among those that wait for its types */
    davit_status (*attach)(davit_scope attachment, davit_actor actor, void *user);
    davit_actor_callback detach;
    davit_event_callback event;
    void *user;
};

/* The requests on one class, and the tables that they reach. */
struct class_node {
    const struct symbol *class;
    struct link requests; /* their scopes, oldest first */
    VEC(struct table *) tables;
};

/* The requests that reach one table. */
struct table_match {
    VEC(struct class_node *) nodes; /* of its class, then of each ancestor */
    VEC(struct request *) handlers; /* in the order that they run */
    uint32_t conditional;           /* column requests on it that wait for facts */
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

static inline struct class_node *node_find(const struct manager *manager,
                                           const struct symbol *class) {
    return map_get(&manager->nodes, class->id);
}

/* Whether a handler waits for the type. */
static inline bool is_needed(const struct manager *manager, const struct symbol *type) {
    const int64_t *count = map_get(&manager->needed, type->id);
    return count && *count;
}

/* Tells the table whether its actors are of interest. */
static inline void table_match_update(struct table *table) {
    bool watched = table->match->handlers.count || table->match->conditional;
    table->cache_revision += watched != table->watched;
    table->world->departures += watched != table->watched;
    table->watched = watched;
}

/* The first fact that it waits for and the actor lacks, or NULL. */
static inline const davit_name *request_missing_fact(const struct request *request,
                                                     struct row row) {
    VEC_EACH(fact, &request->when) {
        if (!fact_holds(row, *fact)) return fact;
    }
    return NULL;
}

/* For a failure that no caller can be told of. */
static inline void manager_fault(struct world *world, davit_status status,
                                 const struct contributor *contributor) {
    if (!status) return;
    if (status == DAVIT_NO_MEMORY) world->needs_retry = true;
    journal_fault(world->ledger, status, contributor ? contributor->name : (davit_name){0});
}

#endif
