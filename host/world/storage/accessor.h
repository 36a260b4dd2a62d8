/* What is behind a davit_accessor: a cache, for one type and one holder in one world, of where that
 * type is in each page. A plugin reads it without a call, and asks the host for what it lacks. */
#ifndef DAVIT_WORLD_STORAGE_ACCESSOR_H
#define DAVIT_WORLD_STORAGE_ACCESSOR_H

#include "world/storage/table.h"

davit_status accessor_find(struct scope *home, struct symbol *type, davit_accessor *handle);
/* Has the cache answer for the actors of a page from now on, if it can. The entry may have gone. */
void accessor_learn(struct runtime *runtime, davit_entry entry, const struct page *page);

/* Gives back their memory. */
void accessors_trim(struct runtime *runtime);

#endif
