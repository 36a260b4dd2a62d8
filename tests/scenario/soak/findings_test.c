/* What is a finding and what is not, and whose it is. */
#include "soak.h"

#include <string.h>

TEST(a_changed_root_has_a_cure_of_its_own) {
    const cJSON *report =
        report_of(soak_run(DAVIT_TEST_PROGRAM, DAVIT_NAMES(apart(FAULTY("new_root")), "--json",
                                                           "--scenario", "earlier_actors")),
                  1);

    assert_contains(text_in(item_of(report, "findings", 0), "cure"), "old owner or root back");
}

TEST(what_a_load_loses_is_only_a_warning_unless_the_feature_says_that_it_is_saveable) {
    const cJSON *report =
        report_of(SOAK(apart(FAULTY("static_state")), "--json", "--scenario", "save_and_load"), 0);

    assert_finding(report, "save", "static_state");
    ck_assert_str_eq(text_in(item_of(report, "findings", 0), "level"), "warning");
    ck_assert_str_eq(text_in(item_of(report, "findings", 0), "topic"), "Wear.age");
}

TEST(caches_that_fill_rand_and_what_the_c_library_keeps_raise_no_alarm) {
    ck_assert_int_eq(count_of(report_of(SOAK(HONEST "/suspicious", "--json"), 0), "findings"), 0);
}

TEST_EACH(a_fault_on_a_failure_path_is_found_without_being_asked_for, 2) {
    const char *name = _i ? "leak_on_error" : "unchecked_memory";
    coverage_stop();

    const cJSON *report = report_of(SOAK(apart(text_of(FAULTY("%s"), name)), "--json"), 1);

    assert_finding(report, _i ? "heap_growth" : "crash", name);
    ck_assert_str_eq(text_in(item_of(report, "findings", 0), "scenario"), "failed_allocation");
}

TEST(the_keys_and_kinds_of_a_payload_are_learnt_from_its_reader) {
    const cJSON *report =
        report_of(SOAK(apart(FAULTY("payload_leak")), "--json", "--scenario", "varied_values"), 1);

    const char *script = text_in(item_of(report, "findings", 0), "script");
    assert_contains(script, "send ram by:actor=");
    assert_contains(script, " byte_force:f64=30 side:text=soak\n");
}

TEST(the_callbacks_that_never_ran_are_named_beside_ok) {
    struct outcome unused = SOAK(apart(FAULTY("never_ran")), "--scenario", "play");
    const cJSON *used =
        report_of(SOAK(apart(FIXED("never_ran")), "--scenario", "play", "--json"), 0);

    assert_contains(unused.out, " scripts\n  never ran: tick: count_carts (");
    assert_contains(unused.out, "/never_ran.c:4)\n");
    ck_assert_str_eq(cJSON_GetObjectItem(item_of(used, "targets", 0), "never_ran")->string,
                     "never_ran");
    ck_assert_int_eq(count_of(item_of(used, "targets", 0), "never_ran"), 0);
}

TEST(a_timer_that_lasts_minutes_is_no_leak_and_an_event_that_ends_its_listener_has_run) {
    const cJSON *report = report_of(SOAK(HONEST "/wrecker", "--json", "--scenario", "churn"), 0);

    ck_assert_int_eq(count_of(report, "findings"), 0);
}

TEST(a_crash_has_a_stack_that_shows_who_called) {
    const cJSON *finding = item_of(
        report_of(SOAK(apart(FAULTY("left_callback")), "--json", "--scenario", "left_behind"), 1),
        "findings", 0);

    assert_contains(cJSON_GetStringValue(item_of(finding, "stack", 0)), "lunch (");
    assert_contains(cJSON_GetStringValue(item_of(finding, "stack", 1)), "/siren.c:");
}

static const char *where_in_copy(const char *strip_option) {
    file_copy(FAULTY("second_world/second_world.so"), "bare/bare.so");
    file_write("bare/feature.json", json_of("{'name': 'bare', 'library': 'bare'}"));
    assert_exit(RUN("/usr/bin/env", "strip", strip_option, "bare/bare.so"), 0);
    const cJSON *finding =
        item_of(report_of(SOAK("bare", "--json", "--scenario", "two_worlds"), 1), "findings", 0);
    assert_contains(text_in(finding, "where"), "bare.so+0x");
    return cJSON_GetStringValue(item_of(finding, "stack", 0));
}

TEST(without_debug_information_a_finding_has_the_function_or_else_the_offset) {
    assert_contains(where_in_copy("--strip-debug"), "activate (bare.so+0x");
    ck_assert_int_eq(strncmp(where_in_copy("--strip-all"), "bare.so+0x", 10), 0);
}

TEST(a_saveable_feature_is_not_blamed_for_what_a_load_does_to_its_ground) {
    file_write("paint/feature.json",
               json_of("{'name': 'paint', 'saveable': true, 'requires': ['static_state']}"));

    const cJSON *report = report_of(
        SOAK(temp_path("paint"), "--path", FIXED(""), "--json", "--scenario", "save_and_load"), 0);

    ck_assert_int_eq(count_of(item_of(report, "targets", 0), "scenarios"), 2);
}

TEST(a_saveable_feature_survives_loads_in_walks_under_faults_and_beside_a_games_actors) {
    report_of(soak_run(SOAK_GAME, DAVIT_NAMES(apart(FIXED("lost_timer")), "--json", "--scenario",
                                              "save_and_load", "--scenario", "random_walk")),
              0);
    report_of(SOAK(apart(FIXED("lost_timer")), "--json", "--scenario", "failed_allocation",
                   "--shard", "1/32"),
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
        report_of(SOAK(apart(text_of(FAULTY("%s"), name)), "--json", "--scenario", "survey"), 0);
    const cJSON *fixed =
        report_of(SOAK(apart(text_of(FIXED("%s"), name)), "--json", "--scenario", "survey"), 0);

    assert_finding(faulty, name, name);
    ck_assert_str_eq(text_in(item_of(faulty, "findings", 0), "level"), "warning");
    ck_assert_int_eq(count_of(fixed, "findings"), 0);
}

TEST(the_classic_faults_cannot_be_made_with_what_the_host_gave) {
    const cJSON *report = report_of(SOAK(HONEST "/careless", "--json"), 0);

    ck_assert_int_eq(count_of(report, "findings"), 0);
}

TEST(a_fault_is_reported_once_with_the_shortest_script) {
    coverage_stop();
    const cJSON *report =
        report_of(SOAK(apart(FAULTY("empty_remove")), "--json", "--seed", "42"), 1);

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
