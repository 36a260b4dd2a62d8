#include "harness.h"

#include <string.h>

static const char *outcome_of(void) {
    return text_of("%s, %d resources, %d copies", snapshot_of(fx.world), resources_held(),
                   copies_on_disk());
}

static void outcome_expect(size_t nth, davit_status status, const char *wanted) {
    const char *outcome = outcome_of();
    if (strcmp(outcome, wanted))
        test_fail(__FILE__, __LINE__, "allocation %zu, %s:\n    wanted: %s\n    got:    %s\n%.999s",
                  nth, davit_status_name(status), wanted, outcome, fx.log);
}

void exhaust(void (*arrange)(void), davit_status (*change)(void), bool for_good) {
    harness_start();
    arrange();
    const char *before = outcome_of();
    size_t first = fx.allocations;
    assert_ok(change());
    size_t allocations = fx.allocations - first;
    frames_run(1);
    const char *after = outcome_of();
    fixture_close(&fx);

    size_t failures = 0;
    for (size_t nth = 1; nth <= allocations; nth++) {
        harness_start();
        arrange();
        memory_refuse(&fx, nth, for_good);
        davit_status status = change();
        memory_allow(&fx);
        assert_that(fx.refusals > 0);
        if (status != DAVIT_OK) {
            failures++;
            outcome_expect(nth, status, before);
            assert_status(status, DAVIT_NO_MEMORY);
            log_clear(&fx);
            assert_ok(change());
        }
        /* What a commit could not make for want of memory is made up at the next frame. */
        frames_run(1);
        /* A plugin's callback that cannot fail may have had to do with less. */
        if (!strstr(fx.log, "goes without")) outcome_expect(nth, status, after);
        fixture_close(&fx);
        assert_that(resources_held() == 0);
    }
    assert_that(failures > 0);
}
