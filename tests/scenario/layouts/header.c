/* `davit header`. What it writes is compiled, and run against the feature. */
#include "support.h"

#define DAVIT(...) RUN(DAVIT_TEST_PROGRAM, __VA_ARGS__)
#define STRICT "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"

static const char *header_write(const char *feature, const char *file) {
    struct outcome outcome = DAVIT("header", feature);
    assert_exit(outcome, 0);
    ck_assert_str_eq(outcome.err, "");
    file_write(file, outcome.out);
    return outcome.out;
}

static void plugin_build(const char *name, const char *members, const char *source) {
    file_write(text_of("plugins/%s/feature.json", name),
               json_of(text_of("{'name': '%s', 'library': '%s', %s}", name, name, members)));
    file_write("plugin.c", text_of("#include <davit/plugin.h>\n%s\n", source));
    assert_exit(RUN(DAVIT_TEST_CC, "-std=c11", STRICT, "-shared", "-fPIC", "-I", DAVIT_TEST_SDK,
                    "plugin.c", "-o", text_of("plugins/%s/%s.so", name, name)),
                0);
}

/* The header is clean C and C++, and the layouts that it states are the feature's. */
static void assert_matches(const char *feature, const char *prefix) {
    file_write("twice.cpp", "#include <cerrno>\n#include <cstdio>\n"
                            "#include \"types.h\"\n#include \"types.h\"\n");
    assert_exit(
        RUN(CXX, "-std=gnu++20", STRICT, "-fsyntax-only", "-I", DAVIT_TEST_SDK, "twice.cpp"), 0);
    plugin_build("user", text_of("'requires': ['%s']", feature),
                 text_of("#include \"types.h\"\nDAVIT_PLUGIN(.on_register = %s_expect)", prefix));
    assert_exit(DAVIT("check", "plugins/user"), 0);
}

static void fuel_write(const char *fields) {
    file_write("plugins/fuel/feature.json",
               json_of(text_of("{'name': 'fuel', 'components': {'Tank': {%s}}, 'classes':"
                               " {'Car': {'components': {'Tank': {}}}}}",
                               fields)));
}

#define LITRES "'litres': {'type': 'f32'}"
#define CAPACITY "'capacity': {'type': 'f32', 'default': 50}"

TEST(a_plugin_built_with_a_header_runs_until_the_feature_changes) {
    fuel_write(LITRES ", " CAPACITY);
    assert_contains(
        header_write("fuel", "fuel.h"),
        "typedef struct fuel_tank {\n    float litres;\n    float capacity;\n} fuel_tank;");
    plugin_build(
        "pump", "'requires': ['fuel']",
        "#include \"fuel.h\"\n"
        "static void fill(const davit_batch *batch) {\n"
        "    fuel_tank *tanks = batch->columns[0];\n"
        "    for (uint32_t i = 0; i < batch->count; i++)\n"
        "        tanks[i].litres = fuel_tank_get(batch->scope, batch->actors[i])->capacity;\n"
        "}\n"
        "static davit_status start(davit_scope feature) {\n"
        "    davit_tick_desc tick = {.types = DAVIT_NAMES(\"Tank\"), .run = fill};\n"
        "    return davit_tick_add(feature, tick, NULL);\n"
        "}\n"
        "DAVIT_PLUGIN(.on_register = fuel_expect, .on_activate = start)");
    file_write("script", "activate pump\nspawn Car\nspawn Car name=b\ntick 2\n"
                         "expect b Tank.litres == 50\n");
    assert_exit(DAVIT("run", "none", "--path", "plugins", "--script", "script"), 0);

    fuel_write(CAPACITY ", " LITRES);
    struct outcome outcome = DAVIT("run", "none", "--path", "plugins", "--script", "script");

    assert_exit(outcome, 1);
    assert_contains(outcome.err, "fuel:Tank: the field 'litres' is at byte 4, not 0");
}

TEST(a_header_has_every_kind_of_field_and_types_without_any) {
    file_write("plugins/all/feature.json",
               json_of("{'name': 'all', 'components': {'Mark': {}, 'EveryKind': {"
                       "'a': {'type': 'bool'}, 'b': {'type': 'i64'}, 'c': {'type': 'i32'},"
                       "'d': {'type': 'u64'}, 'e': {'type': 'f32'}, 'f': {'type': 'f64'},"
                       "'g': {'type': 'vec2'}, 'h': {'type': 'vec3'}, 'i': {'type': 'vec4'},"
                       "'j': {'type': 'name'}, 'k': {'type': 'actor'}, 'l': {'type': 'text'},"
                       "'m': {'type': 'list', 'of': 'i32'}, 'n': {'type': 'bool'}}}}"));

    const char *header = header_write("plugins/all", "types.h");

    assert_contains(header, "    davit_list m;\n    bool n;\n} all_every_kind;");
    assert_contains(header, "all_mark_find");
    assert_lacks(header, "unnamed");
    assert_matches("all", "all");
}

