/* A script as a feature: its hooks, its files, and its place in changes. */
#include "scripted.h"

#include <stdlib.h>

static const char contract[] =
    "return {\n"
    "  activate = function(feature)\n"
    "    feature:tick({ \"Fuel\" }, function(actor, fuel, dt) fuel.litres = fuel.litres - 1 end)\n"
    "    feature:handler({ class = \"Cart\", when = { \"crewed\" } }, function(attachment, actor)\n"
    "      attachment:override{ actor = actor, field = \"Fuel.capacity\", multiply = 2 }\n"
    "    end)\n"
    "    feature:on(\"storm\", function(event) feature:log(\"force \" .. event.force) end)\n"
    "  end,\n"
    "}\n";

static void contract_arrange(void) {
    scripted_enable();
    manifest_write("yard", "'components': {'Fuel': {'litres': {'type': 'i32', 'default': 10},"
                           "                        'capacity': {'type': 'f32', 'default': 50}}},"
                           "'classes': {'Cart': {'components': {'Fuel': {}}}}");
    script_write("leak", "", contract);
    assert_ok(activate("yard"));
    assert_ok(davit_fact_state(fx.world, spawn("Cart"), "crewed", NULL));
}

static davit_status activate_leak(void) {
    return activate("leak");
}

CHANGE_TEST(a_script_ticks_handles_and_listens_with_no_code_to_undo_that) {
    contract_arrange();
    assert_ok(activate_leak());
    frames_run(3);
    assert_ok(davit_event_emit(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, "storm"),
                               DAVIT_VALUES(davit_value_i32("force", 9))));
    assert_value(first_of("Cart"), "Fuel.litres", 7);
    assert_value(first_of("Cart"), "Fuel.capacity", 100);
    ck_assert_str_eq(fx.log, "info ok leak: force 9\n");

    assert_ok(deactivate("leak"));
    frames_run(3);
    assert_value(first_of("Cart"), "Fuel.litres", 7);
    assert_value(first_of("Cart"), "Fuel.capacity", 50);
}

static void leak_arrange(void) {
    contract_arrange();
    assert_ok(activate_leak());
}

static davit_status reload_leak(void) {
    return reload("leak");
}

TEST_EACH(a_change_that_lacks_memory_changes_nothing, 4) {
    exhaust(_i < 2 ? contract_arrange : leak_arrange, _i < 2 ? activate_leak : reload_leak, _i % 2);
}

CHANGE_TEST(without_lua_the_error_names_the_package) {
    script_write("leak", "", contract);
    assert_fails(activate_leak(), DAVIT_BAD_LIBRARY, "liblua5.4-dev");
    assert_fails(davit_host_add_feature(fx.host, json_of("{'name': 'a', 'script': 'a.lua'}"), NULL),
                 DAVIT_INVALID, "no folder");
}

LUA_TEST(each_hook_follows_that_of_the_library_beside_it) {
    script_write("both", "'library': 'both'",
                 "local hooks = {}\n"
                 "for _, name in ipairs{ 'register', 'load', 'activate', 'commit' } do\n"
                 "  hooks[name] = function(scope) scope:import('test').record(name) end\n"
                 "end\n"
                 "return hooks");
    library_write("both", "puppet");
    points_watch("both.*");
    assert_ok(activate("both"));
    assert_recorded("both.on_register register both.on_load load both.on_activate activate "
                    "both.on_commit commit");
}

