/* davit_feature_with(), and the scope that it opens. */
#include "../saves/saving.h"

static davit_scope joint, weather;
static cue in_joint;

static davit_status radio_find(davit_scope scope) {
    return davit_service_find(scope, "tuner", 1, &(davit_service){0});
}

static davit_status radio_publish(davit_scope scope) {
    static const int table;
    return davit_service_publish(scope, "tuner", 1, (davit_service){&table, NULL}, NULL);
}

static void record_undo(void *label) {
    record("%s", (const char *)label);
}

static davit_status tune_in(davit_scope scope, void *label) {
    DAVIT_TRY(radio_find(joint = scope));
    record("open");
    DAVIT_TRY(davit_undo_add(scope, "tuning", record_undo, label, NULL));
    return in_joint ? in_joint(scope) : DAVIT_OK;
}

static davit_status weather_activate(davit_scope feature) {
    return davit_feature_with(weather = feature, DAVIT_NAMES("radio"), tune_in, "close");
}

static void mods_write(void) {
    in_joint = NULL;
    puppet_write("radio", "");
    puppet_write("weather", "'requires': ['yard'], 'uses': ['radio'], 'keep_actors': true");
    experience_write("both", "'features': ['weather', 'radio']");
    cue_set("radio.on_activate", radio_publish);
    cue_set("weather.on_activate", weather_activate);
}

CHANGE_TEST_EACH(a_joint_is_open_while_both_are_active_and_alone_sees_the_other, 4) {
    static const char *const names[] = {"weather", "radio"};
    mods_write();
    assert_ok(activate(names[_i % 2]));
    assert_recorded("");
    assert_ok(activate(names[1 - _i % 2]));
    assert_recorded("open");
    assert_status(radio_find(weather), DAVIT_MISSING_REQUIRES);
    assert_that(davit_world_state(joint) == davit_world_state(weather));

    assert_ok(deactivate(names[_i / 2]));

    assert_recorded("close");
    assert_that(!davit_scope_is_open(joint));
    assert_ok(activate(names[_i / 2]));
    assert_recorded("open");
}

CHANGE_TEST_EACH(a_joint_opens_again_within_a_reload_of_either, 2) {
    mods_write();
    assert_ok(switch_to("both"));
    davit_scope first = joint;
    in_joint = cue_fail;
    assert_fails(reload(_i ? "weather" : "radio"), DAVIT_FAILED, "sabotaged");
    assert_that(davit_scope_is_open(first) && !davit_scope_is_open(joint));
    assert_recorded("open open close");
    in_joint = NULL;

    assert_ok(reload(_i ? "weather" : "radio"));

    assert_that(!davit_scope_is_open(first) && davit_scope_is_open(joint));
    assert_recorded("open close");
    assert_ok(radio_find(joint));
}

CHANGE_TEST(a_joint_counts_in_its_features_ledger) {
    mods_write();
    assert_ok(activate("weather"));
    uint64_t alone = feature_of("weather").entries;
    assert_ok(activate("radio"));
    ck_assert_uint_eq(feature_of("weather").entries, alone + 2);
}

static davit_status hold_weather_and_lamps(davit_scope scope) {
    DAVIT_TRY(davit_feature_activate(scope, "weather"));
    return davit_feature_activate(scope, "lamps");
}

CHANGE_TEST_EACH(what_a_joint_holds_goes_with_it_and_cannot_keep_its_owner, 2) {
    mods_write();
    in_joint = hold_weather_and_lamps;
    assert_ok(activate("weather"));
    assert_ok(activate("radio"));
    assert_active("lamps radio weather yard");
    assert_ok(deactivate(_i ? "weather" : "radio"));
    assert_active(_i ? "radio" : "weather yard");
}

CHANGE_TEST(what_a_closing_joint_holds_is_in_no_conflict) {
    mods_write();
    in_joint = hold_weather_and_lamps;
    manifest_write("dark", "'conflicts': ['lamps']");
    experience_write("dark", "'features': ['weather', 'dark']");
    experience_write("dark_radio", "'features': ['weather', 'dark', 'radio']");
    assert_ok(switch_to("both"));
    assert_status(switch_to("dark_radio"), DAVIT_CONFLICT);
    assert_ok(switch_to("dark"));
    assert_active("dark weather yard");
}

CHANGE_TEST(a_joint_draws_from_its_features_random_stream) {
    mods_write();
    assert_ok(switch_to("both"));
    uint64_t first = davit_feature_random(weather), second = davit_feature_random(weather);
    assert_ok(switch_to(NULL));
    assert_ok(switch_to("both"));
    ck_assert_uint_eq(davit_feature_random(joint), first);
    ck_assert_uint_eq(davit_feature_random(weather), second);
}

static void count_call(davit_scope scope, const davit_event *event, davit_event_editor *editor,
                       void *user) {
    (void)scope, (void)event, (void)editor, (void)user;
    record("filtered");
}

static davit_status filter_and_ring(davit_scope scope) {
    DAVIT_TRY(
        davit_event_filter(scope, (davit_filter_desc){.event = "bell", .run = count_call}, NULL));
    ring_bell();
    return DAVIT_OK;
}

CHANGE_TEST(only_one_of_two_joints_filters_an_event_during_a_reload) {
    mods_write();
    in_joint = filter_and_ring;
    assert_ok(switch_to("both"));
    assert_ok(reload("radio"));
    assert_recorded("open filtered open filtered close");
}

CHANGE_TEST(a_joint_may_pause_the_change) {
    mods_write();
    in_joint = cue_pause;
    assert_ok(davit_experience_switch(fx.world, "both"));
    frames_run(2);
    assert_active("");
    assert_ok(davit_pause_resume(joint, cue_paused));
    assert_ok(settle());
    assert_active("radio weather yard");
}

CHANGE_TEST(what_play_spawned_in_a_joint_survives_a_save_and_its_owners_reload) {
    mods_write();
    assert_ok(switch_to("both"));
    value_set(spawn_in(joint, "Cart"), "Fuel.litres", 4);
    assert_ok(load(save()));
    assert_ok(reload("weather"));
    assert_value(first_of("Cart"), "Fuel.litres", 4);
    experience_write("weather", "'features': ['weather']");
    assert_ok(switch_to("weather"));
    ck_assert_int_eq(count_of("Cart"), 0);
}

static davit_status call_wrongly(davit_scope feature) {
    assert_status(davit_feature_with(feature, NULL, tune_in, NULL), DAVIT_INVALID);
    assert_status(davit_feature_with(feature, DAVIT_NAMES("radio"), NULL, NULL), DAVIT_INVALID);
    assert_status(davit_feature_with(feature, DAVIT_NAMES("radio", ""), tune_in, NULL),
                  DAVIT_INVALID);
    assert_status(weather_activate(scope_in(feature, "child")), DAVIT_WRONG_STAGE);
    return cue_keep_scope(feature);
}

CHANGE_TEST(the_call_is_refused_outside_on_activate_and_with_bad_arguments) {
    mods_write();
    cue_set("weather.on_activate", call_wrongly);
    assert_ok(switch_to("both"));
    assert_fails(weather_activate(cue_scope), DAVIT_WRONG_STAGE, "from on_activate");
    assert_status(weather_activate(fx.world), DAVIT_WRONG_STAGE);
    assert_recorded("");
}

static davit_status switch_to_both(void) {
    return switch_to("both");
}

TEST(the_call_fails_cleanly_for_want_of_memory) {
    exhaust(mods_write, switch_to_both, false);
}
