/* The hooks of an action, their order, and its parameters. */
#include "harness.h"

CHANGE_TEST(an_action_passes_each_hook_once) {
    puppet_write("radio", "'actions': [" STEP("a") "]");
    points_watch("a.* radio.on_activate");

    assert_ok(activate("radio"));
    assert_recorded("a.registering a.loading radio.on_activate a.activating a.committed");

    assert_ok(deactivate("radio"));
    assert_recorded("a.deactivating a.unloading a.unregistering");
}

CHANGE_TEST(an_action_type_needs_no_hooks) {
    assert_ok(davit_action_define(fx.game, (davit_action_desc){.name = "idle"}));
    manifest_write("radio", "'actions': [{'type': 'idle'}]");

    assert_ok(activate("radio"));
    assert_active("radio");
    assert_ok(deactivate("radio"));
    assert_active("");
}

static const struct {
    const char *point, *recorded;
} failures[] = {{"b.registering", "a.registering b.registering a.unregistering"},
                {"b.loading", "a.registering b.registering a.loading b.loading "
                              "a.unloading b.unregistering a.unregistering"},
                {"b.activating",
                 "a.registering b.registering a.loading b.loading a.activating b.activating "
                 "a.deactivating b.unloading a.unloading b.unregistering a.unregistering"}};

CHANGE_TEST_EACH(only_the_hooks_that_succeeded_are_undone, LENGTH(failures)) {
    manifest_write("radio", "'actions': [" STEP("a") "," STEP("b") "]");
    cue_set(failures[_i].point, cue_fail);
    points_watch("*");

    assert_fails(activate("radio"), DAVIT_FAILED, "sabotaged");

    assert_contains(davit_error(fx.game), "radio");
    assert_contains(davit_error(fx.game), "step");
    assert_recorded(failures[_i].recorded);
    assert_active("");
}

#define PHASED_STEPS                                                                               \
    "'actions': [" STEP_WITH("d", "'phase': 5") "," STEP("b") "," STEP_WITH(                       \
        "a", "'phase': -1") "," STEP("c") "]"

CHANGE_TEST_EACH(actions_run_by_phase_then_as_listed_and_are_undone_in_reverse, 2) {
    manifest_write("radio", PHASED_STEPS);
    experience_write("in_feature", "'features': ['radio']");
    experience_write("inline", PHASED_STEPS);
    points_watch("*.activating *.committed *.deactivating");

    assert_ok(switch_to(_i ? "inline" : "in_feature"));
    assert_recorded("a.activating b.activating c.activating d.activating "
                    "a.committed b.committed c.committed d.committed");

    assert_ok(switch_to(NULL));
    assert_recorded("d.deactivating c.deactivating b.deactivating a.deactivating");
}

static void undo_record(void *word) {
    record("%s", (const char *)word);
}

static davit_status undo_add(davit_scope scope) {
    return davit_undo_add(scope, "test", undo_record, "undo", NULL);
}

CHANGE_TEST(the_scope_of_an_activation_closes_after_its_deactivating_hook) {
    manifest_write("radio", "'actions': [" STEP("a") "," STEP("b") "]");
    cue_set("b.activating", undo_add);
    assert_ok(activate("radio"));
    points_watch("*.deactivating");

    assert_ok(deactivate("radio"));

    assert_recorded("b.deactivating undo a.deactivating");
}

CHANGE_TEST(what_an_action_acquires_on_loading_lasts_until_it_is_unregistered) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    manifest_write("radio", "'actions': [" STEP("a") "]");
    cue_set("a.loading", undo_add);
    assert_ok(activate("radio"));
    assert_ok(feature_start(other, "radio"));
    points_watch("a.unregistering");

    assert_ok(deactivate("radio"));
    assert_recorded("");

    assert_ok(feature_stop(other, "radio"));
    assert_recorded("a.unregistering undo");
}

