/* What `check`, `plan`, `soak` and reflection make of uses, conflicts and provides. */
#include "harness.h"

#define DAVIT(...) RUN(DAVIT_TEST_PROGRAM, __VA_ARGS__)
/* Soak tries the orders only of features that have code. */
#define CODE "'library': '" DAVIT_TEST_BUILT "/soak/fixed/singleton/singleton', "

static void mods_write(const char *action) {
    manifest_write("radio", "'classes': {'Mast': {}}");
    manifest_write("weather", text_of("'uses': ['radio'], 'actions': [%s]", action));
    manifest_write("wet",
                   "'provides': ['climate'], 'conflicts': ['dry'], 'classes': {'Cloud': {}}");
    manifest_write("dry",
                   "'provides': [{'name': 'climate', 'version': '2'}], 'classes': {'Cloud': {}}");
    manifest_write("farm", CODE "'requires': ['climate'],"
                                " 'actions': [{'type': 'spawn_actors', 'class': 'climate:Cloud'}]");
}

#define SPAWN(class, with) "{'type': 'spawn_actors', 'class': '" class "', 'with': '" with "'}"

TEST(a_folder_of_rival_mods_is_sound) {
    mods_write(SPAWN("Mast", "radio"));
    struct outcome outcome = DAVIT("check", "--json", "plugins");
    assert_exit(outcome, 0);
    assert_contains(outcome.out, "\"findings\":[]");
}

TEST_EACH(check_binds_an_action_with_the_features_that_it_names, 2) {
    mods_write(SPAWN("Most", "radio"));
    experience_write("both", "'features': ['weather', 'radio']");
    struct outcome outcome = DAVIT("check", _i ? "plugins/weather" : "experiences/both.json");
    assert_exit(outcome, 1);
    assert_contains(outcome.err, "actions[0].class: unknown class 'Most'; did you mean 'Mast'?");
}

TEST(check_knows_the_settings_of_partners_and_lets_rivals_disagree) {
    mods_write("{'type': 'override', 'setting': 'volme', 'add': 1, 'with': 'radio'}");
    manifest_write("radio", "'settings': {'volume': {'type': 'f32'}}");
    manifest_write("mute", "'conflicts': 'radio', 'settings': {'volume': {'type': 'bool'}}");
    struct outcome outcome = DAVIT("check", "plugins");
    assert_contains(outcome.err, "did you mean 'volume'?");
    assert_contains(outcome.out, "0 errors, 1 warning");
}

TEST_EACH(check_warns_of_a_misspelt_partner, 2) {
    mods_write(SPAWN("Mast", "raido"));
    experience_write("town", "'actions': [" SPAWN("Mast", "raido") "]");
    struct outcome outcome = DAVIT("check", _i ? "plugins/weather" : "experiences/town.json");
    assert_exit(outcome, 0);
    assert_contains(outcome.err, "actions[0].with: ");
    assert_contains(outcome.err, "did you mean 'radio'?");
}

TEST_EACH(check_and_plan_find_a_conflict_unless_it_is_waived, 4) {
    mods_write("");
    experience_write("both", text_of("'features': ['dry', 'wet'], 'allow_conflicts': [%s]",
                                     _i % 2 ? "['wet', 'dry']" : ""));
    struct outcome outcome = _i / 2 ? DAVIT("plan", "--json", "none", "experiences/both.json")
                                    : DAVIT("check", "--json", "experiences/both.json");
    assert_exit(outcome, _i % 2 ? 0 : 1);
    if (_i % 2 == 0) assert_contains(outcome.out, "'wet' conflicts with 'dry'");
}

TEST_EACH(soak_brings_the_provider_that_a_feature_needs_and_keeps_rivals_apart, 2) {
    mods_write("");
    manifest_write("sun", CODE "'conflicts': ['farm']");
    manifest_write("wet", CODE "'provides': ['climate'], 'classes': {'Cloud': {}}");
    experience_write("farm",
                     "'features': ['farm', 'wet', 'sun'], 'allow_conflicts': ['farm', 'sun']");
    assert_exit(DAVIT("soak", _i ? "plugins/farm" : "experiences/farm.json", "--scenario",
                      "activation_order"),
                0);
}

