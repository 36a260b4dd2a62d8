/* A module's life in one world. It enters and leaves one hook at a time, since each may pause. */
#ifndef DAVIT_FEATURE_MODULE_INSTANCE_H
#define DAVIT_FEATURE_MODULE_INSTANCE_H

#include "feature/module.h"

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

struct module_instance {
    struct link in_active_set;
    struct module *module;
    struct world *world;
    struct origin origin;
    VEC(davit_name) required; /* the features that it holds in this world */
    const davit_action **views;

    bool has_entered;  /* on_activate has run */
    bool is_announced; /* all its actions have run, and observers have been told */
    bool is_committed;
    bool awaits_hooks; /* its `committed` hooks have yet to run */
    bool is_kept;      /* for the active set's marking */
    struct module_instance *next_to_keep;

    uint32_t count, started;
    struct activation activations[]; /* in the order that they run */
};

static inline struct module_instance *instance_in(const struct module *module,
                                                  const struct world *world) {
    struct origin *origin = module ? contributor_origin(&module->contributor, world->index) : NULL;
    return origin ? CONTAINER_OF(origin, struct module_instance, origin) : NULL;
}

/* Adds it to the world's active set. It calls no hook but those that carry state over a reload. */
davit_status instance_open(struct module *module, struct world *world,
                           struct module_instance **made);
/* Takes one step in, until `is_announced`. The steps are recorded in the journal. */
davit_status instance_advance(struct module_instance *instance);
/* The change is certain. */
void instance_commit(struct module_instance *instance);
void instance_run_committed_hooks(struct module_instance *instance);
/* Takes one step out, from wherever it had got to. The last frees it. */
void instance_retreat(struct module_instance *instance);

#endif
