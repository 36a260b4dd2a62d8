/* A host with the plugin `crowd` active in one world. Any failure ends the program. */
#ifndef BENCH_TESTBED_H
#define BENCH_TESTBED_H

#include "../fixtures/bench/chores/chores.h"
#include "bench.h"

#include <davit/host.h>

#define BENCH_FEATURES DAVIT_TEST_BUILT "/bench"

/* A side whose state is a testbed. */
#define SIDE(open, run) (&(const struct side){open, run, testbed_close})

struct testbed {
    davit_host *host;
    davit_scope world;  /* the game's */
    davit_scope scope;  /* the feature's there, which all timed calls are made with */
    davit_scope keeper; /* an empty world */
    const crowd_service *crowd;
    uint64_t *calls;
    davit_actor *actors; /* room for `count` */
    size_t count;
    const chores_service *chores; /* these two after testbed_open_chores() */
    chores *work;
    char *folder; /* temporary, or NULL; testbed_close() removes it */
};

/* `load_budget` is in seconds, or 0. */
struct testbed *testbed_open(size_t count, double load_budget);
/* With the plugin `chores` too, and its work filled in. It suits a side's `open`. */
void *testbed_open_chores(size_t count);
/* With actors that seven systems tick. It is in tick_rows.c. */
struct testbed *testbed_open_systems(size_t count);
/* Does a chore, and gives its nanoseconds for each actor. */
double testbed_time(struct testbed *testbed, chore *work);
/* `desc` needs no size and no feature paths. */
struct testbed *testbed_open_with(size_t count, davit_host_desc desc);
void testbed_close(void *state);
void testbed_check(const struct testbed *testbed, davit_status status);

/* Activates a feature, and gives its service of the same name. */
davit_service testbed_service(struct testbed *testbed, const char *feature);

/* Fills `actors` with new actors of the class. */
void testbed_spawn(struct testbed *testbed, const char *class_name, size_t family);
/* Destroys `actors`, or the first of each family. */
void testbed_destroy(struct testbed *testbed, size_t family);
/* Times spawning actors that have three callbacks each, and destroys them again. */
struct sample testbed_time_spawns(struct testbed *testbed);
/* Holds a feature in the empty world, so that activating it elsewhere does not load it. */
void testbed_keep(struct testbed *testbed, const char *feature);
void testbed_activate(struct testbed *testbed, const char *feature);
void testbed_deactivate(struct testbed *testbed, const char *feature);
/* The callbacks since it was last asked. */
uint64_t testbed_calls(struct testbed *testbed);
/* Adds up the `x` of each position. */
uint64_t testbed_sum(struct testbed *testbed);
/* How many actors have a component. */
uint64_t testbed_count_with(struct testbed *testbed, const char *type);

#endif
