/* Action types: what manifests, action sets and experiences can ask for under "actions". */
#ifndef DAVIT_ACTION_H
#define DAVIT_ACTION_H

#include "state.h"
#include "value.h"

enum {
    DAVIT_PARAM_REQUIRED = 1,
    DAVIT_PARAM_LIST = 2 /* a LIST of values of the kind */
};

/* "type", "phase" and "roles" belong to every action. An optional one that is left out is absent.
 */
typedef struct davit_param_desc {
    uint32_t size;
    davit_kind kind;
    const char *name;
    uint64_t flags;
    const struct davit_param_desc *members; /* of a RECORD */
} davit_param_desc;

#define DAVIT_PARAM(name, KIND, flags)                                                             \
    { sizeof(davit_param_desc), DAVIT_KIND_##KIND, name, flags, NULL }
#define DAVIT_RECORD(name, flags, ...)                                                             \
    {                                                                                              \
        sizeof(davit_param_desc), DAVIT_KIND_RECORD, name, flags,                                  \
            DAVIT_LIST(davit_param_desc, __VA_ARGS__)                                              \
    }
#define DAVIT_PARAMS(...) .params = DAVIT_LIST(davit_param_desc, __VA_ARGS__)

/* One action, as its hooks see it. */
typedef struct davit_action {
    uint32_t size;
    uint32_t reserved;
    /* In the hooks that concern a world, its activation there; in the others, a scope in no world
     * that lasts until it is unregistered. The ledger counts it under `source`, while names and
     * state are those of the plugin that defined the type. */
    davit_scope scope;
    const char *type;          /* qualified */
    const char *source;        /* the feature, action set or experience that lists it */
    const davit_value *params; /* checked, in the order declared; good until it is unregistered */
    void *state;               /* for this action in this world, good until its scope has closed */
    void *user;
} davit_action;

/* Every hook is optional. */
struct davit_action_desc {
    uint32_t size;
    uint32_t reserved;
    const char *name;
    davit_state_desc state;
    void *user;

    davit_status (*registering)(const davit_action *action);
    davit_status (*loading)(const davit_action *action);
    /* Once for each world. The change may still fail, so do only what the ledger can take back. */
    davit_status (*activating)(const davit_action *action);
    /* The change is certain, and what it replaced has gone: write raw, emit events, take over. */
    void (*committed)(const davit_action *action);
    /* Each follows its counterpart, if that succeeded. Scopes do the undoing: few need these. */
    void (*deactivating)(const davit_action *action);
    void (*unloading)(const davit_action *action);
    void (*unregistering)(const davit_action *action);

    const davit_param_desc *params;
};

/* Defines an action type for as long as the feature is loaded. Call it from on_register or, in a
 * game, with davit_host_scope(). */
static inline davit_status davit_action_define(davit_scope scope, davit_action_desc desc) {
    desc.size = sizeof desc;
    return scope.table->action_define(scope, &desc);
}

/* From `activating`, `deactivating` or on_activate: makes the change wait, while frames go on,
 * until davit_pause_resume(). At the host's time-out an activation fails; a deactivation goes
 * ahead, and the plugin stays mapped until it is resumed. */
static inline davit_status davit_pause_begin(davit_scope scope, const char *reason,
                                             davit_pause *pause) {
    return scope.table->pause_begin(scope, reason, pause);
}

/* From any thread, with any scope of a living host. It leaves davit_error() alone. A thread must
 * still be joined by an undo, or it may be in the plugin's code when that is unmapped. */
static inline davit_status davit_pause_resume(davit_scope scope, davit_pause pause) {
    return scope.table->pause_resume(scope, pause);
}

#endif
