/* The feature `tables`: shared data, such as items and recipes. A table has named rows, and a row
 * has named cells. The actions add_rows and patch_rows fill them in, and these calls read them.
 *
 * Texts and lists that a call gives are borrowed. They are good until the calling callback returns,
 * and after that for as long as davit_tables_revision() gives the same number. */
#ifndef DAVIT_STOCK_TABLES_H
#define DAVIT_STOCK_TABLES_H

#include "common.h"

/* This struct never grows. */
typedef struct davit_row {
    const char *name;
    const char *source; /* the feature, action set or experience whose row of this name won */
} davit_row;

typedef struct davit_tables_functions {
    davit_status (*row_find)(void *instance, const char *table, const char *name, davit_row *row);
    davit_status (*row_next)(void *instance, const char *table, davit_row *row);
    davit_status (*cell_get)(void *instance, const char *table, const char *row, const char *cell,
                             davit_value *value);
    davit_status (*revision)(void *instance, uint64_t *revision);
} davit_tables_functions;

/* DAVIT_ABSENT if nobody adds that row. `row` may be NULL. */
static inline davit_status davit_row_find(davit_scope scope, const char *table, const char *name,
                                          davit_row *row) {
    if (row) *row = DAVIT_LITERAL(davit_row, NULL, NULL);
    DAVIT_SERVICE_CALL(scope, "tables", davit_tables_functions, row_find, table, name, row);
}

/* Moves a zeroed `row` to the table's first, and any other to the next by name. DAVIT_ABSENT after
 * the last.
 *
 *     for (davit_row row = {0}; davit_row_next(scope, "items", &row) == DAVIT_OK;) ...
 */
static inline davit_status davit_row_next(davit_scope scope, const char *table, davit_row *row) {
    DAVIT_SERVICE_CALL(scope, "tables", davit_tables_functions, row_next, table, row);
}

/* A cell with its patches applied, as a value of DAVIT_KIND_ANY is given. DAVIT_ABSENT if there is
 * no such row or cell. */
static inline davit_status davit_cell_get(davit_scope scope, const char *table, const char *row,
                                          const char *cell, davit_value *value) {
    if (value) *value = DAVIT_LITERAL(davit_value, NULL, DAVIT_KIND_NONE, 0, {{0, 0}});
    DAVIT_SERVICE_CALL(scope, "tables", davit_tables_functions, cell_get, table, row, cell, value);
}

/* A cell that is a number or a bool; otherwise `fallback`. */
static inline double davit_cell_number(davit_scope scope, const char *table, const char *row,
                                       const char *cell, double fallback) {
    davit_value value;
    (void)davit_cell_get(scope, table, row, cell, &value);
    return davit_value_number(&value, fallback);
}

/* A number that is another once any table of the world may have changed, and is the same again
 * after a change that failed. It is 0 while there are no rows and no patches. It belongs to this
 * process, so keep it out of saves. */
static inline davit_status davit_tables_revision(davit_scope scope, uint64_t *revision) {
    if (revision) *revision = 0;
    DAVIT_SERVICE_CALL(scope, "tables", davit_tables_functions, revision, revision);
}

#endif
