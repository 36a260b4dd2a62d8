/* Memory that the host keeps for a plugin, zeroed at first, so that no plugin needs a static. */
#ifndef DAVIT_STATE_H
#define DAVIT_STATE_H

#include "table.h"

/* A piece of state, and how it crosses a reload or, for a "saveable" feature, a save. Without
 * `save` and `restore` the new version starts from zero, or for a component from its declared
 * fields. This struct never grows. */
typedef struct davit_state_desc {
    uint32_t size;
    uint32_t version; /* of what `save` writes */
    /* Returns the bytes needed, and writes them if they fit. It must have no side effects. */
    size_t (*save)(const void *state, void *buffer, size_t capacity);
    /* Runs before any other callback sees the new state. A failure fails the reload or
     * the load. A load runs it once more if activating has since changed what `save` gives. */
    davit_status (*restore)(void *state, uint32_t version, const void *buffer, size_t size);
} davit_state_desc;

/* The plugin's state for this host, good until it unloads. NULL if it declared none. */
static inline void *davit_host_state(davit_scope scope) {
    return scope.table->host_state(scope);
}

/* The plugin's state for this world, good until it leaves it. NULL if it declared none. */
static inline void *davit_world_state(davit_scope scope) {
    return scope.table->world_state(scope);
}

#endif
