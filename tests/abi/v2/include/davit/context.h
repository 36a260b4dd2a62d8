/* An actor's lifetime owner ("who destroys me") and context root ("what am I part of"), and
 * finding actors within a context. */
#ifndef DAVIT_CONTEXT_H
#define DAVIT_CONTEXT_H

#include "table.h"

/* None if the world owns it, or for a stale handle. */
static inline davit_actor davit_owner_get(davit_scope scope, davit_actor actor) {
    return scope.table->owner_get(scope, actor);
}

/* Hands an actor to another owner, or with none to the world. Its root stays. A cycle is refused.
 */
static inline davit_status davit_owner_set(davit_scope scope, davit_actor actor,
                                           davit_actor owner) {
    return scope.table->owner_set(scope, actor, owner);
}

/* Its root; if that has died, its nearest owner's that lives, or else its topmost owner or itself.
 */
static inline davit_actor davit_root_get(davit_scope scope, davit_actor actor) {
    return scope.table->root_get(scope, actor);
}

/* Re-roots one actor, with none to itself. Its owner, and its children's roots, stay. */
static inline davit_status davit_root_set(davit_scope scope, davit_actor actor, davit_actor root) {
    return scope.table->root_set(scope, actor, root);
}

/* An actor matches if it meets every member that is set. */
struct davit_query_desc {
    uint32_t size;
    uint32_t reserved;
    davit_class of;
    davit_type with;
    const char *tag;
    davit_actor root;
};

/* Finds living actors whose construction has ended. Writes the first `capacity` of them, and sets
 * `count` to how many there are in all. The same inputs give the same order. */
static inline davit_status davit_actor_query(davit_scope scope, davit_query_desc desc,
                                             davit_actor *actors, size_t capacity, size_t *count) {
    desc.size = sizeof desc;
    return scope.table->actor_query(scope, &desc, actors, capacity, count);
}

#endif
