/* Switching a feature on and off over a crowd of actors, and reloading one. */
#include "rows.h"
#include "testbed.h"

#include <dlfcn.h>
#include <stdlib.h>

/* The feature stays loaded in another world. */
static struct testbed *open_for(size_t count, const char *feature) {
    struct testbed *testbed = testbed_open(count, 0);
    testbed_keep(testbed, feature);
    testbed_spawn(testbed, "Mover", 1);
    return testbed;
}

static double on_and_off(struct testbed *testbed, const char *feature) {
    uint64_t started = watch_start();
    testbed_activate(testbed, feature);
    testbed_deactivate(testbed, feature);
    return watch_stop(started, testbed->count);
}

/* Defines open_FEATURE(), and run_FEATURE(), whose proof is the feature's count of callbacks. */
#define COUNTED(feature)                                                                           \
    static void *open_##feature(size_t count) {                                                    \
        return open_for(count, #feature);                                                          \
    }                                                                                              \
    static struct sample run_##feature(void *testbed) {                                            \
        double time = on_and_off(testbed, #feature);                                               \
        return (struct sample){time, testbed_calls(testbed)};                                      \
    }
COUNTED(glow)
COUNTED(glitter)
COUNTED(boost)

static body *body_of(const struct testbed *testbed, size_t i) {
    davit_type type;
    testbed_check(testbed, davit_type_find(testbed->scope, "Body", sizeof(body), &type));
    return davit_component_get(testbed->scope, testbed->actors[i], type);
}

static void *open_heavy(size_t count) {
    struct testbed *testbed = open_for(count, "heavy");
    for (size_t i = 0; i < count; i++) body_of(testbed, i)->mass = (double)i;
    return testbed;
}

static uint64_t total_mass(const struct testbed *testbed) {
    uint64_t total = 0;
    for (size_t i = 0; i < testbed->count; i++) total += (uint64_t)body_of(testbed, i)->mass;
    return total;
}

/* The proof is what the override added and took away again. */
static struct sample run_heavy(void *state) {
    struct testbed *testbed = state;
    testbed_activate(testbed, "heavy");
    uint64_t most = total_mass(testbed);
    testbed_deactivate(testbed, "heavy");
    double time = on_and_off(testbed, "heavy");
    return (struct sample){time, most - total_mass(testbed)};
}

/* In a new host each time, so that nothing kept from the last run is left out. */
static struct sample weigh(void *size) {
    struct testbed *testbed = open_glow(*(size_t *)size);
    size_t before = heap_in_use();
    testbed_activate(testbed, "glow");
    double bytes = ((double)heap_in_use() - (double)before) / (double)testbed->count;
    struct sample sample = {bytes, testbed_count_with(testbed, "Glow")};
    testbed_close(testbed);
    return sample;
}

static void *open_glowing(size_t count) {
    struct testbed *testbed = testbed_open(count, 0);
    testbed_activate(testbed, "glow");
    return testbed;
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

static struct sample reload_bare(void *state) {
    size_t count = *(size_t *)state;
    uint64_t found = 0;
    uint64_t started = watch_start();
    for (size_t i = 0; i < count; i++) {
        void *library = dlopen(BENCH_FEATURES "/glow/glow.so", RTLD_NOW | RTLD_LOCAL);
        if (!library) bench_die("%s", dlerror());
        found += dlsym(library, "davit_plugin_entry") != NULL;
        dlclose(library);
    }
    return (struct sample){watch_stop(started, count) / 1e3, found};
}

extern const struct side entt_glow, entt_boost, entt_feature_bytes;

const struct row feature_rows[] = {
    {"feature", "Feature on and off, two callbacks each", "EnTT insert, clear", "ns",
     SIDE(open_glow, run_glow), ENTT(glow), GOAL_WITHIN, 0.45, USUAL_SIZE},
    {"feature-batched", "The same, with callbacks in batches", "EnTT insert, clear", "ns",
     SIDE(open_glitter, run_glitter), ENTT(glow), GOAL_WITHIN, 0.25, USUAL_SIZE},
    {"feature-handler", "On and off, a handler with an override", "EnTT emplace, clear", "ns",
     SIDE(open_boost, run_boost), ENTT(boost), GOAL_WITHIN, 2.5, USUAL_SIZE},
    {"feature-override", "On and off, an override on a class", "EnTT emplace, clear", "ns",
     SIDE(open_heavy, run_heavy), ENTT(boost), GOAL_WITHIN, 0.5, USUAL_SIZE},
    {"feature-bytes", "Memory for the feature", "EnTT", "B",
     &(const struct side){open_size, weigh, free}, ENTT(feature_bytes), GOAL_AT_MOST, 25,
     USUAL_SIZE},
    {"reload", "Reload a small plugin", "dlopen, dlsym, dlclose", "us", SIDE(open_glowing, reload),
     &(const struct side){open_size, reload_bare, free}, GOAL_WITHIN, 3, 100},
    {0}};
