/* The command line of `davit soak`, and its reports. */
#include "soak.h"

static const char *write_project(void) {
    file_write(
        "my game/plugins/lamps/feature.json",
        json_of("{'name': 'lamps', 'requires': ['yard'], 'soak': {'script': 'play.txt'},"
                " 'components': {'Lamp': {'glow': {'type': 'vec3'}, 'by': {'type': 'actor'},"
                "   'hue': {'type': 'name'}, 'lit': {'type': 'bool'}, 'id': {'type': 'u64'}}},"
                " 'actions': [{'type': 'add_components', 'class': 'Cart',"
                "   'components': {'Lamp': {}}, 'when': ['crewed', 'dark']}]}"));
    file_write("my game/plugins/lamps/play.txt",
               "spawn Cart\nspawn Cart name=c\nready c dark\ntick\n");
    file_write("my game/experiences/day.json", "{}");
    return file_write("my game/experiences/night.json", json_of("{'features': ['lamps']}"));
}

TEST(a_feature_of_pure_data_passes_with_a_short_summary) {
    write_project();

    struct outcome outcome = SOAK("my game/plugins/lamps/");

    assert_exit(outcome, 0);
    assert_contains(outcome.out, "lamps: ok, ");
    assert_contains(outcome.out, " 16 cycles at ");
    assert_contains(outcome.out, "0 findings and 0 warnings in ");
    ck_assert_str_eq(outcome.err, "");
    ck_assert_int_eq(folder_count("."), 1);
}

TEST(an_experience_is_soaked_after_each_of_its_features) {
    write_project();

    const cJSON *report = report_of(
        SOAK("my game", "--json", "--scenario", "random_walk", "--scenario", "server_and_client"),
        0);

    const char *const names[] = {"day", "yard", "lamps", "night"};
    ck_assert_int_eq(count_of(report, "targets"), LENGTH(names));
    for (int i = 0; i < LENGTH(names); i++)
        ck_assert_str_eq(text_in(item_of(report, "targets", i), "name"), names[i]);
}

TEST(a_broadcast_carries_its_payload_and_says_what_is_wrong_with_one) {
    file_write("mods/a/feature.json",
               json_of("{'name': 'a', 'events': {'horn': {'fields': {'notes': {'type': 'list',"
                       " 'of': 'text'}}}}}"));
    file_write("horn.txt", "activate a\nactivate null_component\nspawn Cart\n"
                           "broadcast horn notes=[\"do re\", \"mi\"]\nbroadcast horn nots=[]\n");

    struct outcome outcome = SOAK("--replay", "horn.txt", "--path", "mods", "--path", FIXED(""));

    assert_exit(outcome, 0);
    assert_contains(outcome.err,
                    "\"mi\"]\n> broadcast horn nots=[]\n    the event 'horn' has no field");
}

TEST(a_game_soaks_its_built_in_feature_by_name) {
    const cJSON *report =
        report_of(soak_run(SOAK_GAME, DAVIT_NAMES("engine", "--json", "--scenario", "cycles")), 0);

    ck_assert_str_eq(text_in(item_of(report, "targets", 0), "kind"), "feature");
    assert_that(number_in(report, "cycles") >= 16);
}

/* The whole campaigns are in the manual; this is a slice of them. */
TEST(stock_features_that_shoot_and_draw_random_numbers_raise_no_alarm) {
    const cJSON *report =
        report_of(SOAK(DAVIT_TEST_STOCK "/plugins/weapons", DAVIT_TEST_STOCK "/plugins/horde",
                       "--json", "--scenario", "play", "--scenario", "random_walk"),
                  0);

    ck_assert_int_eq(count_of(report, "targets"), 2);
}

TEST(an_experience_is_not_warned_about_one_that_its_play_switches_to) {
    const cJSON *report = report_of(
        SOAK(DAVIT_TEST_STOCK "/experiences/capture.json", "--json", "--scenario", "survey"), 0);

    ck_assert_int_eq(count_of(report, "findings"), 0);
}

TEST(an_experience_is_warned_about_an_action_of_its_own) {
    const char *facts = "'f'";
    for (int i = 0; i < 70; i++) facts = text_of("%s, 'f%d'", facts, i); /* more than soak states */
    file_write("picky.json",
               json_of(text_of("{'features': ['yard'], 'actions': [{'type': 'add_components',"
                               " 'class': 'Cart', 'components': {'Fuel': {}}, 'when': [%s]}]}",
                               facts)));

    const cJSON *report = report_of(SOAK("picky.json", "--json", "--scenario", "survey"), 0);

    ck_assert_int_eq(count_of(report, "findings"), 1);
    ck_assert_str_eq(text_in(item_of(report, "findings", 0), "code"), "never_attached");
    ck_assert_str_eq(text_in(item_of(report, "findings", 0), "feature"), "picky");
}

