/* A column request is one reason for a table to have a column: a request that reaches it, or its
 * class. */
#ifndef DAVIT_EXTENSION_COLUMN_REQUEST_H
#define DAVIT_EXTENSION_COLUMN_REQUEST_H

#include "extension/records.h"
#include "world/component/lifecycle.h"

bool requests_are_empty(const struct column_requests *requests);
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
/* Closes one that has no requests and no components left. */
void column_retire(struct column *column);
/* A column that only idle requests kept open counts as new to the change that first uses it. */
void column_note_use(const struct column *column);

/* Each closes the column if nothing column requests it any more. */
davit_status column_sync(struct column *column);
davit_status column_sync_row(struct column *column, struct row row);

/* One column of one actor, and it leaves the column open. */
davit_status column_settle_row(struct column *column, struct row row);
/* The columns of one actor that depend on facts: in starting order, or in its reverse. */
void row_sync(struct row row, bool forwards);
/* Every column of a table or, with `only_held`, those that waited for a change to end. */
davit_status table_sync(struct table *table, bool only_held);

#endif
