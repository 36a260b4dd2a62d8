/* "uses", and actions that run only "with" other features. */
#include "../saves/saving.h"

#define FIT_AERIAL                                                                                 \
    "{'type': 'add_components', 'class': 'Cart', 'components': {'Aerial': {'length': 3}},"         \
    " 'with': ['radio']}"
#define RAISE_MAST "{'type': 'spawn_actors', 'class': 'Mast', 'with': 'radio'}"

static void radio_write(const char *members) {
    puppet_write("radio", text_of("'components': {'Aerial': {'length': {'type': 'i32'}}},"
                                  " 'classes': {'Mast': {'components': {'Aerial': {}}}}%s",
                                  members));
}

static void weather_write(const char *actions) {
    puppet_write("weather",
                 text_of("'requires': ['yard'], 'uses': ['radio'], 'actions': [%s]", actions));
}

static void mods_write(void) {
    radio_write("");
    weather_write(FIT_AERIAL ", " RAISE_MAST);
    experience_write("both", "'features': ['weather', 'radio']");
    experience_write("weather", "'features': ['weather']");
    experience_write("radio", "'features': ['yard', 'radio']");
}

CHANGE_TEST(a_used_feature_is_never_activated_for_its_user) {
    mods_write();
    assert_ok(activate("weather"));
    assert_active("weather yard");
}

enum { WAYS = 5 };

static void bring_first(int way) {
    assert_ok(activate("yard"));
    assert_ok(way == 0   ? activate("weather")
              : way == 1 ? activate("radio")
              : way == 2 ? switch_to("weather")
              : way == 3 ? switch_to("radio")
                         : DAVIT_OK);
}

static davit_status bring_second(int way) {
    return way == 0 ? activate("radio") : way == 1 ? activate("weather") : switch_to("both");
}

CHANGE_TEST_EACH(an_action_runs_once_both_are_active_whichever_came_first, WAYS) {
    mods_write();
    bring_first(_i);
    davit_actor cart = spawn("Cart");
    assert_value(cart, "Aerial.length", NO_VALUE);

    assert_ok(bring_second(_i));

    assert_value(cart, "Aerial.length", 3);
    ck_assert_int_eq(count_of("Mast"), 1);
}

CHANGE_TEST_EACH(its_failure_fails_the_change_that_completed_the_pair, WAYS) {
    mods_write();
    weather_write(RAISE_MAST ", " STEP_WITH("tune", "'with': ['radio']"));
    cue_set("tune.activating", cue_fail);
    bring_first(_i);
    const char *before = snapshot_of(fx.world);

    assert_fails(bring_second(_i), DAVIT_FAILED, "'weather with radio': action 'step': sabotaged");

    assert_unchanged(fx.world, before);
    cue_set("tune.activating", NULL);
    assert_ok(bring_second(_i));
    ck_assert_int_eq(count_of("Mast"), 1);
}

CHANGE_TEST_EACH(it_ends_before_either_leaves_and_leaves_nothing, 2) {
    const char *stays = _i ? "weather" : "radio", *leaves = _i ? "radio" : "weather";
    mods_write();
    weather_write(STEP_WITH("tune", "'with': ['radio']") ", " STEP("own") ", " FIT_AERIAL);
    radio_write(", 'requires': ['yard'], 'actions': [" STEP("own") "]");
    assert_ok(activate(stays));
    spawn("Cart");
    const char *alone = snapshot_of(fx.world);
    assert_ok(activate(leaves));
    points_watch("*.deactivating");

    assert_ok(deactivate(leaves));

    assert_recorded("tune.deactivating own.deactivating");
    assert_unchanged(fx.world, alone);
}

CHANGE_TEST(two_features_can_use_each_other) {
    manifest_write("left", "'uses': ['right'], 'classes': {'Port': {}}, 'actions': [{'type':"
                           " 'spawn_actors', 'class': 'Starboard', 'with': ['right']}]");
    manifest_write("right", "'uses': ['left'], 'classes': {'Starboard': {}}, 'actions': [{'type':"
                            " 'spawn_actors', 'class': 'Port', 'with': ['left']}]");
    experience_write("ship", "'features': ['right', 'left']");
    assert_ok(switch_to("ship"));
    assert_ok(reload("left"));
    ck_assert_int_eq(count_of("Actor"), 2);
    assert_ok(switch_to(NULL));
    assert_active("");
}

