/* Each fault is found, its script shows it again, and the corrected plugin passes. */
#include "soak.h"

#include <string.h>

static const struct fault {
    const char *feature, *code;
    const char *scenario; /* that finds it */
    const char *message;  /* a part of it */
} faults[] = {
    {"empty_remove", "field", "earlier_actors", "is 15, and 10 when empty_remove has never been"},
    {"play_write", "field", "play", "Fuel.litres of cart"},
    {"new_root", "field", "earlier_actors", "the root is a Cart"},
    {"dropped_handle", "ledger", "later_actors",
     "depot holds 1 of the ledger's entries for memory"},
    {"stray_actor", "census", "dead_actors", "the class Crate has 1 unnamed actor, and 0"},
    {"first_time", "reactivation", "reactivation",
     "is 10, and 60 when first_time is activated for"},
    {"gives_up", "order", "arrival_order", "is 10, and 15 when gives_up is activated last"},
    {"fact_order", "order", "fact_order", "lacks tag 'departing'"},
    {"static_state", "shared_state", "two_worlds", "Wear.age"},
    {"singleton", "change_failed", "two_worlds", "already running"},
    {"early_write", "rollback", "failed_action", "is 9, and 10 before"},
    {"unsaved_state", "save", "saved_game", "Wear.age is 90"},
    {"lost_timer", "save", "saved_game", "when the world has not been saved and loaded"},
    {"unfilled_list", "heap_growth", "cycles", "the heap keeps growing"},
    {"hoarder", "heap_growth", "churn", "the heap keeps growing"},
    {"hidden_event", "heap_growth", "churn", "the heap keeps growing"},
    {"leak_on_error", "heap_growth", "failed_allocation", "the heap keeps growing"},
    {"wrong_scope", "ledger_growth", "churn", "or 1.0 a round"},
    {"partial_reset", "descriptor_growth", "cycles", "descriptors keeps growing"},
    {"stray_thread", "thread_growth", "cycles", "or 1.0 a round"},
    {"stray_mapping", "mapping_growth", "cycles", "mapped memory keeps growing"},
    {"stray_body", "gauge", "survey", "physics bodies is 2, and was 1 at the start"},
    {"stuck_pause", "pause", "survey", "downloading"},
    {"resident", "resident", "survey", "mapped"},
    {"double_removal", "crash", "survey", "free"},
    {"null_component", "crash", "survey", "horn`"},
    {"kept_partner", "crash", "partners", "tick"},
    {"unchecked_memory", "crash", "failed_allocation", "in `switch one`"},
    {"endless_wait", "hang", "survey", "hung for 1 s"},
};

static const char *program_for(const struct fault *fault) {
    return strcmp(fault->code, "gauge") ? DAVIT_TEST_PROGRAM : SOAK_GAME;
}

/* Only what is meant to run out is given little time, so a slow machine fails nothing else. */
static const char *timeout_for(const struct fault *fault) {
    return !strcmp(fault->code, "hang") || !strcmp(fault->code, "pause") ? "1" : "60";
}

static void assert_finding(const cJSON *report, const char *code, const char *feature) {
    ck_assert_int_eq(count_of(report, "findings"), 1);
    ck_assert_str_eq(text_in(item_of(report, "findings", 0), "code"), code);
    ck_assert_str_eq(text_in(item_of(report, "findings", 0), "feature"), feature);
}

TEST(a_changed_root_has_a_cure_of_its_own) {
    const cJSON *report =
        report_of(soak_run(DAVIT_TEST_PROGRAM, DAVIT_NAMES(FAULTY("new_root"), "--json",
                                                           "--scenario", "earlier_actors")),
                  1);

    assert_contains(text_in(item_of(report, "findings", 0), "cure"), "old owner or root back");
}

TEST_EACH(a_fault_is_found_and_its_script_shows_it_until_it_is_corrected, LENGTH(faults)) {
    const struct fault *fault = &faults[_i];
    const char *program = program_for(fault);

    const cJSON *report = report_of(
        soak_run(program, DAVIT_NAMES(text_of(FAULTY("%s"), fault->feature), "--json", "--scenario",
                                      fault->scenario, "--timeout", timeout_for(fault))),
        1);
    const cJSON *finding = item_of(report, "findings", 0);
    const cJSON *replayed =
        report_of(RUN(program, "soak", "--json", "--timeout", timeout_for(fault), "--replay",
                      text_in(finding, "replay")),
                  1);

    assert_finding(report, fault->code, fault->feature);
    assert_contains(text_in(finding, "message"), fault->message);
    ck_assert_str_eq(text_in(finding, "scenario"), fault->scenario);
    assert_finding(replayed, fault->code, fault->feature);
    report_of(soak_run(program, DAVIT_NAMES("--json", "--replay", text_in(finding, "replay"),
                                            "--path", FIXED(""))),
              0);
}

/* Failing every allocation takes long, and the replays above have failed the ones that matter. */
TEST_EACH(the_corrected_twin_passes, LENGTH(faults)) {
    const struct fault *fault = &faults[_i];
    const char *shard = strcmp(fault->scenario, "failed_allocation") ? "1/1" : "1/16";

    const cJSON *report = report_of(
        soak_run(program_for(fault), DAVIT_NAMES(text_of(FIXED("%s"), fault->feature), "--json",
                                                 "--scenario", fault->scenario, "--shard", shard)),
        0);

    ck_assert_int_eq(count_of(report, "findings"), 0);
    const cJSON *target = item_of(report, "targets", 0);
    ck_assert_str_eq(
        text_in(item_of(target, "scenarios", count_of(target, "scenarios") - 1), "name"),
        fault->scenario);
}

