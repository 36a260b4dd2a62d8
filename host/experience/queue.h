/* The changes that were asked for. A host makes them one at a time, in order, between frames. */
#ifndef DAVIT_EXPERIENCE_QUEUE_H
#define DAVIT_EXPERIENCE_QUEUE_H

#include "experience/change.h"

/* While the host waits for a pause: nanoseconds between frames, and their length if none is given.
 */
enum { PAUSE_NAP = 1000000 };
static const double pause_dt = 1.0 / 60;

struct queue {
    struct features *features;
    struct link waiting;
    struct change *current;
    struct change sweep;                 /* so that letting go of a feature never needs memory */
    uint64_t pause_timeout, load_budget; /* nanoseconds */
    uint32_t load_delay;
    uint64_t random;
    uint64_t ended;     /* how many changes have */
    uint64_t read_date; /* for watchers: when the latest began, sweeps aside */
    struct fault first_failure;
    bool is_running;
    uint32_t chained; /* changes that the callbacks of others have asked for, in this run */
};

davit_status queue_init(struct queue *queue, struct features *features,
                        const davit_host_desc *desc);

davit_status queue_switch(struct queue *queue, struct world *world, const char *experience);
davit_status queue_activate(struct queue *queue, struct scope *scope, const char *feature);
davit_status queue_reload(struct queue *queue, const char *feature);
davit_status queue_errand(struct queue *queue, struct world *world,
                          davit_status (*errand)(struct world *world, const char *file),
                          const char *file);

/* The changes that wait for a world go to its replacement, but for activations: a load replaces the
 * holds that those are for. */
void queue_hand_over(struct queue *queue, const struct world *old);
/* Drops the changes that wait, and were asked for after the runtime had that serial. */
void queue_withdraw_since(struct queue *queue, uint64_t serial);
/* Cancels every change that concerns a world and has not committed. With no world, everything. */
void queue_cancel(struct queue *queue, const struct world *world);
/* The same for its switches alone. From a change's hook, those that wait go at its commit. */
davit_status queue_cancel_switches(struct queue *queue, struct world *world);

/* The world's experience, which is loading as soon as a switch waits for its turn. */
davit_experience_info queue_describe(const struct queue *queue, const struct world *world);

bool queue_is_busy(const struct queue *queue);
/* Works until there is nothing left (STEP_DONE) or it has to stop, and says why. */
enum change_step queue_run(struct queue *queue, bool keeps_budget);

/* For a load, which makes its own changes at once and lets all others wait. There must be one of
 * that kind, unless it is a sweep. Only that world's frames run while it pauses. `untried` may be
 * NULL. It gets the hold of an activation that has failed before it touched the world. */
bool queue_has(const struct queue *queue, const struct world *world, enum change_kind kind);
davit_status queue_make_first(struct queue *queue, struct world *world, enum change_kind kind,
                              uint64_t *untried);

#endif
