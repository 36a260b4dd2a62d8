/* `davit check`. */
#include "dialogue.h"

#include <string.h>
#include <unistd.h>

static void write_json(const char *path, const char *text) {
    file_write(path, json_of(text));
}

/* Gives "CODE:FEATURE:LEAF" for each finding, and holds "ok" against the exit status. */
static const char *findings_of(struct outcome outcome, int status) {
    assert_exit(outcome, status);
    const cJSON *json = json_parsed(outcome.out);
    assert_that(cJSON_IsTrue(cJSON_GetObjectItem(json, "ok")) == !status);
    record_clear();
    for (const cJSON *item = cJSON_GetObjectItem(json, "findings")->child; item;
         item = item->next) {
        const char *slash = strrchr(text_at(item, "file"), '/');
        assert_that(*text_at(item, "message"));
        record("%s:%s:%s", text_at(item, "code"), text_at(item, "feature"),
               slash ? slash + 1 : text_at(item, "file"));
    }
    return record_text();
}

#define CHECK(...) DAVIT("check", "--json", "--path", PROJECT "/plugins", __VA_ARGS__)

TEST_EACH(each_kind_of_good_subject_passes_alone, 6) {
    static const char *const subjects[] = {
        NIGHT,
        PROJECT "/experiences/sets/after_dark.json",
        PROJECT "/levels/depot.json",
        PROJECT "/plugins/armour/",
        PROJECT "/plugins/lamps/feature.json",
        PROJECT "/plugins",
    };

    ck_assert_str_eq(findings_of(DAVIT("check", "--json", subjects[_i]), 0), "");
}

TEST(a_tree_is_checked_whole_and_summed_up) {
    struct outcome outcome = DAVIT("check", PROJECT);

    assert_exit(outcome, 1);
    assert_contains(outcome.err, "typo.json:1:24: features[1]: unknown feature 'armuor'");
    ck_assert_str_eq(outcome.out, "checked 5 feature folders and 6 files: 1 error, 0 warnings\n");
}

TEST(all_faults_are_found_and_each_is_said_once) {
    write_json(
        "plugins/odd/feature.json",
        "{'name': 'odd', 'colour': 1, 'requires': ['yard'], 'actions': ["
        "{'type': 'add_components', 'class': 'Crat', 'components': {'Fuel': {'litres': 0.5}}}]}");
    write_json("experiences/a.json", "{'features': ['odd', 'absent'], 'pawn': 'Cart', "
                                     "'default_pawn': 'Nobody', 'actions': [{'type': 'dance'}]}");
    write_json("experiences/b.json", "{'features': ['odd']}");
    write_json("experiences/c.json", "{'features': [}");

    const char *found = findings_of(CHECK("."), 1);

    ck_assert_int_eq(count_of(found, ":odd:feature.json"), 3);
    ck_assert_int_eq(count_of(found, "::a.json"), 4);
    ck_assert_int_eq(count_of(found, "syntax::c.json"), 1);
    ck_assert_int_eq(count_of(found, ".json"), 8);
}

TEST(sets_and_levels_are_checked_with_those_that_use_them) {
    write_json("experiences/e.json", "{'features': ['yard'], 'action_sets': ['more.json']}");
    write_json("experiences/more.json", "{'actions': [{'type': 'spawn_actors', 'class': 'Cart'},"
                                        "{'type': 'load_level', 'path': '../levels/l.json'}]}");
    write_json("levels/l.json", "{'actors': [{'class': 'Cart'}, {'class': 'Sample'}]}");

    ck_assert_str_eq(findings_of(CHECK("."), 1), "missing_requires::l.json");
    ck_assert_str_eq(findings_of(CHECK("levels"), 0), "");
}

TEST(an_experience_deep_in_a_project_is_not_taken_for_an_action_set) {
    folder_make("plugins");
    write_json("modes/slow/e.json", "{'features': ['yard'], 'default_pawn': 'Cart'}");

    ck_assert_str_eq(findings_of(CHECK("modes"), 0), "");
}

