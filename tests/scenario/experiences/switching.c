/* A switch is a diff: what both sides share is not touched, and the old goes after the new came. */
#include "harness.h"

#define THICK(thickness)                                                                           \
    "{'type': 'add_components', 'class': 'Cart', 'priority': 1,"                                   \
    " 'components': {'Plating': {'thickness': " #thickness "}}}"

CHANGE_TEST(a_switch_prepares_then_activates_then_deactivates_then_commits) {
    manifest_write("sun", "'actions': [" STEP("sun") "]");
    manifest_write("moon", "'actions': [" STEP("moon") "]");
    experience_write("day", "'features': ['sun'], 'actions': [" STEP("day") "]");
    experience_write("night", "'features': ['moon'], 'actions': [" STEP("night") "]");
    assert_ok(switch_to("day"));
    points_watch("*.loading *.activating *.committed *.deactivating");

    assert_ok(switch_to("night"));

    assert_recorded("moon.loading night.loading moon.activating night.activating "
                    "day.deactivating sun.deactivating moon.committed night.committed");
}

CHANGE_TEST(a_shared_feature_is_not_touched_and_keeps_its_values) {
    puppet_write("radio", "'requires': ['armour'], 'actions': [" STEP("a") "]");
    experience_write("day", "'features': ['radio']");
    experience_write("night", "'features': ['lamps', 'radio']");
    assert_ok(switch_to("day"));
    davit_actor cart = spawn("Cart");
    value_set(cart, "Plating.thickness", 4);
    points_watch("*");

    assert_ok(switch_to("night"));
    assert_ok(switch_to("day"));

    assert_recorded("");
    assert_value(cart, "Plating.thickness", 4);
}

CHANGE_TEST(a_shared_action_set_is_not_touched_and_keeps_its_actors) {
    experience_write("sets/crates",
                     "'features': ['yard'],"
                     "'actions': [{'type': 'spawn_actors', 'class': 'Crate'}, " STEP("a") "]");
    experience_write("day", "'action_sets': ['sets/crates.json']");
    experience_write("sets/night", "'action_sets': ['crates.json']");
    assert_ok(switch_to("day"));
    davit_actor crate = first_of("Crate");
    points_watch("*");

    assert_ok(switch_to(temp_path("experiences/sets/night.json")));

    assert_recorded("");
    assert_that(is_alive(crate));
    ck_assert_int_eq(count_of("Crate"), 1);
}

CHANGE_TEST(equal_actions_in_different_sets_are_not_shared) {
    experience_write("one", "'actions': [" STEP("a") "]");
    experience_write("two", "'actions': [" STEP("a") "]");
    experience_write("day", "'action_sets': ['one.json']");
    experience_write("night", "'action_sets': ['two.json']");
    assert_ok(switch_to("day"));
    points_watch("*.activating *.deactivating");

    assert_ok(switch_to("night"));

    assert_recorded("a.activating a.deactivating");
}

CHANGE_TEST(an_inline_action_is_kept_if_its_parameters_mean_the_same) {
    experience_write("day", "'actions': [{'type': 'step', 'name': 'same', 'amount': 1},"
                            "            {'type': 'step', 'name': 'other', 'amount': 1}]");
    experience_write("night", "'actions': [{'type': 'step', 'name': 'other', 'amount': 2},"
                              "            {'AMOUNT': 1.0, 'name': 'same', 'type': 'host:step'}]");
    assert_ok(switch_to("day"));
    points_watch("same.* *.activating *.deactivating");

    assert_ok(switch_to("night"));

    assert_recorded("other.activating other.deactivating");
}

CHANGE_TEST(equal_inline_actions_are_matched_one_to_one) {
    experience_write("one", "'actions': [" STEP("a") "]");
    experience_write("three", "'actions': [" STEP("a") "," STEP("a") "," STEP("a") "]");
    assert_ok(switch_to("one"));
    points_watch("*.activating *.deactivating");

    assert_ok(switch_to("three"));
    assert_recorded("a.activating a.activating");

    assert_ok(switch_to("one"));
    assert_recorded("a.deactivating a.deactivating");
}

