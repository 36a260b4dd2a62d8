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

/* A scope for a `save` or a `restore` hook, from the buffer, which may not be NULL, and the
 * capacity or size that the host gave it. It serves for davit_fail(). A `save` fails by then
 * returning another size than it asked for. In the `restore` of any state but a component's, it is
 * the scope that the state lasts as long as, and also takes davit_undo_add() and
 * davit_memory_alloc(). */
static inline davit_scope davit_state_scope(const void *buffer, size_t size) {
    davit_scope scope;
    for (size_t i = 0; i < sizeof scope; i++)
        ((unsigned char *)&scope)[i] = ((const unsigned char *)buffer)[size + i];
    return scope;
}

/* The plugin's state for this host, good until it unloads. NULL if it declared none. */
static inline void *davit_host_state(davit_scope scope) {
    return scope.table->host_state(scope);
}

/* The plugin's state for this world, good until it leaves it. NULL if it declared none. */
static inline void *davit_world_state(davit_scope scope) {
    return scope.table->world_state(scope);
}

#endif
