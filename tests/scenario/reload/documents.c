/* Editing manifests, experiences and action sets while they run. */
#include "harness.h"

#define PAINT(fields, values)                                                                      \
    "'requires': ['yard'], 'components': {'Paint': {" fields "}}, 'actions': [{'type':"            \
    " 'add_components', 'class': 'Cart', 'components': {'Paint': {" values "}}}]"
#define COATS "'coats': {'type': 'i32', 'default': 1}"

static davit_actor painted_cart(void) {
    manifest_write("paint", PAINT(COATS, ""));
    assert_ok(activate("paint"));
    davit_actor cart = spawn("Cart");
    value_set(cart, "Paint.coats", 3);
    return cart;
}

CHANGE_TEST(a_field_added_to_a_manifest_appears_beside_the_old_values) {
    davit_actor cart = painted_cart();
    manifest_write("paint", PAINT("'gloss': {'type': 'f64', 'default': 0.5}, " COATS, ""));

    assert_ok(reload("paint"));

    assert_value(cart, "Paint.coats", 3);
    assert_value(cart, "Paint.gloss", 0.5);
}

CHANGE_TEST(a_new_default_is_for_new_actors) {
    davit_actor cart = painted_cart();
    manifest_write("paint", PAINT("'coats': {'type': 'i32', 'default': 2}", ""));

    assert_ok(reload("paint"));

    assert_value(cart, "Paint.coats", 3);
    assert_value(spawn("Cart"), "Paint.coats", 2);
}

CHANGE_TEST(new_values_in_an_action_make_the_component_afresh) {
    davit_actor cart = painted_cart();
    manifest_write("paint", PAINT(COATS, "'coats': 8"));

    assert_ok(reload("paint"));

    assert_value(cart, "Paint.coats", 8);
}

CHANGE_TEST(an_action_taken_out_of_a_manifest_is_undone) {
    davit_actor cart = painted_cart();
    manifest_write("paint", "'requires': ['yard'], 'components': {'Paint': {" COATS "}}");

    assert_ok(reload("paint"));

    assert_value(cart, "Paint.coats", NO_VALUE);
}

CHANGE_TEST(requirements_come_and_go_with_the_manifest_in_every_world) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    puppet_write("radio", "");
    manifest_write("car", "'requires': ['radio']");
    assert_ok(activate("car"));
    assert_ok(feature_start(other, "car"));
    manifest_write("car", "'requires': ['armour']");

    assert_ok(reload("car"));

    assert_active("armour car yard");
    ck_assert_str_eq(active_in(other), "armour car yard");
    ck_assert_int_eq(copies_mapped(), 0);
}

CHANGE_TEST(a_new_requirement_that_came_later_still_leaves_last) {
    manifest_write("car", "'actions': [" STEP("car") "]");
    manifest_write("radio", "'actions': [" STEP("radio") "]");
    experience_write("day", "'features': ['car', 'radio']");
    assert_ok(switch_to("day"));
    manifest_write("car", "'requires': ['radio'], 'actions': [" STEP("car") "]");
    assert_ok(reload("car"));
    points_watch("*.deactivating");

    assert_ok(switch_to(NULL));

    assert_recorded("car.deactivating radio.deactivating");
}

CHANGE_TEST(a_feature_can_gain_and_lose_a_plugin) {
    manifest_write("radio", "");
    assert_ok(activate("radio"));

    puppet_write("radio", "");
    assert_ok(reload("radio"));
    ck_assert_int_eq(copies_mapped(), 1);

    manifest_write("radio", "");
    assert_ok(reload("radio"));
    ck_assert_int_eq(copies_mapped(), 0);
}

CHANGE_TEST(a_built_in_feature_reloads_with_what_it_requires) {
    feature_add("{'name': 'bus', 'requires': ['yard'], 'classes': {'Bus': {'extends': 'Cart'}}}",
                NULL);
    assert_ok(activate("bus"));
    davit_actor bus = spawn("Bus");

    assert_ok(reload("yard"));
    assert_ok(reload("bus"));

    assert_value(bus, "Fuel.litres", 10);
}

CHANGE_TEST(a_reload_keeps_to_the_role_of_each_world) {
    davit_scope server = world_add("server", DAVIT_SERVER);
    davit_scope client = world_add("client", DAVIT_CLIENT);
    puppet_write("screen", "'roles': ['client'], 'classes': {'Widget': {}}");
    manifest_write("game", "'requires': ['screen'], 'actions': [{'type': 'spawn_actors',"
                           " 'class': 'Widget', 'roles': ['client']}]");
    assert_ok(feature_start(server, "game"));
    assert_ok(feature_start(client, "game"));
    const char *before[] = {snapshot_of(server), snapshot_of(client)};

    assert_ok(reload("screen"));
    assert_ok(reload("game"));

    assert_unchanged(server, before[0]);
    assert_unchanged(client, before[1]);
}