CHANGE_TEST(switching_to_the_running_experience_touches_nothing) {
    experience_write("day", "'features': ['armour'], 'actions': [" STEP("a") "]");
    assert_ok(switch_to("day"));
    points_watch("*");

    assert_ok(switch_to("day"));

    assert_recorded("");
}

CHANGE_TEST(a_component_that_both_sides_want_alike_keeps_its_values) {
    manifest_write("heavy", "'requires': ['armour'], 'actions': [" THICK(9) "]");
    experience_write("day", "'features': ['heavy']");
    experience_write("night", "'features': ['armour'], 'actions': [" THICK(9) "]");
    assert_ok(switch_to("day"));
    davit_actor cart = spawn("Cart");
    value_set(cart, "Plating.thickness", 4);

    assert_ok(switch_to("night"));

    assert_value(cart, "Plating.thickness", 4);
}

CHANGE_TEST(kept_actions_rank_in_the_order_of_the_new_experience) {
    experience_write("day", "'features': ['armour'], 'actions': [" THICK(7) "," THICK(9) "]");
    experience_write("night", "'features': ['armour'], 'actions': [" THICK(9) "," THICK(7) "]");
    assert_ok(switch_to("day"));
    davit_actor cart = spawn("Cart");
    assert_value(cart, "Plating.thickness", 7);

    assert_ok(switch_to("night"));

    assert_value(cart, "Plating.thickness", 9);
    assert_value(spawn("Cart"), "Plating.thickness", 9);
}

CHANGE_TEST(kept_actions_rank_under_the_name_of_the_new_experience) {
    manifest_write("middle", "'requires': ['armour'], 'actions': [" THICK(7) "]");
    experience_write("alpha", "'features': ['middle'], 'actions': [" THICK(9) "]");
    experience_write("omega", "'features': ['middle'], 'actions': [" THICK(9) "]");
    assert_ok(switch_to("alpha"));
    davit_actor cart = spawn("Cart");
    assert_value(cart, "Plating.thickness", 9);

    assert_ok(switch_to("omega"));

    assert_value(cart, "Plating.thickness", 7);
}

static davit_actor watched;

static davit_status watched_record(davit_scope scope) {
    (void)scope;
    record("%g", is_alive(watched) ? value_of(watched, "Plating.thickness") : 0);
    return DAVIT_OK;
}

static davit_status watched_destroy(davit_scope scope) {
    return davit_actor_destroy(scope, watched);
}

static void watched_start(const char *night_actions) {
    experience_write("day", "'features': ['armour']");
    experience_write("night", text_of("'features': ['armour'], 'actions': [%s, %s]", night_actions,
                                      STEP("last")));
    assert_ok(switch_to("day"));
    watched = spawn("Cart");
    cue_set("last.activating", watched_record);
    cue_set("last.committed", watched_record);
}

CHANGE_TEST(remaking_a_component_waits_for_the_commit) {
    watched_start(THICK(9));

    assert_ok(switch_to("night"));

    assert_recorded("2 9");
}

CHANGE_TEST(destroying_an_actor_that_was_there_waits_for_the_commit) {
    watched_start(STEP("destroy"));
    cue_set("destroy.activating", watched_destroy);

    assert_ok(switch_to("night"));

    assert_recorded("2 0");
}

static davit_status spawn_and_destroy(davit_scope scope) {
    watched = spawn_in(scope, "Actor");
    return watched_destroy(scope);
}

CHANGE_TEST(destroying_an_actor_of_the_change_itself_does_not_wait) {
    watched_start(STEP("destroy"));
    cue_set("destroy.activating", spawn_and_destroy);

    assert_ok(switch_to("night"));

    assert_recorded("0 0");
}

static davit_status tick_add(davit_scope scope) {
    char *name = text_of("%s", davit_values_text(cue_action->params, "name", ""));
    return davit_tick_add(scope, (davit_tick_desc){.name = name, .run = tick_record, .user = name},
                          NULL);
}