TEST(any_name_becomes_an_identifier_of_its_own_and_stays_text) {
    static const char *const names[] = {
        "class",     "class_",    "int32_t",   "davit_name", "errno", "linux",   "EOF",    "2d",
        "top speed", "top-speed", "top_speed", "maxHP",      "__x",   "größe",   "速度",   "重量",
        "a*/b/*c",   "q\\\"uote", "back\\\\",  "tri?\?/",    "%s%n",  "\\u202e", "unnamed"};
    const char *fields = "";
    for (int i = 0; i < LENGTH(names); i++)
        fields = text_of("%s\"%s\": {\"type\": \"i32\"}, ", fields, names[i]);
    file_write("plugins/odd/feature.json",
               text_of("{\"name\": \"3d-mod\", \"components\": {\"Odd */ \\\"one\": {%s}, "
                       "\"Expect\": {%s}, \"T\": {}, \"FooBar\": {}, \"foo bar\": {}, "
                       "\"FooBarFind\": {}, \"型\": {}, \"Name\": {\"n\": {\"type\": \"name\"}}}}",
                       fields, fields));

    const char *header = header_write("plugins/odd/feature.json", "types.h");

    assert_contains(header, "    int32_t class_1; /* \"class\" */\n    int32_t class_;\n");
    assert_contains(header, "    int32_t top_speed;\n");
    assert_contains(header, "    int32_t maxHP;\n");
    assert_contains(header, "/* \"速度\" */");
    assert_matches("3d-mod", "feature_3d_mod");
}

TEST(features_whose_identifiers_clash_are_parted_by_a_prefix) {
    file_write("plugins/a/feature.json", json_of("{'name': 'my-mod', 'components': {'A': {}}}"));
    file_write("plugins/b/feature.json", json_of("{'name': 'my_mod', 'components': {'A': {}}}"));
    header_write("my-mod", "a.h");
    header_write("my_mod", "b.h");
    file_write("both.c", "#include \"a.h\"\n#include \"b.h\"\n");
    struct command compile = {
        .arguments = DAVIT_NAMES(DAVIT_TEST_CC, "-fsyntax-only", "-I", DAVIT_TEST_SDK, "both.c")};
    assert_exit(command_run(compile), 1);

    file_write("b.h", DAVIT("header", "my_mod", "--prefix", "other").out);

    assert_exit(command_run(compile), 0);
    assert_exit(DAVIT("header", "my_mod", "--prefix", "a b"), 2);
}

TEST(a_type_that_code_defines_keeps_its_gaps_and_its_packing) {
    plugin_build(
        "engine", "'components': {'Badge': {}}",
        "#include <stdio.h>\n"
        "typedef struct { void *own; float heat; char spare[9]; int32_t gear; void *more; } "
        "motor;\n"
        "typedef struct __attribute__((packed)) { bool on; double load; } relay;\n"
        "typedef union { float real; int32_t whole; } either;\n"
        "static davit_status define(davit_scope feature) {\n"
        "    puts(\"chatter\");\n"
        "    DAVIT_TRY(DAVIT_COMPONENT(feature, motor, .name = \"Motor\",\n"
        "        DAVIT_FIELDS(DAVIT_I32(motor, gear, 0), DAVIT_F32(motor, heat, 0))));\n"
        "    DAVIT_TRY(DAVIT_COMPONENT(feature, relay, .name = \"Relay\",\n"
        "        DAVIT_FIELDS(DAVIT_BOOL(relay, on, 0), DAVIT_F64(relay, load, 0))));\n"
        "    DAVIT_TRY(DAVIT_COMPONENT(feature, either, .name = \"Either\",\n"
        "        DAVIT_FIELDS(DAVIT_F32(either, real, 0), DAVIT_I32(either, whole, 0))));\n"
        "    return DAVIT_COMPONENT(feature, motor, .name = \"Opaque\");\n"
        "}\n"
        "DAVIT_PLUGIN(.on_register = define)");

    struct outcome outcome = DAVIT("header", "engine");

    assert_exit(outcome, 0);
    assert_lacks(outcome.out, "chatter");
    assert_contains(outcome.out, "    int32_t gear;\n    unsigned char unnamed_28[12];");
    assert_contains(outcome.out, "engine_badge_find");
    file_write("types.h", outcome.out);
    assert_matches("engine", "engine");
    assert_lacks(DAVIT("header", "engine", "--manifest").out, "engine_motor");
}

TEST(a_manifest_s_types_need_no_library_that_works) {
    file_write("plugins/new/feature.json",
               json_of("{'name': 'new', 'library': 'new', 'components': {'A': {" LITRES "}}}"));
    struct outcome unbuilt = DAVIT("header", "new");
    plugin_build("new", "'components': {'A': {" LITRES "}}",
                 "#include <stdlib.h>\n"
                 "static davit_status crash(davit_scope feature) { (void)feature; abort(); }\n"
                 "DAVIT_PLUGIN(.on_register = crash)");
    struct outcome crashing = DAVIT("header", "new");

    assert_exit(unbuilt, 0);
    assert_contains(unbuilt.out, "} new_a;");
    assert_contains(unbuilt.err, "warning: the header has only the manifest's types");
    assert_exit(crashing, 0);
    ck_assert_str_eq(crashing.out, unbuilt.out);
    assert_contains(crashing.err, "crashed");
}

TEST(a_header_that_cannot_be_written_prints_nothing_but_why) {
    fuel_write("'litres': {'type': 'f23'}");
    file_write("plugins/ghost/feature.json", json_of("{'name': 'ghost', 'library': 'ghost'}"));
    static const char *const cases[][2] = {{"fuel", "f23"},
                                           {"gohst", "did you mean 'ghost'"},
                                           {"ghost", "ghost.so"},
                                           {"no/folder", "no/folder"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        struct outcome outcome = DAVIT("header", cases[i][0]);
        assert_exit(outcome, 1);
        ck_assert_str_eq(outcome.out, "");
        assert_contains(outcome.err, cases[i][1]);
    }
    assert_contains(DAVIT("header", "gohst", "--json").out, "\"code\":\"unknown_name\"");
    fuel_write(LITRES);
    assert_contains(DAVIT("header", "fuel", "--json").out,
                    "{\"ok\":true,\"feature\":\"fuel\",\"header\":\"/* The");
}
