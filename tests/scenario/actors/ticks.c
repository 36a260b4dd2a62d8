/* Ticks and timers. */
#include "yard.h"

#define TICK(scope, label, ...) tick_with(scope, (davit_tick_desc){.name = (label), __VA_ARGS__})
#define TIMER(scope, label, ...) timer_with(scope, (davit_timer_desc){.user = (label), __VA_ARGS__})

static davit_entry tick_with(davit_scope scope, davit_tick_desc desc) {
    davit_entry entry;
    desc.user = (void *)desc.name;
    if (!desc.run) desc.run = record_tick;
    assert_ok(davit_tick_add(scope, desc, &entry));
    return entry;
}

static davit_entry timer_with(davit_scope scope, davit_timer_desc desc) {
    davit_entry entry;
    if (!desc.fire) desc.fire = record_call;
    assert_ok(davit_timer_start(scope, desc, &entry));
    return entry;
}

static void tick_in_each_group(void) {
    TICK(fx.world, "post_update", .group = DAVIT_POST_UPDATE);
    TICK(fx.world, "during", .group = DAVIT_DURING_PHYSICS);
    TICK(fx.world, "post", .group = DAVIT_POST_PHYSICS);
    TICK(fx.world, "default", .interval = 0);
    TICK(fx.world, "end", .group = DAVIT_END_PHYSICS);
    TICK(fx.world, "start", .group = DAVIT_START_PHYSICS);
    TIMER(fx.world, "timer", .delay = 0);
}

YARD_TEST(a_frame_runs_timers_and_then_the_groups_in_order) {
    tick_in_each_group();

    frames_run(1);

    assert_recorded("timer default start during end post post_update");
}

YARD_TEST(a_game_can_run_the_groups_one_at_a_time) {
    tick_in_each_group();

    assert_ok(davit_frame_begin(fx.world, FRAME_DT));
    assert_recorded("timer");
    assert_ok(davit_frame_run(fx.world, DAVIT_PRE_PHYSICS));
    assert_recorded("default");
    assert_ok(davit_frame_run(fx.world, DAVIT_DURING_PHYSICS));
    assert_ok(davit_frame_run(fx.world, DAVIT_START_PHYSICS));
    assert_recorded("start during");
    assert_ok(davit_frame_end(fx.world));
    assert_recorded("end post post_update");
}

YARD_TEST(the_steps_of_a_frame_are_refused_out_of_order) {
    assert_status(davit_frame_run(fx.world, DAVIT_PRE_PHYSICS), DAVIT_WRONG_STAGE);
    assert_status(davit_frame_end(fx.world), DAVIT_WRONG_STAGE);
    assert_ok(davit_frame_begin(fx.world, FRAME_DT));

    assert_status(davit_frame_begin(fx.world, FRAME_DT), DAVIT_WRONG_STAGE);
    assert_status(davit_world_tick(fx.world, FRAME_DT), DAVIT_WRONG_STAGE);
    assert_status(davit_frame_run(fx.world, (davit_tick_group)6), DAVIT_INVALID);
}

YARD_TEST(no_change_is_made_in_the_middle_of_a_frame) {
    undo_named(feature_named("armour", ""), "left");
    assert_ok(davit_frame_begin(fx.world, FRAME_DT));
    assert_ok(davit_feature_deactivate(fx.world, "armour"));

    (void)davit_host_update(fx.host);
    record("mid_frame");
    assert_ok(davit_frame_end(fx.world));
    assert_ok(davit_host_update(fx.host));

    assert_recorded("mid_frame left");
}

YARD_TEST_EACH(ticks_run_by_after_and_by_name_whatever_order_they_came_in, 4) {
    static const char *const ticks[][2] = {{"a", "b"}, {"b", "Y"}, {"x", "absent"}, {"Y", NULL}};

    for (int i = 0; i < LENGTH(ticks); i++) {
        const char *const *tick = ticks[(_i + i * (_i % 2 ? 3 : 1)) % LENGTH(ticks)];
        TICK(fx.world, tick[0], .after = tick[1]);
    }
    frames_run(1);

    assert_recorded("Y b x a");
}

