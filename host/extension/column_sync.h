/* Adding, removing and remaking components until each actor has what its requests ask for. */
#ifndef DAVIT_EXTENSION_COLUMN_SYNC_H
#define DAVIT_EXTENSION_COLUMN_SYNC_H

#include "extension/records.h"
#include "world/component/lifecycle.h"

/* Each closes the column if nothing requests it any more. */
davit_status column_sync(struct column *column);
davit_status column_sync_row(struct column *column, struct row row);
/* Closes one that has no requests and no components left. */
void column_retire(struct column *column);

/* One column of one actor, and it leaves the column open. */
davit_status column_settle_row(struct column *column, struct row row);
/* The columns of one actor that depend on facts: in starting order, or in its reverse. */
void row_sync(struct row row, bool forwards);
/* Every column of a table or, with `only_held`, those that waited for a change to end. */
davit_status table_sync(struct table *table, bool only_held);

#endif
