/* Component requests and handlers, and the references that keep them.
 *
 * A request has a scope of its own, in the outermost scope of its maker, so that it can outlive the
 * scope that made it but not the feature. A handler's attachments are that scope's children. */
#ifndef DAVIT_EXTENSION_REQUEST_H
#define DAVIT_EXTENSION_REQUEST_H

#include "extension/manager.h"

struct request {
    struct link in_manager;
    struct scope *scope;
    struct origin *origin;
    struct link references;
    uint64_t serial;
    uint32_t specificity; /* as in struct rank */
    bool is_handler;
    bool ended;

    const struct symbol *class; /* or else: */
    struct row row;
    VEC(davit_name) when;

    /* A component request's. */
    const struct symbol *type;
    davit_value *values;
    int32_t priority;
    struct link claims;

    /* A handler's. */
    VEC(const struct symbol *) needs;
    bool is_counted; /* among those that wait for its types */
    davit_status (*attach)(davit_scope attachment, davit_actor actor, void *user);
    davit_actor_callback detach;
    davit_event_callback event;
    void *user;
};

/* A request's scope has it as its subject, and ENTRY_USED once it has reached an actor. */
extern const struct entry_kind request_kind, reference_kind;

struct reference {
    struct entry entry;
    struct request *request;
};

davit_status request_component(struct scope *scope, const davit_request_desc *desc,
                               davit_request *handle);
davit_status request_handler(struct scope *scope, const davit_handler_desc *desc,
                             davit_request *handle);
davit_status request_retain(struct scope *scope, davit_request handle);
davit_status request_release(struct ledger *ledger, const struct scope *scope,
                             davit_request handle);

/* The first fact that it waits for and the actor lacks, or NULL. */
const davit_name *request_missing_fact(const struct request *request, struct row row);

#endif
