/* Component requests: whom they reach, how long they last, and whose values win. */
#include "yard.h"

static double thickness(davit_actor actor) {
    return number_of(actor, "Plating.thickness");
}

#define PLATING(scope, value, ...)                                                                 \
    REQUEST(scope, .type = "Plating", .values = NUMBER("thickness", value), __VA_ARGS__)

YARD_TEST(a_request_reaches_a_class_and_its_subclasses_present_and_future) {
    spawn("Cart", "a");
    spawn("Truck", "b");
    spawn("Crate", "crate");
    spawn("Actor", "plain");

    REQUEST(fx.world, .class_name = "Cart", .type = "Plating");
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Rig", .extends = "Truck"}));
    spawn("Cart", "c");
    spawn("Rig", "d");

    ck_assert_str_eq(FOUND(.with = type_named("Plating")), "a b c d");
}

YARD_TEST(a_request_stays_in_its_world) {
    davit_scope other = world_named("other");
    davit_actor stranger = SPAWN(other, "Cart", "stranger", .flags = 0);

    davit_request request = REQUEST(fx.world, .class_name = "Actor", .type = "Plating");

    ck_assert_ptr_null(davit_component_get(other, stranger, type_named("Plating")));
    assert_status(davit_request_retain(other, request), DAVIT_INVALID);
}

YARD_TEST(a_request_may_name_one_actor_and_ends_with_it) {
    davit_actor cart = spawn("Cart", "a");
    spawn("Cart", "b");

    davit_request request = REQUEST(fx.world, .actor = cart, .type = "Lamp");
    destroy(cart);
    spawn("Cart", "c");

    assert_recorded("+Lamp:a -Lamp:a");
    ck_assert_uint_eq(ledger_count(fx.world), 0);
    assert_status(davit_request_release(fx.world, request), DAVIT_STALE);
}

YARD_TEST(a_class_wide_request_costs_the_ledger_the_same_for_any_number_of_actors) {
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
    uint64_t before = ledger_count(fx.world);

    for (int i = 0; i < 3000; i++) spawn("Cart", NULL);

    ck_assert_int_eq(record_count("+Lamp:?"), 3000);
    ck_assert_uint_eq(ledger_count(fx.world), before);
}

YARD_TEST_EACH(a_request_comes_and_goes_over_many_pages_with_holes, 2) {
    enum { COUNT = 2500 };
    static davit_actor carts[COUNT];
    const char *type = _i ? "Lamp" : "Plating";
    for (int i = 0; i < COUNT; i++) carts[i] = spawn("Cart", NULL);
    for (int i = 0; i < COUNT; i += 7) destroy(carts[i]);

    davit_request request = REQUEST(fx.world, .class_name = "Cart", .type = type);
    for (int i = 0; i < COUNT; i++) {
        const struct amount *amount = davit_component_get(fx.world, carts[i], type_named(type));
        assert_that(i % 7 ? amount && amount->value == 2 - _i : !amount);
    }
    assert_ok(davit_request_release(fx.world, request));

    ck_assert_str_eq(FOUND(.with = type_named(type)), "");
    ck_assert_int_eq(record_count("-Lamp:?"), record_count("+Lamp:?"));
}

YARD_TEST(a_components_address_is_good_whatever_is_spawned_or_requested) {
    davit_actor cart = spawn("Cart", "a");
    const void *fuel = davit_component_get(fx.world, cart, type_named("Fuel"));

    for (int i = 0; i < 5000; i++) spawn("Cart", NULL);
    REQUEST(fx.world, .class_name = "Cart", .type = "Plating");

    ck_assert_ptr_eq(davit_component_get(fx.world, cart, type_named("Fuel")), fuel);
}

YARD_TEST(the_last_reference_detaches_before_its_release_returns) {
    davit_scope first = scope_in(fx.world);
    davit_scope second = scope_in(fx.world);
    spawn("Cart", "a");
    davit_request request = REQUEST(first, .class_name = "Cart", .type = "Lamp");
    assert_ok(davit_request_retain(second, request));
    assert_ok(davit_request_retain(second, request));

    assert_ok(davit_scope_close(first));
    assert_ok(davit_request_release(second, request));
    assert_recorded("+Lamp:a");
    assert_ok(davit_request_release(second, request));
    assert_recorded("-Lamp:a");

    assert_status(davit_request_release(second, request), DAVIT_STALE);
    assert_status(davit_request_retain(second, request), DAVIT_STALE);
}

