/* One playing of a script, in a child process of its own: no plugin's code ever runs in soak's. */
#ifndef DAVIT_TOOLS_SOAK_TRIAL_H
#define DAVIT_TOOLS_SOAK_TRIAL_H

#include "tools/soak/player.h"
#include "tools/soak/progress.h"

#include <signal.h>

enum { CRASH_SIGNALS = 3 };

/* What trials have in common. */
struct lab {
    struct conditions conditions;
    struct tally *shared;
    int output; /* a file that takes what the child prints */
    struct sigaction crash_actions[CRASH_SIGNALS];
    struct progress progress;
};

struct trial {
    struct tally tally;
    struct notes notes;   /* in the order sent */
    struct notes changes; /* the fields that play is meant to change */
};

/* On failure errno has the cause. */
bool lab_open(struct lab *lab, const struct invocation *call, double timeout);
void lab_close(struct lab *lab);

/* A crash or a hang becomes its verdict. After Ctrl-C it gives a zeroed trial. */
struct trial trial_run(struct lab *lab, const struct script *script);
void trial_free(struct trial *trial);

#endif
