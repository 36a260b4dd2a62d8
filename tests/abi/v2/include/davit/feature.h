/* Asking for features, and watching them come and go.
 *
 * A change is only asked for here. The host makes changes between frames, one at a time, in the
 * order asked, each as a transaction. A failure is logged; davit_host_settle() also returns it. */
#ifndef DAVIT_FEATURE_H
#define DAVIT_FEATURE_H

#include "action.h"

typedef enum davit_feature_state {
    DAVIT_FEATURE_INSTALLED,
    DAVIT_FEATURE_REGISTERED,
    DAVIT_FEATURE_LOADED,
    DAVIT_FEATURE_ACTIVE,
    DAVIT_FEATURE_FAILED
} davit_feature_state;

/* Makes `scope` a holder of the feature in its world, until it closes. Twice holds once. */
static inline davit_status davit_feature_activate(davit_scope scope, const char *feature) {
    return scope.table->feature_activate(scope, feature);
}

/* Lets go of it; it deactivates if nobody else holds it. If `scope` is no holder, the error names
 * those that are. */
static inline davit_status davit_feature_deactivate(davit_scope scope, const char *feature) {
    return scope.table->feature_deactivate(scope, feature);
}

/* Reads the manifests and plugins of a loaded feature and of its dependants again, and replaces
 * them in every world. The scope need not be in a world. */
static inline davit_status davit_feature_reload(davit_scope scope, const char *feature) {
    return scope.table->feature_reload(scope, feature);
}

/* Asks for work that is done only while other features are active too, whichever came first. Call
 * it from on_activate, with the feature's scope. `features` ends with NULL, and is copied.
 *
 * `open` runs in the change that brings the last of them, after that change's features have
 * activated, and its failure fails the change. It gets a *joint*: a scope in which their names and
 * services can be used, and which davit_feature_scope() gives for all that is in it. The joint
 * closes before any of them leaves. In a reload of any, `open` runs again with a new one. */
static inline davit_status davit_feature_with(davit_scope feature, const char *const *features,
                                              davit_with_callback open, void *user) {
    return feature.table->feature_with(feature, features, open, user);
}

/* The texts last until the next change. */
struct davit_feature_info {
    uint32_t size;
    davit_feature_state state; /* ACTIVE only if it is in the scope's world */
    const char *name, *version, *description;
    const char *folder; /* NULL for a built-in feature */
    const char *error;  /* why its latest load or reload failed, or NULL */
    uint64_t entries;   /* that it holds in this world's ledger */
};

/* Describes a feature; with NULL, the scope's own. */
static inline davit_status davit_feature_describe(davit_scope scope, const char *feature,
                                                  davit_feature_info *info) {
    info->size = sizeof *info;
    return scope.table->feature_describe(scope, feature, info);
}

/* Returns how many features are active in this world and, if they fit, writes their names, sorted.
 * The names are good for the life of the host. */
static inline size_t davit_feature_list(davit_scope scope, const char **names, size_t capacity) {
    return scope.table->feature_list(scope, names, capacity);
}

struct davit_transition {
    uint32_t size;
    davit_feature_state from, to;
    uint32_t action_count;
    /* When `to` is ACTIVE, a scope in that world that closes when either the subject or the
     * observer leaves: carry out its actions there. Otherwise, and for a plugin's observer that is
     * in no world, the observer's scope. */
    davit_scope scope;
    const char *name;  /* a feature, or the action set or experience that lists an action */
    const char *world; /* NULL unless it enters or leaves one */
    const char *error; /* when `to` is FAILED */
    const davit_action *const *actions; /* those that apply, without their scope and state */
};

/* Hears every transition, and at once of all that is active already. An observer in a world hears
 * of activations in that world alone. */
static inline davit_status davit_feature_observe(davit_scope scope, davit_observer observe,
                                                 void *user, davit_entry *entry) {
    return scope.table->feature_observe(scope, observe, user, entry);
}

#endif
