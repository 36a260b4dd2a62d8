/* What the component manager of one world keeps: its requests, and the tables that they reach. */
#ifndef DAVIT_EXTENSION_RECORDS_H
#define DAVIT_EXTENSION_RECORDS_H

#include "base/tree.h"
#include "scope/journal.h"
#include "world/actor/label.h"

struct request {
    struct link in_manager, in_type;
    struct scope *scope;
    struct origin *origin;
    struct link references;
    uint64_t serial;
    uint32_t specificity; /* as in struct rank */
    bool is_handler;
    bool ended;

    const struct symbol *class; /* or else: */
    struct table *table;        /* and, unless it is a shared one: */
    struct row row;
    VEC(davit_name) when;
    uint32_t missed_fact, missed_need; /* where in `when` and `needs` it last found one lacking */

    /* A component request's. */
    const struct symbol *type;
    davit_value *values;
    int32_t priority;
    struct link columns;
    bool is_shared;      /* it stands for plain requests; see plain_request.h */
    bool had_members;    /* when it ended */
    struct link members; /* their references */

    /* A handler's. */
    VEC(const struct symbol *) needs;
    bool keeps_pointers;
    bool is_counted; /* among those that wait for its types */
    davit_status (*attach)(davit_scope attachment, davit_actor actor, void *user);
    davit_actor_callback detach;
    davit_event_callback event;
    void *user;

    /* A handler that overrides a field has that, and its operand in `values`, with `priority`. */
    davit_field field;
    davit_override_op op;
};

/* An entry that keeps a request. */
struct request_reference {
    struct entry entry;
    struct request *request;
};

/* One that keeps a plain request; see plain_request.h. */
struct plain_reference {
    struct request_reference reference; /* to the shared request; in its actor's list */
    struct link in_members;
    struct row row;
    davit_request handle; /* the id of its request's first reference */
    bool is_started;      /* start code made the request */
    bool is_retained;     /* the request has had other references */
};

static inline uint64_t plain_reference_key(const struct scope *scope, const struct symbol *type) {
    return scope ? hash_pair(type->id, (uintptr_t)scope) | UINT64_C(1) << 63 : type->id;
}

/* The oldest reference to the actor's plain request for a type, in `scope` or else in any; or NULL.
 */
ALWAYS_INLINE struct plain_reference *
plain_reference_find(const struct scope *scope, struct row row, const struct symbol *type) {
    SEARCH_EACH(row_world(row)->ledger, struct plain_reference, plain,
                row_entries(row, ON_ACTOR_PLAIN_REQUESTS), plain_reference_key(scope, type)) {
        if (plain->reference.request->type == type &&
            (!scope || plain->reference.entry.scope == scope))
            return plain;
    }
    return NULL;
}

/* The handlers that are in effect; and of those, the ones that wait for facts. */
struct handler_counts {
    uint32_t all, waiting;
};

/* What the requests of a class or an actor are searched by. */
enum request_sort {
    HANDLERS = 1,
    HANDLERS_THAT_HEAR,
    HANDLERS_BY_FACT,
    HANDLERS_BY_NEED,
    COMPONENTS_BY_TYPE,
    COMPONENTS_BY_FACT
};

/* `detail` is the key of a fact's name, the id of a type's symbol, or 0. */
static inline uint64_t request_key_for(enum request_sort sort, uint32_t detail) {
    return (uint64_t)detail << 8 | sort;
}

/* The requests on one class, and the tables that they reach. Made at its first request. */
struct class_node {
    const struct symbol *class;
    struct link requests; /* their scopes, oldest first */
    struct handler_counts handlers;
    VEC(struct table *) tables;
};

struct ancestor {
    struct class_node *node;
    uint32_t depth;
};

/* The requests that reach one table. */
struct table_match {
    VEC(struct ancestor) line; /* the nodes of its class and its ancestors, most derived first */
    struct handler_counts handlers; /* of all those nodes */
    struct link shared;             /* the scopes of its shared requests */
    uint32_t conditional;           /* column requests on it that wait for facts */
};

/* One reason for a table to have a column: a request that reaches it, or its class. */
struct column_request {
    struct contender contender; /* in `on_classes` */
    struct link in_column, in_request;
    struct request *request; /* NULL for the class's own */
    struct column *column;
    uint32_t own_rank;
    uint32_t specificity; /* of its request, in the line of this table's class */
    struct recipe recipe;
    /* The component that it makes, unless the recipe is the type's own defaults; during a reload,
     * followed by that of the type's old version. */
    unsigned char bytes[];
};

