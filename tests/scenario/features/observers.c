/* Watching features come and go, and refusing them. */
#include "harness.h"

#include <string.h>

static void transition_record(const davit_transition *transition, void *user) {
    static const char *const states[] = {"installed", "registered", "loaded", "active", "failed"};
    (void)user;
    record("%s:%s>%s%s%s", transition->name, states[transition->from], states[transition->to],
           transition->world ? "@" : "", transition->world ? transition->world : "");
    if (transition->to == DAVIT_FEATURE_FAILED) assert_contains(transition->error, "sabotaged");
}

CHANGE_TEST(an_observer_hears_every_transition) {
    assert_ok(davit_feature_observe(fx.game, transition_record, NULL, NULL));

    assert_ok(activate("yard"));
    assert_recorded("yard:installed>registered yard:registered>loaded yard:loaded>active@main");

    assert_ok(deactivate("yard"));
    assert_recorded("yard:active>loaded@main yard:loaded>registered yard:registered>installed");
}

CHANGE_TEST(an_observer_hears_why_a_feature_failed) {
    puppet_write("radio", "");
    cue_set("radio.on_load", cue_fail);
    assert_ok(davit_feature_observe(fx.game, transition_record, NULL, NULL));

    assert_status(activate("radio"), DAVIT_FAILED);

    assert_contains(record_text(), "radio:installed>registered");
    assert_contains(record_text(), ">failed");
}

CHANGE_TEST(a_late_observer_hears_at_once_of_what_is_active_and_a_released_one_nothing) {
    davit_entry entry;
    assert_ok(activate("armour"));

    assert_ok(davit_feature_observe(fx.game, transition_record, NULL, &entry));
    assert_recorded("yard:loaded>active@main armour:loaded>active@main");

    assert_ok(davit_entry_release(fx.game, entry));
    assert_ok(deactivate("armour"));
    assert_recorded("");
}

CHANGE_TEST(an_observer_in_a_world_hears_of_no_activation_in_another) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    assert_ok(feature_start(other, "yard"));
    assert_ok(davit_feature_observe(fx.world, transition_record, NULL, NULL));

    assert_ok(feature_start(other, "armour"));
    assert_ok(activate("yard"));

    assert_lacks(record_text(), "@other");
    ck_assert_int_eq(record_count("yard:loaded>active@main"), 1);
}

/* The action `add_cue` is pure data. The observer carries it out, by adding to a setting. */
static void cues_carry_out(const davit_transition *transition, void *user) {
    (void)user;
    for (uint32_t i = 0; transition->to == DAVIT_FEATURE_ACTIVE && i < transition->action_count;
         i++) {
        const davit_action *action = transition->actions[i];
        if (strcmp(action->type, "host:add_cue")) continue;
        assert_ok(davit_override_add(transition->scope,
                                     (davit_override_desc){.op = DAVIT_OVERRIDE_ADD,
                                                           .setting = "cues",
                                                           .value = action->params[0]},
                                     NULL));
    }
}

static davit_status cues_observe(davit_scope scope) {
    return davit_feature_observe(scope, cues_carry_out, NULL, NULL);
}

static void cues_write(void) {
    assert_ok(davit_action_define(
        fx.game, (davit_action_desc){.name = "add_cue", DAVIT_PARAMS(DAVIT_PARAM("n", F64, 0))}));
    puppet_write("cues", "");
    cue_set("cues.on_activate", cues_observe);
    manifest_write("sparks", "'actions': [{'type': 'add_cue', 'n': 1}, " STEP(
                                 "other") ","
                                          "            {'type': 'add_cue', 'n': 2}]");
}

#define assert_cues(wanted) ck_assert_double_eq(davit_setting_get(fx.world, "cues", 0), wanted)

CHANGE_TEST_EACH(an_observer_carries_out_actions_whichever_comes_or_goes_first, 4) {
    static const char *const features[] = {"cues", "sparks"};
    cues_write();

    assert_ok(activate(features[_i % 2]));
    assert_ok(activate(features[1 - _i % 2]));
    assert_cues(3);

    assert_ok(deactivate(features[_i / 2]));
    assert_cues(0);

    assert_ok(activate(features[_i / 2]));
    assert_cues(3);
}