YARD_TEST(a_cycle_of_ticks_is_refused) {
    TICK(fx.world, "a", .after = "b");
    TICK(fx.world, "b", .after = "c");

    davit_tick_desc closing = {.name = "c", .after = "a", .run = record_tick};
    assert_fails(davit_tick_add(fx.world, closing, NULL), DAVIT_CYCLE, "'c'");
    closing.after = "c";
    assert_status(davit_tick_add(fx.world, closing, NULL), DAVIT_CYCLE);

    frames_run(1);
    assert_recorded("b a");
}

static void spawn_cart_without_motor(bool once_had_one) {
    davit_actor cart = spawn("Cart", "cart");
    if (once_had_one)
        assert_ok(
            davit_request_release(fx.world, REQUEST(fx.world, .actor = cart, .type = "Motor")));
}

YARD_TEST_EACH(the_order_of_ticks_does_not_depend_on_components_that_have_gone, 2) {
    assert_ok(DAVIT_COMPONENT(fx.game, int, .name = "Motor", .tick = record_tick, .user = "motor"));
    TICK(fx.world, "a", .after = "Motor");
    TICK(fx.world, "b", .interval = 0);
    spawn_cart_without_motor(_i);

    frames_run(1);

    assert_recorded("b a");
}

YARD_TEST_EACH(a_chain_of_ticks_runs_through_a_type_that_no_actor_has_had, 2) {
    assert_ok(DAVIT_COMPONENT(fx.game, int, .name = "Motor", .tick = record_tick, .user = "motor",
                              .tick_after = "z"));
    TICK(fx.world, "a", .after = "Motor");
    TICK(fx.world, "b", .after = "z");
    spawn_cart_without_motor(_i);

    frames_run(1);

    assert_recorded("b a");
}

YARD_TEST(a_tick_is_disabled_by_name_while_any_entry_says_so) {
    davit_scope first = scope_in(fx.world);
    davit_scope second = scope_in(fx.world);
    assert_ok(davit_tick_disable(first, "a", NULL));
    TICK(fx.world, "a", .interval = 0);
    TICK(fx.world, "b", .interval = 0);
    assert_ok(davit_tick_disable(second, "A", NULL));

    assert_ok(davit_scope_close(first));
    frames_run(1);
    assert_ok(davit_scope_close(second));
    frames_run(1);

    assert_recorded("b a b");
}

static void record_frames(const davit_batch *batch) {
    record("%g", (double)batch->dt / FRAME_DT);
}

YARD_TEST(a_tick_with_an_interval_is_told_the_time_since_it_last_ran) {
    TICK(fx.world, "slow", .interval = 2.5 * FRAME_DT, .run = record_frames);

    frames_run(8);

    assert_recorded("3 3");
}

static void burn_fuel(const davit_batch *batch) {
    const struct amount *motors = batch->columns[0];
    struct amount *fuel = batch->columns[1];
    for (uint32_t i = 0; i < batch->count; i++) fuel[i].value -= motors[i].value;
}

YARD_TEST(a_types_tick_gets_its_columns_side_by_side_for_each_active_component) {
    enum { COUNT = 2100 };
    static davit_actor carts[COUNT];
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Motor", .tick = burn_fuel,
                              .tick_with = DAVIT_NAMES("Fuel"), AMOUNT_FIELD("thirst", 3)));
    REQUEST(fx.world, .class_name = "Actor", .type = "Motor");
    spawn("Crate", "without_fuel");
    for (int i = 0; i < COUNT; i++) carts[i] = spawn(i % 2 ? "Cart" : "Truck", NULL);
    for (int i = 0; i < COUNT; i += 5)
        assert_ok(davit_component_activate(fx.world, carts[i], type_named("Motor"), false));

    frames_run(1);
    assert_ok(davit_component_activate(fx.world, carts[0], type_named("Motor"), true));
    frames_run(1);

    for (int i = 0; i < COUNT; i++)
        assert_that(number_of(carts[i], "Fuel.litres") == (i == 0 ? 7 : i % 5 ? 4 : 10));
}