static const struct {
    const char *action;
    davit_status status;
    const char *named;
} bad_actions[] = {
    {"{'type': 'setp', 'name': 'b'}", DAVIT_UNKNOWN_NAME, "step"},
    {"{'type': 'step'}", DAVIT_MISSING_KEY, "name"},
    {STEP_WITH("b", "'amuont': 1"), DAVIT_UNKNOWN_KEY, "amount"},
    {STEP_WITH("b", "'amount': 'much'"), DAVIT_WRONG_TYPE, "amount"},
    {"{'type': 'spawn_actors', 'class': 'Kart'}", DAVIT_UNKNOWN_NAME, "Cart"},
    {"{'type': 'add_components', 'class': 'Cart', 'components': {'Fuel': {'liters': 1}}}",
     DAVIT_UNKNOWN_NAME, "litres"}};

CHANGE_TEST_EACH(a_bad_action_is_refused_before_anything_activates, LENGTH(bad_actions)) {
    puppet_write("aerial", "");
    puppet_write("radio", text_of("'requires': ['aerial', 'yard'], 'actions': [%s, %s]", STEP("a"),
                                  bad_actions[_i].action));
    points_watch("*.on_activate *.activating");

    assert_fails(activate("radio"), bad_actions[_i].status, bad_actions[_i].named);

    assert_contains(davit_error(fx.game), "radio/feature.json");
    assert_recorded("");
}

static davit_status action_record(davit_scope scope) {
    (void)scope;
    record("%s %s %g", cue_action->type, cue_action->source,
           davit_values_number(cue_action->params, "amount", -1));
    return DAVIT_OK;
}

CHANGE_TEST(a_hook_is_told_its_type_its_source_and_its_parameters) {
    manifest_write("radio", "'actions': [" STEP_WITH("a", "'amount': 1") "]");
    experience_write("extras", "'actions': [" STEP_WITH("a", "'amount': 2") "]");
    experience_write("day", "'features': ['radio'], 'action_sets': ['extras.json'],"
                            "'actions': [" STEP("a") "]");
    cue_set("a.activating", action_record);

    assert_ok(switch_to("day"));

    assert_recorded("host:step radio 1 host:step extras 2 host:step day -1");
}

static davit_status tune_activate(const davit_action *action) {
    davit_type type;
    DAVIT_TRY(davit_type_find(action->scope, "Dial", 0, &type));
    DAVIT_TRY(
        davit_type_find(action->scope, davit_values_text(action->params, "with", ""), 0, &type));
    ++*(int *)davit_world_state(action->scope);
    return davit_vote_cast(action->scope, "tuned", NULL);
}

static davit_status tune_define(davit_scope feature) {
    return davit_action_define(feature,
                               (davit_action_desc){.name = "tune",
                                                   .activating = tune_activate,
                                                   DAVIT_PARAMS(DAVIT_PARAM("with", TYPE, 0))});
}

CHANGE_TEST(an_action_has_the_names_and_state_of_its_definer_and_counts_under_its_source) {
    puppet_write("radio", "'components': {'Dial': {}}");
    manifest_write("station", "'requires': ['radio'], 'components': {'Dial': {}},"
                              "'actions': [{'type': 'tune', 'with': 'Dial'}]");
    cue_set("radio.on_register", tune_define);
    cue_set("radio.on_activate", cue_keep_scope);
    assert_ok(activate("radio"));
    uint64_t entries = feature_of("radio").entries;

    assert_ok(activate("station"));

    ck_assert_int_eq(*(int *)davit_world_state(cue_scope), 1);
    ck_assert_uint_eq(feature_of("radio").entries, entries);
    assert_ok(deactivate("station"));
    ck_assert_double_eq(davit_setting_get(fx.world, "tuned", 0), 0);
}

CHANGE_TEST(an_action_type_is_defined_only_once_and_only_on_registering) {
    puppet_write("radio", "");
    cue_set("radio.on_activate", tune_define);

    assert_status(davit_action_define(fx.game, (davit_action_desc){.name = "step"}),
                  DAVIT_DUPLICATE);
    assert_status(activate("radio"), DAVIT_WRONG_STAGE);
}
