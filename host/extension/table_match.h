/* Which requests reach which tables, kept up as either come and go. */
#ifndef DAVIT_EXTENSION_TABLE_MATCH_H
#define DAVIT_EXTENSION_TABLE_MATCH_H

#include "extension/records.h"

davit_status node_open(struct manager *manager, const struct symbol *class,
                       struct class_node **node);

davit_status table_match_open(struct table *table);
void table_match_close(struct table *table);
/* Brings the column requests and handlers of a table up to date with its class's ancestry and with
 * the features that are in the world. It calls no plugin. */
davit_status table_match_refresh(struct table *table);
davit_status table_match_add_handler(struct table *table, struct request *handler);
bool handler_runs_before(const struct request *a, const struct request *b);
/* How many of the table's handlers run before this one, which need not be among them. */
uint32_t table_match_place(const struct table_match *match, const struct request *handler);

/* Counts the handlers that wait for a type. Counting cannot fail once it has been reserved. */
davit_status needed_reserve(struct manager *manager, const struct symbol *type);
void needed_count(struct manager *manager, const struct symbol *type, int change);

#endif
