/* What a failed change did through the API to things that were there before it. */
#include "yard.h"

static davit_actor cart, owner, other;

static davit_status meddle_and_fail(davit_scope feature) {
    number_set(cart, "Fuel.litres", 1);
    assert_ok(davit_owner_set(feature, cart, other));
    assert_ok(davit_root_set(feature, cart, DAVIT_NO_ACTOR));
    assert_ok(davit_root_set(feature, other, cart));
    assert_ok(davit_component_activate(feature, cart, type_named("Fuel"), false));
    assert_ok(davit_setting_set(feature, "wind", 9));
    assert_ok(davit_setting_set(feature, "rain", 9));
    state(fx.world, cart, "crewed");
    return davit_fail(feature, "as planned");
}

YARD_TEST(a_failed_change_takes_back_bases_owners_roots_and_switches) {
    owner = spawn("Crate", "owner");
    other = spawn("Crate", "other");
    cart = SPAWN(fx.world, "Cart", "cart", .owner = owner);
    davit_override_desc doubled = {.actor = cart,
                                   .field = field_named("Fuel.litres"),
                                   .op = DAVIT_OVERRIDE_MULTIPLY,
                                   .value = davit_value_f64(NULL, 2)};
    davit_tick_desc tick = {.types = DAVIT_NAMES("Fuel"), .run = record_tick, .user = "tick"};
    assert_ok(davit_override_add(fx.world, doubled, NULL));
    assert_ok(davit_tick_add(fx.world, tick, NULL));
    assert_ok(davit_setting_set(fx.world, "wind", 2));
    uint64_t before = state_hash(fx.world);
    feature_add("{'name': 'meddler'}", PLUGIN(.on_activate = meddle_and_fail));

    assert_fails(feature_start(fx.world, "meddler"), DAVIT_FAILED, "as planned");
    frames_run(1);

    assert_recorded("tick:cart");
    assert_same(davit_owner_get(fx.world, cart), owner);
    ck_assert_str_eq(FOUND(.root = owner), "cart owner");
    ck_assert_double_eq(number_of(cart, "Fuel.litres"), 20);
    ck_assert_uint_eq(state_hash(fx.world), before);
}
