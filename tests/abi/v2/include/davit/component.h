/* Component types, and an actor's components. Requests (request.h) and classes put them there. */
#ifndef DAVIT_COMPONENT_H
#define DAVIT_COMPONENT_H

#include "field.h"
#include "lifecycle.h"
#include "state.h"
#include "tick.h"

enum {
    DAVIT_COMPONENT_MANUAL = 1,     /* not activated until davit_component_activate() */
    DAVIT_COMPONENT_REROOTS = 2,    /* lives on a child actor that is its own context root */
    DAVIT_COMPONENT_REPLICATED = 4, /* every field that is not transient is replicated */
    /* `destroyed` runs even if `created` or `post_load` did not, so it can free what `restore`
     * made. It may then run more than once. */
    DAVIT_COMPONENT_ALWAYS_DESTROYED = 8,
    /* Its callbacks take many components at a time: see `count` in davit_lifecycle. */
    DAVIT_COMPONENT_BATCHED = 16
};

/* A component is plain bytes, aligned as by malloc: zeroes with the fields' values written in. */
struct davit_component_desc {
    uint32_t size;
    uint32_t struct_size;
    const char *name;
    uint64_t flags;
    void *user;

    /* A tick named after the type, whose first column is the type. See davit_tick_desc. */
    void (*tick)(const davit_batch *batch);
    const char *const *tick_with;
    const char *tick_after;
    double tick_interval;
    davit_tick_group tick_group;

    /* Carry over a reload what the fields do not. See davit_state_desc. */
    uint32_t version;
    size_t (*save)(const void *component, void *buffer, size_t capacity);
    davit_status (*restore)(void *component, uint32_t version, const void *buffer, size_t size);

    /* A reload ends each old component and starts a copy of it, with the reason RELOADED. */
    davit_lifecycle_callback created, post_load, registered, initialized, activated, begin_play;
    davit_lifecycle_callback end_play, deactivated, uninitialized, unregistered, destroyed;
    /* A set, an override or replication changed a field. Raw writes are not seen. */
    davit_lifecycle_callback changed;

    const davit_field_desc *fields;

    uint64_t tick_flags; /* DAVIT_TICK_..., for `tick` */
};

/* Defines a type for as long as the feature is loaded. Call it from on_register or, in a game,
 * with davit_host_scope(). */
static inline davit_status davit_component_define(davit_scope scope, davit_component_desc desc) {
    desc.size = sizeof desc;
    return scope.table->component_define(scope, &desc);
}

#define DAVIT_COMPONENT(scope, T, ...)                                                             \
    davit_component_define(                                                                        \
        scope, DAVIT_LITERAL(davit_component_desc, .struct_size = sizeof(T), __VA_ARGS__))

/* Finds "Type" or "feature:Type": the feature's own, or one from a feature that it requires.
 * `struct_size` is the size that the caller was compiled with, or 0 if it reads no bytes. Only
 * that is compared, and only now: davit_type_expect() is the full check. */
static inline davit_status davit_type_find(davit_scope scope, const char *name, size_t struct_size,
                                           davit_type *type) {
    return scope.table->type_find(scope, name, struct_size, type);
}

/* Finds a type as above, and states the layout that the caller was compiled with: the struct's
 * size, and the name, kind and offset of each field that it uses. `type` may be NULL.
 *
 * Each field has to be in the type, of that kind and at that offset. The type may have more after
 * them, unless it is a column of one of the caller's ticks. While the scope is open, whatever would
 * break this fails with DAVIT_SIZE_MISMATCH: this call, adding such a tick, or a reload or an
 * activation that brings another layout. One scope counts once, and that of a lifecycle callback
 * stands for its feature's.
 *
 * In on_register it covers all that the plugin does, and `davit check` sees it. */
static inline davit_status davit_type_expect(davit_scope scope, const char *name,
                                             size_t struct_size, const davit_field_desc *fields,
                                             davit_type *type) {
    return scope.table->type_expect(scope, name, struct_size, fields, type);
}

/* DAVIT_EXPECT(feature, tank, "fuel:Tank", NULL, DAVIT_F32(tank, litres, 0)). The fields are
 * written as for a definition, and their defaults are not read. */
#define DAVIT_EXPECT(scope, T, name, type, ...)                                                    \
    davit_type_expect(scope, name, sizeof(T), DAVIT_LIST(davit_field_desc, __VA_ARGS__), type)

/* The actor's component, or NULL. The address is good until the component is removed, whatever
 * is spawned meanwhile; a reload removes it. It still works in the actor's ending callbacks. */
static inline void *davit_component_get(davit_scope scope, davit_actor actor, davit_type type) {
    return scope.table->component_get(scope, actor, type);
}

/* Activates or deactivates an initialized component. Only active ones tick. */
static inline davit_status davit_component_activate(davit_scope scope, davit_actor actor,
                                                    davit_type type, bool active) {
    return scope.table->component_activate(scope, actor, type, active);
}

/* The actor that the component lives on, or none: `actor` itself or, for a type that re-roots,
 * its child. The way back from that child is davit_owner_get(). */
static inline davit_actor davit_component_actor(davit_scope scope, davit_actor actor,
                                                davit_type type) {
    return scope.table->component_actor(scope, actor, type);
}

#endif
