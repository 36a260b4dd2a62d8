/* `davit bisect` with a plugin that crashes or hangs. */
#include "mods.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char plugins[] = DAVIT_TEST_BUILT "/bisect/plugins";

static void mine_lay(const char *point, const char *way, int others, const char *script) {
    game_write(text_of("'features': [%s 'mine']", mods_write(others, "")), script);
    setenv("MINE_AT", point, true);
    setenv("MINE_DOES", way, true);
    setenv("TMPDIR", folder_make("temp"), true);
}

static const struct {
    const char *point, *way, *fault;
} crashes[] = {
    {"open", "abort", "while loading: it crashed (Aborted)"},
    {"register", "abort", "while loading: it crashed (Aborted)"},
    {"activate", "abort", "while loading: it crashed (Aborted)"},
    {"tick", "abort", "line 2: it crashed (Aborted)"},
    {"tick", "exit", "line 2: it ended the process with status 0"},
    {"deactivate", "abort", "while unloading: it crashed (Aborted)"},
    {"close", "abort", "while unloading: it crashed (Aborted)"},
};

TEST_EACH(a_plugin_that_crashes_is_named_and_leaves_no_files, LENGTH(crashes)) {
    mine_lay(crashes[_i].point, crashes[_i].way, 4, "# Play a little.\ntick 2\n");

    const cJSON *reply = reply_of(BISECT("--path", plugins), 1);

    ck_assert_str_eq(member(reply, "features"), "['mine']");
    ck_assert_str_eq(member(reply, "kind"), "crash");
    ck_assert_str_eq(member(reply, "fault"), crashes[_i].fault);
    ck_assert_int_eq(folder_count("temp"), 0);
}

TEST(the_command_shows_the_crash) {
    mine_lay("tick", "abort", 4, "tick\n");

    const cJSON *reply = reply_of(BISECT("--path", plugins), 1);

    assert_exit(paste(text_of("ulimit -c 0; %s", member(reply, "command"))), 128 + SIGABRT);
}

TEST(a_crash_after_a_failed_command_shows_nothing) {
    mine_lay("deactivate", "abort", 4, "spawn Crate\n");
    mod_write("m1", "'classes': {'Crate': {}}");

    const cJSON *reply = reply_of(BISECT("--path", plugins), 1);

    ck_assert_str_eq(member(reply, "features"), "['m1','mine']");
    ck_assert_str_eq(member(reply, "culprits"), "['mine']");
}

TEST(a_feature_that_quits_before_an_expect_is_not_taken_for_a_clean_run) {
    mine_lay("nowhere", "quit", 1, "tick 2\nexpect actors == 1\n");

    const cJSON *reply = reply_of(BISECT("--path", plugins), 1);

    assert_contains(member(reply, "error"), "a feature quit before the script had ended");
}

TEST(a_feature_may_quit_at_the_last_command) {
    mine_lay("nowhere", "quit", 1, "tick 2\n\n# That was all.\n");

    ck_assert_str_eq(member(reply_of(BISECT("--path", plugins), 0), "ok"), "true");
}

TEST(a_crash_that_comes_and_goes_is_noticed_and_followed) {
    mine_lay("activate", "flake", 3, "tick\n");

    const cJSON *reply = reply_of(BISECT("--path", plugins), 1);

    ck_assert_str_eq(member(reply, "features"), "['mine']");
    ck_assert_str_eq(member(reply, "flaky"), "true");
}

TEST(many_slow_frames_are_no_hang) {
    mine_lay("tick", "dawdle", 0, "tick 25\n");

    assert_exit(BISECT("--path", plugins, "--timeout", "1"), 0);
}

/* The reading end of the FIFO that a hanging mine and its own child hold open. */
static int open_alive(void) {
    assert_that(!mkfifo(temp_path("alive"), 0600));
    return open(temp_path("alive"), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

/* Waits for a byte. False once all who held it have ended. */
static bool hear_alive(int alive) {
    char byte;
    assert_that(poll(&(struct pollfd){.fd = alive, .events = POLLIN}, 1, -1) == 1);
    return read(alive, &byte, 1) == 1;
}

TEST(a_plugin_that_hangs_is_named_and_killed_with_its_children) {
    mine_lay("tick", "hang", 0, "tick\n");
    int alive = open_alive();

    const cJSON *reply = reply_of(BISECT("--path", plugins, "--timeout", "1"), 1);

    ck_assert_str_eq(member(reply, "features"), "['mine']");
    ck_assert_str_eq(member(reply, "fault"), "line 1: it hung for 1 s");
    assert_that(hear_alive(alive));
    while (hear_alive(alive)) continue;
    close(alive);
}

TEST(an_interrupt_leaves_no_process_and_no_file) {
    mine_lay("tick", "hang", 0, "tick\n");
    int alive = open_alive();
    pid_t program = fork();
    assert_that(program >= 0);
    if (!program) {
        if (!chdir(temp_folder()) && freopen("said", "w", stderr))
            execl(DAVIT_TEST_PROGRAM, "davit", "bisect", "game", "--script=check.txt", "--path",
                  plugins, "--timeout=1000", NULL);
        _exit(127);
    }
    assert_that(hear_alive(alive));

    kill(program, SIGINT);

    int status;
    assert_that(waitpid(program, &status, 0) == program);
    assert_that(WIFEXITED(status) && WEXITSTATUS(status) == 1);
    assert_that(!hear_alive(alive));
    assert_contains(file_read("said", NULL), "interrupted");
    ck_assert_int_eq(folder_count("temp"), 0);
    close(alive);
}
