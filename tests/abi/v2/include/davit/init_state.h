/* Init states let the parts of an actor get ready in step. Each world has the ordered list spawned,
 * data_available, data_initialized, gameplay_ready, and any that features insert. */
#ifndef DAVIT_INIT_STATE_H
#define DAVIT_INIT_STATE_H

#include "table.h"

/* Inserts a state after another. States inserted at the same place are ordered by name. */
static inline davit_status davit_init_state_insert(davit_scope scope, const char *state,
                                                   const char *after, davit_entry *entry) {
    return scope.table->init_state_insert(scope, state, after, entry);
}

/* Makes a named part of an actor, in the state `spawned`. The others wait for it while it lasts. */
static inline davit_status davit_init_join(davit_scope scope, davit_actor actor, const char *part,
                                           davit_entry *entry) {
    return scope.table->init_join(scope, actor, part, entry);
}

/* Moves a part forward. Its present state changes nothing, and an earlier one is refused. */
static inline davit_status davit_init_advance(davit_scope scope, davit_actor actor,
                                              const char *part, const char *state) {
    return scope.table->init_advance(scope, actor, part, state);
}

/* Whether the part is at or past `state`; with NULL, whether all the actor's parts are. */
static inline bool davit_init_reached(davit_scope scope, davit_actor actor, const char *part,
                                      const char *state) {
    return scope.table->init_reached(scope, actor, part, state);
}

/* Calls back once, when all parts but `part` have reached `state`: at once if they have. If a
 * change brings that about for a wait that was there before, it is called at the commit. */
static inline davit_status davit_init_wait(davit_scope scope, davit_actor actor, const char *part,
                                           const char *state, davit_actor_callback reached,
                                           void *user, davit_entry *entry) {
    return scope.table->init_wait(scope, actor, part, state, reached, user, entry);
}

enum { DAVIT_INIT_PRESENT = 1 /* also hear, at once, the state that each part is in now */ };

struct davit_init_listener_desc {
    uint32_t size;
    uint32_t flags;
    const char *class_name; /* or else: */
    davit_actor actor;
    const char *part; /* NULL for every part */
    void (*changed)(davit_scope scope, davit_actor actor, const char *part, const char *state,
                    void *user);
    void *user;
};

/* Hears changes in the order that they were made, even those made by another listener. */
static inline davit_status davit_init_listen(davit_scope scope, davit_init_listener_desc desc,
                                             davit_entry *entry) {
    desc.size = sizeof desc;
    return scope.table->init_listen(scope, &desc, entry);
}

#endif
