/* Declaring settings, and their values. */
#include "inspect/probe.h"
#include "weather.h"

#include <davit/save.h>
#include <math.h>

#define DEFINE(scope, ...) davit_setting_define(scope, (davit_setting_desc){__VA_ARGS__})

static davit_status override(const char *setting, davit_override_op op, davit_value value,
                             davit_entry *entry) {
    return davit_override_add(
        fx.world, (davit_override_desc){.setting = setting, .op = op, .value = value}, entry);
}

static davit_scope other_world(void) {
    davit_scope world;
    assert_ok(davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = "other"), &world));
    return world;
}

WEATHER_TEST(a_default_holds_where_and_while_its_feature_is_active) {
    uint64_t count = ledger_count(fx.world);
    watch("day_length");
    assert_ok(feature_start(fx.world, "weather"));
    ck_assert_double_eq(davit_setting_get(fx.world, "Day_Length", 7), 600);
    ck_assert_double_eq(davit_setting_get(fx.world, "forecast", 7), 7);
    assert_setting("clouds", "i32 2");
    assert_setting("climate", "name mild");
    assert_setting("thunder", "bool 0");
    assert_setting("forecast", "text Fair");
    ck_assert_str_eq(shown(other_world(), "day_length"), "absent");

    assert_ok(feature_stop(fx.world, "weather"));
    ck_assert_double_eq(davit_setting_get(fx.world, "day_length", 7), 7);
    assert_recorded("600 absent");
    ck_assert_uint_eq(ledger_count(fx.world), count + 1);
}

static const struct {
    const char *setting, *text, *error;
} refused[] = {
    {"day_length", "0", "the setting 'day_length': 0 is out of range; it takes 1 to 86400"},
    {"day_length", "inf", "it takes 1 to 86400"},
    {"day_length", "long", "not 'long'; it takes 1 to 86400"},
    {"clouds", "2.5", "whole number; it takes 2 to 9"},
    {"climate", "wt", "(the nearest is 'wet'); it takes 'mild', 'wet' or 'arid'"},
    {"thunder", "loud", "true or false"},
    {"forecast", "\xff", "not UTF-8"},
    {"seed", "-1", "out of range"},
};

WEATHER_TEST_EACH(a_bad_value_is_refused_with_the_range_and_changes_nothing, LENGTH(refused)) {
    assert_ok(feature_start(fx.world, "weather"));
    uint64_t hash = state_hash(fx.world);
    ck_assert_int_ne(write_text(refused[_i].setting, refused[_i].text), DAVIT_OK);
    assert_contains(davit_error(fx.world), refused[_i].error);
    ck_assert_uint_eq(state_hash(fx.world), hash);
}

WEATHER_TEST(the_number_calls_keep_to_the_declaration) {
    assert_ok(feature_start(fx.world, "weather"));
    assert_status(davit_setting_set(fx.world, "day_length", NAN), DAVIT_OUT_OF_RANGE);
    assert_status(davit_setting_set(fx.world, "forecast", 1), DAVIT_WRONG_TYPE);
    assert_status(davit_setting_set(fx.world, "thunder", 2), DAVIT_WRONG_TYPE);
    assert_ok(davit_setting_set(fx.world, "thunder", 1));
    assert_setting("thunder", "bool 1");
    assert_status(davit_setting_write(fx.world, "free", davit_value_list(NULL, NULL)),
                  DAVIT_WRONG_TYPE);
    assert_status(davit_setting_read(fx.world, "free", &(davit_value){0}), DAVIT_ABSENT);
    assert_status(davit_setting_read(fx.world, NULL, &(davit_value){0}), DAVIT_INVALID);
    assert_status(davit_setting_read(fx.world, "thunder", NULL), DAVIT_INVALID);
}

