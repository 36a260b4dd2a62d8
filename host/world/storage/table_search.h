/* Finding some of a world's tables without looking at the others. It needs no memory. */
#ifndef DAVIT_WORLD_STORAGE_TABLE_SEARCH_H
#define DAVIT_WORLD_STORAGE_TABLE_SEARCH_H

#include "world/storage/table.h"

/* Fills the world's `found`, oldest first, with the tables of a class and its subclasses. A
 * callback may search again, so they are good only until the next one. */
void tables_find_by_class(struct world *world, const struct symbol *class);

/* Chooses the tables of a contributor's classes, and those that have a column of one of its types.
 * Start with `chosen` as NULL, and pass each result on. No callback may run until they are sorted.
 */
struct table *tables_choose(const struct world *world, const struct contributor *contributor,
                            struct table *chosen);
/* Ends the choosing, and gives the oldest. They stay linked until the next choosing. */
struct table *tables_sort_chosen(struct world *world, struct table *chosen);

#define CHOSEN_TABLES_EACH(item, first)                                                            \
    for (struct table *item = (first); item; item = (item)->next_chosen)

/* For sort_pointers(). */
bool table_is_older(const void *a, const void *b, const void *context);
/* Puts a world's tables in the order of their serials, which the caller has changed. */
void world_sort_tables(struct world *world);

#endif