TEST(a_stock_feature_survives_failed_allocations) {
    const cJSON *report = report_of(SOAK(DAVIT_TEST_STOCK "/plugins/gameplay", "--json",
                                         "--scenario", "failed_allocation", "--shard", "3/48"),
                                    0);

    assert_that(number_in(report, "faults") > 10);
}

TEST(a_finding_is_told_with_its_cure_its_script_and_the_way_to_replay_it) {
    struct outcome outcome = SOAK(apart(FAULTY("gives_up")), "--scenario", "arrival_order");

    assert_exit(outcome, 1);
    assert_contains(outcome.out, "gives_up: FAILED");
    assert_contains(outcome.out, "[order]\n    cure: wait with `when`");
    assert_contains(outcome.out, "    | compare last gives_up\n");
    assert_contains(outcome.out, "soak --replay ");
}

static double count_faults(const char *shard) {
    return number_in(report_of(SOAK(apart(FIXED("singleton")), "--json", "--scenario",
                                    "failed_action", "--faults", "--shard", shard),
                               0),
                     "faults");
}

TEST(shards_share_the_work_out) {
    double whole = count_faults("1/1");
    coverage_stop();
    double first = count_faults("1/2");
    double second = count_faults("2/2");

    assert_that(first > 0 && second > 0 && first + second == whole);
}

/* What is found, without the files that it is kept in. */
static const char *findings_with(const char *jobs) {
    const cJSON *report = report_of(SOAK(apart(FAULTY("gives_up")), apart(FAULTY("client_leak")),
                                         apart(FAULTY("first_time")), "--json", "--jobs", jobs,
                                         "--scenario", "reactivation", "--scenario",
                                         "arrival_order", "--scenario", "server_and_client"),
                                    1);
    const char *all = text_of("%g scripts\n", number_in(report, "scripts"));
    for (int i = 0; i < count_of(report, "findings"); i++) {
        const cJSON *finding = item_of(report, "findings", i);
        all = text_of("%s%s: %s\n%s", all, text_in(finding, "scenario"),
                      text_in(finding, "message"), text_in(finding, "script"));
    }
    ck_assert_int_ge(count_of(report, "findings"), 3);
    return all;
}

TEST(the_number_of_jobs_changes_neither_the_findings_nor_their_order) {
    const char *alone = findings_with("1");
    coverage_stop();

    ck_assert_str_eq(findings_with("7"), alone);
}

TEST(exactly_one_shard_has_a_finding) {
    int failed = 0;
    for (int shard = 1; shard <= 3; shard++)
        failed += SOAK(apart(FAULTY("stray_actor")), "--scenario", "later_actors", "--shard",
                       text_of("%d/3", shard))
                      .status;

    ck_assert_int_eq(failed, 1);
}

TEST(junit_has_a_case_for_each_scenario_and_escapes_what_it_quotes) {
    file_write("odd/feature.json", "{\"name\": \"odd\", \"soak\": {\"script\": \"play.txt\"}}");
    file_write("odd/play.txt", "<\xc3\xa9&\xff>\n");

    assert_exit(SOAK(GROUND "/yard", "odd", "--scenario", "play", "--junit", "out.xml"), 1);

    const char *xml = file_read("out.xml", NULL);
    assert_contains(xml, "<testsuite name=\"yard\" tests=\"2\" failures=\"0\">");
    assert_contains(xml, "<testcase classname=\"yard\" name=\"play\" time=\"");
    assert_contains(xml, "<testsuite name=\"odd\" tests=\"1\" failures=\"1\">");
    assert_contains(xml,
                    "<failure type=\"change_failed\" message=\"`&#60;\xc3\xa9&#38;?&#62;` failed");
}

TEST_EACH(a_target_that_cannot_be_soaked_is_a_finding_that_says_why, 7) {
    static const char *const cases[][3] = {{"nowhere", "unknown_name", "nowhere"},
                                           {"no/such", "absent", "no such feature folder"},
                                           {"empty", "absent", "holds no feature.json"},
                                           {"broken", "syntax", "feature.json"},
                                           {"typo.json", "unknown_name", "did you mean 'yard'"},
                                           {"needy", "change_failed", "missing"},
                                           {"twins/copy", "duplicate", "hidden by another"}};
    folder_make("empty");
    file_write("broken/feature.json", "{");
    file_write("typo.json", json_of("{'features': ['yrad']}"));
    file_write("needy/feature.json", json_of("{'name': 'needy', 'requires': ['missing']}"));
    file_write("twins/copy/feature.json", json_of("{'name': 'twin'}"));
    file_write("twins/twin/feature.json", json_of("{'name': 'twin'}"));

    const cJSON *finding = item_of(report_of(SOAK(cases[_i][0], "--json"), 1), "findings", 0);

    ck_assert_str_eq(text_in(finding, "code"), cases[_i][1]);
    assert_contains(text_in(finding, "message"), cases[_i][2]);
}