WEATHER_TEST_EACH(values_are_the_same_whether_they_or_the_declarations_came_first, 2) {
    if (_i) assert_ok(feature_start(fx.world, "weather"));
    assert_ok(write_text("climate", "WET"));
    assert_ok(write_text("forecast", "007"));
    assert_ok(write_text("seed", "18446744073709551615"));
    assert_ok(write_text("clouds", "4"));
    ck_assert_int_eq(write_text("day_length", "0"), _i ? DAVIT_OUT_OF_RANGE : DAVIT_OK);
    assert_ok(feature_start(fx.world, "weather"));

    assert_setting("climate", "name wet");
    assert_setting("forecast", "text 007");
    assert_setting("seed", "u64 18446744073709551615");
    assert_setting("clouds", "i32 4");
    assert_setting("day_length", "f64 600");
    ck_assert_int_eq(fx.warnings, !_i);
    if (!_i) assert_contains(fx.log, "it takes 1 to 86400, so the value that was set is passed");
}

WEATHER_TEST_EACH(overrides_are_clamped_and_rounded_whichever_came_first, 2) {
    if (_i) assert_ok(feature_start(fx.world, "weather"));
    assert_ok(override("day_length", DAVIT_OVERRIDE_MULTIPLY, davit_value_f64(NULL, -1), NULL));
    assert_ok(override("clouds", DAVIT_OVERRIDE_ADD, davit_value_f64(NULL, 1.6), NULL));
    assert_ok(override("forecast", DAVIT_OVERRIDE_SET, davit_value_f64(NULL, 3), NULL));
    assert_ok(davit_vote_cast(fx.world, "thunder", NULL));
    assert_ok(feature_start(fx.world, "weather"));
    assert_setting("day_length", "f64 1");
    assert_setting("clouds", "i32 4");
    assert_setting("forecast", "text Fair");
    assert_setting("thunder", "bool 1");
    assert_ok(override("clouds", DAVIT_OVERRIDE_MULTIPLY, davit_value_f64(NULL, 1e300), NULL));
    assert_setting("clouds", "i32 9");
}

WEATHER_TEST(texts_are_overridden_by_rank_however_many_there_are) {
    enum { MANY = 40 };
    davit_entry entries[MANY];
    assert_status(override("forecast", DAVIT_OVERRIDE_SET, davit_value_text(NULL, "x"), NULL),
                  DAVIT_WRONG_TYPE);
    assert_ok(feature_start(fx.world, "weather"));
    assert_fails(override("climate", DAVIT_OVERRIDE_SET, davit_value_text(NULL, "x"), NULL),
                 DAVIT_OUT_OF_RANGE, "'mild', 'wet' or 'arid'");
    for (int i = 0; i < MANY; i++)
        assert_ok(davit_override_add(
            fx.world,
            (davit_override_desc){.setting = "forecast",
                                  .priority = -i,
                                  .value = davit_value_text(0, text_of("%d", i))},
            &entries[i]));
    assert_ok(write_text("forecast", "Snow"));
    for (int i = 0; i < MANY; i++) {
        davit_probe_collect(fx.host);
        assert_setting("forecast", text_of("text %d", i));
        assert_ok(davit_entry_release(fx.world, entries[i]));
    }
    assert_setting("forecast", "text Snow");
}

WEATHER_TEST(the_override_action_sets_any_kind_that_a_required_feature_declares) {
    const char *actions = "'actions': [{'type': 'override', 'setting': 'climate', 'set': 'arid'},"
                          " {'type': 'override', 'setting': 'thunder', 'set': true},"
                          " {'type': 'override', 'setting': 'forecast', 'set': '5'}]";
    feature_write("drought", text_of("'requires': 'weather', %s", actions));
    feature_write("stranger", actions);
    assert_ok(feature_start(fx.world, "weather"));
    watch("climate");
    assert_fails(feature_start(fx.world, "stranger"), DAVIT_WRONG_TYPE, "require the feature");
    assert_ok(feature_start(fx.world, "drought"));
    assert_setting("thunder", "bool 1");
    assert_setting("forecast", "text 5");
    assert_ok(feature_stop(fx.world, "drought"));
    assert_recorded("arid mild");
}

