/* The component manager. A request reaches every actor of a class and its subclasses, present and
 * future, or one actor. It lasts while any scope holds a reference to it and the feature that made
 * it is in the world. `request` out-parameters may be NULL. */
#ifndef DAVIT_REQUEST_H
#define DAVIT_REQUEST_H

#include "value.h"

/* An actor has at most one component of a type. Its values come whole from the first of: a request
 * on that actor, its class, the request on the more derived class, the higher priority, the
 * feature whose name sorts first, the one listed first. If they change, it is made afresh. */
struct davit_request_desc {
    uint32_t size;
    int32_t priority;
    const char *class_name; /* or else: */
    davit_actor actor;
    const char *type;
    const davit_value *values;
    const char *const *when; /* facts that must all hold */
};

/* Adds the component wherever it is due before it returns. `scope` holds the first reference. */
static inline davit_status davit_component_request(davit_scope scope, davit_request_desc desc,
                                                   davit_request *request) {
    desc.size = sizeof desc;
    return scope.table->component_request(scope, &desc, request);
}

/* Requests the type's defaults for this one actor, unless `scope` has done just that already. */
static inline davit_status davit_component_add(davit_scope scope, davit_actor actor,
                                               davit_type type) {
    return scope.table->component_add(scope, actor, type);
}

/* Drops each reference that `scope` has to a request for the type on this one actor, as by
 * davit_request_release(); DAVIT_ABSENT if it has none. The component stays if anything else wants
 * it. */
static inline davit_status davit_component_remove(davit_scope scope, davit_actor actor,
                                                  davit_type type) {
    return scope.table->component_remove(scope, actor, type);
}

/* Handlers run most derived class first, then in the order added; they detach in reverse. */
struct davit_handler_desc {
    uint32_t size;
    uint32_t reserved;
    const char *class_name; /* or else: */
    davit_actor actor;
    const char *const *when;  /* facts that must all hold */
    const char *const *needs; /* component types that must all be present */
    /* Runs once when all that is true, from pre_initialize on. `attachment` closes when it no
     * longer is. A failure empties the attachment, and fails the davit_handler_add() or the change
     * that caused it; at other times it is logged. */
    davit_status (*attach)(davit_scope attachment, davit_actor actor, void *user);
    /* Rarely needed. Runs once for each attach that succeeded, before its scope closes, and
     * never inside that attach. */
    davit_actor_callback detach;
    /* Hears receiver_added, extension_added, actor_ready, extension_removed, receiver_removed and
     * every named event of its actors. The scope is the attachment, or failing that the handler's.
     */
    davit_event_callback event;
    void *user;
    uint64_t flags;
};

enum {
    /* A reload that replaces a component in `needs` closes the attachment, and attaches again. So
     * it can keep a pointer to that. Only the game's handlers outlast such a reload anyway. */
    DAVIT_HANDLER_KEEPS_POINTERS = 1
};

/* Attaches wherever it is due before it returns. `scope` holds the first reference. */
static inline davit_status davit_handler_add(davit_scope scope, davit_handler_desc desc,
                                             davit_request *request) {
    desc.size = sizeof desc;
    return scope.table->handler_add(scope, &desc, request);
}

/* Gives `scope`, which must be in the same world, one more reference. */
static inline davit_status davit_request_retain(davit_scope scope, davit_request request) {
    return scope.table->request_retain(scope, request);
}

/* Drops one of this scope's references, as by davit_entry_release(). The last one detaches. */
static inline davit_status davit_request_release(davit_scope scope, davit_request request) {
    return scope.table->request_release(scope, request);
}

#endif
