/* A unit's life in one world. It enters and leaves one hook at a time, since each may pause. */
#ifndef DAVIT_FEATURE_PRESENCE_H
#define DAVIT_FEATURE_PRESENCE_H

#include "feature/unit.h"

/* One action in one world. */
struct activation {
    struct action *action;
    struct origin origin;
    struct scope *scope;
    void *state;
    struct activation *forebear; /* in a reload: its old version, whose state it takes over */
    bool has_heir;
    bool inherits_actors; /* its forebear's, in place of running again */
    bool is_active;       /* `activating` succeeded, and `deactivating` has not been called */
};

struct presence {
    struct link in_roster;
    struct unit *unit;
    struct world *world;
    struct origin origin;
    VEC(davit_name) required; /* the features that it holds in this world */
    const davit_action **views;

    bool has_entered;  /* on_activate has run */
    bool is_announced; /* all its actions have run, and observers have been told */
    bool is_committed;
    bool awaits_hooks; /* its `committed` hooks have yet to run */
    bool is_kept;      /* for the roster's marking */
    struct presence *next_to_mark;

    uint32_t count, started;
    struct activation activations[]; /* in the order that they run */
};

static inline struct presence *presence_in(const struct unit *unit, const struct world *world) {
    struct origin *origin = unit ? owner_origin(&unit->owner, world->index) : NULL;
    return origin ? CONTAINER_OF(origin, struct presence, origin) : NULL;
}

/* Adds it to the world's roster. It calls no hook but those that carry state over a reload. */
davit_status presence_open(struct unit *unit, struct world *world, struct presence **made);
/* Takes one step in, until `is_announced`. The steps are recorded in the journal. */
davit_status presence_advance(struct presence *presence);
/* The change is certain. */
void presence_commit(struct presence *presence);
void presence_run_committed_hooks(struct presence *presence);
/* Takes one step out, from wherever it had got to. The last frees it. */
void presence_retreat(struct presence *presence);

#endif
