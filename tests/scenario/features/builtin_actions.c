/* add_components, spawn_actors, override and load_level. */
#include "harness.h"

static davit_status action_run(const char *actions) {
    manifest_write("mod", text_of("'requires': ['armour'], 'actions': [%s]", actions));
    assert_ok(activate("armour"));
    return activate("mod");
}

CHANGE_TEST(add_components_reaches_subclasses_and_later_actors) {
    assert_ok(activate("yard"));
    davit_actor early = spawn("Cart");

    assert_ok(activate("armour"));

    assert_value(early, "Plating.thickness", 2);
    assert_value(spawn("Truck"), "Plating.thickness", 5);
    assert_value(spawn("Crate"), "Plating.thickness", NO_VALUE);
}

CHANGE_TEST(add_components_adds_several_types_while_all_its_facts_hold) {
    assert_ok(action_run("{'type': 'add_components', 'class': 'Crate', 'when': ['open', 'dry'],"
                         " 'components': {'Fuel': {'litres': 3}, 'Plating': {}}}"));
    davit_actor crate = spawn("Crate");

    assert_ok(davit_fact_state(fx.world, crate, "open", NULL));
    assert_value(crate, "Fuel.litres", NO_VALUE);

    assert_ok(davit_fact_state(fx.world, crate, "dry", NULL));
    assert_value(crate, "Fuel.litres", 3);
    assert_value(crate, "Plating.thickness", 2);

    assert_ok(davit_fact_withdraw(fx.world, crate, "open"));
    assert_value(crate, "Fuel.litres", NO_VALUE);
}

CHANGE_TEST(add_components_outranks_by_priority_until_it_leaves) {
    assert_ok(action_run("{'type': 'add_components', 'class': 'Cart', 'priority': 1,"
                         " 'components': {'Plating': {'thickness': 9}}}"));
    davit_actor cart = spawn("Cart");
    assert_value(cart, "Plating.thickness", 9);
    assert_value(spawn("Truck"), "Plating.thickness", 5);

    assert_ok(deactivate("mod"));

    assert_value(cart, "Plating.thickness", 2);
}

CHANGE_TEST(among_equals_the_action_listed_first_wins_whatever_its_phase) {
    assert_ok(action_run("{'type': 'add_components', 'class': 'Crate', 'phase': 1,"
                         " 'components': {'Fuel': {'litres': 1}}},"
                         "{'type': 'add_components', 'class': 'Crate',"
                         " 'components': {'Fuel': {'litres': 2}}}"));

    assert_value(spawn("Crate"), "Fuel.litres", 1);
}

CHANGE_TEST(spawn_actors_makes_actors_that_leave_with_it) {
    assert_ok(action_run("{'type': 'spawn_actors', 'class': 'Crate', 'count': 3},"
                         "{'type': 'spawn_actors', 'class': 'Truck'},"
                         "{'type': 'spawn_actors', 'class': 'Cart', 'count': 0}"));
    ck_assert_int_eq(count_of("Crate"), 3);
    ck_assert_int_eq(count_of("Cart"), 1);
    assert_ok(davit_actor_destroy(fx.world, first_of("Crate")));

    assert_ok(deactivate("mod"));

    ck_assert_int_eq(count_of("Actor"), 0);
}

CHANGE_TEST(spawn_actors_gives_values_and_tags) {
    assert_ok(action_run("{'type': 'spawn_actors', 'class': 'Cart', 'tags': ['red', 'fast'],"
                         " 'components': {'Fuel': {'litres': 4}, 'Plating': {'thickness': 6}}}"));

    davit_actor cart = first_of("Cart");
    assert_value(cart, "Fuel.litres", 4);
    assert_value(cart, "Plating.thickness", 6);
    assert_that(davit_tag_holds(fx.world, cart, "red") && davit_tag_holds(fx.world, cart, "fast"));
}

TEST(spawn_actors_fails_whole_at_the_limit_of_the_world) {
    harness_open((davit_host_desc){.max_actors = 10});

    assert_status(action_run("{'type': 'spawn_actors', 'class': 'Crate', 'count': 11}"),
                  DAVIT_LIMIT);

    ck_assert_int_eq(count_of("Crate"), 0);
}

CHANGE_TEST(a_client_leaves_replicated_actors_to_its_server) {
    davit_scope client = world_add("client", DAVIT_CLIENT);
    davit_scope server = world_add("server", DAVIT_SERVER);
    manifest_write("flags", "'classes': {'Flag': {'replicated': true}, 'Dust': {}},"
                            "'actions': [{'type': 'spawn_actors', 'class': 'Flag'},"
                            "            {'type': 'spawn_actors', 'class': 'Dust'}]");

    assert_ok(feature_start(client, "flags"));
    assert_ok(feature_start(server, "flags"));

    ck_assert_int_eq(count_in(server, "Flag"), 1);
    ck_assert_int_eq(count_in(client, "Flag"), 0);
    ck_assert_int_eq(count_in(client, "Dust"), 1);
}

#define LITRES(members) "{'type': 'override', 'class': 'Cart', 'field': 'Fuel.litres', " members "}"

static const struct {
    const char *actions;
    double litres;
} overrides[] = {{LITRES("'set': 7"), 7},
                 {LITRES("'add': 5"), 15},
                 {LITRES("'multiply': 1.5"), 15},
                 {LITRES("'multiply': 2") "," LITRES("'add': 1") "," LITRES("'set': 3"), 8},
                 {LITRES("'set': 1") "," LITRES("'set': 2"), 1},
                 {LITRES("'set': 1") "," LITRES("'set': 2, 'priority': 1"), 2},
                 {LITRES("'set': 7, 'when': ['crewed']"), 10}};

