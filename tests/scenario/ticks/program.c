/* The davit program's threads. */
#include "support.h"

static const char *const features = DAVIT_TEST_BUILT "/ticks";

static struct outcome run_on(const char *threads) {
    return command_run(
        (struct command){.arguments = DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", "none", "--path",
                                                  features, "--script", "-", "--threads", threads),
                         .input = "activate swarm\nspawn Bee count=3000\ntick 3\ncensus\n"
                                  "reload swarm\ntick 3\ncensus\n"});
}

TEST(the_program_gives_the_same_hash_on_any_number_of_threads) {
    struct outcome one = run_on("1"), four = run_on("4");

    assert_exit(one, 0);
    assert_exit(four, 0);
    assert_contains(one.out, "Bee 3000");
    ck_assert_str_eq(one.out, four.out);
}

TEST_EACH(a_number_of_threads_that_makes_no_sense_is_refused, 2) {
    struct outcome outcome = RUN(DAVIT_TEST_PROGRAM, "run", "--threads", _i ? "0" : "257");

    assert_exit(outcome, 2);
    assert_contains(outcome.err, "--threads takes 1 to 256");
}
