/* Console commands that features and the game add. */
#include "tooled.h"

#ifdef HAVE_LUA
#include <davit/lua.h>
#endif

static davit_status run_fill(davit_call *call) {
    davit_field litres;
    const double amount = davit_values_number(call->arguments, "LITRES", 50);
    if (amount < 0) return davit_fail(call->scope, "a tank holds no less than nothing");
    DAVIT_TRY(davit_field_find(call->scope, "Fuel.litres", &litres));
    DAVIT_TRY(davit_field_set(call->scope, call->arguments->as.actor, litres,
                              davit_value_f64(NULL, amount)));
    call->result = davit_value_text(NULL, davit_values_text(call->arguments, "NOTE", call->user));
    return DAVIT_OK;
}

static const davit_function fill = {"fill", "ACTOR [LITRES:i32] [NOTE]", "fill a tank", run_fill};

static davit_status add_fill(davit_scope scope) {
    davit_scope_info info;
    DAVIT_TRY(davit_scope_describe(scope, &info));
    return davit_command_add(scope, &fill, (void *)info.holder, NULL);
}

static void filler_write(const char *feature, const char *hook) {
    puppet_write(feature, "'requires': ['yard']");
    cue_set(text_of("%s.%s", feature, hook), add_fill);
}

TOOLS_TEST_EACH(the_console_reads_its_arguments_and_it_ends_with_its_feature, 2) {
    filler_write("pump", _i ? "on_activate" : "on_load");
    say("activate yard\nspawn Cart name=cart\nactivate pump");

    ck_assert_str_eq(say("fill cart"), "pump\n");
    assert_value(first_of("Cart"), "Fuel.litres", 50);
    say("reload pump\nFILL cart 7 \"12\"");
    ck_assert_str_eq(reply.json, "{\"ok\":true,\"value\":\"12\"}\n");
    assert_value(first_of("Cart"), "Fuel.litres", 7);
    assert_contains(say("help"), "fill a tank");
    assert_contains(say("help fill"), "fill ACTOR [LITRES:i32] [NOTE]");

    assert_fails(command("fill"), DAVIT_INVALID, "usage: fill ACTOR");
    assert_fails(command("fill crat"), DAVIT_UNKNOWN_NAME, "'cart'");
    assert_that(command("fill cart lots") != DAVIT_OK);
    assert_contains(reply.text, "LITRES: ");
    assert_fails(command("fill cart -1"), DAVIT_FAILED, "no less than nothing");
    assert_fails(command("fil cart"), DAVIT_UNKNOWN_NAME, "did you mean 'fill'?");

    world_add("other", DAVIT_STANDALONE);
    say("world other");
    assert_fails(command("fill cart"), DAVIT_UNKNOWN_NAME, "unknown command");
    say("world main\ndeactivate pump");
    assert_fails(command("fill cart"), DAVIT_UNKNOWN_NAME, "unknown command");
}

TOOLS_TEST_EACH(namesakes_go_by_their_features_whichever_came_first, 2) {
    filler_write("pump", "on_activate");
    filler_write("hose", "on_activate");
    say(_i ? "activate pump\nactivate hose" : "activate hose\nactivate pump");
    say("spawn Cart name=cart");

    assert_fails(command("fill cart"), DAVIT_AMBIGUOUS_NAME, "both 'hose' and 'pump'");
    ck_assert_str_eq(say("pump:fill cart"), "pump\n");
    assert_contains(say("help"), "hose:fill ACTOR");
    assert_contains(say("help hose:fill"), "hose:fill ACTOR");
    assert_fails(command("hose:fill"), DAVIT_INVALID, "usage: hose:fill ACTOR");
    ck_assert_str_eq(say("deactivate pump\nfill cart"), "hose\n");
}

TOOLS_TEST(a_failed_change_adds_none) {
    filler_write("pump", "on_activate");
    manifest_write("station", "'requires': ['pump'], 'actions': [" STEP("open") "]");
    cue_set("open.activating", cue_fail);
    assert_status(command("activate station"), DAVIT_FAILED);
    assert_fails(command("fill cart"), DAVIT_UNKNOWN_NAME, "unknown command");
}

