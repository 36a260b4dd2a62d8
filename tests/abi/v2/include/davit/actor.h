/* Spawning and destroying actors. */
#ifndef DAVIT_ACTOR_H
#define DAVIT_ACTOR_H

#include "value.h"

enum {
    DAVIT_SPAWN_DEFERRED = 1, /* stop after post_created, until davit_actor_finish() */
    DAVIT_SPAWN_OWN_ROOT = 2  /* be a context root, whoever the owner is */
};

struct davit_spawn_desc {
    uint32_t size;
    uint32_t flags;
    davit_class of;
    davit_actor owner; /* whose end destroys it. For a replicated class: the world's anchor. */
    davit_actor root;  /* its context root; by default the owner's, or else itself */
    /* Set before any callback runs: davit_value_list("Type", field values), for components that
     * it has from its class or from a request without `when`. */
    const davit_value *components;
    void *object; /* the game's own object that this actor stands for */
};

/* Spawns an actor that is destroyed, at the latest, when `scope` closes. A callback may already
 * have destroyed it when this returns. `actor` may be NULL. */
static inline davit_status davit_actor_spawn(davit_scope scope, davit_spawn_desc desc,
                                             davit_actor *actor) {
    desc.size = sizeof desc;
    return scope.table->actor_spawn(scope, &desc, actor);
}

/* The first bytes of one component type, for each of many actors. This struct never grows. */
struct davit_array {
    size_t item_size; /* the type's own; 0 ends a list */
    const void *items;
    davit_type type;
};

/* DAVIT_ARRAYS(DAVIT_ARRAY(position_type, positions), DAVIT_ARRAY(velocity_type, velocities)) */
#define DAVIT_ARRAY(type, items) DAVIT_LITERAL(davit_array, sizeof *(items), items, type)
#define DAVIT_ARRAYS(...) DAVIT_LIST(davit_array, __VA_ARGS__)

/* Spawns `count` actors from one desc, or none if it fails. All are made before the first starts,
 * and they start in turn. Each of `arrays` has `count` items, which are copied whole, as by a raw
 * write, over what `desc.components` gives. `arrays` and `actors` may be NULL. */
static inline davit_status davit_actor_spawn_many(davit_scope scope, davit_spawn_desc desc,
                                                  const davit_array *arrays, davit_actor *actors,
                                                  size_t count) {
    desc.size = sizeof desc;
    return scope.table->actor_spawn_many(scope, &desc, arrays, actors, count);
}

/* Goes on with a deferred spawn. While a change activates, finishing an actor that was there before
 * waits for the commit. */
static inline davit_status davit_actor_finish(davit_scope scope, davit_actor actor) {
    return scope.table->actor_finish(scope, actor);
}

/* Says "not yet": the actor waits after on_construction, unseen by queries, tags and handlers,
 * until every such entry is released. Refused once its construction has ended. */
static inline davit_status davit_actor_delay(davit_scope scope, davit_actor actor,
                                             davit_entry *entry) {
    return scope.table->actor_delay(scope, actor, entry);
}

/* Calls back once, when the actor's construction has ended: at once if it has already. */
static inline davit_status davit_actor_await(davit_scope scope, davit_actor actor,
                                             davit_actor_callback constructed, void *user,
                                             davit_entry *entry) {
    return scope.table->actor_await(scope, actor, constructed, user, entry);
}

/* Destroys an actor and all that it owns, children first. It reads as dead, and its object as
 * NULL, when this returns; a locked world runs its callbacks at the unlock. While a change
 * activates, destroying an actor that was there before waits for the commit: it stays alive
 * meanwhile, and a failure gives it its object back. */
static inline davit_status davit_actor_destroy(davit_scope scope, davit_actor actor) {
    return scope.table->actor_destroy(scope, actor);
}

/* Destroys each in turn, or none if one may not be. Those that are none, or dead by their turn, are
 * passed over. */
static inline davit_status davit_actor_destroy_many(davit_scope scope, const davit_actor *actors,
                                                    size_t count) {
    return scope.table->actor_destroy_many(scope, actors, count);
}

/* True from construct until it is destroyed; false in its ending callbacks. */
static inline bool davit_actor_is_alive(davit_scope scope, davit_actor actor) {
    return scope.table->actor_is_alive(scope, actor);
}

/* Whether the actor is of this class or of a subclass. */
static inline bool davit_actor_is_a(davit_scope scope, davit_actor actor, davit_class of) {
    return scope.table->actor_is_a(scope, actor, of);
}

/* The bare name of its class, good for the life of the host; NULL for a stale handle. */
static inline const char *davit_actor_class_name(davit_scope scope, davit_actor actor) {
    return scope.table->actor_class_name(scope, actor);
}

/* The object that it was spawned with, or NULL. Ending callbacks see it, unless they were held
 * back past the return of davit_actor_destroy(). */
static inline void *davit_actor_object(davit_scope scope, davit_actor actor) {
    return scope.table->actor_object(scope, actor);
}

#endif
