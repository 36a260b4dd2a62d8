/* Overrides on a whole class. */
#include "crowd.h"

#define OVERRIDE(scope, OP, number, ...)                                                           \
    override_with(scope, (davit_override_desc){.op = DAVIT_OVERRIDE_##OP,                          \
                                               .value = davit_value_f64(NULL, number),             \
                                               __VA_ARGS__})

/* Of Fuel.litres, unless it is given another field. */
static davit_entry override_with(davit_scope scope, davit_override_desc desc) {
    davit_entry entry;
    if (!desc.field.id) desc.field = field_named("Fuel.litres");
    assert_ok(davit_override_add(scope, desc, &entry));
    return entry;
}

static double litres(davit_actor actor) {
    return number_of(actor, "Fuel.litres");
}

YARD_TEST(it_reaches_each_actor_of_the_class_with_no_entry_for_any) {
    const davit_actor *carts = spawn_crowd(fx.world, "Cart", CROWD);
    for (int i = 0; i < CROWD; i++) number_set(carts[i], "Fuel.litres", i);
    uint64_t before = state_hash(fx.world);
    uint64_t entries = ledger_count(fx.world);
    size_t bytes = fx.bytes;

    davit_entry entry = OVERRIDE(fx.world, MULTIPLY, 3, .class_name = "Cart");

    for (int i = 0; i < CROWD; i++) assert_that(litres(carts[i]) == 3 * i);
    ck_assert_uint_eq(ledger_count(fx.world), entries + 1);
    ck_assert_uint_lt(fx.bytes - bytes, 16 * CROWD);
    davit_actor truck = spawn("Truck", "late");
    assert_that(litres(truck) == 30);
    destroy(truck);
    assert_ok(davit_entry_release(fx.world, entry));
    ck_assert_uint_eq(state_hash(fx.world), before);
}

YARD_TEST_EACH(it_joins_an_actors_own_overrides_and_a_set_goes_under_both, 2) {
    davit_actor cart = spawn("Cart", "cart");
    davit_entry entries[2];
    entries[_i] = _i ? OVERRIDE(fx.world, ADD, 5, .actor = cart)
                     : OVERRIDE(fx.world, MULTIPLY, 2, .class_name = "Cart");
    entries[!_i] = _i ? OVERRIDE(fx.world, MULTIPLY, 2, .class_name = "Cart")
                      : OVERRIDE(fx.world, ADD, 5, .actor = cart);
    assert_that(litres(cart) == 30);

    number_set(cart, "Fuel.litres", 1);
    assert_that(litres(cart) == 12);
    assert_ok(davit_entry_release(fx.world, entries[_i]));
    assert_that(litres(cart) == (_i ? 2 : 6));
    assert_ok(davit_entry_release(fx.world, entries[!_i]));
    assert_that(litres(cart) == 1);
}

YARD_TEST(sums_are_to_the_bit_those_of_the_same_overrides_on_the_actor) {
    static const double addends[] = {0.1, 1e16, 0.7, -1e16, 0.3, 3e-7};
    davit_actor mixed = spawn("Truck", "mixed");
    davit_actor alone = spawn("Cart", "alone");

    for (int i = 0; i < LENGTH(addends); i++) {
        OVERRIDE(fx.world, ADD, addends[i], .actor = alone);
        OVERRIDE(fx.world, ADD, addends[i], .actor = i % 2 ? mixed : DAVIT_NO_ACTOR,
                 .class_name = i % 2 ? NULL : "Truck");
        assert_that(litres(mixed) == litres(alone));
    }
}

YARD_TEST(sets_rank_by_actor_and_class_however_many_there_are) {
    davit_actor truck = spawn("Truck", "truck");
    davit_scope many = scope_in(fx.world);

    for (int i = 0; i < 30; i++) OVERRIDE(many, SET, i, .class_name = "Cart", .priority = i % 20);
    for (int i = 0; i < 30; i++) OVERRIDE(many, ADD, 1, .class_name = "Actor");
    assert_that(litres(truck) == 19 + 30);
    OVERRIDE(many, SET, 100, .class_name = "Truck");
    assert_that(litres(truck) == 100 + 30);
    OVERRIDE(fx.world, SET, 200, .actor = truck, .priority = -1);
    assert_that(litres(truck) == 200 + 30);
    assert_ok(davit_scope_close(many));
    assert_that(litres(truck) == 200);
}

static void tell_value(const davit_lifecycle *event) {
    record("%s%g", event->field.id ? "changed:" : "", ((struct amount *)event->component)->value);
}

YARD_TEST(it_is_on_a_component_from_its_start_to_its_end_and_tells_of_each_change) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Gauge", .created = tell_value,
                              .changed = tell_value, .end_play = tell_value,
                              AMOUNT_FIELD("value", 1)));
    davit_actor cart = spawn("Cart", "cart");
    davit_entry entry =
        OVERRIDE(fx.world, ADD, 4, .class_name = "Cart", .field = field_named("Gauge.value"));

    davit_request request = REQUEST(fx.world, .class_name = "Cart", .type = "Gauge");
    assert_recorded("1 changed:5");
    destroy(spawn("Cart", "brief"));
    assert_recorded("1 changed:5 1");
    assert_ok(davit_request_release(fx.world, request));
    assert_recorded("changed:1 1");
    assert_ok(davit_component_add(fx.world, cart, type_named("Gauge")));
    assert_ok(davit_entry_release(fx.world, entry));
    assert_recorded("1 changed:5 changed:1");
}

YARD_TEST(the_first_actor_of_a_class_hears_of_its_overrides_as_the_later_ones_do) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Gauge", .changed = tell_value,
                              AMOUNT_FIELD("value", 1)));
    REQUEST(fx.world, .class_name = "Cart", .type = "Gauge");
    OVERRIDE(fx.world, ADD, 4, .class_name = "Cart", .field = field_named("Gauge.value"));
    OVERRIDE(fx.world, MULTIPLY, 2, .class_name = "Actor", .field = field_named("Gauge.value"));

    spawn("Cart", "first");
    spawn("Cart", "second");

    assert_recorded("changed:10 changed:10");
}

YARD_TEST(it_follows_a_type_that_re_roots) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Brain",
                              .flags = DAVIT_COMPONENT_REROOTS, AMOUNT_FIELD("value", 1)));
    REQUEST(fx.world, .class_name = "Cart", .type = "Brain");
    davit_actor cart = spawn("Cart", "cart");

    OVERRIDE(fx.world, ADD, 4, .class_name = "Cart", .field = field_named("Brain.value"));

    assert_that(number_of(cart, "Brain.value") == 5);
}

YARD_TEST(a_bad_override_on_a_class_names_its_cause) {
    davit_override_desc desc = {.class_name = "Cart",
                                .field = field_named("Fuel.litres"),
                                .value = davit_value_text(NULL, "much")};

    assert_fails(davit_override_add(fx.world, desc, NULL), DAVIT_WRONG_TYPE,
                 "override of Fuel.litres");
    desc.value = davit_value_f64(NULL, 1);
    desc.class_name = "Kart";
    assert_fails(davit_override_add(fx.world, desc, NULL), DAVIT_UNKNOWN_NAME, "Cart");
    desc.actor = spawn("Cart", "cart");
    assert_fails(davit_override_add(fx.world, desc, NULL), DAVIT_INVALID, "names no actor");
}