CHANGE_TEST(an_action_waits_for_all_that_it_names) {
    mods_write();
    weather_write("{'type': 'spawn_actors', 'class': 'Mast', 'with': ['lamps', 'radio']}");
    assert_ok(switch_to("both"));
    ck_assert_int_eq(count_of("Mast"), 0);
    assert_ok(activate("lamps"));
    ck_assert_int_eq(count_of("Mast"), 1);
    assert_ok(deactivate("lamps"));
    ck_assert_int_eq(count_of("Mast"), 0);
}

CHANGE_TEST(the_names_of_a_used_feature_resolve_only_with_it) {
    mods_write();
    weather_write("{'type': 'spawn_actors', 'class': 'Mast'}");
    assert_ok(activate("radio"));
    assert_fails(activate("weather"), DAVIT_MISSING_REQUIRES, "\"with\"");
}

CHANGE_TEST_EACH(features_that_only_overlap_in_a_switch_are_no_pair, 2) {
    mods_write();
    weather_write(STEP_WITH("tune", "'with': ['radio']"));
    points_watch("tune.*");
    assert_ok(switch_to(_i ? "weather" : "radio"));
    assert_ok(switch_to(_i ? "radio" : "weather"));
    assert_recorded("");
}

static davit_status hold_radio(davit_scope scope) {
    return davit_feature_activate(scope, "radio");
}

CHANGE_TEST_EACH(a_feature_that_a_hook_keeps_from_leaving_is_paired, 3) {
    mods_write();
    experience_write("late", text_of("'features': ['weather'], 'actions': [" STEP("late") "%s]",
                                     _i == 2 ? ", " RAISE_MAST : ""));
    cue_set(_i ? "late.activating" : "weather.on_activate", hold_radio);
    assert_ok(switch_to("radio"));
    assert_ok(switch_to("late"));
    ck_assert_int_eq(count_of("Mast"), _i == 2 ? 2 : 1);
}

CHANGE_TEST_EACH(a_reload_of_either_keeps_what_an_unchanged_action_spawned, 2) {
    mods_write();
    assert_ok(switch_to("both"));
    davit_actor cart = spawn("Cart"), mast = first_of("Mast");
    value_set(mast, "Aerial.length", 9);
    value_set(cart, "Aerial.length", 8);
    weather_write("{'type': 'spawn_actors', 'class': 'Crate', 'with': 'radio'}, " FIT_AERIAL
                  ", " RAISE_MAST);
    points_watch("*.on_activate");

    assert_ok(reload(_i ? "weather" : "radio"));

    assert_recorded(_i ? "weather.on_activate" : "radio.on_activate");
    ck_assert_int_eq(count_of("Mast"), 1);
    ck_assert_int_eq(count_of("Crate"), _i);
    assert_value(mast, "Aerial.length", 9);
    assert_value(cart, "Aerial.length", 8);
}

CHANGE_TEST(a_reload_that_breaks_a_user_fails_and_changes_nothing) {
    mods_write();
    assert_ok(switch_to("both"));
    spawn("Cart");
    const char *before = snapshot_of(fx.world);
    puppet_write("radio", "'components': {'Aerial': {'length': {'type': 'i32'}}}");

    assert_fails(reload("radio"), DAVIT_UNKNOWN_NAME, "unknown class 'Mast'");

    assert_unchanged(fx.world, before);
    assert_ok(switch_to("weather"));
    assert_active("weather yard");
}

CHANGE_TEST_EACH(a_used_feature_of_another_version_fails_whichever_came_first, WAYS) {
    mods_write();
    radio_write(", 'version': '1.4'");
    manifest_write("weather", "'uses': [{'name': 'radio', 'version': '^2'}]");
    bring_first(_i);
    assert_fails(bring_second(_i), DAVIT_WRONG_VERSION,
                 "uses[0]: 'weather' works only with 'radio' ^2, and 'radio' is version 1.4");
}