static const struct {
    const char *text;
    davit_status status;
    const char *error;
} faults[] = {
    {"return {\n activate = function(\n}", DAVIT_SYNTAX, "main.lua:3:"},
    {"return { activate = function() require('parts.broken') end }", DAVIT_SYNTAX,
     "parts/broken.lua:2:"},
    {"require 'ring'", DAVIT_CYCLE, "ring.lua:1: require: 'ring' requires itself"},
    {"", DAVIT_WRONG_TYPE, "main.lua: it returns nil"},
    {"return { activte = print }", DAVIT_UNKNOWN_KEY, "did you mean 'activate'?"},
    {"return { activate = 1 }", DAVIT_WRONG_TYPE, "activate: expected a function"},
    {"\nerror({})", DAVIT_FAILED, "main.lua:2: the error is a table"},
    {"error(setmetatable({}, { __tostring = function() return 'mine' end }))", DAVIT_FAILED,
     "main.lua:1: mine"},
    {"\033Lua", DAVIT_SYNTAX, "has to be text"},
    {"\xff\xfer", DAVIT_SYNTAX, "UTF-16"},
    {"while true do end", DAVIT_LIMIT, "main.lua:1: one callback has passed the limit"},
    {"return { activate = function(feature)\n feature:query{}[1]:get('Fuel').litres = 1\n"
     " feature:spawn('Crat') end }",
     DAVIT_UNKNOWN_NAME, "main.lua:3: unknown class 'Crat'"},
    {"return { register = function(feature) feature:class{ name = 'Trap', begin_play = function()\n"
     " while true do end end } end, activate = function(feature) pcall(feature.spawn, feature, "
     "'Trap') end }",
     DAVIT_LIMIT, "main.lua:2: one callback"},
    {"return { register = function(feature) feature:component{ name = 'Trap', begin_play = "
     "function()\n"
     " while true do end end } end, activate = function(feature) feature:request{ class = 'Cart', "
     "type = 'Trap' } end }",
     DAVIT_LIMIT, "main.lua:2: one callback"},
};

LUA_TEST_EACH(a_faulty_script_fails_its_change_and_a_reload_leaves_the_old_one_running,
              LENGTH(faults)) {
    assert_ok(activate("yard"));
    spawn("Cart");
    file_write("plugins/mod/parts/broken.lua", "\n)");
    file_write("plugins/mod/ring.lua", "require 'ring'");
    script_write("mod", "", faults[_i].text);
    const char *before = snapshot_of(fx.world);
    assert_fails(activate("mod"), faults[_i].status, faults[_i].error);
    assert_unchanged(fx.world, before);

    activate_write("mod", "", "feature:on('bell', function() record('old') end)");
    assert_ok(activate("mod"));
    script_write("mod", "", faults[_i].text);
    before = snapshot_of(fx.world);
    assert_fails(reload("mod"), faults[_i].status, faults[_i].error);
    frames_run(1);
    assert_unchanged(fx.world, before);
    ring_bell();
    assert_recorded("old");
    assert_lacks(fx.log, "quarantined");
}

LUA_TEST(a_file_is_found_beside_the_script_and_then_in_the_folder) {
    manifest_write("mod", "'script': 'code/main.lua'");
    file_write(
        "plugins/mod/code/main.lua",
        "\xef\xbb\xbf-- require 'junk'\r\nprint(require 'a', "
        "require('b/c'), require(('d'):rep(1)), require('e.f') == require('e/f'))\r\nreturn {}");
    file_write("plugins/mod/junk.lua", ")");
    file_write("plugins/mod/a.lua", "return 'far'");
    file_write("plugins/mod/code/a.lua", "return 'near'");
    file_write("plugins/mod/b/c/init.lua", "return ...");
    file_write("plugins/mod/d.lua", "");
    file_write("plugins/mod/e/f.lua", "return {}");
    assert_ok(activate("mod"));
    assert_contains(fx.log, "mod: near b.c true true\n");
    manifest_write("other", "'script': 'mian.lua'");
    file_write("plugins/other/main.lua", "");
    assert_fails(activate("other"), DAVIT_UNKNOWN_NAME, "main.lua");
}

LUA_TEST(only_code_requires_a_file) {
    static const char *const mentions[] = {
        "--[==[ ]] ]=]\nrequire 'junk' ]==]", "_ = \"\\\" require 'junk'\"",
        "_ = [[\nrequire 'junk']]", "function _() prerequire 'junk' end"};
    file_write("plugins/mod/junk.lua", ")");
    for (size_t i = 0; i < LENGTH(mentions); i++) {
        script_write("mod", "", text_of("%s return {}", mentions[i]));
        assert_ok(activate("mod"));
        assert_ok(deactivate("mod"));
        script_write(
            "mod", "",
            text_of("%s function _() _ = '--', 1-require(\n\t'junk') end return {}", mentions[i]));
        assert_fails(activate("mod"), DAVIT_SYNTAX, "junk.lua:1");
    }
}

