/* The stock files, through the program. */
#include "stock.h"

#ifdef STOCK_HAS_LUA
TEST(the_stock_files_check_without_a_finding) {
    struct outcome checked = RUN(DAVIT_TEST_PROGRAM, "check", "--json",
                                 DAVIT_TEST_STOCK "/experiences", DAVIT_TEST_STOCK "/plugins");

    assert_exit(checked, 0);
    assert_contains(checked.out, "\"findings\":[]");
}
#endif

TEST(the_demo_plays_each_mode_to_a_win_and_ends_with_an_empty_ledger) {
    const char *script = DAVIT_TEST_STOCK "/experiences/demo.txt";

    struct outcome demo = RUN(DAVIT_TEST_PROGRAM, "run", "lobby", "--json", "--script", script);

    assert_exit(demo, 0);
    assert_contains(demo.err, "won Deathmatch");
    assert_contains(demo.err, "won Capture the point");
    assert_contains(demo.err, "won Horde");
    assert_contains(demo.out, "\"ledger\":0");
}

TEST(armour_passes_soak_with_its_filter_run) {
    struct outcome soaked = RUN(DAVIT_TEST_PROGRAM, "soak", DAVIT_TEST_STOCK "/plugins/body_armour",
                                "--json", "--cycles", "16");

    assert_exit(soaked, 0);
    assert_contains(soaked.out, "\"findings\":[]");
}

TEST(the_default_experience_runs_from_the_top_of_the_checkout) {
    struct outcome run = command_run((struct command){
        DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", "--json", "--frames", "10"),
        .folder = DAVIT_TEST_SOURCE, .environment = DAVIT_NAMES("DAVIT_EXPERIENCE")});

    assert_exit(run, 0);
    assert_contains(run.out, "\"Fighter\":6");
}

#ifdef STOCK_HAS_WINDOW
/* `driver` is an item of the environment. What SDL's libraries keep at exit is not davit's. */
static struct outcome window_run(const char *driver, const char *script) {
    return command_run((struct command){
        DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", "capture", "--window", "--script", "-", "--path",
                    DAVIT_TEST_BUILT "/stock"),
        script,
        .environment = DAVIT_NAMES(driver, "DISPLAY", "WAYLAND_DISPLAY",
                                   "SDL_RENDER_DRIVER=software", "ASAN_OPTIONS=detect_leaks=0")});
}

TEST(the_window_draws_frames_and_survives_a_reload) {
    struct outcome run =
        window_run("SDL_VIDEODRIVER=dummy", "tick 2\nreload window\ntick 2\nledger window\n");

    assert_exit(run, 0);
    assert_contains(run.out, "renderer");
}

TEST(f9_goes_back_to_f5_in_the_window_and_does_nothing_before_it) {
    struct outcome run =
        window_run("SDL_VIDEODRIVER=dummy", "emit world key name=F9\ntick 2\n"
                                            "emit world key name=F5\ntick 2\n"
                                            "switch lobby\nemit world key name=F9\ntick 3\n"
                                            "actors CaptureMode\nledger window\n");

    assert_exit(run, 0);
    assert_lacks(run.err, "error");
    assert_contains(run.err, "loaded 'quick.save'");
    assert_contains(run.out, "CaptureMode");
    assert_contains(run.out, "renderer");
}

TEST(the_window_leaves_the_events_of_others_but_never_lets_the_queue_fill) {
    struct outcome run = window_run("SDL_VIDEODRIVER=dummy", "activate gamepad\ntick 3\n");

    assert_exit(run, 0);
    assert_contains(run.err, "button 1, key 1");
    assert_contains(run.err, "room 1");
}

TEST(without_a_display_the_game_runs_unseen) {
    struct outcome run = window_run("SDL_VIDEODRIVER", "tick 2\nledger window\n");

    assert_exit(run, 0);
    assert_contains(run.err, "no display");
    assert_lacks(run.out, "renderer");
}
#endif
