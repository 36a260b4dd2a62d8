/* Levels: files of placed actors. All of a level's actors are initialized before any begins play.
 * Its names are resolved among the world's active features or, for the load_level action, as its
 * lister sees them. */
#ifndef DAVIT_LEVEL_H
#define DAVIT_LEVEL_H

#include "table.h"

/* Streams a level in, whole or not at all. Releasing the entry streams it out. */
static inline davit_status davit_level_load(davit_scope scope, const char *path,
                                            davit_entry *entry) {
    return scope.table->level_load(scope, path, entry);
}

/* Replaces every level in the world by this one, which belongs to `scope`. The old levels' actors
 * end before the new ones begin play. If the file is refused, nothing has changed. */
static inline davit_status davit_level_travel(davit_scope scope, const char *path) {
    return scope.table->level_travel(scope, path);
}

#endif
