/* What goes with a feature when it leaves a world. */
#include "harness.h"

CHANGE_TEST(the_actors_of_its_classes_leave_with_a_feature_whoever_spawned_them) {
    plugin_write("engine", "engine1", "");
    assert_ok(activate("engine"));
    davit_actor rocket = spawn("Rocket");
    davit_actor bystander = spawn("Actor");
    points_watch("*.end_play*");

    assert_ok(deactivate("engine"));

    assert_recorded("v1.Rocket.end_play:feature_removed v1.Body.end_play:feature_removed");
    assert_that(!is_alive(rocket) && is_alive(bystander));
    ck_assert_int_eq(resources_held(), 0);
}

CHANGE_TEST(the_components_of_its_types_leave_with_a_feature_whoever_asked_for_them) {
    davit_request request;
    plugin_write("engine", "engine1", "");
    assert_ok(activate("yard"));
    assert_ok(activate("engine"));
    davit_actor cart = spawn("Cart");
    uint64_t hash = state_hash(fx.world);
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.class_name = "Cart", .type = "Body"}, &request));
    assert_value(cart, "Body.mass", 1);

    assert_ok(deactivate("engine"));

    ck_assert_uint_eq(state_hash(fx.world), hash);
    ck_assert_int_eq(resources_held(), 0);
    ck_assert_int_eq(copies_mapped(), 0);
    assert_value(spawn("Cart"), "Fuel.litres", 10);
}

CHANGE_TEST(a_feature_leaves_one_world_and_stays_in_another) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    assert_ok(activate("armour"));
    assert_ok(feature_start(other, "armour"));
    davit_actor here = spawn("Cart");
    spawn_in(other, "Cart");
    const char *before = snapshot_of(other);

    assert_ok(deactivate("armour"));

    assert_that(!is_alive(here));
    assert_unchanged(other, before);
}

CHANGE_TEST(the_classes_and_types_of_a_feature_cannot_be_used_where_it_is_not_active) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    davit_class cart;
    assert_ok(activate("yard"));
    assert_ok(davit_class_find(fx.world, "Cart", &cart));

    assert_that(davit_actor_spawn(other, (davit_spawn_desc){.of = cart}, NULL) != DAVIT_OK);
    assert_that(davit_component_request(
                    other, (davit_request_desc){.class_name = "Actor", .type = "yard:Fuel"},
                    NULL) != DAVIT_OK);
}

CHANGE_TEST(a_class_handle_is_stale_only_while_its_feature_is_not_loaded) {
    davit_class cart;
    assert_ok(activate("yard"));
    assert_ok(davit_class_find(fx.world, "Cart", &cart));

    assert_ok(deactivate("yard"));
    assert_status(davit_actor_spawn(fx.world, (davit_spawn_desc){.of = cart}, NULL), DAVIT_STALE);

    assert_ok(activate("yard"));
    assert_ok(davit_actor_spawn(fx.world, (davit_spawn_desc){.of = cart}, NULL));
}

static davit_request made;

static davit_status fuel_request(davit_scope scope) {
    return davit_component_request(
        scope, (davit_request_desc){.class_name = "Crate", .type = "Fuel"}, &made);
}

CHANGE_TEST(a_request_ends_with_its_maker_even_if_another_retains_it) {
    puppet_write("depot", "'requires': ['yard']");
    cue_set("depot.on_activate", fuel_request);
    assert_ok(activate("yard"));
    assert_ok(activate("depot"));
    assert_ok(davit_request_retain(fx.world, made));
    davit_actor crate = spawn("Crate");

    assert_ok(deactivate("depot"));

    assert_value(crate, "Fuel.litres", NO_VALUE);
    assert_status(davit_request_release(fx.world, made), DAVIT_STALE);
}

CHANGE_TEST(a_feature_leaves_in_order_actions_then_actors_then_components_then_the_rest) {
    plugin_write("engine", "engine1", "'actions': [{'type': 'burn', 'name': 'main'}]");
    assert_ok(activate("engine"));
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.actor = spawn("Actor"), .type = "Body"}, NULL));
    spawn("Rocket");
    points_watch("*.deactivating *.destroyed* *.undo");

    assert_ok(deactivate("engine"));

    assert_recorded(
        "v1.burn.deactivating v1.Body.destroyed:feature_removed "
        "v1.Rocket.destroyed:feature_removed v1.Body.destroyed:feature_removed v1.undo");
}

static davit_status rocket_respawn(davit_scope scope) {
    davit_class rocket;
    (void)scope;
    if (davit_class_find(fx.world, "Rocket", &rocket) == DAVIT_OK)
        davit_actor_spawn(fx.world, (davit_spawn_desc){.of = rocket}, NULL);
    return DAVIT_OK;
}

