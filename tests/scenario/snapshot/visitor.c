/* The visitor sees what the hash leaves out. */
#include "support.h"

#include "snapshot/visitor.h"
#include "world/actor/scopes.h"

typedef struct {
    float litres;
} fuel;

static struct {
    float value, base;
    uint64_t due, period, frame, now, random;
} seen;

static void see_actor(void *user, struct row row, struct row owner, struct row root) {
    (void)user, (void)row;
    assert_that(!owner.page && !root.page);
}

static void see_field(void *user, const struct field_state *state) {
    (void)user;
    seen.value = *(const float *)state->value;
    seen.base = *(const float *)state->base;
}

static void see_timer(void *user, const struct timer *timer) {
    (void)user;
    seen.due = timer->due;
    seen.period = timer->period;
}

static void see_clock(void *user, uint64_t frame, uint64_t now, uint64_t random) {
    (void)user;
    seen.frame = frame;
    seen.now = now;
    seen.random = random;
}

static void look(void) {
    visit_world(scope_origin(fx.world)->world, &(struct visitor){.actor = see_actor,
                                                                 .field = see_field,
                                                                 .timer = see_timer,
                                                                 .clock = see_clock});
}

static void ring(davit_scope scope, void *user) {
    (void)scope, (void)user;
}

WORLD_TEST(the_visitor_sees_the_base_under_an_override) {
    davit_spawn_desc spawn = {0};
    davit_override_desc twice = {.op = DAVIT_OVERRIDE_MULTIPLY, .value = davit_value_f64(NULL, 2)};
    assert_ok(
        DAVIT_COMPONENT(fx.game, fuel, .name = "Fuel", DAVIT_FIELDS(DAVIT_F32(fuel, litres, 10))));
    assert_ok(davit_class_find(fx.world, "Actor", &spawn.of));
    assert_ok(davit_actor_spawn(fx.world, spawn, &twice.actor));
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.actor = twice.actor, .type = "Fuel"}, NULL));
    assert_ok(davit_field_find(fx.world, "Fuel.litres", &twice.field));
    assert_ok(davit_override_add(fx.world, twice, NULL));
    look();
    ck_assert_float_eq(seen.value, 20);
    ck_assert_float_eq(seen.base, 10);
}

WORLD_TEST(the_visitor_sees_timers_the_clock_and_the_generator_and_the_hash_does_not) {
    uint64_t hash = state_hash(fx.world);
    look();
    uint64_t random = seen.random;

    assert_ok(davit_timer_start(fx.world, (davit_timer_desc){.delay = 2, .period = 3, .fire = ring},
                                NULL));
    davit_world_random(fx.world);
    frames_run(64);
    look();

    ck_assert_uint_eq(seen.due, 2000000000);
    ck_assert_uint_eq(seen.period, 3000000000);
    ck_assert_uint_eq(seen.frame, 64);
    ck_assert_uint_eq(seen.now, 1000000000);
    ck_assert_uint_ne(seen.random, random);
    ck_assert_uint_eq(state_hash(fx.world), hash);
}
