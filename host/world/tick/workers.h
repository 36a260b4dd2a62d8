/* What a host is while a parallel tick runs: closed to calls, and told of them from any thread.
 *
 * Its function tables hold refusing functions meanwhile, so no other call pays for a check. All
 * that a batch says is kept by its place in the tick, so the threads make no difference to it. */
#ifndef DAVIT_WORLD_TICK_WORKERS_H
#define DAVIT_WORLD_TICK_WORKERS_H

#include "os/system.h"
#include "scope/entry.h"

/* A thread, while it runs batches. Only that thread changes the members after `thread`. */
struct worker {
    struct link link;
    uintptr_t thread;
    uint64_t place;
    struct link *letters; /* where its posted events wait */
    char error[MESSAGE_SIZE];
};

/* What went wrong at the earliest place, and how often in all. */
struct mishap {
    uint64_t count, place;
    char text[MESSAGE_SIZE];
};

struct workers {
    void (*parallel_for)(void *user, davit_task task, void *work, uint32_t count); /* or NULL */
    const davit_table *refusals;
    bool are_running;

    struct mutex lock;
    struct link all; /* these three are under the lock */
    struct mishap refusal, failure;
};

void workers_init(struct workers *workers, const davit_host_desc *desc,
                  const davit_table *refusals);

/* On the host's thread. Starting gives the calls that stopping has to put back. */
void workers_start(struct workers *workers, struct ledger *ledger, davit_table *usual);
void workers_stop(struct workers *workers, struct ledger *ledger, const davit_table *usual);

/* The rest is for any thread, and concerns the one that calls. */
void worker_join(struct workers *workers, struct worker *worker);
void worker_leave(struct workers *workers, struct worker *worker);

/* Each notes the cause, and gives the status for the caller. */
davit_status worker_refuse(struct workers *workers, const char *call);
davit_status worker_fail(struct workers *workers, const char *cause);
const char *worker_error(struct workers *workers);
/* The list for an event that is being posted: `mailbox`, unless this thread is in a batch. */
struct link *worker_outbox(struct workers *workers, struct link *mailbox);

#endif
