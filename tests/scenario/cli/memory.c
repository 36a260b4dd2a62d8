/* Console commands that run out of memory. */
#include "dialogue.h"

#include <string.h>

static const char *const lines[] = {"spawn Cart count=3 name=more Fuel.litres=3",
                                    "spawn Crate",
                                    "destroy cart",
                                    "ready cart dark",
                                    "unready cart crewed",
                                    "tag cart red",
                                    "untag cart old",
                                    "emit cart hit by=truck",
                                    "get cart Fuel.litres",
                                    "set cart Fuel.litres 4",
                                    "setting gravity 2",
                                    "setting gravity",
                                    "context cart",
                                    "reroot cart truck",
                                    "own cart truck",
                                    "activate lamps",
                                    "deactivate yard",
                                    "disable armour",
                                    "pause",
                                    "help",
                                    "switch none",
                                    "reload",
                                    "level in " PROJECT "/levels/depot.json",
                                    "save a.save",
                                    "load start.save",
                                    "tick 2",
                                    "world",
                                    "world main",
                                    "census",
                                    "features",
                                    "actors",
                                    "ledger armour",
                                    "explain cart",
                                    "show cart",
                                    "types",
                                    "why cart Fuel.litres",
                                    "expect cart Fuel.litres < 10.5",
                                    "help spawn",
                                    "quit"};

static struct outcome starve(const char *line, bool lasts, const char *form) {
    if (strstr(line, "start.save")) DIALOGUE("spawn Crate name=crate\nsave start.save\n");
    const char *script =
        text_of("activate yard\nspawn Cart name=cart\nspawn Truck name=truck\n"
                "spawn Cart count=2\nready cart crewed\ntag cart old\ncensus\n%s%s\n",
                lasts ? "!!" : "!", line);
    return command_run((struct command){
        .arguments = DAVIT_NAMES(STARVED, "run", DAY, "--script", "-", form), .input = script});
}

TEST_EACH(a_command_without_memory_is_done_whole_or_fails_alone, 2 * LENGTH(lines)) {
    struct outcome outcome = starve(lines[_i / 2], _i % 2, "--json");

    assert_exit(outcome, 0);
    const char *replies[4096];
    int count = 0;
    char *rest = text_of("%s", outcome.out);
    for (char *line; count < LENGTH(replies) && (line = strtok_r(rest, "\n", &rest)) != NULL;)
        replies[count++] = line;
    enum { FIRST_TRY = 7 };
    assert_that(count > FIRST_TRY + 2 && (count - FIRST_TRY) % 2 == 0);
    for (int i = FIRST_TRY; i < count; i += 2) {
        bool is_ok =
            cJSON_IsTrue(cJSON_GetObjectItem(json_parsed(text_of("%s\n", replies[i])), "ok"));
        if (!is_ok) assert_contains(replies[i], "out of memory");
        ck_assert_str_eq(replies[i + 1], replies[is_ok ? count - 1 : FIRST_TRY - 1]);
    }
}

TEST(a_census_has_the_right_hash_or_fails_if_there_is_no_memory_to_follow_references) {
    const char *script = "activate yard\nspawn Cart name=cart\nspawn Truck name=truck\n"
                         "own cart truck\n!census\n";
    struct outcome outcome = command_run((struct command){
        .arguments = DAVIT_NAMES(STARVED, "run", DAY, "--script", "-", "--json"), .input = script});

    assert_exit(outcome, 0);
    const char *hash = strstr(outcome.out, "\"hash\"");
    assert_that(hash);
    ck_assert_int_eq(count_of(outcome.out, text_of("%.25s", hash)),
                     count_of(outcome.out, "\"hash\""));
}

TEST(a_text_reply_without_memory_is_whole_or_left_out) {
    struct outcome outcome = starve("actors", false, NULL);

    assert_exit(outcome, 0);
    assert_contains(outcome.err, "stdin:8: error: out of memory");
    ck_assert_int_eq(count_of(outcome.out, "Cart@2   "), count_of(outcome.out, "cart   "));
    assert_that(count_of(outcome.out, "ledger ") > count_of(outcome.err, "error: "));
}