static const char *const last_words[] = {"v1.burn.deactivating",
                                         "v1.Rocket.destroyed:feature_removed", "v1.undo"};

CHANGE_TEST_EACH(no_actor_of_its_classes_can_outstay_a_feature, LENGTH(last_words)) {
    plugin_write("engine", "engine1", "'actions': [{'type': 'burn', 'name': 'main'}]");
    assert_ok(activate("engine"));
    spawn("Rocket");
    cue_set(last_words[_i], rocket_respawn);

    assert_ok(deactivate("engine"));

    ck_assert_int_eq(count_of("Actor"), 0);
    ck_assert_int_eq(resources_held(), 0);
}

CHANGE_TEST(a_half_built_actor_leaves_with_its_feature_too) {
    davit_class of;
    davit_actor rocket;
    plugin_write("engine", "engine1", "");
    assert_ok(activate("engine"));
    assert_ok(davit_class_find(fx.world, "Rocket", &of));
    assert_ok(davit_actor_spawn(
        fx.world, (davit_spawn_desc){.of = of, .flags = DAVIT_SPAWN_DEFERRED}, &rocket));

    assert_ok(deactivate("engine"));

    assert_status(davit_actor_finish(fx.world, rocket), DAVIT_STALE);
    ck_assert_int_eq(resources_held(), 0);
}

CHANGE_TEST(a_feature_unloads_when_no_world_needs_it) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    puppet_write("radio", "");
    assert_ok(activate("radio"));
    assert_ok(feature_start(other, "radio"));

    assert_ok(deactivate("radio"));
    ck_assert_int_eq(copies_mapped(), 1);

    assert_ok(feature_stop(other, "radio"));
    ck_assert_int_eq(copies_mapped(), 0);
    ck_assert_int_eq(copies_on_disk(), 0);
    ck_assert_int_eq(feature_of("radio").state, DAVIT_FEATURE_INSTALLED);
}

CHANGE_TEST(an_unloaded_feature_is_read_afresh) {
    manifest_write("radio", "'version': '1.0.0'");
    assert_ok(activate("radio"));
    assert_ok(deactivate("radio"));
    manifest_write("radio", "'version': '2.0.0'");

    assert_ok(activate("radio"));

    ck_assert_str_eq(feature_of("radio").version, "2.0.0");
}

CHANGE_TEST(after_deactivating_all_the_ledger_is_at_its_baseline_and_no_plugin_is_mapped) {
    plugin_write("everything", "everything", "'requires': ['yard']");
    plugin_write("engine", "engine1", "'actions': [{'type': 'spawn_actors', 'class': 'Rocket'}]");
    experience_write("day", "'features': ['armour', 'everything', 'lamps']");
    const char *world = snapshot_of(fx.world);
    uint64_t entries = ledger_count(fx.game);
    assert_ok(switch_to("day"));
    assert_ok(activate("engine"));
    assert_value(spawn("Truck"), "Lamp.lit", true);
    frames_run(2);
    ck_assert_int_eq(copies_mapped(), 2);

    assert_ok(deactivate("engine"));
    assert_ok(switch_to(NULL));

    assert_unchanged(fx.world, world);
    ck_assert_uint_eq(ledger_count(fx.world), 0);
    ck_assert_uint_eq(ledger_count(fx.game), entries);
    ck_assert_int_eq(resources_held(), 0);
    assert_that(!is_mapped(temp_folder()));
}

CHANGE_TEST(coming_and_going_leaves_the_heap_flat) {
    size_t warm = 0;
    plugin_write("everything", "everything", "'requires': ['yard']");
    assert_ok(activate("yard"));
    spawn("Cart");

    for (int round = 0; round < 40; round++) {
        assert_ok(activate("everything"));
        frames_run(1);
        assert_ok(deactivate("everything"));
        if (round == 9) warm = fx.bytes;
    }

    ck_assert_uint_eq(fx.bytes, warm);
}

#define THICK(thickness, priority)                                                                 \
    "'actions': [{'type': 'add_components', 'class': 'Cart', 'priority': " #priority ","           \
    " 'components': {'Plating': {'thickness': " #thickness "}}}]"

CHANGE_TEST(features_that_leave_together_remake_nothing_that_ends_up_the_same) {
    manifest_write("heavy", "'requires': ['armour'], " THICK(9, 1));
    manifest_write("light", "'requires': ['heavy'], " THICK(2, 2));
    assert_ok(activate("armour"));
    assert_ok(activate("light"));
    davit_actor cart = spawn("Cart");
    value_set(cart, "Plating.thickness", 4);

    assert_ok(deactivate("light"));

    assert_value(cart, "Plating.thickness", 4);
}
