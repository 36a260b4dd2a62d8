/* Scopes own what is acquired through them. Closing one undoes its entries, newest first, each
 * once. That cannot fail and needs no memory, so a plugin has no remove path to write. */
#ifndef DAVIT_SCOPE_H
#define DAVIT_SCOPE_H

#include "table.h"

/* Opens a scope inside `parent`. `label` shows in the ledger. */
static inline davit_status davit_scope_open(davit_scope parent, const char *label,
                                            davit_scope *child) {
    return parent.table->scope_open(parent, label, child);
}

/* Closes a scope from davit_scope_open() or davit_link_open(); the host closes the others. It is
 * held back like davit_entry_release(). A zeroed scope is answered with DAVIT_STALE. */
static inline davit_status davit_scope_close(davit_scope scope) {
    return scope.table ? scope.table->scope_close(scope) : DAVIT_STALE;
}

/* False for a closed or a zeroed scope. */
static inline bool davit_scope_is_open(davit_scope scope) {
    return scope.table && scope.table->scope_is_open(scope);
}

enum {
    DAVIT_SCOPE_EXPERIENCE = 1, /* its holder is an experience or an action set */
    DAVIT_SCOPE_LEAVING = 2     /* a reload is replacing its holder, and may still fail */
};

struct davit_scope_info {
    uint32_t size;
    uint32_t listed;    /* its action's place in the list, from 1; 0 if it is no action's */
    const char *holder; /* whose ledger it counts in; good for the life of the host */
    uint64_t flags;
};

/* Says whose a scope is, so that a plugin can rank what it is given as the host does: by `holder`,
 * a feature before an experience, and then by `listed`. A switch that keeps an action of an
 * experience may change both. */
static inline davit_status davit_scope_describe(davit_scope scope, davit_scope_info *info) {
    info->size = sizeof *info;
    return scope.table->scope_describe(scope, info);
}

/* Undoes one entry early; DAVIT_STALE if it has already gone. In a locked world this waits for
 * the unlock. While a change activates, releasing what was there before waits for its commit. */
static inline davit_status davit_entry_release(davit_scope scope, davit_entry entry) {
    return scope.table->entry_release(scope, entry);
}

/* Puts something foreign (a file, a thread, a GPU buffer) in the ledger. `undo(data)` runs exactly
 * once: when the entry is undone or, if this call fails, before it returns. Only a chain of 128
 * undos that each fail to add the next is cut short. */
static inline davit_status davit_undo_add(davit_scope scope, const char *label,
                                          void (*undo)(void *data), void *data,
                                          davit_entry *entry) {
    return scope.table->undo_add(scope, label, undo, data, entry);
}

/* Zeroed memory, aligned as by malloc, that is freed with the scope. NULL on failure. */
static inline void *davit_memory_alloc(davit_scope scope, size_t size, davit_entry *entry) {
    return scope.table->memory_alloc(scope, size, entry);
}

/* The scope that lasts while the feature is in this world: for what outlives its maker. */
static inline davit_status davit_feature_scope(davit_scope scope, davit_scope *feature) {
    return scope.table->feature_scope(scope, feature);
}

/* The feature's one scope for this actor. It closes when either of them leaves the world. */
static inline davit_status davit_actor_scope(davit_scope scope, davit_actor actor,
                                             davit_scope *result) {
    return scope.table->actor_scope(scope, actor, result);
}

/* The scope of an actor's component, whose type must be the feature's own. It is open while the
 * actor has such a component, and emptied when that is removed or made afresh. */
static inline davit_status davit_component_scope(davit_scope scope, davit_actor actor,
                                                 davit_type type, davit_scope *result) {
    return scope.table->component_scope(scope, actor, type, result);
}

/* Opens a scope inside `parent` that also closes when either actor ends: the home of a
 * membership or a subscription between the two. They may be the same actor. */
static inline davit_status davit_link_open(davit_scope parent, davit_actor a, davit_actor b,
                                           davit_scope *link) {
    return parent.table->link_open(parent, a, b, link);
}

#endif
