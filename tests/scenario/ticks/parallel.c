/* A parallel tick does the same, however the game lends its threads. */
#include "threads.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>

enum { MANY = 3000 };

/* It depends on where the batches are cut, so the hash shows those too. */
static void burn(const davit_batch *batch) {
    struct amount *fuel = batch->columns[0];
    DAVIT_BATCH_EACH(i, batch) fuel[i].value = fuel[i].value / 3 + i + batch->count * batch->dt;
}

static uint64_t hash_after_burning(enum lending lending, uint64_t flags) {
    threads_start(lending);
    crowd_spawn("Truck", 40);
    crowd_spawn("Cart", MANY);
    crowd_thin(MANY, 20);
    TICK(.types = DAVIT_NAMES("Fuel"), .run = burn, .flags = DAVIT_TICK_PARALLEL | flags);
    uint64_t before = state_hash(fx.world);
    fesetround(FE_UPWARD);
    frames_run(3);
    fesetround(FE_TONEAREST);
    ck_assert_uint_ne(state_hash(fx.world), before);
    ck_assert_int_eq(fx.errors, 0);
    return state_hash(fx.world);
}

TEST_EACH(the_hash_is_the_same_on_any_threads_even_if_they_round_differently, 2) {
    uint64_t flags = _i ? DAVIT_TICK_MASKED : 0;
    uint64_t alone = hash_after_burning(LEND_NOTHING, flags);
    for (int lending = LEND_POOL; lending < LENDINGS; lending++)
        ck_assert_uint_eq(hash_after_burning(lending, flags), alone);
}

static void add_one(const davit_batch *batch) {
    struct amount *amounts = batch->columns[0];
    DAVIT_BATCH_EACH(i, batch) amounts[i].value++;
}

TEST(each_of_very_many_actors_is_ticked_once_even_without_memory) {
    threads_start(LEND_POOL);
    crowd_spawn("Cart", CROWD_LIMIT);
    TICK(.types = DAVIT_NAMES("Fuel"), .run = add_one, .flags = DAVIT_TICK_PARALLEL);

    memory_refuse(&fx, 1, true);
    frames_run(1);
    memory_allow(&fx);

    davit_type fuel = type_named("Fuel");
    for (int i = 0; i < CROWD_LIMIT; i++)
        assert_that(((struct amount *)davit_component_get(fx.world, crowd[i], fuel))->value == 11);
}

static atomic_int arrivals;

/* It would never return if batches ran one after another. */
static void meet(UNUSED const davit_batch *batch) {
    for (arrivals++; arrivals < 2;) sched_yield();
}

TEST(the_batches_of_a_types_own_tick_run_at_once) {
    threads_start(LEND_POOL);
    assert_ok(DAVIT_COMPONENT(fx.game, int, .name = "Meeting", .tick = meet,
                              .tick_flags = DAVIT_TICK_PARALLEL));
    crowd_spawn("Crate", 100);
    REQUEST(fx.world, .class_name = "Crate", .type = "Meeting");

    frames_run(1);

    ck_assert_int_eq(arrivals, 4);
}

static davit_name ping;
static int heard;

static void post_each(const davit_batch *batch) {
    DAVIT_BATCH_EACH(i, batch) {
        const davit_value *payload = DAVIT_VALUES(davit_value_actor("who", batch->actors[i]));
        assert_that(!davit_event_post(batch->scope, DAVIT_NO_ACTOR, ping, payload));
    }
}

static void hear_in_order(UNUSED davit_scope scope, const davit_event *event, UNUSED void *user) {
    assert_same(davit_values_actor(event->payload, "who"), crowd[heard++]);
}

THREADS_TEST(posted_events_arrive_in_the_order_of_the_actors) {
    ping = word("ping");
    crowd_spawn("Cart", MANY);
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "ping", hear_in_order, NULL, NULL));
    TICK(.types = DAVIT_NAMES("Fuel"), .run = post_each, .flags = DAVIT_TICK_PARALLEL);

    frames_run(2);

    ck_assert_int_eq(heard, MANY);
    ck_assert_int_eq(fx.errors, 0);
}

enum { POSTS = 500 };
static atomic_bool has_posted_all;

static void *post_from_outside(UNUSED void *unused) {
    for (int i = 0; i < POSTS; i++) {
        assert_that(!davit_event_post(fx.world, DAVIT_NO_ACTOR, ping, NULL));
        assert_that(davit_pause_resume(fx.world, (davit_pause){1}) == DAVIT_STALE);
    }
    has_posted_all = true;
    return NULL;
}

static void count_event(UNUSED davit_scope scope, UNUSED const davit_event *event,
                        UNUSED void *user) {
    heard++;
}

TEST(another_thread_may_post_and_resume_all_the_while) {
    threads_start(LEND_POOL);
    ping = word("ping");
    crowd_spawn("Cart", 100);
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "ping", count_event, NULL, NULL));
    TICK(.types = DAVIT_NAMES("Fuel"), .run = add_one, .flags = DAVIT_TICK_PARALLEL);

    pthread_t thread;
    assert_that(!pthread_create(&thread, NULL, post_from_outside, NULL));
    do frames_run(1);
    while (!has_posted_all);
    assert_that(!pthread_join(thread, NULL));
    frames_run(1);

    ck_assert_int_eq(heard, POSTS);
    ck_assert_int_eq(fx.errors, 0);
}
