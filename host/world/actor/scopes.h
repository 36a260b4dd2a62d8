/* From a davit_scope to what it stands for, and the scopes that are about an actor. */
#ifndef DAVIT_WORLD_ACTOR_SCOPES_H
#define DAVIT_WORLD_ACTOR_SCOPES_H

#include "world/storage/table.h"

extern const struct entry_kind actor_scope_kind, component_scope_kind, link_kind;

static inline const struct callback_table *callback_table_of(davit_scope handle) {
    return CONTAINER_OF(handle.table, const struct callback_table, table);
}

struct origin *lazy_scope_origin(davit_scope handle);

/* The scope behind a handle from the ledger's own callback table, or NULL. Calls come in runs from
 * one scope, so the last answer is tried first. */
static inline struct scope *scope_look_up(davit_scope handle) {
    const struct callback_table *calls = callback_table_of(handle);
    if (calls->recent->entry.id == handle.id && handle.id != UINT64_MAX) return calls->recent;
    struct scope *scope =
        calls->subject ? NULL : entry_as_scope(entry_find(calls->ledger, handle.id));
    if (scope) calls->ledger->calls.recent = scope;
    return scope;
}

/* NULL if it is closed. Needs no memory. */
static inline struct origin *scope_origin(davit_scope handle) {
    const struct scope *scope = scope_look_up(handle);
    return scope ? scope->origin : lazy_scope_origin(handle);
}

struct scope *lazy_scope_find(davit_scope handle);

/* NULL if it is closed, or is made on first use and has had none. */
static inline struct scope *scope_find(davit_scope handle) {
    return callback_table_of(handle)->subject ? lazy_scope_find(handle) : scope_look_up(handle);
}

davit_status scope_make(davit_scope handle, struct scope **scope);

/* Makes it if need be. */
static inline davit_status scope_take(davit_scope handle, struct scope **scope) {
    *scope = scope_look_up(handle);
    return *scope ? DAVIT_OK : scope_make(handle, scope);
}

/* The key of a scope in ON_ACTOR_SCOPES: the address of its subject, or else of its home. */
entry_key scope_on_actor_key;
davit_status actor_scope(struct origin *origin, struct row row, struct scope **scope);
davit_status component_scope(struct column *column, struct row row, struct scope **scope);
/* The scope of a component, or NULL if it has had no use for one. */
struct scope *component_scope_find(const struct column *column, struct row row);
davit_status link_open(struct scope *parent, struct row a, struct row b, struct scope **link);
/* The other actor of a link than the one that it is about. */
davit_actor link_second(const struct scope *link);

/* The origin of an open scope. */
static inline davit_status need_origin(davit_scope scope, struct origin **origin) {
    *origin = scope_origin(scope);
    return *origin
               ? DAVIT_OK
               : fail(callback_table_of(scope)->ledger->base, DAVIT_STALE, "the scope has closed");
}

/* The same, for one that is in a world. */
static inline davit_status need_world(davit_scope scope, struct origin **origin) {
    TRY(need_origin(scope, origin));
    return (*origin)->world
               ? DAVIT_OK
               : fail(callback_table_of(scope)->ledger->base, DAVIT_WRONG_STAGE,
                      "this call needs a scope that is in a world, such as that of on_activate");
}

/* A living actor of the scope's world; with need_any_actor(), an ending one too. */
davit_status need_actor(davit_scope scope, davit_actor actor, struct row *row);
davit_status need_any_actor(davit_scope scope, davit_actor actor, struct row *row);

#endif
