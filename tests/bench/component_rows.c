/* Getting, adding and removing one actor's component. */
#include "rows.h"
#include "testbed.h"

static void *open_movers(size_t count) {
    struct testbed *testbed = testbed_open_chores(count);
    testbed_spawn(testbed, "Mover", 1);
    return testbed;
}

static void *open_shuffled(size_t count) {
    struct testbed *testbed = open_movers(count);
    bench_shuffle(testbed->actors, count, sizeof *testbed->actors);
    return testbed;
}

static void *open_requested(size_t count) {
    struct testbed *testbed = open_movers(count);
    testbed_check(testbed, testbed->chores->request_each(testbed->work));
    return testbed;
}

static struct sample get(void *state) {
    struct testbed *testbed = state;
    uint64_t started = watch_start();
    uint64_t sum = testbed_sum(testbed);
    return (struct sample){watch_stop(started, testbed->count), sum};
}

static struct sample with_result(struct testbed *testbed, chore *work) {
    double time = testbed_time(testbed, work);
    return (struct sample){time, testbed->work->result};
}

static struct sample get_absent(void *state) {
    return with_result(state, ((struct testbed *)state)->chores->get_absent);
}

static struct sample get_colliding(void *state) {
    return with_result(state, ((struct testbed *)state)->chores->get_colliding);
}

static struct sample get_in_callbacks(void *state) {
    return with_result(state, ((struct testbed *)state)->chores->get_in_callbacks);
}

/* The proof is one more than the actors that are left with the component. */
static struct sample toggle(struct testbed *testbed, chore *work) {
    double time = testbed_time(testbed, work);
    return (struct sample){time, 1 + testbed_count_with(testbed, "Stunned")};
}

static struct sample request_again(void *state) {
    return toggle(state, ((struct testbed *)state)->chores->request_again);
}

static struct sample request_alone(void *state) {
    return toggle(state, ((struct testbed *)state)->chores->request_alone);
}

static struct sample add_again(void *state) {
    return toggle(state, ((struct testbed *)state)->chores->add_again);
}

static struct sample get_by_accessor(void *state) {
    return with_result(state, ((struct testbed *)state)->chores->sum_by_accessor);
}

extern const struct side entt_try_get, entt_get, entt_get_shuffled, entt_get_absent,
    entt_get_two_absent, entt_get_in_signals, entt_toggle, entt_toggle_alone;

const struct row component_rows[] = {
    {"get", "Get at random", "EnTT try_get", "ns", SIDE(open_shuffled, get), ENTT(try_get),
     GOAL_NONE, 0, USUAL_SIZE},
    {"get-storage", "Get at random", "EnTT, storage in hand", "ns", SIDE(open_shuffled, get),
     ENTT(get_shuffled), GOAL_NONE, 0, USUAL_SIZE},
    {"get-absent", "Get an absent component", "EnTT try_get", "ns", SIDE(open_movers, get_absent),
     ENTT(get_absent), GOAL_WITHIN, 1.2, USUAL_SIZE},
    {"get-colliding", "Get two absent ones whose numbers collide", "EnTT try_get", "ns",
     SIDE(open_movers, get_colliding), ENTT(get_two_absent), GOAL_WITHIN, 1.2, USUAL_SIZE},
    {"get-callback", "On and off, with a get in each callback", "EnTT, try_get in a signal", "ns",
     SIDE(open_movers, get_in_callbacks), ENTT(get_in_signals), GOAL_WITHIN, 1.2, USUAL_SIZE},
    {"request", "Release and request on one actor", "EnTT remove, emplace", "ns",
     SIDE(open_requested, request_again), ENTT(toggle), GOAL_WITHIN, 4, USUAL_SIZE},
    {"request-alone", "The same, as its only holder", "EnTT remove, emplace", "ns",
     SIDE(open_movers, request_alone), ENTT(toggle_alone), GOAL_WITHIN, 6, USUAL_SIZE},
    {"request-alone-1m", "The same, as its only holder", "EnTT remove, emplace", "ns",
     SIDE(open_movers, request_alone), ENTT(toggle_alone), GOAL_WITHIN, 6, 1000000},
    {"add", "Remove and add by type handle", "EnTT remove, emplace", "ns",
     SIDE(open_requested, add_again), ENTT(toggle), GOAL_WITHIN, 1.5, USUAL_SIZE},
    {"accessor", "Get through an accessor, in order", "EnTT, storage in hand", "ns",
     SIDE(open_movers, get_by_accessor), ENTT(get), GOAL_WITHIN, 0.7, USUAL_SIZE},
    {"accessor-random", "Get through an accessor, at random", "EnTT, storage in hand", "ns",
     SIDE(open_shuffled, get_by_accessor), ENTT(get_shuffled), GOAL_WITHIN, 0.7, USUAL_SIZE},
    {0}};