TEST_EACH(wrong_usage_is_refused_with_its_cause, 8) {
    static const char *const cases[][3] = {{"--shard", "3/2", "with I from 1 to N"},
                                           {"--shard", "0/2", "with I from 1 to N"},
                                           {"--shard", "2", "takes I/N"},
                                           {"--cycles", "0", "at least 1"},
                                           {"--actors", "0", "from 1 to"},
                                           {"--jobs", "0", "from 1 to"},
                                           {"--scenario", "cycels", "did you mean 'cycles'"},
                                           {"--replay", "file", "takes no target"}};

    struct outcome outcome = SOAK(GROUND "/yard", cases[_i][0], cases[_i][1]);

    assert_exit(outcome, 2);
    assert_contains(outcome.err, cases[_i][2]);
}

TEST_EACH(a_script_that_makes_no_sense_does_not_pass, 8) {
    static const char *const lines[] = {"compare sideways\n", "fail often\n", "experience\n",
                                        "repeat\n",           "jump\n",       "jump 1000001\n",
                                        "send hit force=1\n", "unload\n"};

    const cJSON *report =
        report_of(SOAK("--json", "--replay", file_write("bad.txt", lines[_i])), 1);

    ck_assert_str_eq(text_in(item_of(report, "findings", 0), "code"), "change_failed");
}

TEST(files_that_cannot_be_opened_are_named) {
    struct outcome replay = SOAK("--replay", "missing.txt");
    struct outcome junit = SOAK(GROUND "/yard", "--junit", "missing/out.xml");

    assert_exit(replay, 1);
    assert_contains(replay.err, "cannot read missing.txt");
    assert_exit(junit, 1);
    assert_contains(junit.err, "cannot write missing/out.xml");
}

TEST(an_interrupt_ends_it_with_a_report_and_leaves_no_files) {
    const char *shell =
        "TMPDIR=. \"$0\" soak \"$1\" --json --cycles 1000000000 &"
        "until [ -d davit-soak-* ]; do sleep 0.01; done; sleep 0.1; kill $!; wait $!";

    struct outcome outcome = RUN("/bin/sh", "-c", shell, DAVIT_TEST_PROGRAM, GROUND "/yard");

    assert_that(cJSON_IsTrue(cJSON_GetObjectItem(report_of(outcome, 1), "interrupted")));
    ck_assert_int_eq(folder_count("."), 0);
}

TEST(paths_that_differ_only_in_case_are_both_searched) {
    file_write("a/hull/feature.json", json_of("{'name': 'hull'}"));
    file_write("A/mast/feature.json", json_of("{'name': 'mast'}"));
    file_write("plugins/ship/feature.json",
               json_of("{'name': 'ship', 'requires': ['hull', 'mast']}"));

    assert_exit(SOAK("plugins/ship", "--path", "a", "--path", "A", "--scenario", "random_walk"), 0);
}

static void write_scripted(const char *folder, const char *script) {
    file_write(text_of("%s/plugins/kiln/feature.json", folder),
               json_of("{'name': 'kiln', 'classes': {'Kiln': {}}, 'soak': {'script': 's.txt'}}"));
    file_write(text_of("%s/plugins/kiln/s.txt", folder), script);
}

TEST(a_line_of_the_manifests_script_that_fails_is_warned_of) {
    write_scripted("game", "spawn Kiln\nspawn Klin\n");

    struct outcome outcome = SOAK("game", "--scenario", "own_script");

    assert_exit(outcome, 0);
    assert_contains(outcome.out, "`spawn Klin` failed, so it tests nothing: unknown class 'Klin'");
}

TEST(a_path_with_a_newline_serves_a_feature_and_is_refused_for_an_experience) {
    write_scripted("a\tb\nc", "spawn Kiln\n");
    file_write("a\tb\nc/experiences/day.json", json_of("{'features': ['kiln']}"));

    const cJSON *report = report_of(SOAK("--json", "a\tb\nc", "--scenario", "own_script"), 1);

    ck_assert_int_eq(count_of(report, "findings"), 1);
    assert_contains(text_in(item_of(report, "findings", 0), "message"),
                    "day.json: its path has a control character");
}
