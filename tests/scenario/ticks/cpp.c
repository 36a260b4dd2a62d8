/* The C++ layer's loops: masked without being asked, and parallel when they are. */
#include "threads.h"

#include "../../fixtures/ticks/swarm/swarm.h"

enum { MANY = 1500 };

static void start_swarm(void) {
    assert_ok(feature_start(fx.world, "swarm"));
    crowd_spawn("Bee", MANY);
    log_clear(&fx);
}

static struct bee *bee(int number) {
    return davit_component_get(fx.world, crowd[number], type_named("Wings"));
}

/* What is left has the runs 100 to 104, 106 to 109 and 111 on, in one page. */
static void make_holes(void) {
    static const int holes[] = {99, 105, 110};
    for (int i = 0; i < LENGTH(holes); i++) destroy(crowd[holes[i]]);
}

THREADS_TEST(an_exception_in_a_parallel_tick_is_logged_and_loses_only_its_run) {
    start_swarm();
    make_holes();
    bee(101)->throws_in_parallel = bee(1400)->throws_in_parallel = 1;

    frames_run(1);

    assert_contains(fx.log, "swarm: the tick 'Wings' failed: exception: stung (the first of 2)");
    assert_that(bee(100)->beats == 1 && bee(104)->beats == 0 && bee(106)->beats == 1);
    assert_that(bee(0)->beats == 1 && bee(MANY - 1)->beats == 0);
}

TEST(an_exception_in_another_tick_loses_only_its_run) {
    threads_start(LEND_NOTHING);
    start_swarm();
    make_holes();
    bee(101)->throws = bee(107)->throws = 1;

    frames_run(1);

    ck_assert_int_eq(fx.errors, 2);
    assert_contains(fx.log, "a tick failed: exception: stung");
    assert_that(bee(100)->visits == 1 && bee(104)->visits == 0 && bee(106)->visits == 1);
    assert_that(bee(109)->visits == 0 && bee(111)->visits == 1);
}

TEST(a_loop_does_not_visit_an_actor_of_a_later_run_that_it_has_destroyed) {
    threads_start(LEND_NOTHING);
    start_swarm();
    make_holes();
    bee(101)->victim = crowd[108];
    bee(108)->victim = crowd[0];

    frames_run(1);

    assert_that(alive(crowd[0]) && !alive(crowd[108]));
    for (int i = 0; i < MANY; i++) assert_that(!alive(crowd[i]) || bee(i)->visits == 1);
}

TEST(flags_that_a_callable_cannot_honour_are_refused) {
    threads_start(LEND_NOTHING);
    start_swarm();

    emit(DAVIT_NO_ACTOR, "add_mutable");
    emit(DAVIT_NO_ACTOR, "add_masked_spans");

    assert_contains(fx.log, "a parallel tick cannot be mutable");
    assert_contains(fx.log, "a tick that takes spans cannot be masked");
}