static davit_status run_drop(davit_call *call) {
    davit_spawn_desc crate = {0};
    assert_fails(davit_host_settle(fx.host, FRAME_DT), DAVIT_WRONG_STAGE, "inside a callback");
    DAVIT_TRY(davit_class_find(call->scope, "Crate", &crate.of));
    DAVIT_TRY(davit_feature_activate(call->scope, "lamps"));
    return davit_actor_spawn(call->scope, crate, NULL);
}

static const davit_function drop = {"drop", NULL, NULL, run_drop};

static davit_status add_drop(davit_scope scope) {
    return davit_command_add(scope, &drop, NULL, NULL);
}

TOOLS_TEST_EACH(what_one_acquires_is_its_features, 2) {
    puppet_write("crane", "'requires': ['yard']");
    cue_set(_i ? "crane.on_activate" : "crane.on_load", add_drop);
    say("activate yard");
    const char *before = snapshot_of(fx.world);

    ck_assert_str_eq(say("activate crane\ndrop"), "");
    assert_active("crane lamps yard");
    ck_assert_int_eq(count_of("Crate"), 1);
    say("deactivate crane");
    assert_unchanged(fx.world, before);
}

TOOLS_TEST(the_games_own_outlast_a_load_and_never_hide_the_consoles) {
    static const davit_function save = {"save", NULL, NULL, run_drop};
    assert_ok(add_drop(fx.world));
    assert_ok(davit_command_add(fx.game, &save, NULL, NULL));
    say(text_of("activate yard\nsave %s\nload %s\ndrop\nhost:save", temp_path("a"),
                temp_path("a")));
    ck_assert_int_eq(count_of("Crate"), 2);
}

TOOLS_TEST(a_wrong_one_is_refused_with_the_cause) {
    static const davit_function unfit[] = {{"two words", NULL, NULL, run_drop},
                                           {"", NULL, NULL, run_drop},
                                           {"idle", NULL, NULL, NULL}};
    for (int i = 0; i < LENGTH(unfit); i++)
        assert_fails(davit_command_add(fx.world, &unfit[i], NULL, NULL), DAVIT_INVALID, "a name");
    assert_status(davit_command_add(fx.world, NULL, NULL, NULL), DAVIT_INVALID);
    assert_ok(add_drop(fx.world));
    assert_fails(add_drop(fx.world), DAVIT_DUPLICATE, "the command 'drop' is added twice");
}

TOOLS_TEST(its_arguments_are_checked_as_it_is_added) {
    static const char *const unfit[][2] = {
        {" A:i33 ", "the argument 'A:i33' of 'odd' has no kind"},
        {"A:list", "has no kind"},
        {"A:class", "has no kind"},
        {"[A] B", "'B' of 'odd' follows one that may be left out"},
        {"A B [a:i32]", "has the word of an earlier one"},
        {"[A", "is not WORD"},
        {"[", "is not WORD"},
        {"[]", "is not WORD"},
        {":i32", "is not WORD"},
        {"A\tB", "is not WORD"},
        {"A...", "is not WORD"}};
    static davit_function odd = {"odd", NULL, NULL, run_drop};
    for (int i = 0; i < LENGTH(unfit); i++) {
        odd.arguments = unfit[i][0];
        assert_fails(davit_command_add(fx.world, &odd, NULL, NULL), DAVIT_INVALID, unfit[i][1]);
    }
    odd.arguments = text_of("%080d", 0);
    assert_fails(davit_command_add(fx.world, &odd, NULL, NULL), DAVIT_INVALID, "is too long");
    odd.arguments = " ACTOR  A:bool B:I32 C:i64 D:u64 E:f32 F:f64 G:vec2 H:vec3 I:vec4 J:name "
                    "[K:actor] [L:text] ";
    assert_ok(davit_command_add(fx.world, &odd, NULL, NULL));
    say("activate yard\nspawn Cart name=c\nodd c true 1 2 3 4 5 1,2 1,2,3 1,2,3,4 red c hello");
}

