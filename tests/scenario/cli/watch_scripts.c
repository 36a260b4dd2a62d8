/* `davit run --watch`, on features in Lua. */
#include "talk.h"

#define MAIN "plugins/mod/main.lua"
#define SAYS(what) "return {activate = function() print(" what ") end}"

static void install(const char *script) {
    file_write("plugins/mod/feature.json", json_of("{'name': 'mod', 'script': 'main.lua'}"));
    file_write("experiences/e.json", json_of("{'features': ['mod']}"));
    file_write(MAIN, script);
}

static void start_watching(const char *script) {
    install(script);
    TALK("run", "e", "--watch", "--json", "--script", "-");
    talk_ask("tick 2", "{}");
}

static void assert_saving_logs(const char *file, const char *text, const char *part) {
    (void)talk_log(NULL);
    file_write(file, text);
    talk_ask("tick", "{}");
    assert_contains(talk_log(NULL), part);
}

static void finish(int status) {
    talk_close_input();
    ck_assert_int_eq(talk_finish(), status);
}

TEST(the_script_and_what_it_requires_are_followed) {
    file_write("plugins/mod/lib/a.lua", "return 'one'");
    start_watching(SAYS("require 'lib.a'"));

    assert_saving_logs("plugins/mod/lib/a.lua", "return 'two'", "mod: two");
    assert_saving_logs("plugins/mod/lib/a.lua", "return +", "lib/a.lua:1:");
    talk_ask("census", "{`features`: [`mod`]}");
    assert_saving_logs(MAIN, SAYS("'three'"), "mod: three");
    finish(0);
}

TEST(a_file_that_play_first_requires_by_a_computed_name_is_followed) {
    file_write("plugins/mod/waves/w1.lua", "return 'one'");
    start_watching("return {activate = function(f) f:on('wave', function(wave)\n"
                   "print(require('waves.w' .. math.floor(wave.n))) end) end}");
    talk_ask("emit world wave n=1", "{}");

    assert_saving_logs("plugins/mod/waves/w1.lua", "return 'two'", "reloaded mod");
    talk_ask("emit world wave n=1", "{}");
    assert_contains(talk_log(NULL), "mod: two");
    finish(0);
}

TEST(a_newly_required_file_that_fails_a_reload_is_followed) {
    start_watching(SAYS("'one'"));

    assert_saving_logs(MAIN, SAYS("require 'lib.a'"), "has no lib/a.lua");
    assert_saving_logs("plugins/mod/lib/a.lua", "return (require('b' .. ''))", "has no b.lua");
    assert_saving_logs("plugins/mod/b.lua", "return +", "b.lua:1:");
    assert_saving_logs("plugins/mod/b.lua", "return 'two'", "mod: two");
    finish(0);
}

TEST(saving_a_file_brings_back_a_quarantined_feature_with_its_dependants) {
    file_write("plugins/mod/a.lua", "return function() error('no') end");
    file_write("plugins/top/feature.json", json_of("{'name': 'top', 'requires': ['mod']}"));
    install("return {activate = function(f) f:tick({}, require 'a') end}");
    file_write("experiences/e.json", json_of("{'features': ['top']}"));
    TALK("run", "e", "--watch", "--json", "--script", "-", "--lua-failures=1");
    talk_ask("tick 2", "{}");
    talk_ask("census", "{`features`: []}");

    assert_saving_logs("plugins/mod/a.lua", "return +", "a.lua:1:");
    assert_saving_logs("plugins/mod/a.lua", "return function() end", "reloaded mod");

    talk_ask("census", "{`features`: [`mod`, `top`]}");
    talk_ask("features", "{`quarantined`: []}");
    finish(1);
}

TEST(a_first_load_waits_for_a_required_file) {
    install(SAYS("require 'a'"));
    TALK("run", "e", "--watch");
    talk_log("waiting for the files to be mended");
    talk_type("census\n");
    talk_await("hash");

    file_write("plugins/mod/a.lua", "return 'one'");

    talk_log("mod: one");
    talk_type("quit\n");
    finish(0);
}
