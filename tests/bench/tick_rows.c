/* Frames. A figure is for one living actor in one frame. */
#include "../fixtures/bench/systems/systems.h"
#include "rows.h"
#include "testbed.h"
#include "tools/task_pool.h"

#include <stdlib.h>
#include <string.h>

struct stage {
    struct testbed *testbed;
    const systems_service *systems;
    void *instance;
    struct cast cast;
    size_t frame;
    struct task_pool *pool; /* or NULL */
};

static struct stage *open_stage(struct testbed *testbed) {
    struct stage *stage = bench_alloc(1, sizeof *stage);
    davit_service service = testbed_service(testbed, "systems");
    *stage = (struct stage){
        .testbed = testbed, .systems = service.functions, .instance = service.instance};
    return stage;
}

static void close_stage(void *state) {
    struct stage *stage = state;
    testbed_close(stage->testbed);
    task_pool_close(stage->pool);
    free(stage);
}

static void churn(struct stage *stage) {
    struct testbed *testbed = stage->testbed;
    for (unsigned of = 0; of < stage->cast.classes; of++) {
        struct victims victims = cast_victims(stage->cast, of, testbed->count, stage->frame);
        davit_actor *first = testbed->actors + victims.first;
        testbed_check(testbed, testbed->crowd->destroy(testbed->scope, first, victims.count, 1));
        testbed_check(
            testbed, stage->systems->spawn(stage->instance, stage->cast, of, first, victims.count));
    }
    stage->frame++;
}

static struct sample time_frames(struct stage *stage, bool churns) {
    struct testbed *testbed = stage->testbed;
    uint64_t started = watch_start();
    for (int i = 0; i < TICKS; i++) {
        if (churns) churn(stage);
        testbed_check(testbed, davit_world_tick(testbed->world, 1.0 / 60));
    }
    struct sample sample = {watch_stop(started, testbed->count * TICKS), 0};
    testbed_check(testbed, testbed->crowd->sum(testbed->scope, testbed->actors, testbed->count,
                                               &sample.proof));
    return sample;
}

static struct sample run_frames(void *stage) {
    return time_frames(stage, false);
}

static struct sample run_churn(void *stage) {
    return time_frames(stage, true);
}

/* One tick, over a class that has lost some of its actors at random */

static void *open_movers(size_t count, size_t percent_lost, bool is_masked) {
    struct stage *stage = open_stage(testbed_open(count, 0));
    struct testbed *testbed = stage->testbed;
    size_t lost = count * percent_lost / 100;
    testbed_spawn(testbed, "Mover", 1);
    if (lost) bench_shuffle(testbed->actors, count, sizeof(davit_actor));
    testbed_check(testbed, testbed->crowd->destroy(testbed->scope, testbed->actors, lost, 1));
    testbed->count -= lost;
    memmove(testbed->actors, testbed->actors + lost, testbed->count * sizeof(davit_actor));
    if (is_masked) testbed_check(testbed, stage->systems->move_masked(stage->instance));
    return stage;
}

