/* The program's commands, on features in Lua. */
#include "dialogue.h"

#include <string.h>

static void script_write(const char *text) {
    file_write("plugins/mod/feature.json", json_of("{'name': 'mod', 'script': 'main.lua'}"));
    file_write("experiences/e.json", json_of("{'features': ['mod']}"));
    file_write("plugins/mod/main.lua", text);
}

static const char *ticking(const char *body) {
    return text_of("return {activate = function(f) f:tick({}, function() %s end) end}", body);
}

TEST(a_new_script_runs_checks_and_soaks_with_no_build) {
    struct outcome made = DAVIT("new", "jet pack", "--lang", "lua");

    assert_contains(made.out, "  cd 'jet pack'\n");
    assert_contains(made.out, " run try.json --watch\n");
    assert_lacks(made.out, "cmake");
    ck_assert_int_eq(folder_count("jet pack"), 6);
    assert_that(!strcmp(file_read("jet pack/davit.d.lua", NULL),
                        file_read(DAVIT_TEST_SOURCE "/sdk/lua/davit.lua", NULL)));
    assert_contains(file_read("jet pack/.luarc.json", NULL), "davit.d.lua");
    assert_contains(DAVIT("check", "jet pack", "jet pack/try.json").out, "0 errors, 0 warnings");
    dialogue_run(DAVIT_NAMES("jet pack/try.json"), "spawn Robot name=rex\n"
                                                   "tick 60\n"
                                                   "expect rex Battery.charge > 54.9\n");
    assert_exit(DAVIT("soak", "jet pack", "--scenario", "cycles", "--cycles", "4"), 0);
}

#define LONG_NAME "a_folder_with_so_long_a_name_that_lua_cuts_the_path_short"

static const struct {
    const char *main, *file, *text, *code;
    int line;
} faults[] = {
    {"\nreturn {,}", "main.lua", NULL, "syntax", 2},
    {"require 'lib.main' return {}", "lib/main.lua", "\n\nx = = 1", "syntax", 3},
    {"require '" LONG_NAME ".a'", LONG_NAME "/a.lua", "\n\nx = = 1", "syntax", 3},
    {"\nrequire 'absent'", "main.lua", NULL, "unknown_name", 2},
    {"return {register = require 'a'}", "a.lua", "return function()\nerror('no') end", "failed", 2},
    {"return {register = function(f)\nf:class{nmae = 'A'} end}", "main.lua", NULL, "unknown_key",
     2},
    {"return 1", "main.lua", NULL, "wrong_type", 0},
};

TEST_EACH(check_gives_the_file_and_line_of_a_fault, LENGTH(faults)) {
    script_write(faults[_i].main);
    const char *file = temp_path(text_of("plugins/mod/%s", faults[_i].file));
    if (faults[_i].text) file_write(file, faults[_i].text);

    struct outcome outcome = DAVIT("check", ".", "--json");

    assert_exit(outcome, 1);
    const cJSON *findings = cJSON_GetObjectItem(json_parsed(outcome.out), "findings");
    ck_assert_int_eq(cJSON_GetArraySize(findings), 1);
    const cJSON *finding = findings->child, *line = cJSON_GetObjectItem(finding, "line");
    ck_assert_str_eq(text_at(finding, "code"), faults[_i].code);
    ck_assert_str_eq(text_at(finding, "file"), file);
    ck_assert_int_eq(line ? line->valueint : 0, faults[_i].line);
    assert_contains(text_at(finding, "message"), text_of("feature 'mod': %s:", file));
}

TEST(check_finds_a_fault_of_an_action_in_the_script_that_defines_it) {
    script_write("return {register = function(f)\n"
                 "f:action{name = 'odd', registering = function() error('no') end} end}");
    file_write("experiences/e.json",
               json_of("{'features': ['mod'], 'actions': [{'type': 'odd'}]}"));

    assert_contains(DAVIT("check", "e", "--json").out, json_of("/mod/main.lua','line':2}"));
}

TEST(header_has_a_scripts_types_and_plan_runs_no_script) {
    script_write("print 'it ran' return {register = function(f)\n"
                 "f:component{name = 'Fuse', fields = {seconds = 'f32'}} end}");

    struct outcome plan = DAVIT("plan", "none", "e");

    assert_contains(plan.out, "activate   mod");
    ck_assert_str_eq(plan.err, "");
    assert_contains(DAVIT("header", "mod").out, "mod_fuse {\n    float seconds;\n}");
}

TEST(dump_shows_a_scripts_state_and_check_loads_it) {
    script_write("return {activate = function(f) f.state.motto = 'onward' end}");
    dialogue_run(DAVIT_NAMES("e"), "save slot\n");

    assert_contains(DAVIT("dump", "slot").out, "\"onward\"");
    assert_contains(DAVIT("check", "slot").out, "kept       mod");

    script_write("return {restore = function() error('too old') end}");
    assert_contains(DAVIT("check", "slot").err, "main.lua:1: too old");
}

