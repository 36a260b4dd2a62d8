/* davit's side of each comparison. The loops over actors are in the plugin, and use the SDK. */
#include "testbed.h"

#include <stdlib.h>

static void *open_empty(size_t count) {
    return testbed_open(count, 0);
}

static void *open_movers(size_t count) {
    struct testbed *testbed = testbed_open(count, 0);
    testbed_keep(testbed, "glow");
    testbed_keep(testbed, "plain");
    testbed_keep(testbed, "boost");
    testbed_spawn(testbed, "Mover", 1);
    return testbed;
}

static void *open_shuffled(size_t count) {
    struct testbed *testbed = open_movers(count);
    bench_shuffle(testbed->actors, count, sizeof *testbed->actors);
    return testbed;
}

static void *open_holes(size_t count) {
    struct testbed *testbed = open_shuffled(count);
    testbed->count = count / 2;
    testbed_check(testbed, testbed->crowd->destroy(testbed->world, testbed->actors + testbed->count,
                                                   count - testbed->count, 1));
    return testbed;
}

static void *open_listeners(size_t count) {
    struct testbed *testbed = open_movers(1);
    testbed->count = count;
    for (int i = 0; i < LISTENERS; i++)
        testbed_check(testbed,
                      testbed->crowd->listen(testbed->world, testbed->actors[0], testbed->calls));
    return testbed;
}

static void *open_glowing(size_t count) {
    struct testbed *testbed = testbed_open(count, 0);
    testbed_activate(testbed, "glow");
    return testbed;
}

static struct sample activate(void *state) {
    struct testbed *testbed = state;
    uint64_t started = watch_start();
    testbed_activate(testbed, "glow");
    double time = watch_stop(started, testbed->count);
    struct sample sample = {time, testbed_calls(testbed)};
    testbed_deactivate(testbed, "glow");
    testbed_calls(testbed);
    return sample;
}

static struct sample deactivate(void *state) {
    struct testbed *testbed = state;
    testbed_activate(testbed, "glow");
    testbed_calls(testbed);
    uint64_t started = watch_start();
    testbed_deactivate(testbed, "glow");
    double time = watch_stop(started, testbed->count);
    return (struct sample){time, testbed_calls(testbed)};
}

static struct sample fill(void *state) {
    struct testbed *testbed = state;
    uint64_t started = watch_start();
    testbed_activate(testbed, "plain");
    double time = watch_stop(started, testbed->count);
    struct sample sample = {time, testbed_count_with(testbed, "Tint")};
    testbed_deactivate(testbed, "plain");
    return sample;
}

static struct sample attach(void *state) {
    struct testbed *testbed = state;
    uint64_t started = watch_start();
    testbed_activate(testbed, "boost");
    testbed_deactivate(testbed, "boost");
    double time = watch_stop(started, testbed->count);
    return (struct sample){time, testbed_calls(testbed)};
}

static void destroy_all(struct testbed *testbed, size_t family) {
    testbed_check(testbed,
                  testbed->crowd->destroy(testbed->world, testbed->actors, testbed->count, family));
}

static struct sample spawn(void *state) {
    struct testbed *testbed = state;
    uint64_t started = watch_start();
    testbed_spawn(testbed, "Counted", 1);
    double time = watch_stop(started, testbed->count);
    struct sample sample = {time, testbed_calls(testbed)};
    destroy_all(testbed, 1);
    testbed_calls(testbed);
    return sample;
}

static struct sample destroy_families(struct testbed *testbed, size_t family) {
    testbed_spawn(testbed, "Counted", family);
    testbed_calls(testbed);
    uint64_t started = watch_start();
    destroy_all(testbed, family);
    double time = watch_stop(started, testbed->count);
    return (struct sample){time, testbed_calls(testbed)};
}

static struct sample destroy(void *state) {
    return destroy_families(state, 1);
}

static struct sample cascade(void *state) {
    return destroy_families(state, FAMILY);
}

