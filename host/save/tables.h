/* Matching a world's tables with a save's. */
#ifndef DAVIT_SAVE_TABLES_H
#define DAVIT_SAVE_TABLES_H

#include "save/restoration.h"

/* From 1, the first saved table that has become this one; or 0. */
static inline uint32_t first_saved_table(const struct restoration *restoration,
                                         const struct table *table) {
    return map_get_number(&restoration->tables_by_name,
                          table_name_key(table_sort_of(table), table_name_of(table)));
}

/* For a load: puts the tables in their saved order, the empty ones too. */
davit_status tables_restore_order(struct restoration *restoration);

#endif