static void spawn_cart(UNUSED davit_scope scope, void *user) {
    spawn("Cart", user);
}

static void spawn_and_add_tick(const davit_batch *batch) {
    if (record_count("early")) return;
    record_tick(batch);
    spawn("Cart", "from_tick");
    TICK(fx.world, "added", .group = DAVIT_POST_UPDATE);
}

YARD_TEST(what_is_spawned_or_added_during_a_frame_first_ticks_in_the_next) {
    TIMER(fx.world, "from_timer", .fire = spawn_cart);
    TICK(fx.world, "early", .run = spawn_and_add_tick);
    TICK(fx.world, "late", .group = DAVIT_POST_PHYSICS, .types = DAVIT_NAMES("Fuel"));
    spawn("Cart", "before");

    frames_run(2);

    assert_recorded("early late:before late:before late:from_timer late:from_tick added");
}

static davit_entry removed;
static davit_actor doomed;

static void remove_others(const davit_batch *batch) {
    record_tick(batch);
    if (davit_entry_release(batch->scope, removed) == DAVIT_OK) destroy(doomed);
}

YARD_TEST(what_a_tick_removes_does_not_tick_later_in_that_frame) {
    spawn("Cart", "first");
    davit_actor hole = spawn("Cart", "hole");
    doomed = spawn("Cart", "doomed");
    destroy(hole);
    TICK(fx.world, "a", .types = DAVIT_NAMES("Fuel"), .run = remove_others);
    removed = TICK(fx.world, "b", .interval = 0);

    frames_run(1);

    assert_recorded("a:first");
}

YARD_TEST(timers_fire_earliest_then_oldest_first_and_once) {
    TIMER(fx.world, "late", .delay = 0.9);
    TIMER(fx.world, "older", .delay = 0.5);
    davit_entry cancelled = TIMER(fx.world, "cancelled", .delay = 0.2);
    TIMER(fx.world, "newer", .delay = 0.5);
    davit_entry first = TIMER(fx.world, "first", .delay = 0.1);
    TIMER(fx.world, "beyond", .delay = 2.5);
    assert_ok(davit_entry_release(fx.world, cancelled));

    assert_ok(davit_world_tick(fx.world, 1));
    assert_ok(davit_world_tick(fx.world, 1));

    assert_recorded("first older newer late");
    assert_status(davit_entry_release(fx.world, first), DAVIT_STALE);
    ck_assert_uint_eq(ledger_count(fx.world), 1);
}

YARD_TEST(a_repeating_timer_keeps_its_beat_and_fires_at_most_once_a_frame) {
    TIMER(fx.world, "beat", .delay = 1, .period = 1);

    for (int i = 0; i < 30; i++) assert_ok(davit_world_tick(fx.world, 1.0 / 3));
    ck_assert_int_eq(record_count("beat"), 10);
    assert_ok(davit_world_tick(fx.world, 100));

    ck_assert_int_eq(record_count("beat"), 11);
}

static void start_again(davit_scope scope, void *user) {
    record_call(scope, user);
    TIMER(scope, user, .fire = start_again);
}

YARD_TEST(a_timer_never_fires_in_the_frame_that_started_it_and_dies_with_its_scope) {
    davit_actor cart = spawn("Cart", "a");
    davit_scope scope;
    assert_ok(davit_actor_scope(fx.world, cart, &scope));
    TIMER(scope, "again", .fire = start_again);

    frames_run(2);
    destroy(cart);
    frames_run(2);

    assert_recorded("again again");
}
