/* From a davit_scope to what it stands for, and the scopes that are about an actor. */
#ifndef DAVIT_WORLD_SCOPES_H
#define DAVIT_WORLD_SCOPES_H

#include "world/world.h"

extern const struct entry_kind actor_scope_kind, component_scope_kind, link_kind;

static inline const struct port *port_of(davit_scope handle) {
    return CONTAINER_OF(handle.table, const struct port, table);
}

struct origin *lazy_scope_origin(davit_scope handle);

/* The scope behind a handle from the ledger's own port, or NULL. Calls come in runs from one scope,
 * so the last answer is tried first. */
static inline struct scope *scope_look_up(davit_scope handle) {
    const struct port *port = port_of(handle);
    if (port->recent->entry.id == handle.id && handle.id != UINT64_MAX) return port->recent;
    struct scope *scope =
        port->subject ? NULL : entry_as_scope(entry_find(port->ledger, handle.id));
    if (scope) port->ledger->port.recent = scope;
    return scope;
}

/* NULL if it is closed. Needs no memory. */
static inline struct origin *scope_origin(davit_scope handle) {
    const struct scope *scope = scope_look_up(handle);
    return scope ? scope->origin : lazy_scope_origin(handle);
}

/* NULL if it is closed, or is made on first use and has had none. */
struct scope *scope_find(davit_scope handle);
davit_status scope_make(davit_scope handle, struct scope **scope);

/* Makes it if need be. */
static inline davit_status scope_take(davit_scope handle, struct scope **scope) {
    *scope = scope_look_up(handle);
    return *scope ? DAVIT_OK : scope_make(handle, scope);
}

davit_status actor_scope(struct origin *origin, struct row row, struct scope **scope);
/* The scope of a component, or NULL if it has had no use for one. */
struct scope *component_scope_find(const struct column *column, struct row row);
davit_status link_open(struct scope *parent, struct row a, struct row b, struct scope **link);

#endif
