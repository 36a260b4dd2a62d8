/* The stock files, through the program. */
#include "stock.h"

TEST(the_stock_files_check_without_a_finding) {
    struct outcome checked = RUN(DAVIT_TEST_PROGRAM, "check", "--json",
                                 DAVIT_TEST_STOCK "/experiences", DAVIT_TEST_STOCK "/plugins");

    assert_exit(checked, 0);
    assert_contains(checked.out, "\"findings\":[]");
}

TEST(the_demo_plays_each_mode_to_a_win_and_ends_with_an_empty_ledger) {
    struct outcome demo = RUN(DAVIT_TEST_PROGRAM, "run", "lobby", "--json", "--script",
                              DAVIT_TEST_STOCK "/experiences/demo.txt");

    assert_exit(demo, 0);
    assert_contains(demo.err, "won Deathmatch");
    assert_contains(demo.err, "won Capture the point");
    assert_contains(demo.err, "won Horde");
    assert_contains(demo.out, "\"ledger\":0");
}

TEST(the_default_experience_runs_from_the_top_of_the_checkout) {
    struct outcome run = command_run((struct command){
        DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", "--json", "--frames", "10"),
        .folder = DAVIT_TEST_SOURCE, .environment = DAVIT_NAMES("DAVIT_EXPERIENCE")});

    assert_exit(run, 0);
    assert_contains(run.out, "\"Fighter\":6");
}
