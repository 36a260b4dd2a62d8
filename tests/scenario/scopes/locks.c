/* What a locked world holds back, and what waits for the end of a frame. */
#include "yard.h"

YARD_TEST(a_lock_holds_back_closes_and_releases_until_the_last_unlock) {
    davit_scope scope = scope_in(fx.world);
    undo_named(scope, "closed");
    davit_entry entry = undo_named(fx.world, "released");
    assert_ok(davit_world_lock(fx.world));
    assert_ok(davit_world_lock(fx.world));

    assert_ok(davit_scope_close(scope));
    assert_ok(davit_entry_release(fx.world, entry));
    assert_status(davit_scope_close(scope), DAVIT_STALE);
    assert_status(davit_entry_release(fx.world, entry), DAVIT_STALE);

    assert_ok(davit_world_unlock(fx.world));
    assert_recorded("");
    assert_ok(davit_world_unlock(fx.world));
    assert_recorded("closed released");
    assert_that(davit_world_unlock(fx.world) != DAVIT_OK);
}

YARD_TEST(an_actor_destroyed_under_a_lock_is_dead_at_once_and_ends_at_the_unlock) {
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
    davit_actor cart = SPAWN(fx.world, "Cart", "a", .object = "body");
    const struct amount *fuel = davit_component_get(fx.world, cart, type_named("Fuel"));
    assert_ok(davit_world_lock(fx.world));

    destroy(cart);
    number_set(spawn("Cart", "b"), "Fuel.litres", 3);

    assert_that(!alive(cart) && !davit_actor_object(fx.world, cart) && fuel->value == 10);
    ck_assert_str_eq(FOUND(.of = class_named("Cart")), "b");
    assert_recorded("+Lamp:a +Lamp:b");
    assert_ok(davit_world_unlock(fx.world));
    assert_recorded("-Lamp:a");
}

YARD_TEST(all_that_an_actor_owns_is_dead_at_once_under_a_lock) {
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
    davit_actor owner = spawn("Cart", "owner");
    davit_actor child = SPAWN(fx.world, "Cart", "child", .owner = owner, .object = "body");
    record_clear();
    assert_ok(davit_world_lock(fx.world));

    destroy(owner);

    assert_that(!alive(child) && !davit_actor_object(fx.world, child));
    assert_ok(davit_world_unlock(fx.world));
    assert_recorded("-Lamp:child -Lamp:owner");
}

YARD_TEST(a_lock_keeps_components_whose_request_or_fact_went) {
    davit_actor cart = spawn("Cart", "a");
    davit_request plating = REQUEST(fx.world, .class_name = "Cart", .type = "Plating");
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp", .when = DAVIT_NAMES("crewed"));
    state(fx.world, cart, "crewed");
    assert_ok(davit_world_lock(fx.world));

    assert_ok(davit_request_release(fx.world, plating));
    withdraw(fx.world, cart, "crewed");

    assert_that(has(cart, "Plating") && has(cart, "Lamp"));
    assert_ok(davit_world_unlock(fx.world));
    assert_that(!has(cart, "Plating") && !has(cart, "Lamp"));
}

YARD_TEST(a_fact_withdrawn_and_stated_again_under_a_lock_stays) {
    davit_actor cart = spawn("Cart", "a");
    state(fx.world, cart, "crewed");
    assert_ok(davit_world_lock(fx.world));

    withdraw(fx.world, cart, "crewed");
    state(fx.world, cart, "crewed");

    assert_ok(davit_world_unlock(fx.world));
    assert_that(davit_fact_holds(fx.world, cart, "crewed"));
}

YARD_TEST(a_lock_in_one_world_holds_nothing_back_in_another) {
    davit_scope scope = scope_in(world_named("other"));
    undo_named(scope, "closed");
    assert_ok(davit_world_lock(fx.world));

    assert_ok(davit_scope_close(scope));

    assert_recorded("closed");
}

YARD_TEST(a_locked_world_can_be_destroyed) {
    davit_entry entry = undo_named(fx.world, "released");
    HANDLER(fx.world, "h", .class_name = "Cart");
    davit_actor cart = spawn("Cart", "a");
    assert_ok(davit_world_lock(fx.world));
    destroy(cart);
    assert_ok(davit_entry_release(fx.world, entry));

    fixture_close(&fx);

    assert_recorded("+h:a -h:a released");
}

YARD_TEST(a_deactivation_waits_for_the_unlock) {
    undo_named(feature_named("armour", ""), "left");
    assert_ok(davit_world_lock(fx.world));
    assert_ok(davit_feature_deactivate(fx.world, "armour"));

    assert_ok(davit_host_update(fx.host));
    assert_recorded("");
    assert_ok(davit_world_unlock(fx.world));
    assert_ok(davit_host_update(fx.host));
    assert_recorded("left");
}

static void deactivate_armour(const davit_batch *batch) {
    assert_ok(davit_feature_deactivate(fx.world, "armour"));
    record("%s", davit_scope_is_open(batch->scope) ? "open" : "closed");
}

YARD_TEST(a_feature_that_deactivates_itself_leaves_between_frames) {
    davit_scope armour = feature_named("armour", "");
    undo_named(armour, "left");
    assert_ok(davit_tick_add(armour, (davit_tick_desc){.run = deactivate_armour}, NULL));
    davit_tick_desc last = {.group = DAVIT_POST_UPDATE, .run = record_tick, .user = "last"};
    assert_ok(davit_tick_add(armour, last, NULL));

    frames_run(2);

    assert_recorded("open last left");
}
