/* Facts and tags: words that hold on an actor while any scope says so. One scope counts once, and
 * saying it again gives the same entry. Requests wait for facts; queries look for tags. */
#ifndef DAVIT_FACT_H
#define DAVIT_FACT_H

#include "table.h"

/* The fact that the host states when an actor has begun play. */
#define DAVIT_ACTOR_READY "actor_ready"

/* When it becomes true, what waited for it attaches, and an event of its name is emitted. */
static inline davit_status davit_fact_state(davit_scope scope, davit_actor actor, const char *fact,
                                            davit_entry *entry) {
    return scope.table->fact_state(scope, actor, fact, entry);
}

/* Releases this scope's statement; DAVIT_ABSENT if it made none. */
static inline davit_status davit_fact_withdraw(davit_scope scope, davit_actor actor,
                                               const char *fact) {
    return scope.table->fact_withdraw(scope, actor, fact);
}

/* Whether any scope states it. */
static inline bool davit_fact_holds(davit_scope scope, davit_actor actor, const char *fact) {
    return scope.table->fact_holds(scope, actor, fact);
}

/* A tag may be added at any stage, and shows once the actor's construction has ended. */
static inline davit_status davit_tag_add(davit_scope scope, davit_actor actor, const char *tag,
                                         davit_entry *entry) {
    return scope.table->tag_add(scope, actor, tag, entry);
}

/* Releases this scope's tag; DAVIT_ABSENT if it added none. */
static inline davit_status davit_tag_remove(davit_scope scope, davit_actor actor, const char *tag) {
    return scope.table->tag_remove(scope, actor, tag);
}

/* Whether the actor shows the tag. */
static inline bool davit_tag_holds(davit_scope scope, davit_actor actor, const char *tag) {
    return scope.table->tag_holds(scope, actor, tag);
}

#endif
