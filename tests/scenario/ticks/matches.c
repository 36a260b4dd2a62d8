/* A tick remembers its tables, and that never shows. */
#include "crowd.h"

static davit_request plate(const char *class_name) {
    return REQUEST(fx.world, .class_name = class_name, .type = "Plating");
}

static void spawn_one_of_each(void) {
    spawn("Cart", "cart");
    spawn("Crate", "crate");
    spawn("Truck", "truck");
}

YARD_TEST(a_tick_follows_the_columns_that_come_and_go_between_frames) {
    TICK(.types = DAVIT_NAMES("Plating", "Fuel"), .run = record_tick, .user = "a");
    frames_run(1);
    spawn_one_of_each();
    davit_request trucks = plate("Truck");
    plate("Crate");
    frames_run(2);
    assert_recorded("a:truck a:truck");

    REQUEST(fx.world, .class_name = "Crate", .type = "Fuel");
    frames_run(1);
    assert_recorded("a:crate a:truck");

    assert_ok(davit_request_release(fx.world, trucks));
    frames_run(1);
    assert_recorded("a:crate");
}

static davit_request on_trucks;

static void move_plating_to_crates(const davit_batch *batch) {
    record_tick(batch);
    if (!on_trucks.id) return;
    assert_ok(davit_request_release(fx.world, on_trucks));
    on_trucks.id = 0;
    plate("Crate");
}

YARD_TEST(a_tick_follows_the_columns_that_it_adds_and_removes_itself) {
    davit_actor cart = spawn("Cart", "cart");
    spawn("Crate", "crate");
    spawn("Truck", "truck");
    REQUEST(fx.world, .actor = cart, .type = "Plating");
    davit_request trucks = plate("Truck");
    TICK(.types = DAVIT_NAMES("Plating"), .run = move_plating_to_crates, .user = "a");
    frames_run(1);
    assert_recorded("a:cart a:truck");

    on_trucks = trucks;
    frames_run(2);

    assert_recorded("a:cart a:crate a:cart a:crate");
}

static davit_entry own_entry;

static void release_itself(const davit_batch *batch) {
    record_tick(batch);
    assert_ok(davit_entry_release(batch->scope, own_entry));
}

YARD_TEST(a_tick_that_releases_itself_reaches_no_further_table) {
    spawn_one_of_each();
    own_entry = TICK(.types = DAVIT_NAMES("Fuel"), .run = release_itself, .user = "a");

    frames_run(2);

    assert_recorded("a:cart");
}

YARD_TEST(a_tick_runs_in_full_without_memory) {
    spawn_one_of_each();
    plate("Actor");
    TICK(.types = DAVIT_NAMES("Plating", "Fuel"), .run = record_tick, .user = "a");

    memory_refuse(&fx, 1, true);
    frames_run(1);
    memory_allow(&fx);
    frames_run(1);

    assert_recorded("a:cart a:truck a:cart a:truck");
    ck_assert_int_eq(fx.errors, 0);
}
