/* What a plugin does to the process, and does not put back. */
#include "soak.h"

#include <stdlib.h>

static const struct meddling {
    const char *way, *code, *message;
} ways[] = {
    {"signal", "process", "the handler of SIGUSR1 is another function, and was unset"},
    {"environment", "process", "the environment variable YARD_COLOUR is 'red', and was unset"},
    {"folder", "process", "the working folder is /, and was /"},
    {"umask", "process", "the umask is 123"},
    {"locale", "process", "the locale is C.UTF-8, and was C"},
    {"rounding", "process", "the floating-point mode is rounding up, and was rounding to nearest"},
    {"exit", "process", "1 exit handler is still there"},
    {"library", "process", "the library libutil.so.1 is still open"},
    {"key", "process", "1 thread key is still there"},
    {"timer", "process", "1 system timer is still there"},
    {"thread", "thread_growth", "a thread that it started is still running"},
};

TEST_EACH(a_change_to_the_process_is_found_at_its_line_until_it_is_put_back, LENGTH(ways)) {
    setenv("MEDDLE", ways[_i].way, true);

    const cJSON *faulty =
        report_of(SOAK(apart(FAULTY("meddler")), "--json", "--scenario", "survey"), 1);
    coverage_stop();
    const cJSON *fixed =
        report_of(SOAK(apart(FIXED("meddler")), "--json", "--scenario", "survey"), 0);

    const cJSON *finding = item_of(faulty, "findings", 0);
    assert_finding(faulty, ways[_i].code, "meddler");
    assert_contains(text_in(finding, "message"), ways[_i].message);
    assert_where(finding, line_marked("meddler", text_of("FAULT %s", ways[_i].way)));
    ck_assert_int_eq(count_of(fixed, "findings"), 0);
}

TEST(putting_back_what_an_older_version_had_set_is_only_a_warning) {
    setenv("MEDDLE", "umask", true);

    const cJSON *report =
        report_of(SOAK(apart(FIXED("meddler")), "--json", "--scenario", "reload"), 0);

    assert_finding(report, "process", "meddler");
    assert_contains(text_in(item_of(report, "findings", 0), "cure"), "leave it to the game");
}
