/* Settings in `davit run`, the console and `davit check`. */
#include "weather.h"

static void write_farm(void) {
    feature_write("weather", WEATHER);
    experience_write("farm", "'features': 'weather', 'settings': {'day_length': 300}");
}
#define FARM_TEST(name) TEST_DEFINE(name, 1, write_farm)

#define DAVIT(...) RUN(DAVIT_TEST_PROGRAM, __VA_ARGS__)
#define PLAY(script, ...)                                                                          \
    command_run((struct command){                                                                  \
        .input = (script),                                                                         \
        .arguments = DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", "--script", "-", __VA_ARGS__)})

FARM_TEST(the_console_reads_and_sets_each_kind_and_refuses_with_the_range) {
    struct outcome run = PLAY("setting forecast \"Light rain\"\nsetting forecast\n"
                              "setting thunder true\nsetting thunder\nsetting climate\n"
                              "setting day_length 0\nsetting day_length\n"
                              "setting gravity\nsetting gravity low\n",
                              "farm");
    assert_exit(run, 1);
    ck_assert_str_eq(run.out, "Light rain\ntrue\nmild\n300\n0\n");
    assert_contains(run.err, "stdin:6: error: the setting 'day_length': 0 is out of range; it "
                             "takes 1 to 86400");
    assert_contains(run.err, "stdin:9: error: expected a number, not 'low'");
}

FARM_TEST(settings_lists_those_that_are_declared_and_then_the_others) {
    struct outcome run = PLAY("setting gravity 2\nsettings\n", "farm", "--json");
    assert_exit(run, 0);
    assert_contains(run.out, json_of("{'name':'day_length','value':300,'source':'experience',"
                                     "'feature':'weather','kind':'f64','min':1,'max':86400,"
                                     "'default':600}"));
    assert_contains(run.out, json_of("'choices':['mild','wet','arid'],'default':'mild'}"));
    assert_contains(run.out, json_of("'undeclared':[{'name':'gravity','value':2,'source':'set'}]"));
}

FARM_TEST(set_beats_the_experience_and_the_last_for_a_name_counts) {
    struct outcome run = PLAY("setting day_length\nsetting forecast\n", "farm", "--set",
                              "day_length=0", "--set=forecast=0=07", "--set", "DAY_LENGTH=20");
    assert_exit(run, 0);
    ck_assert_str_eq(run.out, "20\n0=07\n");
    ck_assert_str_eq(run.err, "");
}

FARM_TEST(a_bad_set_stops_the_run) {
    struct outcome run = PLAY("census\n", "farm", "--set", "clouds=10");
    assert_exit(run, 1);
    assert_contains(run.err, "--set clouds: 10 is out of range; it takes 2 to 9");
    ck_assert_str_eq(run.out, "");
    assert_exit(PLAY("", "farm", "--set", "clouds"), 2);
}

FARM_TEST(a_set_that_nobody_knows_gets_the_nearest_name) {
    struct outcome run = PLAY("", "farm", "--set", "day_lenght=5");
    assert_exit(run, 0);
    assert_contains(run.err, "the setting 'day_lenght'; did you mean 'day_length'?");
    experience_write("empty", "");
    run = PLAY("activate weather\nsetting clouds\n", "empty", "--set", "clouds=5");
    ck_assert_str_eq(run.err, "");
    assert_contains(run.out, "5\n");
}

FARM_TEST(set_beats_the_save_that_the_run_starts_from_and_no_later_one) {
    assert_exit(PLAY("setting climate wet\nsetting clouds 3\nsave a.sav\n", "farm"), 0);
    assert_contains(DAVIT("dump", "a.sav").out, "\"wet\"");
    struct outcome run = PLAY("setting climate\nsetting clouds\nload a.sav\nsetting climate\n",
                              "--load", "a.sav", "--set", "climate=arid");
    assert_exit(run, 0);
    assert_contains(run.out, "arid\n3\n");
    assert_contains(run.out, "wet\n");
    assert_exit(PLAY("", "--load", "a.sav", "--set", "climate=hot"), 1);
}

static const char *findings(int status, const char *path) {
    struct outcome check = DAVIT("check", path, "--path", "plugins");
    assert_exit(check, status);
    return text_of("%s%s", check.out, check.err);
}

FARM_TEST(check_warns_of_a_name_that_no_installed_feature_declares) {
    feature_write("mod", "'actions': [{'type': 'override', 'setting': 'clouds', 'add': 1},\n"
                         "{'type': 'override', 'setting': 'day_lenght', 'add': 1}]");
    const char *text = findings(0, "plugins/mod");
    assert_contains(text, "feature.json:2:33: actions[1].setting: nobody declares the setting "
                          "'day_lenght'; did you mean 'day_length'?");
    assert_lacks(text, "clouds");
    text = findings(0, experience_write("e", "'settings': {'thundr': true}, 'actions': {'type':"
                                             " 'override', 'setting': 'climat', 'add': 1}"));
    assert_contains(text, "settings.thundr: nobody declares the setting 'thundr'; did you mean");
    assert_contains(text, "did you mean 'climate'?");
}

FARM_TEST(check_warns_of_an_override_that_will_be_clamped_or_left_out) {
    feature_write("mod", "'requires': 'weather', 'actions': ["
                         "{'type': 'override', 'setting': 'clouds', 'set': 1},"
                         "{'type': 'override', 'setting': 'forecast', 'add': 1}]");
    const char *text = findings(0, "plugins/mod");
    assert_contains(text, "actions[0].set: the setting 'clouds': 1 is out of range");
    assert_contains(text, "actions[1]: the setting 'forecast': it can only be set to text");
}

FARM_TEST(check_finds_bad_values_and_declarations_that_disagree) {
    feature_write("rival", "'settings': {'thunder': {'type': 'i32'}}");
    assert_contains(findings(0, "plugins"), "so they cannot be active together");
    const char *text = findings(1, experience_write("e", "'features': ['weather', 'rival'],"
                                                         " 'settings': {'clouds': 1, 'seed': -1}"));
    assert_contains(text, "'rival' and 'weather' both declare the setting 'thunder'");
    assert_contains(text, "settings.clouds: 1 is out of range; it takes 2 to 9");
    assert_contains(text, "settings.seed");
}

TEST(the_stock_features_declare_theirs) {
    experience_write("stock", "'features': ['gameplay', 'abilities', 'splitscreen']");
    struct outcome run = PLAY("setting respawn_delay\nsetting intermission\nsetting cooldown_rate\n"
                              "setting splitscreen_disabled\n",
                              "stock");
    ck_assert_str_eq(run.out, "2\n5\n1\n0\n");
}

TEST(the_stock_settings_take_any_number_as_in_the_first_release) {
    experience_write("stock", "'features': ['gameplay', 'abilities', 'splitscreen']");
    struct outcome run = PLAY("setting respawn_delay -1\nsetting intermission -1\n"
                              "setting cooldown_rate -1\nsetting splitscreen_disabled -1\n"
                              "setting respawn_delay\n",
                              "stock");
    ck_assert_str_eq(run.err, "");
    assert_contains(run.out, "-1\n");
}