CHANGE_TEST_EACH(an_observer_carries_out_once_what_arrives_in_its_own_change, 2) {
    cues_write();
    experience_write("day",
                     _i ? "'features': ['cues', 'sparks']" : "'features': ['sparks', 'cues']");

    assert_ok(switch_to("day"));

    assert_cues(3);
}

CHANGE_TEST(an_observer_carries_out_the_actions_of_sets_and_experiences_across_a_switch) {
    cues_write();
    experience_write("set", "'actions': [{'type': 'add_cue', 'n': 1}]");
    experience_write("day", "'features': ['cues'], 'action_sets': ['set.json'], 'actions':"
                            "[{'type': 'add_cue', 'n': 10}, {'type': 'add_cue', 'n': 100}]");
    experience_write("night", "'features': ['cues'], 'action_sets': ['set.json'], 'actions':"
                              "[{'type': 'add_cue', 'n': 10}, {'type': 'add_cue', 'n': 1000}]");
    assert_ok(switch_to("day"));
    assert_cues(111);

    assert_ok(switch_to("night"));

    assert_cues(1011);
}

CHANGE_TEST(an_observer_is_not_shown_actions_that_a_role_leaves_out) {
    davit_scope server = world_add("server", DAVIT_SERVER);
    cues_write();
    manifest_write("sparks", "'actions': [{'type': 'add_cue', 'n': 1, 'roles': ['client']},"
                             "            {'type': 'add_cue', 'n': 2}]");
    assert_ok(cues_observe(fx.game));

    assert_ok(activate("sparks"));
    assert_ok(feature_start(server, "sparks"));

    assert_cues(3);
    ck_assert_double_eq(davit_setting_get(server, "cues", 0), 2);
}

CHANGE_TEST(nothing_stays_of_what_an_observer_did_for_a_failed_change) {
    cues_write();
    experience_write("day", "'features': ['sparks'], 'actions': [" STEP("last") "]");
    cue_set("last.activating", cue_fail);
    assert_ok(activate("cues"));
    const char *before = snapshot_of(fx.world);

    assert_status(switch_to("day"), DAVIT_FAILED);

    assert_cues(0);
    assert_unchanged(fx.world, before);
}

CHANGE_TEST_EACH(what_an_observer_carried_out_holds_once_after_a_reload, 2) {
    cues_write();
    assert_ok(activate("cues"));
    assert_ok(activate("sparks"));

    assert_ok(reload(_i ? "cues" : "sparks"));

    assert_cues(3);
}

static const char *radio_refuse(void *user, const davit_feature_info *feature) {
    (void)user;
    return !strcmp(feature->name, "radio") && strcmp(feature->version, "1.0.0") ? "it is unsigned"
                                                                                : NULL;
}

TEST(a_policy_refuses_a_feature_before_its_plugin_is_opened) {
    harness_open((davit_host_desc){.policy = radio_refuse});
    puppet_write("radio", "");
    manifest_write("car", "'requires': ['yard', 'radio']");
    points_watch("*");

    assert_fails(activate("car"), DAVIT_REFUSED, "it is unsigned");

    assert_contains(davit_error(fx.game), "radio");
    assert_recorded("");
    assert_active("");
}

TEST(an_optional_feature_that_the_policy_refuses_is_absent) {
    harness_open((davit_host_desc){.policy = radio_refuse});
    puppet_write("radio", "");
    manifest_write("car", "'requires': [{'name': 'radio', 'optional': true}]");

    assert_ok(activate("car"));

    assert_active("car");
}

TEST(a_policy_is_asked_again_about_a_new_version) {
    harness_open((davit_host_desc){.policy = radio_refuse});
    puppet_write("radio", "'version': '1.0.0'");
    assert_ok(activate("radio"));
    puppet_write("radio", "'version': '2.0.0'");

    assert_fails(reload("radio"), DAVIT_REFUSED, "it is unsigned");

    ck_assert_str_eq(feature_of("radio").version, "1.0.0");
}
