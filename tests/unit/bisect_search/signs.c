/* Telling the fault that `davit bisect` follows from other faults. */
#include "suite.h"
#include "tools/cli/bisect_trial.h"

#include <signal.h>

#define EXPECT(line, text)                                                                         \
    { MISHAP_EXPECT, line, DAVIT_FAILED, text }
#define CRASH(line, signal)                                                                        \
    { MISHAP_CRASH, line, signal, "crashed" }

static struct {
    struct mishap fault, seen[2];
    size_t count;
    enum sign sign;
} cases[] = {
    {EXPECT(3, "40"), {EXPECT(2, "0"), EXPECT(3, "40")}, 2, SIGN_FAULT},
    {EXPECT(3, "40"), {EXPECT(3, "40"), CRASH(4, SIGSEGV)}, 2, SIGN_FAULT},
    {EXPECT(3, "40"), {EXPECT(3, "35")}, 1, SIGN_SIMILAR},
    {EXPECT(3, "40"), {EXPECT(4, "40")}, 1, SIGN_CLEAN},
    {EXPECT(3, "40"), {{MISHAP_EXPECT, 3, DAVIT_UNKNOWN_NAME, "no field"}}, 1, SIGN_NOTHING},
    {EXPECT(3, "40"), {CRASH(3, SIGSEGV)}, 1, SIGN_NOTHING},
    {CRASH(3, SIGSEGV), {EXPECT(2, "0"), CRASH(3, SIGSEGV)}, 2, SIGN_FAULT},
    {CRASH(3, SIGSEGV), {EXPECT(3, "0")}, 1, SIGN_CLEAN},
    {CRASH(3, SIGSEGV), {CRASH(2, SIGSEGV)}, 1, SIGN_NOTHING},
    {CRASH(3, SIGSEGV), {CRASH(3, SIGABRT)}, 1, SIGN_NOTHING},
    {CRASH(3, SIGSEGV), {{MISHAP_HANG, 3, 0, "hung"}}, 1, SIGN_NOTHING},
    {CRASH(3, SIGSEGV), {{MISHAP_COMMAND, 3, DAVIT_FAILED, "failed"}}, 1, SIGN_NOTHING},
};

TEST_EACH(only_the_same_fault_in_the_same_place_counts, LENGTH(cases)) {
    struct bisect_trial trial = {.mishaps = cases[_i].seen, .count = cases[_i].count};

    ck_assert_int_eq(bisect_trial_sign(&trial, &cases[_i].fault), cases[_i].sign);
}