LUA_TEST(others_can_list_its_action_types) {
    script_write(
        "mod", "",
        "return { register = function(feature) feature:action{ name = 'scatter',\n"
        "  params = { count = { type = 'i32', required = true }, class = 'class',\n"
        "    spots = { type = 'record', list = true, members = { at = 'vec2' } } },\n"
        "  activating = function(scope, params, source)\n"
        "    print(source, params.spots[1].at)\n"
        "    for _ = 1, params.count do scope:spawn(params.class) end\n"
        "    scope.state.scattered = params.count end,\n"
        "  deactivating = function(scope) print('ends', scope.state.scattered) end } end }");
    experience_write("day", "'features': ['mod'], 'actions': [{'type': 'scatter', 'count': 3, "
                            "'class': 'Cart', 'spots': [{'at': [1, 2]}]}]");
    experience_write("night", "'features': ['mod'], 'actions': [{'type': 'scatter'}]");
    experience_write("bare", "'features': ['mod']");
    assert_ok(switch_to("day"));
    assert_fails(switch_to("night"), DAVIT_MISSING_KEY, "count");
    ck_assert_int_eq(count_of("Cart"), 3);
    assert_ok(switch_to("bare"));
    ck_assert_int_eq(count_of("Cart"), 0);
    assert_contains(fx.log, "day (1.0, 2.0)");
    assert_contains(fx.log, "ends 3");
}

LUA_TEST(a_joint_follows_a_used_feature_whose_fields_move_in_a_reload) {
    activate_write(
        "mod", "'uses': ['gauges']",
        "feature:with('gauges', function(joint)\n"
        "  joint:tick({ 'Gauge' }, function(_, gauge) gauge.level = gauge.level + 1 end) end)");
    const char *members =
        "'classes': {'Dial': {'components': {'Gauge': {}}}}, 'components': {'Gauge': {";
    manifest_write("gauges", text_of("%s'level': {'type': 'i32'}}}", members));
    assert_ok(activate("mod"));
    assert_ok(activate("gauges"));
    davit_actor dial = spawn("Dial");
    frames_run(2);
    manifest_write("gauges",
                   text_of("%s'first': {'type': 'f64'}, 'level': {'type': 'i32'}}}", members));
    assert_ok(reload("gauges"));
    frames_run(2);
    assert_value(dial, "Gauge.level", 4);
    assert_value(dial, "Gauge.first", 0);
}

LUA_TEST(it_loads_levels_switches_and_quits) {
    file_write("plugins/mod/depot.json", json_of("{'actors': [{'class': 'Crate'}]}"));
    experience_write("next", "");
    activate_write(
        "mod", "",
        "feature:load_level('depot.json')\n"
        "feature:on_experience(function(scope) record(scope:world().experience) end, 'high')\n"
        "feature:on('bell', function()\n"
        "  feature:travel('depot.json') feature:set_setting('pace', 2) feature:switch('next')\n"
        "  record(feature:anchor():is_alive()) feature:quit() end)");
    assert_ok(activate("mod"));
    davit_actor crate = first_of("Crate");
    ring_bell();
    assert_ok(settle());
    assert_recorded("true next");
    assert_that(!is_alive(crate) && count_of("Crate") == 1 && davit_host_should_quit(fx.host));
    ck_assert_double_eq(davit_setting_get(fx.world, "pace", 0), 2);
}

static uint64_t hash_after_play(uint64_t seed) {
    harness_open((davit_host_desc){.seed = seed});
    scripted_enable();
    activate_write(
        "mod", "",
        "local set = {}\n"
        "for i = 1, 40 do set['key' .. i], set[{}] = i, -i end\n"
        "for _, i in pairs(set) do\n"
        "  feature:spawn('Cart', { components = { Fuel = { litres = i * math.random(1000) } } })\n"
        "end");
    assert_ok(activate("mod"));
    uint64_t hash = state_hash(fx.world);
    fixture_close(&fx);
    test_keep(malloc(seed + 1000)); /* Lua seeds its tables from addresses */
    return hash;
}

TEST(the_same_seed_gives_the_same_hash) {
    uint64_t hash = hash_after_play(1);
    for (int i = 0; i < 3; i++) ck_assert_uint_eq(hash_after_play(1), hash);
    ck_assert_uint_ne(hash_after_play(2), hash);
}
