/* Each fault is found, at its line if it has one; its script shows it again; and the corrected
 * plugin passes. */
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
    {"unsaved_state", "save", "save_and_load", "Wear.age is 90"},
    {"lost_timer", "save", "save_and_load", "when the world has not been saved and loaded"},
    {"unfilled_list", "heap_growth", "survey", "heap block"},
    {"hoarder", "heap_growth", "churn", "the heap keeps growing"},
    {"hidden_event", "heap_growth", "survey", "of 4096 bytes"},
    {"leak_on_error", "heap_growth", "failed_allocation", "1000 bytes is still allocated"},
    {"wrong_scope", "ledger_growth", "churn", "or 1.0 a round"},
    {"partial_reset", "descriptor_growth", "survey", "1 descriptor is still open"},
    {"stray_thread", "thread_growth", "cycles", "or 1.0 a round"},
    {"stray_mapping", "mapping_growth", "survey", "1 mapping of 258048 bytes"},
    {"stray_body", "gauge", "survey", "physics bodies is 2, and was 1 at the start"},
    {"stuck_pause", "pause", "survey", "downloading"},
    {"resident", "resident", "survey", "mapped"},
    {"double_removal", "crash", "survey", "free"},
    {"null_component", "crash", "survey", "horn`"},
    {"kept_partner", "crash", "partners", "tick"},
    {"unchecked_memory", "crash", "failed_allocation", "in `switch one`"},
    {"endless_wait", "hang", "survey", "hung for 1 s"},
    {"init_flag", "shared_state", "two_worlds", "when the other world is left empty"},
    {"cached_scope", "shared_state", "two_worlds", "the setting wind"},
    {"join_leak", "heap_growth", "server_and_client", "still allocated"},
    {"client_leak", "heap_growth", "server_and_client", "still allocated"},
    {"second_world", "heap_growth", "two_worlds", "1 heap block of 100 bytes"},
    {"load_scope", "heap_growth", "other_worlds", "the host's heap keeps growing"},
    {"stacking_buff", "ledger_growth", "flickering_facts", "the ledger keeps growing"},
    {"timed_write", "field", "cut_short", "is 15, and 10 when"},
    {"timed_setting", "field", "cut_short", "the setting tide is 0, and "},
    {"left_callback", "crash", "left_behind",
     "the plugin of left_callback, which had been unloaded"},
    {"left_slot", "dangling", "left_behind", "siren holds 4 pointers into the plugin"},
    {"payload_leak", "heap_growth", "varied_values", "24 bytes"},
    {"named_event", "heap_growth", "varied_values", "24 bytes"},
    {"low_fuel", "heap_growth", "varied_values", "24 bytes"},
    {"slow_timer", "heap_growth", "survey", "24 bytes"},
    {"default_back", "field", "varied_values", "is 10, and 13 when"},
    {"looked_once", "order", "arrival_order", "is 10, and 15 when looked_once is activated last"},
    {"dry_pool", "logged_error", "churn", "out of lamps"},
    {"stale_memory", "use_after_free", "freed_memory", "in `tick"},
    {"stale_leader", "use_after_free", "freed_memory", "had been freed"},
};

static const char *program_for(const struct fault *fault) {
    return strcmp(fault->code, "gauge") ? DAVIT_TEST_PROGRAM : SOAK_GAME;
}

/* Only what is meant to run out is given little time, so a slow machine fails nothing else. */
static const char *timeout_for(const struct fault *fault) {
    return !strcmp(fault->code, "hang") || !strcmp(fault->code, "pause") ? "1" : "60";
}

TEST_EACH(a_fault_is_found_and_its_script_shows_it_until_it_is_corrected, LENGTH(faults)) {
    const struct fault *fault = &faults[_i];
    const char *program = program_for(fault);

    const cJSON *report =
        report_of(soak_run(program, DAVIT_NAMES(apart(text_of(FAULTY("%s"), fault->feature)),
                                                "--json", "--scenario", fault->scenario,
                                                "--timeout", timeout_for(fault))),
                  1);
    const cJSON *finding = item_of(report, "findings", 0);
    coverage_stop();
    const cJSON *replayed = report_of(
        soak_run_bare(DAVIT_NAMES(program, "soak", "--json", "--timeout", timeout_for(fault),
                                  "--replay", text_in(finding, "replay"))),
        1);

    assert_finding(report, fault->code, fault->feature);
    assert_contains(text_in(finding, "message"), fault->message);
    ck_assert_str_eq(text_in(finding, "scenario"), fault->scenario);
    assert_finding(replayed, fault->code, fault->feature);
    const char *line = line_marked(fault->feature, "FAULT");
    if (line) assert_where(finding, line);
    report_of(soak_run(program, DAVIT_NAMES("--json", "--replay", text_in(finding, "replay"),
                                            "--path", apart(text_of(FIXED("%s"), fault->feature)))),
              0);
}

/* Failing every allocation takes long, and the replays above have failed the ones that matter. */
TEST_EACH(the_corrected_twin_passes, LENGTH(faults)) {
    const struct fault *fault = &faults[_i];
    const char *shard = strcmp(fault->scenario, "failed_allocation") ? "1/1" : "1/16";
    coverage_stop();

    const cJSON *report =
        report_of(soak_run(program_for(fault),
                           DAVIT_NAMES(apart(text_of(FIXED("%s"), fault->feature)), "--json",
                                       "--scenario", fault->scenario, "--shard", shard)),
                  0);

    ck_assert_int_eq(count_of(report, "findings"), 0);
    const cJSON *target = item_of(report, "targets", 0);
    ck_assert_str_eq(
        text_in(item_of(target, "scenarios", count_of(target, "scenarios") - 1), "name"),
        fault->scenario);
}