#define MOVERS_SIDE(name, percent_lost, is_masked)                                                 \
    static void *open_##name(size_t count) {                                                       \
        return open_movers(count, percent_lost, is_masked);                                        \
    }                                                                                              \
    static const struct side name = {open_##name, run_frames, close_stage}

MOVERS_SIDE(no_holes, 0, false);
MOVERS_SIDE(few_holes, 10, false);
MOVERS_SIDE(many_holes, 50, false);
MOVERS_SIDE(no_holes_masked, 0, true);
MOVERS_SIDE(few_holes_masked, 10, true);
MOVERS_SIDE(many_holes_masked, 50, true);

struct arrays {
    position *at;
    velocity *by;
    size_t count;
};

static void *open_arrays(size_t count) {
    struct arrays *arrays = bench_alloc(1, sizeof *arrays);
    *arrays = (struct arrays){bench_alloc(count, sizeof(position)),
                              bench_alloc(count, sizeof(velocity)), count};
    for (size_t i = 0; i < count; i++) arrays->at[i].x = arrays->by[i].x = 1;
    return arrays;
}

static struct sample run_arrays(void *state) {
    /* Through a pointer, so that the compiler does not merge the frames into one pass. */
    void (*volatile move)(position *, const velocity *, size_t) = move_all;
    const struct arrays *arrays = state;
    uint64_t started = watch_start();
    for (int i = 0; i < TICKS; i++) move(arrays->at, arrays->by, arrays->count);
    struct sample sample = {watch_stop(started, arrays->count * TICKS), 0};
    for (size_t i = 0; i < arrays->count; i++) sample.proof += (uint64_t)arrays->at[i].x;
    return sample;
}

static void close_arrays(void *state) {
    struct arrays *arrays = state;
    free(arrays->at);
    free(arrays->by);
    free(arrays);
}

static const struct side plain_arrays = {open_arrays, run_arrays, close_arrays};

/* Several ticks over several classes */

static void *open_cast(size_t count, struct cast cast) {
    struct stage *stage = open_stage(testbed_open(count, 0));
    stage->cast = cast;
    testbed_check(stage->testbed, stage->systems->add_ticks(stage->instance, cast));
    for (unsigned of = 0; of < cast.classes; of++) {
        davit_actor *first = stage->testbed->actors + cast_start(cast, of, count);
        size_t members = cast_start(cast, of + 1, count) - cast_start(cast, of, count);
        testbed_check(stage->testbed,
                      stage->systems->spawn(stage->instance, cast, of, first, members));
        bench_shuffle(first, members, sizeof *first);
    }
    return stage;
}

static void *open_classes(size_t count) {
    return open_cast(count, (struct cast)MANY_CLASSES);
}

static void *open_systems(size_t count) {
    return open_cast(count, (struct cast)SEVEN_SYSTEMS);
}

struct testbed *testbed_open_systems(size_t count) {
    struct stage *stage = open_systems(count);
    struct testbed *testbed = stage->testbed;
    free(stage);
    return testbed;
}

static const struct side many_classes = {open_classes, run_frames, close_stage};
static const struct side seven_systems = {open_systems, run_frames, close_stage};
static const struct side churning = {open_systems, run_churn, close_stage};

/* A parallel tick, on the program's pool */

static void lend_threads(void *pool, davit_task task, void *work, uint32_t count) {
    task_pool_run(pool, task, work, count);
}

static void *open_orbits(size_t count, uint32_t threads) {
    struct task_pool *pool = task_pool_open(threads);
    if (!pool) bench_die("out of memory");
    struct stage *stage = open_stage(
        testbed_open_with(count, (davit_host_desc){.user = pool, .parallel_for = lend_threads}));
    stage->pool = pool;
    testbed_spawn(stage->testbed, "Mover", 1);
    testbed_check(stage->testbed, stage->systems->orbit(stage->instance));
    return stage;
}

static void *open_one_thread(size_t count) {
    return open_orbits(count, 1);
}

static void *open_two_threads(size_t count) {
    return open_orbits(count, 2);
}

static struct sample run_orbits(void *stage) {
    watch_count_own_time(false);
    return time_frames(stage, false);
}

static const struct side one_thread = {open_one_thread, run_orbits, close_stage};
static const struct side two_threads = {open_two_threads, run_orbits, close_stage};

extern const struct side entt_tick, entt_few_holes, entt_many_holes, entt_classes, entt_systems,
    entt_churn;

#define OWNING "EnTT owning group", "ns"
#define PARTIAL "EnTT partial groups", "ns"

const struct row tick_rows[] = {
    {"batch-array", "Tick", "plain array", "ns", &no_holes, &plain_arrays, GOAL_WITHIN, 1.15,
     USUAL_SIZE},
    {"batch-group", "Tick", OWNING, &no_holes, ENTT(tick), GOAL_NONE, 0, USUAL_SIZE},
    {"batch-runs-10", "Tick, 10% holes, by runs", OWNING, &few_holes, ENTT(few_holes), GOAL_NONE, 0,
     USUAL_SIZE},
    {"batch-runs-50", "Tick, 50% holes, by runs", OWNING, &many_holes, ENTT(many_holes), GOAL_NONE,
     0, USUAL_SIZE},
    {"batch-masked-0", "Tick, no holes, masked", OWNING, &no_holes_masked, ENTT(tick), GOAL_NONE, 0,
     USUAL_SIZE},
    {"batch-masked-10", "Tick, 10% holes, masked", OWNING, &few_holes_masked, ENTT(few_holes),
     GOAL_WITHIN, 1.5, USUAL_SIZE},
    {"batch-masked-50", "Tick, 50% holes, masked", OWNING, &many_holes_masked, ENTT(many_holes),
     GOAL_WITHIN, 3, USUAL_SIZE},
    {"batch-classes", "Frame of 50 ticks, 200 classes", PARTIAL, &many_classes, ENTT(classes),
     GOAL_WITHIN, 2, 2000},
    {"batch-systems", "Frame of seven systems", PARTIAL, &seven_systems, ENTT(systems), GOAL_WITHIN,
     0.52, USUAL_SIZE},
    {"batch-churn", "Frame of seven systems, 1% churn", PARTIAL, &churning, ENTT(churn),
     GOAL_WITHIN, 0.49, USUAL_SIZE},
    {"batch-parallel", "Parallel tick of arithmetic, two threads", "one thread", "ns", &two_threads,
     &one_thread, GOAL_WITHIN, 0.59, USUAL_SIZE},
    {0}};
