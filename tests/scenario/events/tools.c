/* Structs with `davit header`, the console and the C++ layer. */
#include "support.h"

#define DAVIT(...) RUN(DAVIT_TEST_PROGRAM, __VA_ARGS__)
#define STRICT                                                                                     \
    "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror", "-I", DAVIT_TEST_SDK

static void weather_write(const char *force) {
    file_write(
        "plugins/weather/feature.json",
        json_of(text_of("{'name': 'weather', 'events': {'calm': {}, 'storm': {'fields': {"
                        "'near': 'bool', 'force': '%s', 'via': {'type': 'list', 'of': 'vec2'},"
                        "'warning': {'type': 'text', 'default': 'Take cover'}, 'class': 'bool'}}}}",
                        force)));
}

static const char siren[] =
    "#include \"weather.h\"\n"
    "#include <davit/plugin.h>\n"
    "static void warn(davit_scope scope, const davit_event *event, void *user) {\n"
    "    const weather_storm_event *storm = event->data;\n"
    "    (void)user;\n"
    "    davit_log(scope, DAVIT_LOG_WARNING, \"%s: %g\", storm->warning, (double)storm->force);\n"
    "}\n"
    "static davit_status start(davit_scope feature) {\n"
    "    davit_event_type type;\n"
    "    DAVIT_TRY(weather_storm_event_find(feature, &type));\n"
    "    return davit_event_subscribe_struct(feature, DAVIT_NO_ACTOR, type, warn, NULL, NULL);\n"
    "}\n"
    "DAVIT_PLUGIN(.on_activate = start)\n";

TEST(a_plugin_built_with_a_header_hears_the_console_until_the_event_changes) {
    weather_write("f32");
    const char *header = DAVIT("header", "weather").out;
    assert_contains(header,
                    "    float force;\n    const davit_value *via;\n    const char *warning;\n");
    assert_lacks(header, "calm");
    assert_lacks(header, "unnamed");
    file_write("weather.h", header);
    file_write("siren.c", siren);
    file_write("plugins/siren/feature.json",
               json_of("{'name': 'siren', 'library': 'siren', 'requires': ['weather']}"));
    assert_exit(RUN(CXX, STRICT, "-fsyntax-only", "-x", "c++", "-std=c++20", "weather.h"), 0);
    assert_exit(RUN(DAVIT_TEST_CC, STRICT, "-std=c11", "-shared", "-fPIC", "siren.c", "-o",
                    "plugins/siren/siren.so"),
                0);
    file_write("script", "activate siren\nemit world storm force=9\n");

    struct outcome outcome = DAVIT("run", "none", "--path", "plugins", "--script", "script");
    assert_exit(outcome, 0);
    assert_contains(outcome.err, "Take cover: 9");

    weather_write("f64");
    outcome = DAVIT("run", "none", "--path", "plugins", "--script", "script");
    assert_exit(outcome, 1);
    assert_contains(outcome.err, "weather:storm: the field 'force' is f64, not f32");
}

static void send(const char *event, const davit_value *payload) {
    log_clear(&fx);
    assert_ok(
        davit_event_emit(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, event), payload));
}

TEST(cpp_declares_sends_and_hears_a_struct) {
    fixture_open(&fx, &(davit_host_desc){.feature_paths = DAVIT_NAMES(DAVIT_TEST_BUILT "/cpp")});
    assert_ok(feature_start(fx.world, "gong"));

    send("strike", NULL);
    assert_contains(fx.log, "heard 1 bong");
    send("play", NULL);
    assert_contains(fx.log, "heard 2 now");
    assert_contains(fx.log, "the anchor heard 4");
    assert_lacks(fx.log, "later");
    frames_run(1);
    assert_contains(fx.log, "heard 3 later");
    send("strike", DAVIT_VALUES(davit_value_f64("force", -1)));
    assert_contains(fx.log, "cracked");
    ck_assert_int_eq(fx.errors, 1);
    log_clear(&fx);
}