WEATHER_TEST(watchers_and_the_hash_follow_texts_names_and_large_integers) {
    static const char *const values[][4] = {
        {"forecast", "Rain", "Rain", "rain"},
        {"climate", "wet", "WET", "arid"},
        {"seed", "18446744073709551615", "18446744073709551615", "18446744073709551614"}};
    assert_ok(feature_start(fx.world, "weather"));
    for (int i = 0; i < LENGTH(values); i++) {
        watch(values[i][0]);
        assert_ok(write_text(values[i][0], values[i][1]));
        uint64_t hash = state_hash(fx.world);
        assert_ok(write_text(values[i][0], values[i][2]));
        ck_assert_uint_eq(state_hash(fx.world), hash);
        assert_ok(write_text(values[i][0], values[i][3]));
        ck_assert_uint_ne(state_hash(fx.world), hash);
        assert_recorded(text_of("%s %s", values[i][1], values[i][3]));
    }
}

static void record_probed(void *user, const davit_probe_item *item) {
    if (item->kind == DAVIT_PROBE_SETTING) record("%s=%s", item->name, item->value.as.text);
    (void)user;
}

WEATHER_TEST(the_probe_of_soak_sees_a_text) {
    assert_ok(feature_start(fx.world, "weather"));
    assert_ok(write_text("forecast", "Hail"));
    davit_probe_state(fx.world, record_probed, NULL);
    assert_recorded("forecast=Hail");
}

static davit_status define_volume(davit_scope scope) {
    return DEFINE(scope, .name = "audio.volume", .kind = DAVIT_KIND_F32,
                  .initial = davit_value_f64(NULL, 0.5), .max = davit_value_i32(NULL, 1));
}

WEATHER_TEST(the_game_declares_for_the_worlds_that_there_are_and_those_to_come) {
    watch("audio.volume");
    assert_status(define_volume(fx.world), DAVIT_WRONG_STAGE);
    assert_ok(define_volume(fx.game));
    assert_recorded("0.5");
    ck_assert_str_eq(shown(other_world(), "audio.volume"), "f32 0.5");
    assert_status(define_volume(fx.game), DAVIT_DUPLICATE);
    assert_fails(write_text("audio.volume", "2"), DAVIT_OUT_OF_RANGE, "it takes 1 or less");
    feature_add("{'name': 'radio'}", PLUGIN(.on_register = define_volume));
    assert_ok(feature_start(fx.world, "radio"));
}

WEATHER_TEST_EACH(the_game_and_a_feature_have_to_agree_whichever_came_first, 2) {
    davit_setting_desc desc = {.name = "thunder", .kind = DAVIT_KIND_I32};
    assert_ok(_i ? davit_setting_define(fx.game, desc) : feature_start(fx.world, "weather"));
    assert_fails(_i ? feature_start(fx.world, "weather") : davit_setting_define(fx.game, desc),
                 DAVIT_DUPLICATE, "'host' and 'weather' both declare the setting 'thunder'");
    assert_setting("thunder", _i ? "i32 0" : "bool 0");
}

static const char *const faulty[][2] = {
    {"'a': {}", "settings.a: the key 'type' is required"},
    {"'a': 5", "settings.a: expected an object"},
    {"'a=b': {'type': 'f64'}", "settings.a=b"},
    {"'a': {'type': 'vec2'}", "settings.a.type: unknown setting type 'vec2'"},
    {"'a': {'type': 'f64', 'mix': 1}", "unknown key 'mix'"},
    {"'a': {'type': 'i32', 'min': 0.5}", "settings.a.min: 0.5 is a fraction"},
    {"'a': {'type': 'i32', 'min': 3, 'max': 2}", "\"max\": 2 is out of range; it takes 3 or more"},
    {"'a': {'type': 'f64', 'default': 0, 'min': 1}", "\"default\": 0 is out of range"},
    {"'a': {'type': 'text', 'min': 1}", "only a number has"},
    {"'a': {'type': 'text', 'choices': ['x']}", "only a name has"},
    {"'a': {'type': 'name', 'choices': []}", "it has 0 choices"},
    {"'a': {'type': 'name', 'choices': ['x', 'X']}", "listed twice"},
    {"'a': {'type': 'name', 'choices': ['x', 1]}", "settings.a.choices[1]"},
    {"'a': {'type': 'name', 'choices': 'x', 'default': 'y'}", "'y' is not a choice"},
};

