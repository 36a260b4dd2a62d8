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
/* Visits the requests that reach an actor and have a key, in the order that handlers run or in its
 * reverse. The visitor may add and remove requests, and may or may not meet those that it adds. */
void requests_visit(struct row row, uint64_t key, bool forwards,
                    void (*visit)(struct request *request, struct row row, void *context),
                    void *context);

/* Counts the handlers that wait for a type. Counting cannot fail once it has been reserved. */
davit_status needed_reserve(struct manager *manager, const struct symbol *type);
void needed_count(struct manager *manager, const struct symbol *type, int change);

#endif
