/* One playing of a script, in a child process of its own: no plugin's code ever runs in soak's. */
#ifndef DAVIT_TOOLS_SOAK_TRIAL_H
#define DAVIT_TOOLS_SOAK_TRIAL_H

#include "tools/soak/player.h"
#include "tools/soak/progress.h"

/* What has differed between variants of a control, and how many of those have been played. */
struct noise {
    struct words keys;
    size_t turns;
};

/* What one worker's trials have in common. */
struct lab {
    struct conditions conditions;
    const char *folder; /* of the whole run, for the workers' own */
    struct tally *shared;
    int output; /* a file that takes what the child prints */
    struct fault_handlers handlers;
    struct share share;
    /* In haste, what one comparison has found to be left to chance does for the later ones. */
    struct noise noise;
    bool has_played; /* later trials mostly go over the same lines of davit's again */
};

struct trial {
    struct tally tally;
    struct notes notes;   /* that its lines sent, in that order */
    struct notes changes; /* the fields that play is meant to change */
    struct notes sights;  /* from witness.h */
};

/* Zeroed memory that stays shared with the processes that are forked later. */
void *shared_memory(size_t size);

/* In a worker that has been forked with a copy of `lab`, or with just its conditions and its
 * folder: gives it what it cannot share. It lasts as long as the worker.
 */
void lab_open(struct lab *lab);

/* A crash or a hang becomes its verdict. After Ctrl-C it gives a zeroed trial. */
struct trial trial_run(struct lab *lab, const struct script *script);
void trial_free(struct trial *trial);

#endif