WEATHER_TEST_EACH(a_faulty_declaration_gets_its_place_and_cause, LENGTH(faulty)) {
    feature_write("bad", text_of("'settings': {%s}", faulty[_i][0]));
    ck_assert_int_ne(feature_start(fx.world, "bad"), DAVIT_OK);
    assert_contains(davit_error(fx.world), "bad/feature.json:1:");
    assert_contains(davit_error(fx.world), faulty[_i][1]);
}

WEATHER_TEST(a_faulty_desc_is_refused) {
    assert_status(DEFINE(fx.game, .kind = DAVIT_KIND_F64), DAVIT_INVALID);
    assert_status(DEFINE(fx.game, .name = "a"), DAVIT_WRONG_TYPE);
    assert_status(DEFINE(fx.game, .name = "a", .kind = (davit_kind)999), DAVIT_WRONG_TYPE);
    assert_status(DEFINE(fx.game, .name = "a", .kind = DAVIT_KIND_F64, .min.kind = (davit_kind)999),
                  DAVIT_WRONG_TYPE);
    assert_setting("a", "absent");
}

static davit_status record_keys(const davit_value *setting, void *user) {
    DAVIT_VALUE_EACH(key, setting) {
        if (key->kind == DAVIT_KIND_TEXT) record("%s=%s", key->key, key->as.text);
        double number = davit_value_number(key, NAN);
        if (!isnan(number) && strcmp(key->key, "kind_id") != 0) record("%s=%g", key->key, number);
    }
    (void)user;
    return DAVIT_OK;
}

static void reflect(const char *name) {
    assert_ok(davit_reflect(
        fx.world,
        (davit_reflect_desc){.topic = DAVIT_REFLECT_SETTINGS, .name = name, .visit = record_keys}));
}

WEATHER_TEST(reflection_tells_the_declaration_and_where_the_value_came_from) {
    feature_write("almanac", "'settings': {" DAY_LENGTH "}");
    assert_ok(davit_setting_set(fx.world, "b", 1));
    assert_ok(davit_vote_cast(fx.world, "a", NULL));
    reflect(NULL);
    assert_recorded("name=a overridden=1 name=b value=1 base=1 source=set overridden=0");
    assert_ok(switch_to("e", "'features': ['almanac', 'weather'], 'settings': {'day_length': 9}"));
    assert_ok(davit_vote_cast(fx.world, "day_length", NULL));
    reflect("DAY_LENGTH");
    assert_recorded("name=day_length value=10 base=9 source=experience overridden=1 "
                    "feature=almanac kind=f64 default=600 min=1 max=86400");
    reflect("nothing");
    assert_recorded("");
}

WEATHER_TEST(a_save_holds_what_was_set_and_outlives_a_narrower_range) {
    const char *path = temp_path("game.sav");
    assert_ok(define_volume(fx.game));
    assert_ok(switch_to("e", "'features': 'weather', 'settings': {'thunder': true}"));
    assert_ok(write_text("climate", "arid"));
    assert_ok(write_text("seed", "18446744073709551615"));
    assert_ok(write_text("day_length", "5000"));
    assert_ok(override("forecast", DAVIT_OVERRIDE_SET, davit_value_text(NULL, "Fog"), NULL));
    uint64_t hash = state_hash(fx.world);
    assert_ok(davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = path)));
    assert_ok(write_text("climate", "wet"));
    assert_ok(write_text("audio.volume", "1"));
    assert_ok(davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .path = path)));
    ck_assert_uint_eq(state_hash(fx.world), hash);
    assert_setting("climate", "name arid");
    assert_setting("forecast", "text Fog");
    assert_setting("audio.volume", "f32 0.5");

    assert_ok(reload("weather", "'settings': {'day_length': {'type': 'i32', 'max': 9}}"));
    experience_write("e", "'features': 'weather'");
    assert_ok(davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .path = path)));
    assert_setting("day_length", "i32 0");
    assert_setting("thunder", "absent");
    assert_ok(reload("weather", WEATHER));
    assert_setting("day_length", "f64 5000");
}
