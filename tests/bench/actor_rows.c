/* Spawning and destroying actors. */
#include "rows.h"
#include "testbed.h"

#include <stdlib.h>

static void *open_watched(size_t count) {
    struct testbed *testbed = testbed_open_chores(count);
    testbed_check(testbed, testbed->chores->watch_movers(testbed->work));
    return testbed;
}

static void *open_boosted(size_t count) {
    struct testbed *testbed = testbed_open_chores(count);
    testbed_activate(testbed, "boost");
    return testbed;
}

static struct sample spawn(void *state) {
    return testbed_time_spawns(state);
}

static struct sample destroy_families(struct testbed *testbed, size_t family) {
    testbed_spawn(testbed, "Counted", family);
    testbed_calls(testbed);
    uint64_t started = watch_start();
    testbed_destroy(testbed, family);
    double time = watch_stop(started, testbed->count);
    return (struct sample){time, testbed_calls(testbed)};
}

static struct sample destroy(void *state) {
    return destroy_families(state, 1);
}

static struct sample cascade(void *state) {
    return destroy_families(state, FAMILY);
}

static struct sample spawn_by(struct testbed *testbed, chore *spawn_all) {
    double time = testbed_time(testbed, spawn_all);
    struct sample sample = {time, testbed_sum(testbed)};
    testbed_destroy(testbed, 1);
    return sample;
}

static struct sample spawn_with_values(void *state) {
    struct testbed *testbed = state;
    return spawn_by(testbed, testbed->chores->spawn_with_values);
}

static struct sample come_and_go(void *state) {
    struct testbed *testbed = state;
    testbed->work->result = 0;
    uint64_t started = watch_start();
    testbed_spawn(testbed, "Mover", 1);
    testbed_destroy(testbed, 1);
    double time = watch_stop(started, testbed->count);
    return (struct sample){time, testbed->work->result + testbed_calls(testbed)};
}

static struct sample spawn_many(void *state) {
    struct testbed *testbed = state;
    return spawn_by(testbed, testbed->chores->spawn_many);
}

static struct sample destroy_many(void *state) {
    struct testbed *testbed = state;
    testbed_spawn(testbed, "Mover", 1);
    double time = testbed_time(testbed, testbed->chores->destroy_many);
    return (struct sample){time, 1 + testbed_count_with(testbed, "Body")};
}

/* In a new host each time, so that nothing kept from the last run is left out. */
static struct sample weigh(void *size) {
    struct testbed *testbed = testbed_open(*(size_t *)size, 0);
    size_t before = heap_in_use();
    testbed_spawn(testbed, "Mover", 1);
    double bytes = ((double)heap_in_use() - (double)before) / (double)testbed->count;
    struct sample sample = {bytes, testbed_count_with(testbed, "Body")};
    testbed_close(testbed);
    return sample;
}

extern const struct side entt_spawn, entt_destroy, entt_cascade, entt_spawn_values, entt_watched,
    entt_boosted, entt_spawn_many, entt_destroy_many, entt_actor_bytes;

const struct row actor_rows[] = {
    {"spawn", "Spawn, three callbacks each", "EnTT range create, insert", "ns",
     SIDE(testbed_open_chores, spawn), ENTT(spawn), GOAL_NONE, 0, USUAL_SIZE},
    {"destroy", "Destroy, three callbacks each", "EnTT range destroy", "ns",
     SIDE(testbed_open_chores, destroy), ENTT(destroy), GOAL_NONE, 0, USUAL_SIZE},
    {"cascade", "Cascade destroy, ten children a root", "EnTT, child list", "ns",
     SIDE(testbed_open_chores, cascade), ENTT(cascade), GOAL_NONE, 0, USUAL_SIZE},
    {"spawn-values", "Spawn with three named values", "EnTT create, emplace", "ns",
     SIDE(testbed_open_chores, spawn_with_values), ENTT(spawn_values), GOAL_WITHIN, 2, USUAL_SIZE},
    {"spawn-handler", "Spawn and destroy under a handler", "EnTT, a signal", "ns",
     SIDE(open_watched, come_and_go), ENTT(watched), GOAL_WITHIN, 1.5, USUAL_SIZE},
    {"spawn-override", "The same, and it adds an override", "EnTT, a signal, emplace", "ns",
     SIDE(open_boosted, come_and_go), ENTT(boosted), GOAL_WITHIN, 2.5, USUAL_SIZE},
    {"spawn-many", "Spawn many, with values from arrays", "EnTT range create, insert", "ns",
     SIDE(testbed_open_chores, spawn_many), ENTT(spawn_many), GOAL_WITHIN, 0.25, USUAL_SIZE},
    {"destroy-many", "Destroy many", "EnTT range destroy", "ns",
     SIDE(testbed_open_chores, destroy_many), ENTT(destroy_many), GOAL_WITHIN, 0.6, USUAL_SIZE},
    {"actor-bytes", "Memory for an actor", "EnTT", "B",
     &(const struct side){open_size, weigh, free}, ENTT(actor_bytes), GOAL_NONE, 0, USUAL_SIZE},
    {0}};