CHANGE_TEST_EACH(override_changes_a_field_until_it_leaves, LENGTH(overrides)) {
    assert_ok(activate("yard"));
    davit_actor early = spawn("Cart");

    assert_ok(action_run(overrides[_i].actions));
    assert_value(early, "Fuel.litres", overrides[_i].litres);
    assert_value(spawn("Cart"), "Fuel.litres", overrides[_i].litres);

    assert_ok(deactivate("mod"));
    assert_value(early, "Fuel.litres", 10);
}

CHANGE_TEST(override_waits_for_its_facts_and_for_the_component) {
    assert_ok(action_run("{'type': 'override', 'class': 'Crate', 'field': 'Fuel.litres',"
                         " 'add': 1, 'when': ['open']}"));
    davit_actor crate = spawn("Crate");
    assert_ok(davit_fact_state(fx.world, crate, "open", NULL));

    assert_ok(davit_component_request(fx.world,
                                      (davit_request_desc){.actor = crate, .type = "Fuel"}, NULL));
    assert_value(crate, "Fuel.litres", 11);

    assert_ok(davit_fact_withdraw(fx.world, crate, "open"));
    assert_value(crate, "Fuel.litres", 10);
}

CHANGE_TEST(override_follows_a_component_that_is_made_afresh) {
    assert_ok(action_run("{'type': 'override', 'class': 'Cart', 'field': 'Plating.thickness',"
                         " 'multiply': 10}"));
    manifest_write("heavy", "'requires': ['armour'], 'actions': [{'type': 'add_components',"
                            " 'class': 'Cart', 'priority': 1,"
                            " 'components': {'Plating': {'thickness': 9}}}]");
    davit_actor cart = spawn("Cart");

    assert_ok(activate("heavy"));
    assert_value(cart, "Plating.thickness", 90);

    assert_ok(deactivate("heavy"));
    assert_value(cart, "Plating.thickness", 20);
}

CHANGE_TEST(override_sets_vectors_names_and_booleans) {
    manifest_write(
        "sign",
        "'components': {'Sign': {'at': {'type': 'vec2'}, 'text': {'type': 'name'},"
        "                        'lit': {'type': 'bool'}}},"
        "'classes': {'Post': {'components': {'Sign': {'at': [1, 1]}}}},"
        "'actions': [{'type': 'override', 'class': 'Post', 'field': 'Sign.at', 'add': [2, 3]},"
        " {'type': 'override', 'class': 'Post', 'field': 'Sign.at', 'multiply': 2},"
        " {'type': 'override', 'class': 'Post', 'field': 'Sign.text', 'set': 'stop'},"
        " {'type': 'override', 'class': 'Post', 'field': 'Sign.lit', 'set': true}]");
    assert_ok(activate("sign"));
    davit_actor post = spawn("Post");

    davit_value at = field_in(fx.world, post, "Sign.at");
    assert_that(at.as.vec2.x == 6 && at.as.vec2.y == 8);
    ck_assert_str_eq(davit_name_text(fx.world, field_in(fx.world, post, "Sign.text").as.name),
                     "stop");
    assert_value(post, "Sign.lit", true);
}

CHANGE_TEST(override_changes_a_setting_until_it_leaves) {
    assert_ok(action_run("{'type': 'override', 'setting': 'gravity', 'multiply': 0.5}"));
    ck_assert_double_eq(davit_setting_get(fx.world, "gravity", 10), 5);

    assert_ok(deactivate("mod"));

    ck_assert_double_eq(davit_setting_get(fx.world, "gravity", 10), 10);
}

static const struct {
    const char *action, *named;
} refused[] = {{"{'type': 'spawn_actors', 'class': 'Crate', 'count': -1}", "count"},
               {LITRES("'priority': 1"), "set"},
               {LITRES("'set': 1, 'add': 1"), "add"},
               {LITRES("'set': 'much'"), "litres"},
               {LITRES("'set': 1.5"), "litres"},
               {LITRES("'set': 1, 'setting': 'gravity'"), "setting"},
               {"{'type': 'override', 'class': 'Cart', 'set': 1}", "field"},
               {"{'type': 'override', 'field': 'Fuel.litres', 'set': 1}", "class"},
               {"{'type': 'override', 'setting': 'gravity', 'set': 'much'}", "gravity"}};

/* No actor is there to show the fault, so the action itself must. */
CHANGE_TEST_EACH(a_built_in_action_that_makes_no_sense_is_refused_at_once, LENGTH(refused)) {
    points_watch("first.activating");

    assert_that(action_run(text_of("%s, %s", STEP("first"), refused[_i].action)) != DAVIT_OK);

    assert_contains(davit_error(fx.game), refused[_i].named);
    assert_recorded("");
}

CHANGE_TEST(load_level_places_actors_that_leave_with_it) {
    file_write("plugins/mod/levels/depot.json",
               json_of("{'actors': [{'class': 'Truck'}, {'class': 'Crate'}]}"));
    assert_ok(action_run("{'type': 'load_level', 'path': 'levels/depot.json'}"));
    ck_assert_int_eq(count_of("Actor"), 2);
    assert_value(first_of("Truck"), "Plating.thickness", 5);

    assert_ok(deactivate("mod"));

    ck_assert_int_eq(count_of("Actor"), 0);
}

CHANGE_TEST(load_level_fails_the_change_if_its_file_is_missing) {
    assert_fails(action_run("{'type': 'load_level', 'path': 'nowhere.json'}"), DAVIT_IO,
                 "nowhere.json");

    assert_active("armour yard");
}
