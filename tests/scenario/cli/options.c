/* The command line, and a game's own binary. */
#include "dialogue.h"

static const struct {
    const char *arguments[6];
    const char *complaint;
} misuses[] = {
    {{NULL}, "usage: davit COMMAND"},
    {{"--json"}, "a command must go with '--json'"},
    {{"rnu"}, "unknown command 'rnu'; did you mean 'run'?"},
    {{"run", "--frame", "1"}, "did you mean '--frames'?"},
    {{"run", "--frames"}, "--frames needs N"},
    {{"run", "--frames", "-1"}, "whole number, not '-1'"},
    {{"run", "--seed=18446744073709551616"}, "whole number"},
    {{"run", "--json=yes"}, "--json takes no value"},
    {{"run", "a", "b"}, "unexpected argument 'b'"},
    {{"run", "--world", "a:host"}, "standalone, server or client, not 'a:host'"},
    {{"run", "--world", "a", "--world", "A:client"}, "two worlds are named 'A'"},
    {{"run", "--max-actors", "0"}, "--max-actors takes 1 to"},
    {{"check"}, "check needs PATH..."},
    {{"plan", "a"}, "plan needs FROM TO"},
    {{"plan", "a", "b", "--dot", "--json"}, "exclude each other"},
    {{"plan", "a", "b", "--role", "host"}, "not 'host'"},
};

TEST_EACH(wrong_usage_is_explained_and_exits_with_2, LENGTH(misuses)) {
    const char *const *given = misuses[_i].arguments;

    struct outcome outcome = DAVIT(given[0], given[1], given[2], given[3], given[4]);

    assert_exit(outcome, 2);
    assert_contains(outcome.err, misuses[_i].complaint);
    ck_assert_str_eq(outcome.out, "");
}

TEST(help_and_version_go_to_stdout) {
    struct outcome general = DAVIT("--help");

    assert_exit(general, 0);
    assert_contains(general.out, "  soak  TARGET...");
    assert_contains(DAVIT("run", "-h").out, "--frames N");
    assert_contains(DAVIT("help", "plan").out, "--dot");
    ck_assert_str_eq(DAVIT("--version").out, "davit " DAVIT_VERSION "\n");
    ck_assert_str_eq(DAVIT("check", "--version").out, "davit " DAVIT_VERSION "\n");
}

TEST(options_may_come_before_the_command_and_end_at_two_dashes) {
    file_write("-odd.json", json_of("{'features': ['lamps']}"));

    struct outcome outcome =
        DAVIT("--path", PROJECT "/plugins", "--json", "run", "--frames=0", "--", "-odd.json");

    reply_check(outcome.out, "{`features`: [`lamps`, `yard`]}", "run");
}

TEST(a_games_binary_runs_and_checks_with_its_own_set_up) {
    const char *voyage = file_write(
        "assets/experiences/default.json",
        json_of(
            "{'features': ['physics'], 'actions': [{'type': 'spawn_actors', 'class': 'Ship'}]}"));

    struct outcome outcome = command_run((struct command){DAVIT_NAMES(GAME, "run", "--script", "-"),
                                                          .input = "setting gravity\ncensus\n"});

    assert_contains(outcome.out, "9.81\nexperience  default\nfeatures    physics\n"
                                 "actors      Ship 1\n");
    assert_exit(RUN(GAME, "check", voyage), 0);
    assert_exit(DAVIT("check", voyage), 1);
    assert_contains(RUN(GAME, "--help").out, "usage: cli_game COMMAND");
}

TEST_EACH(a_set_up_that_fails_ends_the_run_with_its_reason, 2) {
    struct outcome outcome = command_run((struct command){
        DAVIT_NAMES(GAME, "run", DAY, "--frames", "1"),
        .environment = DAVIT_NAMES(_i ? "GAME_HAS_NO_ROOM=1" : "GAME_HAS_NO_DISK=1")});

    assert_exit(outcome, 1);
    ck_assert_str_eq(outcome.err, _i ? "error: the game's set-up failed: no room\n"
                                     : "error: the game's set-up failed: no disk\n");
}

TEST(a_header_whose_reader_fails_has_a_code_in_json) {
    struct outcome outcome =
        command_run((struct command){DAVIT_NAMES(GAME, "header", "physics", "--json"),
                                     .environment = DAVIT_NAMES("GAME_HAS_NO_DISK=1")});
    assert_exit(outcome, 1);
    reply_check(outcome.out, "{`error`: `failed`, `code`: `failed`}", "header");
}
