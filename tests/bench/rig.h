/* A host with the plugin `crowd` active in one world. Any failure ends the program. */
#ifndef BENCH_RIG_H
#define BENCH_RIG_H

#include "../fixtures/bench/crowd/crowd.h"
#include "bench.h"

#include <davit/host.h>

#define BENCH_FEATURES DAVIT_TEST_BUILT "/bench"

struct rig {
    davit_host *host;
    davit_scope world;
    davit_scope keeper; /* an empty world */
    const crowd_service *crowd;
    uint64_t *calls;
    davit_actor *actors; /* room for `count` */
    size_t count;
    char *folder; /* temporary, or NULL; rig_close() removes it */
};

/* `load_budget` is in seconds, or 0. */
struct rig *rig_open(size_t count, double load_budget);
void rig_close(void *state);
void rig_check(const struct rig *rig, davit_status status);

/* Fills `actors` with new actors of the class. */
void rig_spawn(struct rig *rig, const char *class_name, size_t family);
/* Holds a feature in the empty world, so that activating it elsewhere does not load it. */
void rig_keep(struct rig *rig, const char *feature);
void rig_activate(struct rig *rig, const char *feature);
void rig_deactivate(struct rig *rig, const char *feature);
/* The callbacks since it was last asked. */
uint64_t rig_calls(struct rig *rig);
/* How many actors have a component. */
uint64_t rig_count_with(struct rig *rig, const char *type);

#endif
