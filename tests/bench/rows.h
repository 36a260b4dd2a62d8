/* What is measured, against what, and with which target. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "bench.h"

enum goal {
    GOAL_NONE,
    GOAL_WITHIN,  /* davit takes at most `target` times as long */
    GOAL_AT_MOST, /* davit's own figure */
    GOAL_IN_STEP  /* as GOAL_WITHIN, against a tenth of the size */
};

enum { USUAL_SIZE = 100000 };

struct row {
    const char *name, *work, *against, *unit;
    const struct side *ours, *theirs; /* `theirs` is NULL if there is none, or no EnTT */
    enum goal goal;
    double target;
    size_t size;
};

/* Each list is in the file of its name, and ends with a zeroed row. */
extern const struct row actor_rows[], component_rows[], feature_rows[], tick_rows[], event_rows[],
    replication_rows[], save_rows[], growth_rows[];
extern const struct row lua_rows[];       /* in lua/rows.c, if Lua was found */
extern const struct row inspector_rows[]; /* likewise, with libmicrohttpd */
extern const struct row net_rows[];       /* likewise, with ENet */

#ifdef BENCH_HAS_ENTT
#define ENTT(side) &entt_##side
#else
#define ENTT(side) NULL
#endif

#endif