TEST(soak_does_not_mix_experiences_that_meet_a_requirement_differently) {
    mods_write("");
    manifest_write("farm", "'requires': ['climate']");
    experience_write("a", "'features': ['farm', 'wet']");
    experience_write("b", "'features': ['farm', 'dry']");
    assert_exit(DAVIT("soak", "experiences", "--cycles", "16"), 0);
}

TEST_EACH(soak_reaches_work_with_a_partner_that_cannot_be_in_the_ground, 2) {
    manifest_write("radio", _i ? "'requires': 'weather'" : "'conflicts': 'tv'");
    manifest_write("tv", "");
    manifest_write("weather", "'uses': ['tv', 'radio'], 'actions': " SPAWN("Most", "radio"));
    struct outcome outcome = DAVIT("soak", "--json", "plugins/weather", "--scenario", "partners");
    assert_exit(outcome, 1);
    assert_contains(outcome.out, "unknown class 'Most'");
}

TEST(plan_refuses_a_switch_that_would_rebind_a_feature) {
    mods_write("");
    experience_write("a", "'features': ['farm', 'wet']");
    experience_write("b", "'features': ['farm', 'dry']");
    assert_exit(DAVIT("plan", "a", "a"), 0);
    struct outcome outcome = DAVIT("plan", "a", "b");
    assert_exit(outcome, 1);
    assert_contains(outcome.err,
                    "'wet' stands in for the 'climate' that 'farm' requires in 'a' and not in 'b'");
}

TEST(check_finds_a_feature_that_conflicts_with_what_it_needs) {
    mods_write("");
    manifest_write("mast", "'requires': 'radio'");
    manifest_write("quiet", "'requires': 'mast', 'conflicts': 'radio'");
    struct outcome outcome = DAVIT("check", "plugins");
    assert_exit(outcome, 1);
    assert_contains(outcome.err, "'quiet' conflicts with 'radio'");
}

TEST(check_warns_of_a_mod_that_two_packs_hold) {
    file_write("plugins/one/lib/feature.json", json_of("{'name': 'lib'}"));
    file_write("plugins/two/lib/feature.json", json_of("{'name': 'lib'}"));
    experience_write("game", "'features': ['lib']");
    assert_contains(DAVIT("check", "experiences").err,
                    "two/lib is named 'lib' too, and is passed over");
}

TEST(bisect_keeps_the_provider_that_a_culprit_needs_and_finds_a_fault_in_a_joint) {
    mods_write("");
    manifest_write("farm",
                   "'requires': ['climate', 'yard'], 'uses': ['radio'], 'actions': [{'type':"
                   " 'override', 'class': 'Cart', 'field': 'Fuel.litres', 'add': 1,"
                   " 'with': ['radio']}]");
    manifest_write("yard", "'components': {'Fuel': {'litres': {'type': 'i32'}}},"
                           " 'classes': {'Cart': {'components': {'Fuel': {}}}}");
    experience_write("all", "'features': ['weather', 'wet', 'radio', 'yard', 'farm']");
    file_write("fault.txt", "spawn Cart name=cart\nexpect cart Fuel.litres == 0\n");

    struct outcome outcome =
        DAVIT("bisect", "--json", "experiences/all.json", "--script", "fault.txt");

    assert_exit(outcome, 1);
    assert_contains(outcome.out, "\"features\":[\"farm\",\"radio\"]");
}

static davit_status record_relations(const davit_value *feature, void *user) {
    for (const char *const *key = user; *key; key++) {
        DAVIT_VALUE_EACH(item, davit_values_list(feature, *key))
            record("%s:%s:%s:%s", *key, davit_values_text(item->as.items, "name", ""),
                   davit_values_text(item->as.items, "version", ""),
                   davit_values_text(item->as.items, "reason", ""));
    }
    return DAVIT_OK;
}

CHANGE_TEST(reflection_lists_them) {
    manifest_write("wet", "'version': '3', 'uses': {'name': 'radio', 'version': ['1', '2']},"
                          "'conflicts': {'name': 'dry', 'reason': 'mud'}, 'provides': 'climate'");
    assert_ok(davit_reflect(fx.world, (davit_reflect_desc){.name = "wet",
                                                           .visit = record_relations,
                                                           .user = (void *)DAVIT_NAMES(
                                                               "uses", "conflicts", "provides")}));
    assert_recorded("uses:radio:1 || 2: conflicts:dry::mud provides:climate:3:");
}
