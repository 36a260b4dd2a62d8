/* One change, as a transaction that is taken a step at a time.
 *
 * It prepares everything, activates what is new beside what is running, and only then commits and
 * deactivates what is no longer wanted. Up to the commit, any failure deactivates the new part
 * instead. From the commit on, nothing can fail. */
#ifndef DAVIT_EXPERIENCE_CHANGE_H
#define DAVIT_EXPERIENCE_CHANGE_H

#include "experience/read_ahead.h"
#include "experience/reload.h"

enum change_kind {
    CHANGE_SWITCH,
    CHANGE_ACTIVATE,
    CHANGE_RELOAD,
    CHANGE_SWEEP, /* only deactivates what nobody holds any more, and needs no memory */
    CHANGE_ERRAND /* a save or a load, which only waits its turn here */
};

enum change_phase {
    PHASE_DELAY,
    PHASE_READ_MANIFESTS, /* this and the reading of levels are only for a budget */
    PHASE_PLAN,
    PHASE_REGISTER,
    PHASE_LOAD,
    PHASE_READ_LEVELS,
    PHASE_BEGIN,
    PHASE_ACTIVATE,
    PHASE_DEACTIVATE,
    PHASE_DONE
};

struct change {
    struct link in_queue;
    struct link in_switches; /* of its world, while it waits */
    enum change_kind kind;
    struct world *world; /* NULL for a reload, which is of all worlds */
    char *experience;    /* to switch to, as it was asked for; NULL for none */
    davit_name feature;  /* to activate or reload */
    uint64_t hold;       /* the entry that asks for the activation */
    uint64_t serial;
    davit_status (*errand)(struct world *world, const char *file);
    char *file;
    bool is_cancelled;
    bool is_of_load; /* whose caller tells of its failure */
    bool is_repeat;  /* `hold` has its feature already, and so outlasts a failure */

    enum change_phase phase;
    uint32_t delay;    /* updates left to wait */
    uint32_t emptied;  /* jobs, from the last, whose worlds have nothing left to deactivate */
    bool is_thorough;  /* an activation that resolves all of its world again */
    uint32_t next;     /* item of the load list, or job */
    bool is_bound;     /* the experiences' actions are in the load list */
    bool is_recorded;  /* it has begun to activate */
    bool has_paused;   /* so play may have gone on, and that stands */
    uint64_t deadline; /* of the pause that it waits for, or 0 */
    struct fault fault;
    davit_name culprit; /* the feature that failed */

    struct read_ahead read_ahead;
    struct load_list load_list;
    struct jobs jobs;
    struct reload reload;
};

enum change_step {
    STEP_TAKEN,
    STEP_LOADED, /* a good place to stop, if the budget is spent */
    STEP_READY,  /* the same, and the next step is a long one that cannot be split */
    STEP_DELAYED,
    STEP_PAUSED,
    STEP_DONE /* its fault, if it has one, says how it went */
};

/* Only between frames. `pause_timeout` is in nanoseconds. */
enum change_step change_step(struct change *change, uint64_t pause_timeout, bool has_budget);

#endif