TEST(a_load_is_soaked_only_for_a_feature_that_says_that_it_is_saveable) {
    const cJSON *report =
        report_of(SOAK(FAULTY("static_state"), "--json", "--scenario", "saved_game"), 0);

    ck_assert_int_eq(count_of(item_of(report, "targets", 0), "scenarios"), 1);
}

TEST(a_saveable_feature_is_not_blamed_for_what_a_load_does_to_its_ground) {
    file_write("paint/feature.json",
               json_of("{'name': 'paint', 'saveable': true, 'requires': ['static_state']}"));

    const cJSON *report = report_of(
        SOAK(temp_path("paint"), "--path", FIXED(""), "--json", "--scenario", "saved_game"), 0);

    ck_assert_int_eq(count_of(item_of(report, "targets", 0), "scenarios"), 2);
}

TEST(a_saveable_feature_survives_loads_in_walks_under_faults_and_beside_a_games_actors) {
    report_of(soak_run(SOAK_GAME, DAVIT_NAMES(FIXED("lost_timer"), "--json", "--scenario",
                                              "saved_game", "--scenario", "random_walk")),
              0);
    report_of(
        SOAK(FIXED("lost_timer"), "--json", "--scenario", "failed_allocation", "--shard", "1/32"),
        0);
}

TEST(reliance_on_activation_order_is_found_among_the_features_of_an_experience) {
    const char *windy = DAVIT_TEST_FIXTURES "/soak/experiences/windy.json";

    const cJSON *faulty =
        report_of(SOAK(windy, "--path", FAULTY(""), "--json", "--scenario", "activation_order"), 1);
    const char *script = text_in(item_of(faulty, "findings", 0), "replay");

    assert_finding(faulty, "order", "activation_order");
    assert_finding(report_of(SOAK("--replay", script, "--json"), 1), "order", "activation_order");
    report_of(SOAK("--replay", script, "--path", FIXED(""), "--json"), 0);
    report_of(SOAK(windy, "--path", FIXED(""), "--json", "--scenario", "activation_order"), 0);
}

TEST_EACH(what_was_never_used_is_only_a_warning, 2) {
    const char *name = _i ? "never_ran" : "never_attached";

    const cJSON *faulty =
        report_of(SOAK(text_of(FAULTY("%s"), name), "--json", "--scenario", "survey"), 0);
    const cJSON *fixed =
        report_of(SOAK(text_of(FIXED("%s"), name), "--json", "--scenario", "survey"), 0);

    assert_finding(faulty, name, name);
    ck_assert_str_eq(text_in(item_of(faulty, "findings", 0), "level"), "warning");
    ck_assert_int_eq(count_of(fixed, "findings"), 0);
}

TEST(the_classic_faults_cannot_be_made_with_what_the_host_gave) {
    const cJSON *report = report_of(SOAK(HONEST "/careless", "--json"), 0);

    ck_assert_int_eq(count_of(report, "findings"), 0);
}

TEST(a_fault_is_reported_once_with_the_shortest_script) {
    const cJSON *report = report_of(SOAK(FAULTY("empty_remove"), "--json", "--seed", "42"), 1);

    assert_finding(report, "field", "empty_remove");
    const char *script = text_in(item_of(report, "findings", 0), "script");
    assert_contains(script, "seed 42\n");
    ck_assert_str_eq(strstr(script, "activate yard"), "activate yard\n"
                                                      "spawn Cart name=cart2\n"
                                                      "activate empty_remove\n"
                                                      "deactivate empty_remove\n"
                                                      "compare without empty_remove\n");
}

TEST(a_leak_is_blamed_on_the_feature_that_has_it_and_not_on_its_dependant) {
    file_write("innocent/feature.json", json_of("{'name': 'innocent', 'requires': ['hoarder']}"));

    const cJSON *report =
        report_of(SOAK("innocent", "--path", FAULTY(""), "--json", "--scenario", "churn"), 1);

    assert_finding(report, "heap_growth", "hoarder");
}

TEST(a_manifests_script_takes_soak_where_it_would_not_go_by_itself) {
    file_write("plain/feature.json",
               json_of("{'name': 'plain', 'requires': ['yard'], 'soak': {'script': 'play.txt'}}"));
    file_write("plain/play.txt", "# As a player would.\r\nspawn Cart name=mine\r\nfly mine\r\n");

    const cJSON *report = report_of(SOAK("plain", "--json"), 1);

    assert_contains(text_in(item_of(report, "findings", 0), "message"), "unknown command 'fly'");
}

TEST(an_image_that_the_manifest_keeps_mapped_is_no_finding) {
    file_copy(FAULTY("resident/resident.so"), "pinned/pinned.so");
    file_write("pinned/feature.json",
               json_of("{'name': 'pinned', 'library': 'pinned', 'keep_mapped': true}"));

    report_of(SOAK("pinned", "--json", "--scenario", "cycles", "--scenario", "reload"), 0);
}
