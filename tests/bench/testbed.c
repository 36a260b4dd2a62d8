#include "testbed.h"

#include <ftw.h>
#include <stdlib.h>

void testbed_check(const struct testbed *testbed, davit_status status) {
    if (status) bench_die("%s", davit_error(davit_host_scope(testbed->host)));
}

struct testbed *testbed_open(size_t count, double load_budget) {
    return testbed_open_with(count, (davit_host_desc){.load_budget = load_budget});
}

struct testbed *testbed_open_with(size_t count, davit_host_desc desc) {
    struct testbed *testbed = bench_alloc(1, sizeof *testbed);
    testbed->count = count;
    testbed->actors = bench_alloc(count, sizeof *testbed->actors);
    desc.size = sizeof desc;
    desc.feature_paths = DAVIT_NAMES(BENCH_FEATURES);
    if (davit_host_create(&desc, &testbed->host)) bench_die("cannot make a host");
    testbed_check(testbed,
                  davit_world_create(testbed->host, DAVIT_DESC(davit_world_desc, .name = "main"),
                                     &testbed->world));
    testbed_check(testbed,
                  davit_world_create(testbed->host, DAVIT_DESC(davit_world_desc, .name = "keeper"),
                                     &testbed->keeper));
    davit_service service = testbed_service(testbed, "crowd");
    crowd_state *state = service.instance;
    testbed->crowd = service.functions;
    testbed->calls = &state->calls;
    testbed->scope = state->latest;
    return testbed;
}

davit_service testbed_service(struct testbed *testbed, const char *feature) {
    davit_service service;
    testbed_activate(testbed, feature);
    testbed_check(testbed, davit_service_find(testbed->world, feature, 1, &service));
    return service;
}

void *testbed_open_chores(size_t count) {
    struct testbed *testbed = testbed_open(count, 0);
    davit_service service = testbed_service(testbed, "chores");
    testbed->chores = service.functions;
    chores *work = testbed->work = service.instance;
    position *positions = bench_alloc(count, sizeof *positions);
    velocity *velocities = bench_alloc(count, sizeof *velocities);
    vary_motion(positions, velocities, count);
    *work = (chores){work->scope,
                     testbed->actors,
                     count,
                     positions,
                     velocities,
                     bench_alloc(count, sizeof *work->requests),
                     0};
    return testbed;
}

double testbed_time(struct testbed *testbed, chore *work) {
    uint64_t started = watch_start();
    testbed_check(testbed, work(testbed->work));
    return watch_stop(started, testbed->count);
}

static int remove_path(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts;
    (void)kind;
    (void)walk;
    return remove(path);
}

void testbed_close(void *state) {
    enum { OPEN_FOLDERS = 8 };
    struct testbed *testbed = state;
    if (testbed->work) {
        free((void *)testbed->work->positions);
        free((void *)testbed->work->velocities);
        free(testbed->work->requests);
    }
    if (davit_host_destroy(testbed->host)) bench_die("cannot destroy the host");
    if (testbed->folder) nftw(testbed->folder, remove_path, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(testbed->folder);
    free(testbed->actors);
    free(testbed);
}

void testbed_spawn(struct testbed *testbed, const char *class_name, size_t family) {
    testbed_check(testbed, testbed->crowd->spawn(testbed->scope, class_name, testbed->actors,
                                                 testbed->count, family));
}

void testbed_destroy(struct testbed *testbed, size_t family) {
    testbed_check(testbed,
                  testbed->crowd->destroy(testbed->scope, testbed->actors, testbed->count, family));
}

struct sample testbed_time_spawns(struct testbed *testbed) {
    uint64_t started = watch_start();
    testbed_spawn(testbed, "Counted", 1);
    double time = watch_stop(started, testbed->count);
    struct sample sample = {time, testbed_calls(testbed)};
    testbed_destroy(testbed, 1);
    testbed_calls(testbed);
    return sample;
}

void testbed_keep(struct testbed *testbed, const char *feature) {
    testbed_check(testbed, davit_feature_activate(testbed->keeper, feature));
    testbed_check(testbed, davit_host_settle(testbed->host, 0));
}

void testbed_activate(struct testbed *testbed, const char *feature) {
    testbed_check(testbed, davit_feature_activate(testbed->world, feature));
    testbed_check(testbed, davit_host_settle(testbed->host, 0));
}

void testbed_deactivate(struct testbed *testbed, const char *feature) {
    testbed_check(testbed, davit_feature_deactivate(testbed->world, feature));
    testbed_check(testbed, davit_host_settle(testbed->host, 0));
}

uint64_t testbed_calls(struct testbed *testbed) {
    uint64_t calls = *testbed->calls;
    *testbed->calls = 0;
    return calls;
}

uint64_t testbed_sum(struct testbed *testbed) {
    uint64_t sum;
    testbed_check(testbed,
                  testbed->crowd->sum(testbed->scope, testbed->actors, testbed->count, &sum));
    return sum;
}

uint64_t testbed_count_with(struct testbed *testbed, const char *type) {
    davit_query_desc query = {0};
    size_t count;
    testbed_check(testbed, davit_type_find(testbed->world, type, 0, &query.with));
    testbed_check(testbed, davit_actor_query(testbed->world, query, NULL, 0, &count));
    return count;
}
