/* Settings in switches, activations and reloads. */
#include "weather.h"

#define FARM "'features': 'weather', 'settings': {'day_length': 300, 'forecast': 'Dry'}"
#define SHORT_DAYS "'settings': {'day_length': {'type': 'i32', 'default': 5, 'max': 10}}"

WEATHER_TEST(what_was_set_beats_the_experience_which_beats_the_default) {
    watch("day_length");
    assert_ok(feature_start(fx.world, "weather"));
    assert_ok(switch_to("farm", FARM));
    assert_ok(switch_to("same", FARM));
    assert_ok(switch_to("plain", "'settings': {'day_length': null}"));
    assert_ok(davit_setting_set(fx.world, "day_length", 2));
    assert_ok(switch_to("farm", FARM));
    assert_recorded("600 300 600 2");
}

static davit_status record_settings(davit_scope feature) {
    record("%g %s", davit_setting_get(feature, "day_length", 1),
           davit_setting_text(feature, "forecast", "none"));
    return DAVIT_OK;
}

WEATHER_TEST_EACH(a_switch_is_as_a_fresh_load_and_features_activate_with_its_values, 2) {
    static const char *const farm =
        "'features': ['reader', 'weather'], 'settings': {'day_length': 300, 'forecast': 'Dry'}";
    static struct fixture fresh;
    feature_add("{'name': 'reader'}", PLUGIN(.on_activate = record_settings));
    if (_i)
        assert_ok(switch_to("moor", "'features': 'weather', 'settings': {'day_length': 9,"
                                    " 'climate': 'wet', 'gravity': 3}"));
    assert_ok(switch_to("farm", farm));
    assert_recorded("300 Dry");
    assert_setting("climate", "name mild");
    assert_setting("gravity", "absent");

    fixture_open(&fresh,
                 DAVIT_DESC(davit_host_desc, .feature_paths = DAVIT_NAMES(temp_path("plugins"))));
    assert_ok(davit_experience_switch(fresh.world, experience_write("bare", FARM)));
    assert_ok(davit_host_settle(fresh.host, FRAME_DT));
    ck_assert_uint_eq(state_hash(fx.world), state_hash(fresh.world));
}

static const char *const bad_values[][2] = {
    {"'day_length': 0", "settings.day_length: 0 is out of range; it takes 1 to 86400"},
    {"'day_length': true", "settings.day_length: expected a number"},
    {"'climate': 'cold'", "it takes 'mild', 'wet' or 'arid'"},
    {"'forecast': 5", "settings.forecast: expected text"},
    {"'anything': [1]", "settings.anything: expected a number, a bool or text"},
};

WEATHER_TEST_EACH(a_bad_value_fails_the_switch_with_its_place, 2 * LENGTH(bad_values)) {
    assert_ok(switch_to("before", _i % 2 ? FARM : "'settings': {'clouds': 3}"));
    uint64_t hash = state_hash(fx.world), count = ledger_count(fx.world);
    const char *keys = text_of("'features': 'weather',\n'settings': {%s}", bad_values[_i / 2][0]);
    ck_assert_int_ne(switch_to("bad", keys), DAVIT_OK);
    assert_contains(davit_error(fx.world), "bad.json:2:");
    assert_contains(davit_error(fx.world), bad_values[_i / 2][1]);
    ck_assert_uint_eq(state_hash(fx.world), hash);
    ck_assert_uint_eq(ledger_count(fx.world), count);
}

WEATHER_TEST(a_declaration_that_the_running_experience_does_not_fit_cannot_come) {
    feature_write("brief", SHORT_DAYS);
    assert_ok(switch_to("long", "'settings': {'day_length': 300}"));
    assert_fails(feature_start(fx.world, "brief"), DAVIT_OUT_OF_RANGE, "long.json:1:");
    assert_ok(feature_start(fx.world, "weather"));
    assert_fails(reload("weather", SHORT_DAYS), DAVIT_OUT_OF_RANGE, "it takes 10 or less");
    assert_setting("day_length", "f64 300");
}

WEATHER_TEST(a_declaration_that_is_leaving_has_no_say) {
    feature_write("brief", SHORT_DAYS);
    assert_ok(switch_to("a", "'features': 'brief'"));
    assert_ok(switch_to("b", "'settings': {'day_length': 300}"));
    assert_setting("day_length", "f64 300");
}

WEATHER_TEST(an_edited_value_is_taken_up_by_reloading_the_experience) {
    assert_ok(switch_to("farm", FARM));
    experience_write("farm", "'features': 'weather', 'settings': {'day_length': 40}");
    assert_ok(davit_experience_reload(fx.world));
    assert_ok(davit_host_settle(fx.host, FRAME_DT));
    assert_setting("day_length", "f64 40");
    assert_setting("forecast", "text Fair");
}

WEATHER_TEST(an_action_set_cannot_give_values) {
    experience_write("set", "'settings': {}");
    assert_fails(switch_to("e", "'action_sets': 'set.json'"), DAVIT_UNKNOWN_KEY,
                 "only an experience has it");
}

static const char *const rivals[][2] = {
    {"'day_length': {'type': 'f32', 'default': 600, 'min': 1, 'max': 86400}", "type"},
    {"'day_length': {'type': 'f64', 'default': 600, 'max': 86400}", "min"},
    {"'day_length': {'type': 'f64', 'default': 600, 'min': 1, 'max': 900}", "max"},
    {"'forecast': {'type': 'text', 'default': 'fair'}", "default"},
    {"'climate': {'type': 'name', 'choices': ['mild', 'wet']}", "choices"},
};

