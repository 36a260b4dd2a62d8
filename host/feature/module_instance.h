/* A module's life in one world. It enters and leaves one hook at a time, since each may pause. */
#ifndef DAVIT_FEATURE_MODULE_INSTANCE_H
#define DAVIT_FEATURE_MODULE_INSTANCE_H

#include "feature/module.h"

/* The scopes of an instance, and of each of its actions. */
extern const struct entry_kind instance_kind, activation_kind;

/* One action in one world. */
struct activation {
    struct action *action;
    struct origin origin;
    struct scope *scope;
    void *state;
    struct activation *predecessor; /* in a reload: its old version, whose state it takes over */
    bool has_successor;
    bool inherits_actors; /* its predecessor's, in place of running again */
    bool is_active;       /* `activating` succeeded, and `deactivating` has not been called */
};

/* One reason for a feature to stay in a world: a requirement, or a hold. */
struct keeper {
    struct link in_feature, in_keeping;
    struct module_instance *by; /* NULL for the game */
    davit_name feature;
    bool is_hold;
};

struct module_instance {
    struct link in_active_set;
    struct module *module;
    struct world *world;
    struct origin origin;
    struct links links; /* the features that it requires in this world */
    bool has_options;   /* it, or one of those however far down, has an optional requirement or a
                           stand-in */
    const davit_action **views;

    uint32_t calls;    /* of davit_feature_with(), so far */
    bool is_entering;  /* on_activate is running */
    bool has_entered;  /* it has run */
    bool is_announced; /* all its actions have run, and observers have been told */
    bool is_committed;
    bool is_settled; /* its `committed` hooks have run */

    /* Kept by the active set. */
    uint64_t serial;
    struct keeper *requirements; /* one for each of `links` */
    struct link keeping;         /* those, and its holds */
    struct link in_suspects, in_unsure;
    bool is_listed; /* by the experience; or it is a joint that is still wanted */
    bool is_spared; /* a suspended feature requires it; see experience/quarantine.h */
    bool is_visited, is_dismissed;
    uint64_t kept_at;   /* the revision at which a path of keepers was found through it */
    uint64_t wanted_at; /* see experience/outlook.h */
    struct module_instance *found_from;
    const struct link *keepers, *tried; /* during a search: its list, and how far that has got */

    uint32_t count, started;
    struct activation activations[]; /* in the order that they run */
};

static inline struct module_instance *instance_in(const struct module *module,
                                                  const struct world *world) {
    struct origin *origin = module ? contributor_origin(&module->contributor, world->index) : NULL;
    return origin ? CONTAINER_OF(origin, struct module_instance, origin) : NULL;
}

/* Adds it to the world's active set. It calls no hook but those that carry state over a reload.
 * What a feature requires there is given as `count` indices into `modules`. */
davit_status instance_open(struct module *module, struct world *world,
                           struct module *const *modules, const uint32_t *required, uint32_t count,
                           struct module_instance **made);
/* Takes one step in, until `is_announced`. The steps are recorded in the journal. */
davit_status instance_advance(struct module_instance *instance);
/* The change is certain. */
void instance_commit(struct module_instance *instance);
void instance_run_committed_hooks(struct module_instance *instance);
/* Takes one step out, from wherever it had got to. The last frees it. */
void instance_retreat(struct module_instance *instance);

/* Whether any actor of the table was spawned in a scope of the module's. */
bool module_holds_actors(const struct module *module, const struct table *table);

#endif
