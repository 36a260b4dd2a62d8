/* The console on a pseudo-terminal, with libedit. */
#include "talk.h"

#include <stdlib.h>
#include <string.h>

#define UP "\033[A"
#define CONTROL_A "\001"
#define CONTROL_C "\003"
#define CONTROL_D "\004"
#define CONTROL_U "\025"

static void open_terminal(void) {
    setenv("TERM", "vt100", true);
    setenv("HOME", temp_folder(), true);
    unsetenv("DAVIT_HISTORY");
    talk_start(DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", NIGHT, "--path", BUILT), true);
    talk_await("davit> ");
}

/* Gives all that was shown up to the next prompt. */
static const char *enter(const char *keys) {
    talk_type(text_of("%s\r", keys));
    const char *echo = talk_await("\n");
    return text_of("%s%s", echo, talk_await("davit> "));
}

static void leave(const char *keys) {
    talk_type(keys);
    ck_assert_int_eq(talk_finish(), 0);
}

TEST(tab_completes_commands_and_every_kind_of_name) {
    file_copy(PROJECT "/levels/road.json", "maps/road.json");
    open_terminal();

    enter("spa\ttru\tna\tlorry");
    enter("spa\tCra\tname=box ow\tlo\t");
    enter("read\tlo\tcr\t");
    enter("lev\ti\tma\t\t");
    assert_contains(enter("get lo\tLamp.\t"), "\ntrue\r\n");
    assert_contains(enter("con\tb\t"), "root lorry, owner lorry");
    assert_contains(enter("actors wi\tPl\t"), "Cart@1");
    assert_contains(enter("acti\tkin\t"), "activated kinds");
    assert_contains(enter("deact\tk\t"), "deactivated kinds");
    assert_contains(enter("sw\tda\t"), "switched to day");
    assert_contains(enter("sav\tmaps/slot.save"), "saved maps/slot.save");
    assert_contains(enter("loa\tma\ts\tp\t\t"), "loaded maps/slot.save, with day");

    leave("quit\r");
}

TEST(tab_completes_declared_events_and_their_fields) {
    file_write("mods/a/feature.json",
               json_of("{'name': 'a', 'events': {'echo': {'fields': {'amount': 'i32'}}}}"));
    setenv("DAVIT_HISTORY", "", true);
    setenv("TERM", "vt100", true);
    talk_start(DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", NIGHT, "--path", BUILT, "--path", "mods"),
               true);
    talk_await("davit> ");
    enter("activate a");
    enter("activate chatter");

    assert_contains(enter("emit world ec\tam\t7"), "echo 7 ");

    leave("quit\r");
}

TEST(tab_lists_the_candidates_when_they_part_ways) {
    open_terminal();

    talk_type("re\t");

    assert_contains(talk_await("davit> re"), "ready  reload  reroot");
    leave(CONTROL_U CONTROL_D);
}

TEST(lines_can_be_edited_and_recalled_in_a_later_run) {
    open_terminal();
    assert_contains(enter("Cart" CONTROL_A "spawn "), "Cart@1");
    assert_contains(enter(UP), "Cart@2");
    leave(CONTROL_D);

    open_terminal();
    assert_contains(enter(UP), "Cart@1");
    leave(CONTROL_D);
}

TEST(the_world_ticks_while_a_line_is_half_typed_and_the_line_survives_the_log) {
    open_terminal();
    enter("activate chatter");

    talk_type("emit world alarm in=0.3\rcen");
    talk_await("chatter: ring");
    talk_await("davit> ");
    talk_await("cen");

    assert_contains(enter("sus"), "experience  night");
    leave(CONTROL_C);
    talk_await("chatter has left");
}
