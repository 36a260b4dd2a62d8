/* Features that stand in for others. */
#include "../saves/saving.h"

#define CLOUDS "'classes': {'Cloud': {}}"

static void mods_write(void) {
    manifest_write("climate", "'version': '1.5', " CLOUDS);
    manifest_write("wet",
                   "'version': '7', 'provides': [{'name': 'climate', 'version': '1.2'}], " CLOUDS);
    manifest_write("dry", "'version': '1.9', 'provides': 'climate', " CLOUDS);
    manifest_write("farm", "'requires': [{'name': 'climate', 'version': '^1'}],"
                           " 'actions': [{'type': 'spawn_actors', 'class': 'climate:Cloud'}]");
    experience_write("wet", "'features': ['farm', 'wet']");
    experience_write("dry", "'features': ['dry', 'farm']");
    experience_write("plain", "'features': ['farm']");
    experience_write("only_wet", "'features': ['wet']");
    experience_write("bare", "");
}

CHANGE_TEST_EACH(a_listed_or_held_provider_stands_in_ahead_of_an_installed_namesake, 4) {
    mods_write();
    if (_i) assert_ok(_i == 1 ? switch_to("only_wet") : activate("wet"));
    assert_ok(_i == 0 ? switch_to("wet") : _i == 3 ? switch_to("plain") : activate("farm"));
    assert_ok(reload("farm"));
    assert_ok(reload("wet"));
    round_trip(NULL);
    assert_active("farm wet");
    ck_assert_int_eq(count_of("wet:Cloud"), 1);
    ck_assert_int_eq(count_of("climate:Cloud"), 1);
}

CHANGE_TEST(a_provider_that_is_only_installed_or_required_does_not) {
    mods_write();
    manifest_write("swamp", "'requires': ['wet']");
    assert_ok(activate("swamp"));
    assert_ok(switch_to("plain"));
    assert_active("climate farm swamp wet");
}

CHANGE_TEST(a_provider_stands_in_for_what_the_experience_lists) {
    mods_write();
    experience_write("pack", "'features': ['climate', 'wet'],"
                             " 'actions': [{'type': 'spawn_actors', 'class': 'climate:Cloud'}]");
    assert_ok(switch_to("pack"));
    assert_active("wet");
}

CHANGE_TEST_EACH(a_listed_feature_is_not_replaced_by_hand_or_by_one_that_rules_it_out, 2) {
    mods_write();
    manifest_write("dry", "'provides': 'climate', 'conflicts': 'climate'");
    experience_write("one", "'features': ['climate']");
    experience_write("two", "'features': ['climate', 'dry']");
    assert_ok(switch_to("one"));
    if (_i) assert_fails(activate("wet"), DAVIT_BUSY, "the experience 'one' lists 'climate'");
    if (!_i) assert_fails(switch_to("two"), DAVIT_CONFLICT, "'dry' conflicts with 'climate'");
    assert_active("climate");
}

CHANGE_TEST(the_error_for_a_missing_feature_names_an_installed_provider) {
    mods_write();
    feature_remove("climate");
    assert_fails(switch_to("plain"), DAVIT_UNKNOWN_NAME, "'dry' provides it");
}

CHANGE_TEST(the_range_is_of_the_provided_version) {
    mods_write();
    manifest_write("farm", "'requires': [{'name': 'climate', 'version': '>=1.5'}]");
    assert_fails(switch_to("wet"), DAVIT_WRONG_VERSION, "'wet' provides version 1.2 of 'climate'");
    assert_ok(switch_to("dry"));
}

CHANGE_TEST_EACH(two_candidates_fail_in_any_order, 4) {
    mods_write();
    experience_write("all", "'features': ['wet', 'farm', 'dry']");
    if (_i) assert_ok(activate("wet"));
    if (_i) assert_ok(activate(_i == 1 ? "dry" : "farm"));
    experience_write("only_dry", "'features': ['dry']");
    assert_fails(_i == 0   ? switch_to("all")
                 : _i == 1 ? activate("farm")
                 : _i == 2 ? activate("dry")
                           : switch_to("only_dry"),
                 DAVIT_AMBIGUOUS_NAME, "both 'dry' and 'wet' could be 'climate'");
}

