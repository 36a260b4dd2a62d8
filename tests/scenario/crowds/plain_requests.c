/* Adding a component to one actor, and requests that are as plain. */
#include "crowd.h"

static void add(davit_scope scope, davit_actor actor, const char *type) {
    assert_ok(davit_component_add(scope, actor, type_named(type)));
}

static davit_status take(davit_scope scope, davit_actor actor, const char *type) {
    return davit_component_remove(scope, actor, type_named(type));
}

YARD_TEST(an_added_component_stays_while_any_scope_wants_it_and_one_scope_counts_once) {
    davit_actor cart = spawn("Cart", "cart");
    davit_scope first = scope_in(fx.world);
    davit_scope second = scope_in(fx.world);

    add(first, cart, "Lamp");
    add(first, cart, "Lamp");
    add(second, cart, "Lamp");
    assert_ok(take(first, cart, "Lamp"));
    assert_recorded("+Lamp:cart");
    assert_fails(take(first, cart, "Lamp"), DAVIT_ABSENT, "has not asked for a Lamp on this Cart");
    add(first, cart, "Lamp");
    assert_ok(take(second, cart, "Lamp"));
    assert_recorded("");
    assert_ok(davit_scope_close(first));
    assert_recorded("-Lamp:cart");
}

YARD_TEST(adding_and_removing_take_no_memory_and_start_from_the_defaults) {
    const davit_actor *carts = spawn_crowd(fx.world, "Cart", 3);
    add(fx.world, carts[0], "Plating");
    assert_ok(take(fx.world, carts[0], "Plating"));
    size_t allocations = fx.allocations;

    for (int i = 0; i < 9; i++) {
        add(fx.world, carts[i % 3], "Plating");
        assert_that(number_of(carts[i % 3], "Plating.thickness") == 2);
        number_set(carts[i % 3], "Plating.thickness", 9);
        assert_ok(take(fx.world, carts[i % 3], "Plating"));
        assert_ok(davit_request_release(fx.world,
                                        REQUEST(fx.world, .actor = carts[0], .type = "Plating")));
    }

    ck_assert_uint_eq(fx.allocations, allocations);
    ck_assert_uint_eq(count_with("Plating"), 0);
}

YARD_TEST_EACH(it_ranks_as_a_request_on_the_actor_whichever_came_first, 2) {
    davit_actor cart = spawn("Cart", "cart");
    davit_actor other = spawn("Cart", "other");
    davit_scope scope = scope_in(fx.world);

    if (_i) add(scope, cart, "Plating");
    REQUEST(fx.world, .class_name = "Cart", .type = "Plating", .values = NUMBER("thickness", 5));
    if (!_i) add(scope, cart, "Plating");
    assert_that(number_of(cart, "Plating.thickness") == 2 &&
                number_of(other, "Plating.thickness") == 5);

    REQUEST(fx.world, .actor = cart, .type = "Plating", .values = NUMBER("thickness", 8));
    assert_that(number_of(cart, "Plating.thickness") == 2);
    assert_ok(take(scope, cart, "Plating"));
    assert_that(number_of(cart, "Plating.thickness") == 8);
    assert_ok(take(fx.world, cart, "Plating"));
    assert_that(number_of(cart, "Plating.thickness") == 5);
}

YARD_TEST(a_retained_one_outlives_its_first_reference_but_not_its_feature) {
    davit_actor cart = spawn("Cart", "cart");
    davit_scope feature = feature_named("maker", "");
    davit_request request = REQUEST(feature, .actor = cart, .type = "Lamp");
    for (int i = 0; i < 20; i++) assert_ok(davit_request_retain(scope_in(fx.world), request));

    assert_ok(davit_request_release(feature, request));
    assert_fails(davit_request_release(feature, request), DAVIT_ABSENT, "no reference");
    assert_ok(davit_request_retain(fx.world, request));
    assert_fails(davit_request_retain(world_named("other"), request), DAVIT_INVALID,
                 "another world");
    assert_recorded("+Lamp:cart");
    assert_ok(feature_stop(fx.world, "maker"));

    assert_recorded("-Lamp:cart");
    assert_fails(davit_request_release(fx.world, request), DAVIT_STALE, "has ended");
}

YARD_TEST(adding_again_calls_off_a_removal_that_waits) {
    davit_actor cart = spawn("Cart", "cart");
    add(fx.world, cart, "Lamp");

    assert_ok(davit_world_lock(fx.world));
    assert_ok(take(fx.world, cart, "Lamp"));
    add(fx.world, cart, "Lamp");
    assert_ok(davit_world_unlock(fx.world));

    assert_recorded("+Lamp:cart");
}