CHANGE_TEST(an_action_of_an_experience_comes_and_goes_with_a_feature_held_by_hand) {
    mods_write();
    experience_write("town", "'features': ['yard'], 'actions': [" RAISE_MAST "]");
    experience_write("city", "'features': ['lamps'], 'actions': [" RAISE_MAST "]");
    assert_ok(switch_to("town"));
    const char *alone = snapshot_of(fx.world);
    for (int round = 0; round < 2; round++) {
        assert_ok(activate("radio"));
        davit_actor mast = first_of("Mast");
        assert_ok(switch_to("city"));
        assert_ok(reload("radio"));
        assert_ok(switch_to("town"));
        assert_that(is_alive(mast) && count_of("Mast") == 1);
        assert_ok(deactivate("radio"));
        assert_unchanged(fx.world, alone);
    }
}

static davit_status record_with(const davit_action *action) {
    record("%s", davit_values_text(action->params, "with", ""));
    return DAVIT_OK;
}

CHANGE_TEST(an_action_type_with_a_parameter_named_with_keeps_it) {
    assert_ok(davit_action_define(fx.game,
                                  (davit_action_desc){.name = "serve",
                                                      .activating = record_with,
                                                      DAVIT_PARAMS(DAVIT_PARAM("with", TEXT, 0))}));
    manifest_write("cafe", "'actions': [{'type': 'serve', 'with': 'milk'}]");
    experience_write("tea", "'features': ['cafe'], 'actions': [{'type': 'serve', 'with': 'jam'}]");
    assert_ok(switch_to("tea"));
    assert_recorded("milk jam");
}

CHANGE_TEST_EACH(a_bad_with_is_refused_where_it_stands, 2) {
    weather_write(text_of("{'type': 'spawn_actors', 'class': 'Mast', 'with': ['radio', %s]}",
                          _i ? "'a:b'" : "7"));
    assert_fails(activate("weather"), _i ? DAVIT_INVALID : DAVIT_WRONG_TYPE, "actions[0].with[1]");
}

CHANGE_TEST(a_pair_is_of_one_world) {
    mods_write();
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    assert_ok(switch_to("weather"));
    assert_ok(switch_in(other, "both"));
    assert_ok(reload("radio"));
    assert_ok(reload("weather"));
    ck_assert_int_eq(count_in(other, "Actor"), 1);
    ck_assert_int_eq(count_of("Actor"), 0);
}

static void record_transition(const davit_transition *transition, void *user) {
    (void)user;
    if (transition->world)
        record("%c%s/%u", transition->to == DAVIT_FEATURE_ACTIVE ? '+' : '-', transition->name,
               transition->action_count);
}

CHANGE_TEST(observers_hear_of_the_action_under_a_name_of_its_own) {
    mods_write();
    weather_write(RAISE_MAST);
    assert_ok(davit_feature_observe(fx.world, record_transition, NULL, NULL));
    assert_ok(switch_to("both"));
    assert_ok(switch_to("weather"));
    assert_recorded("+yard/0 +weather/0 +radio/0 +weather with radio/1 -weather with radio/1 "
                    "-radio/0");
}

CHANGE_TEST(a_save_keeps_its_actors_and_parks_them_while_the_used_feature_is_away) {
    mods_write();
    weather_write("{'type': 'spawn_actors', 'class': 'Truck', 'with': 'radio'}");
    assert_ok(switch_to("both"));
    value_set(first_of("Truck"), "Fuel.litres", 33);
    round_trip(NULL);
    ck_assert_int_eq(count_of("Truck"), 1);
    struct saved saved = save();
    experience_write("both", "'features': ['weather']");

    assert_ok(load(saved));
    ck_assert_int_eq(count_of("Truck"), 0);
    assert_ok(load(save()));
    assert_ok(activate("radio"));

    ck_assert_int_eq(count_of("Truck"), 1);
    assert_value(first_of("Truck"), "Fuel.litres", 33);
}

static void arrange_weather(void) {
    mods_write();
    assert_ok(switch_to("weather"));
    spawn("Cart");
}

static void arrange_both(void) {
    arrange_weather();
    assert_ok(switch_to("both"));
}

static davit_status activate_radio(void) {
    return activate("radio");
}

static davit_status reload_radio(void) {
    return reload("radio");
}

TEST(pairing_fails_cleanly_for_want_of_memory) {
    exhaust(arrange_weather, activate_radio, false);
}

TEST(pairing_again_in_a_reload_fails_cleanly_for_want_of_memory) {
    exhaust(arrange_both, reload_radio, false);
}