CHANGE_TEST_EACH(rebinding_an_active_dependant_fails_and_changes_nothing, 7) {
    mods_write();
    assert_ok(_i < 3 ? switch_to("wet") : _i == 3 ? activate("farm") : switch_to("plain"));
    if (_i == 2) assert_ok(activate("farm"));
    const char *before = snapshot_of(fx.world);

    assert_fails(_i == 0   ? switch_to("dry")
                 : _i == 1 ? switch_to("plain")
                 : _i == 2 ? switch_to("bare")
                 : _i == 3 ? switch_to("only_wet")
                 : _i == 4 ? activate("wet")
                 : _i == 5 ? switch_to("wet")
                           : switch_in(world_add("other", DAVIT_STANDALONE), "wet"),
                 DAVIT_BUSY, "'farm' is active with");

    assert_unchanged(fx.world, before);
}

CHANGE_TEST(a_dependant_that_leaves_is_not_rebound) {
    mods_write();
    assert_ok(switch_to("plain"));
    assert_ok(switch_to("only_wet"));
    assert_ok(switch_to("wet"));
    assert_ok(switch_to("bare"));
    assert_ok(switch_to("dry"));
    assert_active("dry farm");
}

CHANGE_TEST(a_provider_that_is_let_go_stays_for_its_dependants) {
    mods_write();
    manifest_write("barn", "'requires': ['farm', 'climate']");
    assert_ok(activate("wet"));
    assert_ok(activate("farm"));
    assert_ok(deactivate("wet"));
    assert_ok(activate("barn"));
    assert_ok(reload("wet"));
    round_trip(NULL);
    assert_active("barn farm wet");
    assert_ok(deactivate("farm"));
    assert_ok(deactivate("barn"));
    assert_active("");
}

CHANGE_TEST(a_provider_that_stays_only_for_the_experiences_list_is_saved) {
    mods_write();
    experience_write("one", "'features': ['climate']");
    assert_ok(activate("wet"));
    assert_ok(switch_to("one"));
    assert_ok(deactivate("wet"));
    round_trip(NULL);
    assert_active("wet");
}

CHANGE_TEST(a_chain_of_listed_providers_can_be_reloaded_and_saved) {
    mods_write();
    manifest_write("wetter", "'provides': 'wet'");
    experience_write("all", "'features': ['wetter', 'wet', 'climate']");
    assert_ok(switch_to("all"));
    assert_ok(reload("wetter"));
    round_trip(NULL);
    assert_active("wet wetter");
}

CHANGE_TEST(a_provider_can_wrap_its_namesake) {
    mods_write();
    manifest_write("wet", "'version': '1', 'provides': 'climate', 'requires': 'climate'");
    assert_ok(switch_to("wet"));
    assert_ok(activate("farm"));
    assert_active("climate farm wet");
    manifest_write("sky",
                   "'actions': {'type': 'spawn_actors', 'class': 'Cloud', 'with': 'climate'}");
    assert_ok(activate("sky"));
    ck_assert_int_eq(count_of("Cloud"), 2);
}

CHANGE_TEST(a_provider_meets_an_optional_requirement_that_went_without) {
    mods_write();
    feature_remove("climate");
    puppet_write("farm", "'requires': [{'name': 'climate', 'optional': true}]");
    assert_ok(activate("farm"));
    assert_ok(activate("wet"));
    assert_ok(deactivate("wet"));
    assert_active("farm wet");
}

CHANGE_TEST(work_with_a_provided_name_follows_the_provider) {
    mods_write();
    manifest_write("farm", "'uses': ['climate'], 'actions': [{'type': 'spawn_actors',"
                           " 'class': 'climate:Cloud', 'with': ['climate']}]");
    assert_ok(switch_to("wet"));
    ck_assert_int_eq(count_of("wet:Cloud"), 1);
    assert_ok(switch_to("dry"));
    ck_assert_int_eq(count_of("dry:Cloud"), 1);
    assert_fails(activate("wet"), DAVIT_AMBIGUOUS_NAME, "both 'dry' and 'wet' could be 'climate'");
    assert_ok(switch_to("plain"));
    ck_assert_int_eq(count_of("Actor"), 0);
}

CHANGE_TEST_EACH(a_bad_provides_is_refused_where_it_stands, 4) {
    static const char *const items[] = {"'wet'", "'host'", "{'name': 'sky', 'version': '^1'}",
                                        "{'version': '1'}"};
    manifest_write("wet", text_of("'provides': [%s]", items[_i]));
    assert_that(activate("wet"));
    assert_contains(fx.log, "provides[0]");
}

static davit_status switch_to_wet(void) {
    return switch_to("wet");
}

TEST(standing_in_fails_cleanly_for_want_of_memory) {
    exhaust(mods_write, switch_to_wet, false);
}
