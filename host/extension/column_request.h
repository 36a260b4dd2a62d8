/* A column request is one reason for a table to have a column: a request that reaches it, or its
 * class. */
#ifndef DAVIT_EXTENSION_COLUMN_REQUEST_H
#define DAVIT_EXTENSION_COLUMN_REQUEST_H

#include "extension/column_sync.h"

/* What a request has on a table for version 0 or 1 of its type, or NULL. */
struct column_request *column_request_for(const struct request *request, const struct table *table,
                                          size_t version);

/* Puts a new component request into effect, and takes an ended one out of it. */
davit_status component_request_apply(struct request *request);
void component_request_withdraw(struct request *request);

/* These change column requests and no components: column_sync() does that. */
davit_status column_request_add(struct request *request, struct table *table, bool is_new);
davit_status column_requests_add_class(struct table *table, const struct class *class);
void column_request_drop(struct column_request *column_request);
void column_drop_requests(struct column *column);
/* A column that only idle requests kept open counts as new to the change that first uses it. */
void column_note_use(const struct column *column);

#endif