TEST(an_experience_deep_in_a_project_is_known_by_its_waivers) {
    folder_make("plugins");
    write_json("modes/slow/e.json", "{'features': ['yard'], 'allow_conflicts': ['yard', 'lamps']}");

    ck_assert_str_eq(findings_of(CHECK("modes"), 0), "");
}

TEST(a_features_level_may_use_only_what_the_feature_requires) {
    write_json("plugins/town/feature.json",
               "{'name': 'town', 'actions': [{'type': 'load_level', 'path': 'l.json'}]}");
    write_json("plugins/town/l.json", "{'actors': [{'class': 'Cart'}]}");
    write_json("experiences/e.json", "{'features': ['yard', 'town']}");

    ck_assert_str_eq(findings_of(CHECK("e"), 1), "missing_requires:town:l.json");
}

TEST(the_names_of_an_unreadable_feature_are_not_called_unknown) {
    write_json("plugins/torn/feature.json", "{'name': 'torn', 'classes': {'Rag'");
    write_json("experiences/e.json",
               "{'features': ['torn'], 'actions': [{'type': 'spawn_actors', 'class': 'Rag'}]}");

    ck_assert_int_eq(count_of(findings_of(CHECK("e"), 1), ".json"), 1);
    assert_contains(record_text(), "syntax:");
}

TEST(a_level_alone_has_its_faults_found) {
    write_json("l.json", "{'actors': [{'class': 'Crat'}, {'class': 'Cart', 'owner': 'nobody'}]}");

    ck_assert_str_eq(findings_of(CHECK("l.json"), 1), "unknown_name::l.json unknown_name::l.json");
}

TEST(a_fault_that_only_one_role_has_is_found_and_says_so) {
    write_json("plugins/view/feature.json",
               "{'name': 'view', 'roles': ['client'], 'classes': {'Camera': {}}}");
    write_json("experiences/e.json",
               "{'features': ['view'], 'actions': [{'type': 'spawn_actors', 'class': 'Camera'}]}");

    struct outcome outcome = DAVIT("check", "e");

    assert_exit(outcome, 1);
    assert_contains(outcome.err, "'Camera'");
    assert_contains(outcome.err, "(in a server world)");
    ck_assert_int_eq(count_of(outcome.err, "\n"), 1);
}

#define PLATE(values, more)                                                                        \
    "{'type': 'add_components', 'class': 'Cart', 'components': {'Plating': " values "}" more "}"
#define SET(value) "{'type': 'override', 'setting': 'speed', 'set': " value "}"

TEST_EACH(only_a_ranking_that_a_name_decides_is_warned_of, 5) {
    static const char *const cases[][2] = {
        {PLATE("{'thickness': 9}", ""), "tie::e.json"},
        {PLATE("{'thickness': 9}", ", 'priority': 1"), ""},
        {PLATE("{'thickness': 2}", ""), ""},
        {SET("2"), "tie:tuner:feature.json"},
        {SET("1"), ""},
    };
    write_json("plugins/tuner/feature.json",
               "{'name': 'tuner', 'settings': {'speed': {'type': 'f64'}},"
               " 'actions': [" SET("1") "]}");
    write_json("experiences/e.json",
               text_of("{'features': ['armour', 'tuner'], 'actions': [%s]}", cases[_i][0]));

    ck_assert_str_eq(findings_of(CHECK("experiences/e.json"), 0), cases[_i][1]);
}