WEATHER_TEST_EACH(declarations_that_disagree_fail_the_change, 3 * LENGTH(rivals)) {
    feature_write("rival", text_of("'settings': {%s}", rivals[_i / 3][0]));
    if (_i % 3) assert_ok(feature_start(fx.world, _i % 3 == 1 ? "rival" : "weather"));
    const char *before = shown(fx.world, "day_length");
    assert_fails(switch_to("both", "'features': ['weather', 'rival']"), DAVIT_DUPLICATE,
                 "'rival' and 'weather' both declare the setting");
    assert_contains(davit_error(fx.world), text_of("disagree on its \"%s\"", rivals[_i / 3][1]));
    assert_setting("day_length", before);
}

WEATHER_TEST(declarations_that_agree_last_until_both_have_gone) {
    feature_write("twin", "'settings': {'climate': {'type': 'name', 'default': 'Mild',"
                          " 'choices': ['arid', 'wet', 'MILD'], 'description': 'Other words'}}");
    watch("climate");
    assert_ok(feature_start(fx.world, "weather"));
    assert_ok(feature_start(fx.world, "twin"));
    assert_ok(feature_stop(fx.world, "weather"));
    assert_recorded("mild");
    assert_ok(feature_stop(fx.world, "twin"));
    assert_recorded("absent");
}

static davit_status hold_weather(davit_scope feature) {
    return davit_feature_activate(feature, "weather");
}

WEATHER_TEST(a_switch_may_go_from_one_to_its_rival_unless_something_keeps_the_first) {
    feature_write("brief", SHORT_DAYS);
    feature_write("user", "'requires': 'weather'");
    feature_add("{'name': 'holder'}", PLUGIN(.on_activate = hold_weather));
    assert_ok(switch_to("a", "'features': 'holder'"));
    watch("day_length");
    assert_ok(switch_to("b", "'features': 'brief'"));
    assert_ok(switch_to("a", "'features': 'weather'"));
    assert_recorded("5 600");
    assert_status(switch_to("c", "'features': ['brief', 'holder']"), DAVIT_DUPLICATE);
    assert_ok(feature_start(fx.world, "user"));
    assert_status(switch_to("b", "'features': 'brief'"), DAVIT_DUPLICATE);
    assert_setting("day_length", "f64 600");
}

WEATHER_TEST(a_reload_may_edit_a_declaration_unless_another_feature_shares_it) {
    feature_write("almanac", "'settings': {" DAY_LENGTH "}");
    assert_ok(feature_start(fx.world, "weather"));
    assert_ok(reload("weather", SHORT_DAYS));
    assert_setting("day_length", "i32 5");
    assert_setting("climate", "absent");
    assert_ok(reload("weather", WEATHER));
    assert_ok(feature_start(fx.world, "almanac"));
    assert_fails(reload("weather", SHORT_DAYS), DAVIT_DUPLICATE, "'almanac' and 'weather'");
    assert_setting("climate", "name mild");
    assert_setting("day_length", "f64 600");
}

static davit_status meddle_and_fail(davit_scope feature) {
    assert_ok(davit_setting_write(feature, "forecast", davit_value_text(NULL, "Doom")));
    assert_ok(
        davit_setting_define(fx.game, (davit_setting_desc){.name = "x", .kind = DAVIT_KIND_BOOL}));
    assert_setting("x", "bool 0");
    return DAVIT_FAILED;
}

WEATHER_TEST(a_failed_change_takes_back_texts_values_and_the_games_declarations) {
    feature_add("{'name': 'meddler'}", PLUGIN(.on_activate = meddle_and_fail));
    assert_ok(switch_to("farm", FARM));
    assert_ok(write_text("forecast", "Mine"));
    watch("forecast");
    watch("day_length");
    assert_status(switch_to("e", "'features': 'meddler', 'settings': {'day_length': 7}"),
                  DAVIT_FAILED);
    assert_recorded("7 Doom Mine 300");
    assert_setting("x", "absent");
}

static void set_echo(davit_scope scope, void *user) {
    (void)user;
    assert_ok(davit_setting_set(scope, "echo", 1));
}

WEATHER_TEST(what_a_watcher_does_as_a_declaration_is_taken_back_is_undone_too) {
    feature_add("{'name': 'meddler'}", PLUGIN(.on_activate = meddle_and_fail));
    assert_ok(davit_setting_watch(fx.world, "x", set_echo, NULL, NULL));
    assert_status(feature_start(fx.world, "meddler"), DAVIT_FAILED);
    assert_setting("echo", "absent");
}

WEATHER_TEST(a_switch_that_lacks_memory_changes_nothing) {
    feature_write("brief", SHORT_DAYS);
    assert_ok(switch_to("a", "'features': 'brief', 'settings': {'day_length': 3, 'gravity': 2}"));
    const char *path = experience_write(
        "b", FARM ", 'actions': {'type': 'override', 'setting': 'climate', 'set': 'wet'}");
    uint64_t hash = state_hash(fx.world);
    for (size_t nth = 1;; nth++) {
        memory_refuse(&fx, nth, false);
        davit_status status = davit_experience_switch(fx.world, path);
        if (status == DAVIT_OK) status = davit_host_settle(fx.host, FRAME_DT);
        memory_allow(&fx);
        if (status == DAVIT_OK) break;
        ck_assert_int_eq(status, DAVIT_NO_MEMORY);
        ck_assert_uint_eq(state_hash(fx.world), hash);
        assert_setting("day_length", "i32 3");
        log_clear(&fx);
    }
    assert_setting("day_length", "f64 300");
    assert_setting("climate", "name wet");
}