/* All the column requests on one column. */
struct column_requests {
    struct column_request *own;      /* the class's */
    struct column_request *next_own; /* that of the class's arriving version */
    struct link standing;            /* requests on a class, without `when` */
    struct link conditional;         /* requests on a class, with `when` */
    struct link personal;            /* requests on one actor */
    struct link shared;              /* those that stand for plain requests */
    struct tree *on_classes;         /* by serial; the standing ones contend */
    struct map shortlists;           /* by an actor's slot; see winner.c */
    struct column_request *best;     /* among those that hold for every actor */
    uint32_t revision;
    uint32_t hold;    /* the epoch of the change that opened the column, or 0 */
    bool is_promoted; /* for manager_rebind() */
    bool held;        /* it has components that wait to be made afresh */
};

#define COLUMN_REQUEST_LISTS(requests)                                                             \
    { &(requests)->personal, &(requests)->shared, &(requests)->standing, &(requests)->conditional }

/* A set or a switch of a component that waits to be made afresh; see late_set.h. */
struct late_set {
    davit_actor actor;
    const struct symbol *type;
    uint32_t version;
    uint32_t field;       /* the key of its name, or 0 for a switch */
    uint64_t fingerprint; /* of the recipe that the component waited for */
    uint64_t value[2];
    bool is_recorded; /* the change made it, and not play */
};

struct manager {
    struct world *world;
    struct attaching *attaching; /* innermost first; see handler.c */
    struct map nodes;            /* by symbol */
    struct map needed;           /* by symbol: how many handlers wait for that type */
    struct map by_type;          /* by symbol: lists of the requests for its components */
    struct link requests;        /* all of them */
    uint32_t request_count;
    uint64_t newest_override;                  /* the serial of the latest handler that overrides */
    VEC(void *) woken;                         /* a stack, for wake.c */
    struct waking *handlers_due, *columns_due; /* innermost first */
    VEC(struct late_set) late_sets;
    bool has_held;    /* some components wait for the end of a change to be made afresh */
    bool has_skipped; /* a handler that a reload is replacing left an actor out */
    davit_name receiver_added, receiver_removed, extension_added, extension_removed;
};

static inline struct class_node *node_find(const struct manager *manager,
                                           const struct symbol *class) {
    return map_get(&manager->nodes, class->id);
}

/* Whether any request or handler is on this one actor, but for plain ones. */
static inline bool row_has_requests(struct row row) {
    return LIST_FIRST(struct entry, row_entries(row, ON_ACTOR_REQUESTS), in_subject);
}

/* Whether the actor could be due other components than every actor of its class is. */
static inline bool row_may_differ(struct row row) {
    const struct table_match *match = row.page->table->match;
    return match->conditional || !list_is_empty(&match->shared) || row_has_requests(row);
}

/* Whether it is a shared one that no actor has. */
static inline bool request_is_idle(const struct request *request) {
    return request->is_shared && list_is_empty(&request->members);
}

static inline bool requests_are_empty(const struct column_requests *requests) {
    return !requests->best && list_is_empty(&requests->conditional) &&
           list_is_empty(&requests->personal) && list_is_empty(&requests->shared);
}

/* Whether every actor of the table should have the same. */
static inline bool requests_are_uniform(const struct column_requests *requests) {
    LIST_EACH(const struct column_request, shared, &requests->shared, in_column) {
        if (!request_is_idle(shared->request)) return false;
    }
    return list_is_empty(&requests->conditional) && list_is_empty(&requests->personal);
}

/* Whether a handler waits for the type. */
static inline bool is_needed(const struct manager *manager, const struct symbol *type) {
    return map_get_number(&manager->needed, type->id);
}

/* Tells the table whether its actors are of interest. */
static inline void table_match_update(struct table *table) {
    bool watched = table->match->handlers.all || table->match->conditional;
    table->cache_revision += watched != table->watched;
    table->world->departures += watched != table->watched;
    table->watched = watched;
}

/* Whether the actor has every fact that it waits for. The one that was lacking last time is tried
 * first, so that a long list is not read from its start as each fact comes. */
static inline bool request_has_facts(struct request *request, struct row row) {
    for (uint32_t left = request->when.count; left; left--) {
        if (!fact_holds(row, request->when.items[request->missed_fact])) return false;
        if (++request->missed_fact == request->when.count) request->missed_fact = 0;
    }
    return true;
}

/* For a failure that no caller can be told of. */
static inline void manager_fault(struct world *world, davit_status status,
                                 const struct contributor *contributor) {
    if (!status) return;
    if (status == DAVIT_NO_MEMORY) world->needs_retry = true;
    journal_fault(world->ledger, status, contributor ? contributor->name : (davit_name){0});
}

#endif
