/* Which requests reach which tables, kept up as either come and go. */
#ifndef DAVIT_EXTENSION_REACH_H
#define DAVIT_EXTENSION_REACH_H

#include "extension/request.h"

davit_status node_open(struct manager *manager, const struct symbol *class,
                       struct class_node **node);

static inline struct class_node *node_find(const struct manager *manager,
                                           const struct symbol *class) {
    return map_get(&manager->nodes, class->id);
}

davit_status reach_open(struct table *table);
void reach_close(struct table *table);
/* Brings the claims and handlers of a table up to date with its class's ancestry and with the
 * features that are in the world. It calls no plugin. */
davit_status reach_refresh(struct table *table);
/* Tells the table whether its actors are of interest. */
void reach_update(struct table *table);

davit_status reach_add_handler(struct table *table, struct request *handler);
bool handler_runs_before(const struct request *a, const struct request *b);
/* How many of the table's handlers run before this one, which need not be among them. */
uint32_t reach_place(const struct reach *reach, const struct request *handler);

/* Counts the handlers that wait for a type. Counting cannot fail once it has been reserved. */
davit_status needed_reserve(struct manager *manager, const struct symbol *type);
void needed_count(struct manager *manager, const struct symbol *type, int change);
bool is_needed(const struct manager *manager, const struct symbol *type);

#endif