YARD_TEST(a_scope_cannot_release_the_reference_of_another) {
    davit_actor cart = spawn("Cart", "a");
    davit_request request = REQUEST(fx.world, .class_name = "Cart", .type = "Plating");

    assert_that(davit_request_release(scope_in(fx.world), request) != DAVIT_OK);

    assert_that(has(cart, "Plating"));
}

YARD_TEST(a_retained_request_ends_when_its_maker_leaves) {
    spawn("Cart", "a");
    davit_request request = HANDLER(feature_named("armour", ""), "h", .class_name = "Cart");
    assert_ok(davit_request_retain(fx.world, request));

    assert_ok(feature_stop(fx.world, "armour"));

    assert_recorded("+h:a -h:a");
    assert_status(davit_request_release(fx.world, request), DAVIT_STALE);
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

YARD_TEST_EACH(a_component_keeps_its_values_while_any_equal_request_wants_it, 3) {
    davit_actor cart = spawn("Truck", "a");
    davit_request requests[] = {
        REQUEST(fx.world, .class_name = "Cart", .type = "Lamp"),
        REQUEST(fx.world, .class_name = "Truck", .type = "Lamp", .values = NUMBER("glow", 1)),
        REQUEST(fx.world, .actor = cart, .type = "Lamp")};
    number_set(cart, "Lamp.glow", 7);

    for (int i = 0; i < LENGTH(requests); i++)
        if (i != _i) assert_ok(davit_request_release(fx.world, requests[i]));

    assert_recorded("+Lamp:a");
    ck_assert_double_eq(number_of(cart, "Lamp.glow"), 7);
}

YARD_TEST(a_class_keeps_its_own_component_and_values_against_class_requests) {
    davit_actor truck = spawn("Truck", "a");
    number_set(truck, "Fuel.litres", 7);

    davit_request request = REQUEST(fx.world, .class_name = "Truck", .type = "Fuel",
                                    .values = NUMBER("litres", 99), .priority = 100);
    ck_assert_double_eq(number_of(truck, "Fuel.litres"), 7);
    assert_ok(davit_request_release(fx.world, request));

    ck_assert_double_eq(number_of(truck, "Fuel.litres"), 7);
}

YARD_TEST(a_request_on_the_actor_beats_its_class) {
    davit_actor cart = spawn("Cart", "a");

    davit_request request = REQUEST(fx.world, .actor = cart, .type = "Fuel",
                                    .values = NUMBER("litres", 99), .priority = -100);
    ck_assert_double_eq(number_of(cart, "Fuel.litres"), 99);
    assert_ok(davit_request_release(fx.world, request));

    ck_assert_double_eq(number_of(cart, "Fuel.litres"), 10);
}

YARD_TEST_EACH(requests_rank_by_class_priority_and_name_in_any_order_of_arrival, 4) {
    davit_scope armour = feature_named("armour", "");
    davit_scope zinc = feature_named("Zinc", "");
    const struct {
        davit_scope scope;
        const char *class_name;
        int priority;
    } best_first[] = {
        {zinc, "Truck", -9}, {zinc, "Cart", 1}, {armour, "Cart", 0}, {zinc, "Cart", 0}};
    davit_request requests[LENGTH(best_first)];
    davit_actor early = spawn("Truck", "early");

    for (int step = 0; step < LENGTH(best_first); step++) {
        int i = (_i + step * (_i % 2 ? 3 : 1)) % LENGTH(best_first);
        requests[i] = PLATING(best_first[i].scope, i, .class_name = best_first[i].class_name,
                              .priority = best_first[i].priority);
    }

    for (int i = 0; i < LENGTH(best_first); i++) {
        assert_that(thickness(early) == i && thickness(spawn("Truck", NULL)) == i);
        assert_ok(davit_request_release(best_first[i].scope, requests[i]));
    }
    assert_that(!has(early, "Plating"));
}

YARD_TEST(within_a_feature_the_action_listed_first_wins_whatever_its_phase) {
    feature_named("armour", "'actions': ["
                            "{'type': 'add_components', 'class': 'Cart', 'phase': 1,"
                            " 'components': {'Plating': {'thickness': 5}}},"
                            "{'type': 'add_components', 'class': 'Cart',"
                            " 'components': {'Plating': {'thickness': 6}}}]");

    ck_assert_double_eq(thickness(spawn("Cart", "a")), 5);
}

YARD_TEST(a_component_is_made_afresh_only_when_the_winning_values_change) {
    davit_actor cart = spawn("Cart", "a");
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp", .values = NUMBER("glow", 2));
    davit_scope of_lamp;
    assert_ok(davit_component_scope(fx.world, cart, type_named("Lamp"), &of_lamp));
    undo_named(of_lamp, "emptied");

    REQUEST(fx.world, .class_name = "Actor", .type = "Lamp", .values = NUMBER("glow", 3));
    assert_recorded("+Lamp:a");
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp", .priority = 1);

    assert_recorded("-Lamp:a emptied +Lamp:a");
    ck_assert_double_eq(number_of(cart, "Lamp.glow"), 1);
}

static davit_status outrank_lamp(davit_scope feature) {
    REQUEST(feature, .class_name = "Cart", .type = "Lamp", .values = NUMBER("glow", 5),
            .priority = 1);
    record("activated");
    return DAVIT_OK;
}

YARD_TEST(a_component_is_not_made_afresh_until_the_change_commits) {
    davit_actor cart = spawn("Cart", "a");
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
    feature_add("{'name': 'bright'}", PLUGIN(.on_activate = outrank_lamp));

    assert_ok(feature_start(fx.world, "bright"));

    assert_recorded("+Lamp:a activated -Lamp:a +Lamp:a");
    ck_assert_double_eq(number_of(cart, "Lamp.glow"), 5);
}

YARD_TEST(a_subclass_adds_to_the_components_of_its_parent_and_may_give_other_values) {
    davit_class_desc tanker = {.name = "Tanker",
                               .extends = "Truck",
                               .components = DAVIT_VALUES(COMPONENT("Fuel", NUMBER("litres", 80)),
                                                          COMPONENT("Plating", NULL))};
    assert_ok(davit_class_define(fx.game, tanker));

    davit_actor actor = spawn("Tanker", "a");

    assert_that(number_of(actor, "Fuel.litres") == 80 && thickness(actor) == 2);
    assert_that(davit_actor_is_a(fx.world, actor, class_named("Cart")));
    assert_that(davit_actor_is_a(fx.world, actor, class_named("Actor")));
    assert_that(!davit_actor_is_a(fx.world, actor, class_named("Crate")));
    ck_assert_str_eq(davit_actor_class_name(fx.world, actor), "Tanker");
}

YARD_TEST(a_deferred_spawn_can_set_the_values_of_requests_without_when) {
    PLATING(fx.world, 3, .class_name = "Cart");
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp", .when = DAVIT_NAMES("crewed"));
    davit_actor cart = SPAWN(fx.world, "Cart", "a", .flags = DAVIT_SPAWN_DEFERRED);

    number_set(cart, "Plating.thickness", 9);
    state(fx.world, cart, "crewed");
    assert_that(!has(cart, "Lamp"));
    assert_ok(davit_actor_finish(fx.world, cart));

    assert_that(thickness(cart) == 9 && has(cart, "Lamp"));
}

YARD_TEST(a_spawn_can_give_first_values_that_outlast_unrelated_requests) {
    PLATING(fx.world, 3, .class_name = "Cart");

    davit_actor cart =
        SPAWN(fx.world, "Cart", "a",
              .components = DAVIT_VALUES(COMPONENT("Plating", NUMBER("thickness", 9))));
    PLATING(fx.world, 4, .class_name = "Actor");

    ck_assert_double_eq(thickness(cart), 9);
}

YARD_TEST(the_components_of_a_type_go_when_its_feature_leaves) {
    feature_named("armour", "'components': {'Turret': {}}");
    davit_scope other = world_named("other");
    assert_ok(feature_start(other, "armour"));
    davit_actor cart = spawn("Cart", "a");
    davit_type turret = type_named("Turret");
    REQUEST(fx.world, .class_name = "Cart", .type = "Turret");
    REQUEST(fx.world, .actor = cart, .type = "Turret");

    assert_ok(feature_stop(fx.world, "armour"));

    ck_assert_ptr_null(davit_component_get(fx.world, cart, turret));
    ck_assert_ptr_null(davit_component_get(fx.world, spawn("Truck", "b"), turret));
}
