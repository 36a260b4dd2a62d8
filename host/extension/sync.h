/* Makes the components that actors have agree with the claims on them. */
#ifndef DAVIT_EXTENSION_SYNC_H
#define DAVIT_EXTENSION_SYNC_H

#include "extension/claim.h"

/* Each closes the column if nothing claims it any more. */
davit_status column_sync(struct column *column);
davit_status column_sync_row(struct column *column, struct row row);

/* The columns of one actor that depend on facts: in starting order, or in its reverse. */
void row_sync(struct row row, bool forwards);
/* Every column of a table or, with `only_held`, those that waited for a change to end. */
davit_status table_sync(struct table *table, bool only_held);

#endif