TEST_EACH(a_plugin_that_crashes_or_hangs_is_a_finding_and_the_rest_is_still_checked, 4) {
    static const char *const traps[][2] = {{"TRAP_AT=open", "crashed (Segmentation fault)"},
                                           {"TRAP_AT=register", "crashed (Aborted)"},
                                           {"TRAP_AT=exit", "ended the process"},
                                           {"TRAP_AT=hang", "hung for 2 s"}};
    write_json("plugins/user/feature.json", "{'name': 'user', 'requires': ['trap'], 'classes': "
                                            "{'Pit': {'extends': 'Snare'}}}");
    write_json("plugins/wrong/feature.json",
               "{'name': 'wrong', 'classes': {'Pit': {'extends': 'Nothing'}}}");

    struct outcome outcome = command_run((struct command){
        ARGUMENTS("check", "plugins", "--json", "--path", BUILT, "--timeout", _i == 3 ? "2" : "60"),
        .environment = DAVIT_NAMES(traps[_i][0])});

    ck_assert_str_eq(findings_of(outcome, 1),
                     "bad_library:trap:trap.so unknown_name:wrong:feature.json");
    assert_contains(outcome.out, traps[_i][1]);
}

TEST(names_from_a_plugin_are_known_and_nothing_is_activated) {
    write_json("e.json",
               "{'features': ['trap'], 'actions': [{'type': 'spawn_actors', 'class': 'Snare'}]}");

    struct outcome outcome =
        command_run((struct command){ARGUMENTS("check", "e.json", "--json", "--path", BUILT),
                                     .environment = DAVIT_NAMES("TRAP_AT=activate")});

    ck_assert_str_eq(findings_of(outcome, 0), "");
}

TEST(a_path_with_nothing_to_check_is_a_finding) {
    folder_make("empty");

    ck_assert_str_eq(findings_of(CHECK("absent", "empty"), 1), "io::absent absent::empty");
}

TEST(a_walk_passes_over_other_tools_files_and_survives_a_loop) {
    write_json("tree/experiences/e.json", "{}");
    write_json("tree/CMakePresets.json", "{'version': 6}");
    write_json("tree/.vscode/settings.json", "{'tabs': 4}");
    write_json("tree/plugins/f/feature.json", "{'name': 'f'}");
    write_json("tree/plugins/f/data.json", "[1]");
    assert_that(!symlink("..", temp_path("tree/experiences/up")));

    ck_assert_str_eq(DAVIT("check", "tree").out,
                     "checked 1 feature folder and 1 file: 0 errors, 0 warnings\n");
}

TEST_EACH(a_rename_that_can_have_no_effect_is_a_fault, 9) {
    static const char *const cases[][3] = {
        {"'Old': 'Sign', 'Old.a': 'Sign.words', 'Van': 'yard:Cart', 'Gone': 'far:Away'", "", ""},
        {"'Post': 'Sign'", "ambiguous_name", "renames.Post: the old name is still defined"},
        {"'yard:Fuel': 'Sign'", "ambiguous_name", "the old name is still defined"},
        {"'Sign.size': 'Sign.words'", "ambiguous_name", "the old name is still defined"},
        {"'Old': 'Sing'", "unknown_name", "did you mean 'signs:Sign'?"},
        {"'Old': 'yard:Crat'", "unknown_name", "unknown class or component type 'yard:Crat'"},
        {"'Sign.a': 'Sign.wrods'", "unknown_name", "did you mean 'words'?"},
        {"'Sing.a': 'Sing.words'", "unknown_name", "'signs:Sing'"},
        {"'yard:Fuel.a': 'yard:Fuel.litres'", "invalid", "only the feature that defines"}};
    write_json(
        "signs/feature.json",
        text_of("{'name': 'signs', 'requires': ['yard'], 'renames': {%s}, 'components':"
                " {'Post': {}, 'Sign': {'words': {'type': 'i32'}, 'size': {'type': 'i32'}}}}",
                cases[_i][0]));

    struct outcome outcome = CHECK("signs");

    ck_assert_str_eq(findings_of(outcome, _i > 0),
                     _i ? text_of("%s:signs:feature.json", cases[_i][1]) : "");
    assert_contains(outcome.out, cases[_i][2]);
}
