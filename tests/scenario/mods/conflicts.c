/* Features that cannot be active together. */
#include "harness.h"

static void mods_write(void) {
    puppet_write("rain", "'conflicts': [{'name': 'drought', 'reason': 'both set the sky'}]");
    puppet_write("drought", "'version': '2.1'");
    experience_write("rain", "'features': ['rain']");
    experience_write("drought", "'features': ['drought']");
    experience_write("both", "'features': ['drought', 'rain']");
    experience_write("waived", "'allow_conflicts': [['drought', 'rain']]");
    experience_write("bare", "");
}

CHANGE_TEST_EACH(a_change_that_would_end_with_both_fails_before_any_plugin_runs, 7) {
    const char *first = _i % 2 ? "rain" : "drought", *second = _i % 2 ? "drought" : "rain";
    mods_write();
    if (_i < 6) assert_ok(_i < 4 ? activate(first) : switch_to(first));
    const char *before = snapshot_of(fx.world);
    points_watch("*");

    assert_fails(_i == 6       ? switch_to("both")
                 : _i / 2 == 1 ? switch_to(second)
                               : activate(second),
                 DAVIT_CONFLICT, "conflicts[0]: 'rain' conflicts with 'drought': both set the sky");

    assert_recorded("");
    assert_unchanged(fx.world, before);
}

CHANGE_TEST(switching_from_one_to_the_other_works) {
    mods_write();
    assert_ok(switch_to("rain"));
    assert_ok(switch_to("drought"));
    assert_ok(switch_to("rain"));
    assert_active("rain");
}

CHANGE_TEST_EACH(a_range_narrows_a_conflict, 2) {
    mods_write();
    manifest_write("rain", text_of("'conflicts': {'name': 'drought', 'version': '<%d'}", 2 + _i));
    assert_status(switch_to("both"), _i ? DAVIT_CONFLICT : DAVIT_OK);
}

CHANGE_TEST(what_a_held_feature_requires_counts) {
    mods_write();
    manifest_write("desert", "'requires': ['drought']");
    assert_ok(activate("desert"));
    assert_status(switch_to("rain"), DAVIT_CONFLICT);
}

static davit_status hold_drought(davit_scope scope) {
    return davit_feature_activate(scope, "drought");
}

CHANGE_TEST(what_a_leaving_feature_holds_does_not_count) {
    mods_write();
    puppet_write("desert", "");
    experience_write("desert", "'features': ['desert']");
    experience_write("oasis", "'features': ['desert', 'rain']");
    cue_set("desert.on_activate", hold_drought);
    assert_ok(switch_to("desert"));
    assert_status(switch_to("oasis"), DAVIT_CONFLICT);
    assert_ok(switch_to("rain"));
    assert_active("rain");
}

CHANGE_TEST(a_hook_that_keeps_the_other_from_leaving_fails_the_switch) {
    mods_write();
    assert_ok(switch_to("drought"));
    cue_set("rain.on_activate", hold_drought);
    assert_status(switch_to("rain"), DAVIT_CONFLICT);
    assert_active("drought");
}

CHANGE_TEST(a_waiver_lasts_as_long_as_its_experience) {
    mods_write();
    assert_ok(switch_to("waived"));
    assert_ok(activate("rain"));
    assert_ok(activate("drought"));
    assert_ok(reload("rain"));
    assert_status(switch_to("bare"), DAVIT_CONFLICT);
    assert_ok(deactivate("rain"));
    assert_ok(switch_to("bare"));
}

CHANGE_TEST_EACH(a_reload_that_brings_a_conflict_fails, 2) {
    mods_write();
    manifest_write("rain", "'conflicts': {'name': 'drought', 'version': '>=3'}");
    assert_ok(activate("rain"));
    assert_ok(activate("drought"));
    manifest_write("drought", _i ? "'version': '3'" : "'conflicts': ['rain']");
    assert_status(reload("drought"), DAVIT_CONFLICT);
}

CHANGE_TEST(a_conflict_is_of_one_world_and_may_have_roles) {
    mods_write();
    manifest_write("rain", "'conflicts': {'name': 'drought', 'roles': ['client']}");
    assert_ok(switch_to("rain"));
    assert_ok(switch_in(world_add("other", DAVIT_STANDALONE), "drought"));
    assert_ok(switch_in(world_add("server", DAVIT_SERVER), "both"));
    assert_status(switch_to("both"), DAVIT_CONFLICT);
}

CHANGE_TEST(providing_a_name_and_conflicting_with_it_means_only_one) {
    manifest_write("wet", "'provides': ['climate'], 'conflicts': ['climate']");
    manifest_write("dry", "'provides': ['climate']");
    assert_ok(activate("wet"));
    assert_fails(activate("dry"), DAVIT_CONFLICT,
                 "'wet' conflicts with 'dry', which provides 'climate'");
}

CHANGE_TEST_EACH(a_bad_waiver_is_refused_where_it_stands, 3) {
    static const char *const waivers[] = {"[['rain']]", "[['rain', 2]]", "'rain'"};
    experience_write("odd", text_of("'allow_conflicts': %s", waivers[_i]));
    assert_fails(switch_to("odd"), DAVIT_WRONG_TYPE, "allow_conflicts");
}
