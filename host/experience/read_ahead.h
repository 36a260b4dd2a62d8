/* Reading the files of a change in small steps, ahead of the long ones that need them: manifests
 * for the plan, and levels for the activation.
 *
 * This only saves those steps time. They use what was read if it is still what they would read, and
 * otherwise read for themselves. So a fault, even a lack of memory, is not reported here, and
 * nothing is called back. */
#ifndef DAVIT_EXPERIENCE_READ_AHEAD_H
#define DAVIT_EXPERIENCE_READ_AHEAD_H

#include "experience/running.h"
#include "feature/load_list.h"

/* A zeroed one has not begun. */
struct read_ahead {
    struct search search;
    struct catalogue *catalogue; /* while it reads manifests */
    VEC(struct sought) sought;   /* features, each once */
    struct map seen;             /* by name */
    uint32_t next_sought;

    struct early_level *level;  /* the one that it is reading, or NULL */
    struct contributor *lister; /* of that */
    uint32_t next_item, next_action;
};

/* Each takes one step, and gives false if there are no more to take. A switch has an `experience`,
 * as it was asked for, and an activation a `feature`. */
bool read_ahead_manifests(struct read_ahead *ahead, struct features *features,
                          const struct world *world, const char *experience, davit_name feature);
/* Those of a load list that has been registered. They go in the world's `early_levels`. */
bool read_ahead_levels(struct read_ahead *ahead, const struct load_list *load_list,
                       struct world *world);
/* From 0 to 1, of the manifests that it knows of so far. */
double read_ahead_progress(const struct read_ahead *ahead);

/* Frees all that has been read for a world, which may be NULL, and leaves it zeroed. */
void read_ahead_free(struct read_ahead *ahead, struct features *features, struct world *world);

#endif