static davit_status give_user(davit_call *call) {
    call->result = *(const davit_value *)call->user;
    return DAVIT_OK;
}

TOOLS_TEST(a_result_that_is_no_value_fails_the_line) {
    static const davit_function give = {"give", NULL, NULL, give_user};
    static davit_value result[2];
    assert_ok(davit_command_add(fx.world, &give, result, NULL));
    result[0] = davit_value_list("self", result);
    assert_fails(command("give"), DAVIT_LIMIT, "does a list contain itself?");
    result[0] = (davit_value){.kind = DAVIT_KIND_CLASS};
    assert_fails(command("give"), DAVIT_WRONG_TYPE, "a kind that no value can have");
    ck_assert_str_eq(fx.log, "");
}

TOOLS_TEST(a_lambda_can_be_one) {
    file_copy(DAVIT_TEST_BUILT "/cpp/butler/butler.so", "plugins/butler/butler.so");
    file_copy(DAVIT_TEST_BUILT "/cpp/butler/feature.json", "plugins/butler/feature.json");
    ck_assert_str_eq(say("activate butler\ngreet Ada"), "Good evening, Ada\n");
    ck_assert_str_eq(say("pour 2\npour 3"), "5\n");
    assert_fails(command("pour -1"), DAVIT_FAILED, "it cannot go back in the bottle");
    ck_assert_str_eq(say("gossip"), "");
    ck_assert_str_eq(say("retire"), "");
    assert_fails(command("retire"), DAVIT_UNKNOWN_NAME, "unknown command");
}

#ifdef HAVE_LUA
TOOLS_TEST_EACH(a_script_can_add_one, 2) {
    assert_ok(davit_lua_enable(fx.host, DAVIT_DESC(davit_lua_desc, .max_instructions = 100000)));
    manifest_write("pump", "'requires': ['yard'], 'script': 'main.lua'");
    file_write(
        "plugins/pump/main.lua",
        text_of("return { %s = function(feature)\n"
                "feature:command({ name = 'fill', arguments = 'ACTOR [TO:i32]' },\n"
                "  function(cart, to) cart:get('Fuel').litres = to return { to, cart } end)\n"
                "feature:command({ name = 'idle' }, function() end)\n"
                "feature:command({ name = 'spin' }, function() while true do end end)\n"
                "end }",
                _i ? "activate" : "load"));
    ck_assert_str_eq(say("activate pump\nspawn Cart name=cart\nfill cart 4"), "[4,\"cart\"]\n");
    assert_value(first_of("Cart"), "Fuel.litres", 4);
    ck_assert_str_eq(say("reload pump\nidle"), "");
    assert_that(command("fill cart") != DAVIT_OK);
    assert_contains(reply.text, "main.lua:3:");
    assert_fails(command("spin"), DAVIT_LIMIT, "main.lua:5:");
    assert_active("yard");
}

TOOLS_TEST_EACH(one_that_a_script_adds_in_no_world_acts_in_the_consoles, 2) {
    assert_ok(davit_lua_enable(fx.host, NULL));
    manifest_write("crane", "'requires': ['yard'], 'script': 'main.lua'");
    file_write("plugins/crane/main.lua",
               text_of("return { %s = function(feature)\n"
                       "feature:command({ name = 'drop' }, function()\n"
                       "  feature:spawn('Crate')\n"
                       "  feature.state.count = (feature.state.count or 0) + 1\n"
                       "  return feature.state.count\n"
                       "end) end }",
                       _i ? "register" : "load"));
    world_add("other", DAVIT_STANDALONE);
    ck_assert_str_eq(say("activate yard\nactivate crane\ndrop\ndrop"), "2\n");
    ck_assert_str_eq(say("world other\nactivate crane\ndrop"), "1\n");
    ck_assert_int_eq(count_of("Crate"), 2);
    say("world main\ndeactivate crane");
    ck_assert_int_eq(count_of("Crate"), 0);
}
#endif