TEST(no_frame_sees_both_experiences_or_neither) {
    harness_open((davit_host_desc){.seed = 3, .load_delay = 4, .load_budget = 1e-9});
    experience_write("day", "'actions': [" STEP("day") "]");
    experience_write("night", "'features': ['armour'], 'actions': [" STEP("night") "]");
    cue_set("day.activating", tick_add);
    cue_set("night.activating", tick_add);
    assert_ok(switch_to("day"));
    assert_ok(davit_experience_switch(fx.world, "night"));

    while (davit_host_is_busy(fx.host)) {
        frames_run(1);
        assert_recorded(davit_host_is_busy(fx.host) ? "day" : "night");
    }
}

static davit_status mode_publish(davit_scope scope) {
    davit_service mode = {cue_action->source, NULL};
    assert_ok(davit_service_publish(scope, "mode", 1, mode, NULL));
    return DAVIT_OK;
}

CHANGE_TEST(a_committed_hook_can_take_over_what_only_one_may_hold) {
    davit_service mode;
    experience_write("day", "'actions': [" STEP_WITH("mode", "'amount': 1") "]");
    experience_write("night", "'actions': [" STEP_WITH("mode", "'amount': 2") "]");
    cue_set("mode.committed", mode_publish);
    assert_ok(switch_to("day"));

    assert_ok(switch_to("night"));

    assert_ok(davit_service_find(fx.world, "mode", 1, &mode));
    ck_assert_str_eq((const char *)mode.functions, "night");
}

CHANGE_TEST(what_the_game_spawned_and_stated_outlives_a_switch_if_its_class_does) {
    experience_write("day", "'features': ['armour']");
    experience_write("night", "'features': ['lamps']");
    assert_ok(switch_to("day"));
    davit_actor cart = spawn("Cart");
    assert_ok(davit_fact_state(fx.world, cart, "crewed", NULL));

    assert_ok(switch_to("night"));
    assert_value(cart, "Lamp.lit", true);
    assert_value(cart, "Plating.thickness", NO_VALUE);

    assert_ok(switch_to(NULL));
    assert_that(!is_alive(cart));
}

CHANGE_TEST(a_level_sees_the_names_of_its_own_experience_and_not_those_of_the_old_one) {
    manifest_write("brick", "'classes': {'Wall': {}}");
    manifest_write("stone", "'classes': {'Wall': {}}");
    experience_write("walls", "'actors': [{'class': 'Wall'}]");
    experience_write("town", "'features': ['brick']");
    experience_write("castle", "'features': ['stone'],"
                               "'actions': [{'type': 'load_level', 'path': 'walls.json'}]");
    assert_ok(switch_to("town"));

    assert_ok(switch_to("castle"));

    ck_assert_int_eq(count_of("stone:Wall"), 1);
}

CHANGE_TEST(a_shared_level_is_placed_again_if_its_names_come_to_mean_other_classes) {
    manifest_write("brick", "'classes': {'Wall': {}}");
    manifest_write("stone", "'classes': {'Wall': {}}");
    experience_write("walls", "'actors': [{'class': 'Wall'}]");
    experience_write("set", "'actions': [{'type': 'load_level', 'path': 'walls.json'}]");
    experience_write("town", "'features': ['brick'], 'action_sets': ['set.json']");
    experience_write("castle", "'features': ['stone'], 'action_sets': ['set.json']");
    assert_ok(switch_to("town"));

    assert_ok(switch_to("castle"));

    ck_assert_int_eq(count_of("stone:Wall"), 1);
}

CHANGE_TEST(a_shared_level_is_kept_and_keeps_no_feature_loaded) {
    puppet_write("radio", "");
    experience_write("depot", "'actors': [{'class': 'Crate'}]");
    experience_write("set", "'actions': [{'type': 'load_level', 'path': 'depot.json'}]");
    experience_write("day", "'features': ['radio', 'yard'], 'action_sets': ['set.json']");
    experience_write("night", "'features': ['lamps'], 'action_sets': ['set.json']");
    assert_ok(switch_to("day"));
    davit_actor crate = first_of("Crate");

    assert_ok(switch_to("night"));

    assert_that(is_alive(crate));
    ck_assert_int_eq(copies_mapped(), 0);
}
