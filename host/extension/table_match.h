/* Which requests reach which tables, kept up as either come and go. */
#ifndef DAVIT_EXTENSION_TABLE_MATCH_H
#define DAVIT_EXTENSION_TABLE_MATCH_H

#include "extension/records.h"

davit_status node_open(struct manager *manager, const struct symbol *class,
                       struct class_node **opened);

davit_status table_match_open(struct table *table);
void table_match_close(struct table *table);
/* Brings the column requests and handlers of a table up to date with its class's ancestry and with
 * the features that are in the world. It calls no plugin. */
davit_status table_match_refresh(struct table *table);
/* Follows world_sort_tables(). */
void nodes_sort_tables(struct manager *manager);
/* Counts a handler on a class as it comes into effect, or goes out of it. */
void node_count_handler(struct class_node *node, const struct request *handler, int change);

entry_key request_key;

/* As a search of request_key() would say, and quicker for the usual keys. */
ALWAYS_INLINE bool request_has_key(const struct scope *scope, uint64_t key) {
    const struct request *request = scope->subject;
    if (key == HANDLERS) return request->is_handler;
    if (key == HANDLERS_THAT_HEAR) return request->event;
    for (uint32_t n = 0; n < request->when.count + request->needs.count + !request->is_handler;
         n++) {
        if (request_key(&scope->entry, n) == key) return true;
    }
    return false;
}

ALWAYS_INLINE void requests_visit_list(const struct link *list, struct row row, uint64_t key,
                                       bool forwards,
                                       void (*visit)(struct request *, struct row, void *),
                                       void *context) {
    if (!list || list_is_empty(list)) return;
    struct ledger *ledger = row_world(row)->ledger;
    SEARCH_WALK(ledger, struct scope, scope, list, key, forwards) {
        if (scope_search.in_ring || request_has_key(scope, key))
            visit(scope->subject, row, context);
    }
}

/* Visits the requests that reach an actor and have a key, in the order that handlers run or in its
 * reverse. The visitor may add and remove requests, and may or may not meet those that it adds. */
ALWAYS_INLINE void requests_visit(struct row row, uint64_t key, bool forwards,
                                  void (*visit)(struct request *request, struct row row,
                                                void *context),
                                  void *context) {
    const struct table_match *match = row.page->table->match;
    if (forwards)
        requests_visit_list(row_entries(row, ON_ACTOR_REQUESTS), row, key, true, visit, context);
    /* A node that a callback adds moves the others along, so their depths say which are done. */
    int64_t done = forwards ? INT64_MAX : -1;
    for (uint32_t i = 0; i < match->line.count; i++) {
        struct ancestor at = match->line.items[forwards ? i : match->line.count - 1 - i];
        if (forwards ? at.depth >= done : at.depth <= done) continue;
        done = at.depth;
        requests_visit_list(&at.node->requests, row, key, forwards, visit, context);
    }
    if (!forwards)
        requests_visit_list(row_entries(row, ON_ACTOR_REQUESTS), row, key, false, visit, context);
}

/* Counts the handlers that wait for a type. Counting cannot fail once it has been reserved. */
davit_status needed_reserve(struct manager *manager, const struct symbol *type);
void needed_count(struct manager *manager, const struct symbol *type, int change);

#endif
