/* What is measured, against what, and with which target. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "bench.h"

enum goal {
    GOAL_NONE,
    GOAL_FASTER,  /* the other side takes at least `target` times as long */
    GOAL_WITHIN,  /* davit takes at most `target` times as long */
    GOAL_AT_MOST, /* davit's own figure */
    GOAL_IN_STEP  /* as GOAL_WITHIN, against a tenth of the size; in processor time */
};

struct row {
    const char *name, *work, *against, *unit;
    const struct side *ours, *theirs; /* `theirs` is NULL if there is none, or no EnTT */
    enum goal goal;
    double target;
    size_t size; /* if it has one of its own; otherwise it runs at each count of actors */
};

extern const struct row rows[];
extern const size_t row_count;
extern const bool has_entt;

#endif