static const struct {
    const char *option, *body, *cause;
} limits[] = {
    {"--lua-instructions=5000", "for _ = 1, 1e5 do end", "limit of 5000 instructions"},
    {"--lua-bytes=300000", "kept = ('x'):rep(400000)", "limit of 300000 bytes"},
    {"--lua-failures=2", "error('no')", "failed in 2 frames"},
};

TEST_EACH(an_option_sets_a_limit, LENGTH(limits)) {
    script_write(ticking(limits[_i].body));

    struct outcome outcome = DAVIT("run", "e", "--frames", "4", limits[_i].option);

    assert_exit(outcome, 1);
    assert_contains(outcome.err, limits[_i].cause);
    assert_lacks(DAVIT("run", "e", "--frames", "4").err, "quarantined");
}

TEST(each_command_that_runs_scripts_takes_the_limits) {
    script_write("for _ = 1, 1e5 do end return {}");

    assert_contains(DAVIT("--lua-instructions", "5000", "check", "e").err, "limit of 5000");
    assert_contains(DAVIT("header", "mod", "--lua-instructions=5000").err, "limit of 5000");
    assert_contains(DAVIT("soak", "plugins/mod", "--lua-instructions=5000", "--json").out,
                    "limit of 5000");
    assert_exit(DAVIT("plan", "none", "e", "--lua-instructions=5000"), 2);
    assert_contains(DAVIT("run", "--lua-bytes=0").err, "--lua-bytes takes 1 to");
    assert_contains(DAVIT("run", "--lua-failures=4294967296").err, "takes 1 to 4294967295");
}

TEST(an_option_overrules_the_limits_of_a_games_set_up) {
    script_write("for _ = 1, 1e5 do end return {}");
    struct command check = {DAVIT_NAMES(GAME, "check", "e"),
                            .environment = DAVIT_NAMES("GAME_IS_STRICT=1")};
    assert_contains(command_run(check).err, "limit of 5000");

    check.arguments = DAVIT_NAMES(GAME, "check", "e", "--lua-instructions=1000000");

    assert_exit(command_run(check), 0);
}

TEST(bisect_finds_a_script_and_hands_its_limits_to_each_run) {
    script_write("return {activate = function(f) f:tick({'Fuel'}, function(_, fuel)\n"
                 "fuel.litres = 0 end) end}");
    file_write("plugins/mod/feature.json",
               json_of("{'name': 'mod', 'requires': ['yard'], 'script': 'main.lua'}"));
    file_write("experiences/e.json", json_of("{'features': ['mod', 'lamps']}"));
    file_write("s.txt", "spawn Cart name=cart\ntick\nexpect cart Fuel.litres > 0\n");

    struct outcome outcome = DAVIT("bisect", "e", "--script", "s.txt", "--path", PROJECT "/plugins",
                                   "--lua-failures", "7");

    assert_contains(outcome.out, "features  mod");
    assert_contains(outcome.out, "--lua-failures=7");
}

TEST(reflection_shows_a_quarantined_feature_as_failed) {
    script_write(ticking("error('no fuel')"));
    file_write("plugins/menu/feature.json", json_of("{'name': 'menu', 'script': 'main.lua'}"));
    file_write("plugins/menu/main.lua", "return {activate = function(f)\n"
                                        "local mod = f:reflect('features', 'mod')[1]\n"
                                        "print(mod.state, mod.error) end}");
    file_write("s.txt", "tick 2\nactivate menu\n");

    struct outcome outcome = DAVIT("run", "e", "--lua-failures=1", "--script=s.txt");

    assert_contains(outcome.err, "menu: failed it has failed in 1 frame");
}

TEST(features_shows_who_is_quarantined_and_why) {
    script_write(ticking("error('no fuel')"));
    file_write("plugins/top/feature.json", json_of("{'name': 'top', 'requires': ['mod']}"));
    file_write("s.txt", "activate top\ntick 2\nfeatures\nworld b\nfeatures\n");
#define RUN_IT                                                                                     \
    "run", "none", "--path=plugins", "--world=a", "--world=b", "--lua-failures=1", "--script=s.txt"

    const char *text = DAVIT(RUN_IT).out, *json = DAVIT(RUN_IT, "--json").out;

    assert_contains(text, "mod is quarantined until it is reloaded: it has failed in 1 frame");
    assert_contains(text, "main.lua:1: no fuel\ntop is out, since it requires mod\n");
    assert_contains(json, json_of("{'name':'top','cause':'mod','error':'it has failed"));
    ck_assert_int_eq(count_of(json, json_of("'quarantined':[]")), 1);
}