static uint64_t sum_positions(struct testbed *testbed) {
    uint64_t sum;
    testbed_check(testbed,
                  testbed->crowd->sum(testbed->world, testbed->actors, testbed->count, &sum));
    return sum;
}

static struct sample tick(void *state) {
    struct testbed *testbed = state;
    uint64_t started = watch_start();
    for (int i = 0; i < TICKS; i++)
        testbed_check(testbed, davit_world_tick(testbed->world, 1.0 / 60));
    double time = watch_stop(started, testbed->count * TICKS);
    return (struct sample){time, sum_positions(testbed)};
}

static struct sample get(void *state) {
    struct testbed *testbed = state;
    uint64_t started = watch_start();
    uint64_t sum = sum_positions(testbed);
    return (struct sample){watch_stop(started, testbed->count), sum};
}

static struct sample emit(void *state) {
    struct testbed *testbed = state;
    uint64_t started = watch_start();
    testbed_check(testbed,
                  testbed->crowd->emit(testbed->world, testbed->actors[0], testbed->count));
    double time = watch_stop(started, testbed->count);
    return (struct sample){time, testbed_calls(testbed)};
}

/* In a new host each time, so that nothing kept from the last run is left out. */
static struct sample weigh(size_t count, bool the_feature) {
    struct testbed *testbed = testbed_open(count, 0);
    testbed_keep(testbed, "glow");
    size_t before = heap_in_use();
    testbed_spawn(testbed, "Mover", 1);
    if (the_feature) {
        before = heap_in_use();
        testbed_activate(testbed, "glow");
    }
    double bytes = ((double)heap_in_use() - (double)before) / (double)count;
    struct sample sample = {bytes, testbed_count_with(testbed, the_feature ? "Glow" : "Body")};
    testbed_close(testbed);
    return sample;
}

static struct sample weigh_actors(void *count) {
    return weigh(*(size_t *)count, false);
}

static struct sample weigh_feature(void *count) {
    return weigh(*(size_t *)count, true);
}

static void count_reload(const davit_transition *transition, void *reloads) {
    if (transition->to == DAVIT_FEATURE_ACTIVE) ++*(uint64_t *)reloads;
}

static struct sample reload(void *state) {
    struct testbed *testbed = state;
    uint64_t reloads = 0;
    davit_entry observer;
    testbed_check(testbed,
                  davit_feature_observe(testbed->world, count_reload, &reloads, &observer));
    reloads = 0; /* it has just heard of what is active already */
    uint64_t started = watch_start();
    for (size_t i = 0; i < testbed->count; i++) {
        testbed_check(testbed, davit_feature_reload(testbed->world, "glow"));
        testbed_check(testbed, davit_host_settle(testbed->host, 0));
    }
    struct sample sample = {watch_stop(started, testbed->count) / 1e3, reloads};
    testbed_check(testbed, davit_entry_release(testbed->world, observer));
    return sample;
}

const struct side davit_activate = {open_movers, activate, testbed_close};
const struct side davit_deactivate = {open_movers, deactivate, testbed_close};
const struct side davit_fill = {open_movers, fill, testbed_close};
const struct side davit_attach = {open_movers, attach, testbed_close};
const struct side davit_spawn = {open_empty, spawn, testbed_close};
const struct side davit_destroy = {open_empty, destroy, testbed_close};
const struct side davit_cascade = {open_empty, cascade, testbed_close};
const struct side davit_tick = {open_movers, tick, testbed_close};
const struct side davit_tick_holes = {open_holes, tick, testbed_close};
const struct side davit_get = {open_shuffled, get, testbed_close};
const struct side davit_emit = {open_listeners, emit, testbed_close};
const struct side davit_actor_bytes = {open_size, weigh_actors, free};
const struct side davit_feature_bytes = {open_size, weigh_feature, free};
const struct side davit_reload = {open_glowing, reload, testbed_close};