CHANGE_TEST(a_dependant_that_a_new_role_leaves_out_goes_with_the_reload) {
    davit_scope server = world_add("server", DAVIT_SERVER);
    puppet_write("radio", "'requires': ['yard']");
    experience_write("day", "'features': ['yard', 'radio']");
    assert_ok(switch_in(server, "day"));
    puppet_write("radio", "'requires': ['yard'], 'roles': ['client']");

    assert_ok(reload("yard"));

    ck_assert_str_eq(active_in(server), "yard");
    ck_assert_int_eq(copies_mapped(), 0);
}

static const struct {
    const char *manifest;
    davit_status status;
} bad_edits[] = {
    {"{'name': 'paint', 'version': ", DAVIT_SYNTAX},
    {"{'name': 'paint', 'version': '1.0.0', 'requires': ['brush']}", DAVIT_UNKNOWN_NAME},
    {"{'name': 'paint', 'version': '1.0.0', 'requires': ['shop']}", DAVIT_CYCLE},
    {"{'name': 'varnish', 'version': '1.0.0'}", DAVIT_INVALID},
    {"{'name': 'paint', 'version': '2.0.0'}", DAVIT_WRONG_VERSION},
    {"{'name': 'paint', 'version': '1.0.0', 'actions': [{'type': 'dry'}]}", DAVIT_UNKNOWN_NAME}};

CHANGE_TEST_EACH(a_bad_manifest_leaves_the_old_one_running, LENGTH(bad_edits)) {
    manifest_write("paint", "'version': '1.0.0', " PAINT(COATS, ""));
    manifest_write("shop", "'requires': [{'name': 'paint', 'version': '<2'}]");
    assert_ok(activate("shop"));
    value_set(spawn("Cart"), "Paint.coats", 3);
    const char *before = snapshot_of(fx.world);
    file_write("plugins/paint/feature.json", json_of(bad_edits[_i].manifest));

    assert_status(reload("paint"), bad_edits[_i].status);

    assert_unchanged(fx.world, before);
    ck_assert_int_eq(fx.errors, 1);
}

CHANGE_TEST(a_feature_and_its_dependant_can_change_together) {
    assert_ok(activate("armour"));
    manifest_write("yard", "'classes': {'Wagon': {}}");
    manifest_write("armour", "'requires': ['yard'],"
                             "'actions': [{'type': 'spawn_actors', 'class': 'Wagon'}]");

    assert_ok(reload("yard"));

    ck_assert_int_eq(count_of("Wagon"), 1);
}

static davit_status experience_reload(void) {
    DAVIT_TRY(davit_experience_reload(fx.world));
    return settle();
}

CHANGE_TEST(an_edited_experience_changes_only_what_was_edited) {
    experience_write("day",
                     "'features': ['armour'], 'actions': [" STEP("kept") "," STEP("old") "]");
    assert_ok(switch_to("day"));
    davit_actor cart = spawn("Cart");
    experience_write("day", "'features': ['lamps'], 'actions': [" STEP("new") "," STEP("kept") "]");
    points_watch("*.activating *.deactivating");

    assert_ok(experience_reload());

    assert_recorded("new.activating old.deactivating");
    assert_active("lamps yard");
    assert_that(is_alive(cart));
}

CHANGE_TEST(an_edited_action_set_changes_only_what_was_edited) {
    experience_write("set", "'actions': [" STEP("kept") "," STEP("old") "]");
    experience_write("day", "'action_sets': ['set.json']");
    assert_ok(switch_to("day"));
    experience_write("set", "'features': ['yard'], 'actions': [" STEP("kept") "," STEP("new") "]");
    points_watch("*.activating *.deactivating");

    assert_ok(experience_reload());

    assert_recorded("new.activating old.deactivating");
    assert_active("yard");
}

CHANGE_TEST(a_broken_experience_leaves_the_old_one_running_until_it_is_mended) {
    experience_write("day", "'features': ['armour']");
    assert_ok(switch_to("day"));

    experience_write("day", "'features': [");
    assert_fails(experience_reload(), DAVIT_SYNTAX, "day.json");
    assert_active("armour yard");

    experience_write("day", "'features': ['lamps']");
    assert_ok(experience_reload());
    assert_active("lamps yard");
}

CHANGE_TEST(a_world_without_an_experience_has_none_to_reload) {
    assert_status(experience_reload(), DAVIT_ABSENT);
}

CHANGE_TEST(an_override_of_the_experience_follows_a_field_that_changes_its_type) {
    manifest_write("paint", PAINT(COATS, ""));
    experience_write("day",
                     "'features': ['paint'], 'actions':"
                     "[{'type': 'override', 'class': 'Cart', 'field': 'Paint.coats', 'set': 7}]");
    assert_ok(switch_to("day"));
    davit_actor cart = spawn("Cart");
    manifest_write("paint", PAINT("'coats': {'type': 'f32'}", ""));

    assert_ok(reload("paint"));

    assert_value(cart, "Paint.coats", 7);
}