YARD_TEST(its_overrides_and_its_scope_end_with_an_added_component) {
    davit_actor cart = spawn("Cart", "cart");
    davit_scope own;
    add(fx.world, cart, "Plating");
    assert_ok(davit_component_scope(fx.world, cart, type_named("Plating"), &own));
    undo_named(own, "undone");
    assert_ok(davit_override_add(fx.world,
                                 (davit_override_desc){.actor = cart,
                                                       .field = field_named("Plating.thickness"),
                                                       .value = davit_value_f64(NULL, 9)},
                                 NULL));

    assert_ok(take(fx.world, cart, "Plating"));
    add(fx.world, cart, "Plating");

    assert_recorded("undone");
    assert_that(number_of(cart, "Plating.thickness") == 2);
}

YARD_TEST(a_long_chain_of_components_that_hold_each_other_ends_whole) {
    const davit_actor *carts = spawn_crowd(fx.world, "Cart", CROWD);
    davit_scope holder = fx.world;
    for (int i = 0; i < CROWD; i++) {
        add(holder, carts[i], "Plating");
        assert_ok(davit_component_scope(fx.world, carts[i], type_named("Plating"), &holder));
    }

    assert_ok(take(fx.world, carts[0], "Plating"));

    ck_assert_uint_eq(count_with("Plating"), 0);
}

YARD_TEST(a_bad_add_or_remove_names_its_cause) {
    davit_actor cart = spawn("Cart", "cart");
    davit_type lamp = type_named("Lamp");

    assert_fails(davit_component_add(fx.world, cart, (davit_type){0}), DAVIT_INVALID,
                 "no component type");
    assert_fails(davit_component_remove(fx.world, cart, (davit_type){0}), DAVIT_INVALID,
                 "no component type");
    assert_fails(davit_component_add(fx.world, davit_world_anchor(fx.world), lamp), DAVIT_INVALID,
                 "host's own");
    assert_fails(take(fx.world, cart, "Fuel"), DAVIT_ABSENT, "has not asked for a Fuel");
    destroy(cart);
    assert_fails(davit_component_add(fx.world, cart, lamp), DAVIT_STALE, "destroyed");
}

YARD_TEST_EACH(removing_drops_all_that_the_scope_asked_for_and_adding_then_gives_the_defaults, 2) {
    davit_actor cart = spawn("Cart", "cart");
    REQUEST(fx.world, .actor = cart, .type = "Plating", .when = DAVIT_NAMES("never"));
    add(fx.world, cart, "Plating");
    assert_that(has(cart, "Plating"));
    REQUEST(fx.world, .actor = cart, .type = "Plating", .values = NUMBER("thickness", 33),
            .priority = 1);

    if (_i) assert_ok(davit_world_lock(fx.world));
    assert_ok(take(fx.world, cart, "Plating"));
    add(fx.world, cart, "Plating");
    if (_i) assert_ok(davit_world_unlock(fx.world));

    assert_that(number_of(cart, "Plating.thickness") == 2);
    assert_ok(take(fx.world, cart, "Plating"));
    assert_that(!has(cart, "Plating"));
}

YARD_TEST(many_scopes_that_add_to_one_actor_share_its_request) {
    davit_actor cart = spawn("Cart", "cart");
    davit_scope many = scope_in(fx.world);
    add(fx.world, cart, "Lamp");
    for (int i = 0; i < 100; i++) add(scope_in(many), cart, "Lamp");
    size_t allocations = fx.allocations;

    add(many, cart, "Lamp");

    ck_assert_uint_le(fx.allocations - allocations, 1); /* for the index of a long list */
    assert_ok(take(fx.world, cart, "Lamp"));
    assert_recorded("+Lamp:cart");
    assert_ok(davit_scope_close(many));
    assert_recorded("-Lamp:cart");
}

static void tell_reason(const davit_lifecycle *event) {
    record("%s", event->reason == DAVIT_END_FEATURE_REMOVED ? "removed" : "another reason");
}

YARD_TEST(a_component_that_goes_with_another_actor_is_removed_and_not_destroyed) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Curse", .end_play = tell_reason));
    davit_actor witch = spawn("Cart", "witch");
    davit_scope hers;
    assert_ok(davit_actor_scope(fx.world, witch, &hers));
    add(hers, spawn("Cart", "victim"), "Curse");

    destroy(witch);

    assert_recorded("removed");
}

YARD_TEST_EACH(removing_several_requests_lets_none_of_them_win_for_a_moment, 2) {
    davit_actor cart = spawn("Cart", "cart");
    davit_scope scope = scope_in(fx.world);
    REQUEST(fx.world, .class_name = "Cart", .type = "Plating");
    if (_i)
        add(scope, cart, "Plating");
    else
        REQUEST(scope, .actor = cart, .type = "Plating", .priority = 1);
    REQUEST(scope, .actor = cart, .type = "Plating", .values = NUMBER("thickness", 8));
    number_set(cart, "Plating.thickness", 9);

    assert_ok(take(scope, cart, "Plating"));

    assert_that(number_of(cart, "Plating.thickness") == 9);
}
