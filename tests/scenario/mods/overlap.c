/* Ticks and settings where one set of mods gives way to another. */
#include "../saves/saving.h"

static davit_status tick_named(davit_scope scope, const char *name, const char *after,
                               const char *before) {
    return davit_tick_add(scope,
                          (davit_tick_desc){.name = name,
                                            .after = after,
                                            .before = before,
                                            .run = tick_record,
                                            .user = (void *)name},
                          NULL);
}

static davit_status core_ticks(davit_scope scope) {
    DAVIT_TRY(tick_named(scope, "p", NULL, NULL));
    return tick_named(scope, "q", NULL, NULL);
}

static davit_status p_first(davit_scope scope) {
    return tick_named(scope, "x", "core:p", "core:q");
}

static davit_status q_first(davit_scope scope) {
    return tick_named(scope, "y", "core:q", "core:p");
}

static void tickers_add(const char *core) {
    feature_add(core, PLUGIN(.on_activate = core_ticks));
    feature_add("{'name': 'x', 'requires': 'core'}", PLUGIN(.on_activate = p_first));
    feature_add("{'name': 'y', 'requires': 'core'}", PLUGIN(.on_activate = q_first));
}

CHANGE_TEST(ticks_that_only_overlap_in_a_switch_make_no_cycle) {
    tickers_add("{'name': 'core'}");
    experience_write("x", "'features': ['x']");
    experience_write("y", "'features': ['y']");
    experience_write("both", "'features': ['y', 'x']");
    assert_ok(switch_to("x"));
    assert_ok(switch_to("y"));
    assert_status(switch_to("both"), DAVIT_CYCLE);
    frames_run(1);
    assert_recorded("q y p");
}

CHANGE_TEST(a_qualified_tick_name_follows_a_stand_in) {
    tickers_add("{'name': 'better_core', 'provides': 'core'}");
    experience_write("y", "'features': ['y', 'better_core']");
    assert_ok(switch_to("y"));
    frames_run(1);
    assert_recorded("q y p");
}

static davit_status tick_as_step(davit_scope scope) {
    const char *label = text_of("%s", davit_values_text(cue_action->params, "name", ""));
    return davit_tick_add(
        scope, (davit_tick_desc){.name = "t", .run = tick_record, .user = (void *)label}, NULL);
}

CHANGE_TEST(the_ticks_of_kept_actions_take_their_new_places) {
    experience_write("up", "'actions': [" STEP("one") ", " STEP("two") "]");
    experience_write("down", "'actions': [" STEP("two") ", " STEP("one") "]");
    cue_set("one.activating", tick_as_step);
    cue_set("two.activating", tick_as_step);
    assert_ok(switch_to("up"));
    frames_run(1);
    assert_ok(switch_to("down"));
    frames_run(1);
    assert_recorded("one two two one");
}

CHANGE_TEST(a_kept_override_follows_a_setting_to_another_kind) {
    static const char *const kinds[] = {"text", "i32"};
    for (int i = 0; i < 2; i++) {
        manifest_write(kinds[i], text_of("'settings': {'size': {'type': '%s'}}", kinds[i]));
        experience_write(kinds[i], text_of("'features': '%s', 'actions': {'type': 'override',"
                                           " 'setting': 'size', 'set': '5'}",
                                           kinds[i]));
    }
    assert_ok(switch_to("text"));
    assert_ok(switch_to("i32"));
    ck_assert_double_eq(davit_setting_get(fx.world, "size", 0), 5);
    assert_ok(switch_to("text"));
    ck_assert_str_eq(davit_setting_text(fx.world, "size", ""), "5");
    manifest_write("text", "'settings': {'size': {'type': 'i32'}}");
    assert_ok(reload("text"));
    ck_assert_double_eq(davit_setting_get(fx.world, "size", 0), 5);
}

static double last_heard;

static void hear_volume(davit_scope scope, void *user) {
    (void)user;
    last_heard = davit_setting_get(scope, "volume", -1);
}

CHANGE_TEST_EACH(the_games_watcher_hears_what_a_load_has_made_of_a_setting, 2) {
    manifest_write("radio", "'settings': {'volume': {'type': 'f32', 'default': 1}}");
    assert_ok(davit_setting_watch(fx.world, "volume", hear_volume, NULL, NULL));
    assert_ok(_i ? activate("radio") : davit_setting_set(fx.world, "volume", 1));
    struct saved saved = save();
    if (!_i) assert_ok(davit_setting_set(fx.world, "volume", 2));
    assert_ok(load(saved));
    ck_assert_double_eq(last_heard, 1);
}

CHANGE_TEST(the_game_cannot_declare_a_setting_against_the_running_experience) {
    experience_write("loud", "'settings': {'volume': 11}");
    assert_ok(switch_to("loud"));
    assert_fails(
        davit_setting_define(fx.game, (davit_setting_desc){.name = "volume",
                                                           .kind = DAVIT_KIND_I32,
                                                           .max = davit_value_f64(NULL, 10)}),
        DAVIT_OUT_OF_RANGE, "the experience's value for the setting 'volume'");
}

CHANGE_TEST(a_setting_that_is_only_overridden_with_a_set_can_be_read) {
    davit_value value;
    manifest_write("mute", "'actions': {'type': 'override', 'setting': 'volume', 'set': 7}");
    assert_ok(activate("mute"));
    assert_ok(davit_setting_read(fx.world, "volume", &value));
    ck_assert_double_eq(davit_value_number(&value, 0), 7);
    assert_ok(deactivate("mute"));
    assert_status(davit_setting_read(fx.world, "volume", &value), DAVIT_ABSENT);
}
