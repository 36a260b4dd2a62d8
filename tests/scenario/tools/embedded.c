/* The tools in a game's own loop. */
#include "tooled.h"

#include <cJSON.h>
#include <string.h>
#include <unistd.h>

TOOLS_TEST(a_line_has_a_reply_in_both_forms) {
    ck_assert_str_eq(say("activate yard\nspawn Cart name=cart\nget cart Fuel.litres"), "10\n");
    ck_assert_str_eq(reply.json, "{\"ok\":true,\"value\":10}\n");

    assert_fails(command("get cart Fuel.liters"), DAVIT_UNKNOWN_NAME, "did you mean 'litres'?");
    assert_contains(reply.text, "error: Fuel has no field 'liters'");
    assert_contains(reply.json, "\"code\":\"unknown_name\"");

    ck_assert_str_eq(say(" # nothing"), "");
    ck_assert_str_eq(reply.json, "{\"ok\":true}\n");
    assert_ok(command("# first\r\ntick # last\r\n"));
    assert_fails(command("tick\n5"), DAVIT_SYNTAX, "one line at a time");
    assert_fails(command("tick # and\ntick"), DAVIT_SYNTAX, "one line at a time");
    assert_fails(command(NULL), DAVIT_INVALID, "needs a line");
    assert_contains(reply.json, "needs a line\",\"code\":\"invalid\"");
    ck_assert_str_eq(say("spawn Cart"), "Cart@1\n");
    ck_assert_str_eq(reply.json, "{\"ok\":true,\"name\":\"Cart@1\"}\n");
    ck_assert_str_eq(fx.log, "");
}

static void type_in(int descriptor, const char *text) {
    ck_assert_int_eq(write(descriptor, text, strlen(text)), strlen(text));
    assert_ok(davit_tools_poll(tools));
}

TOOLS_TEST(polling_runs_the_whole_lines_of_an_input_and_never_waits) {
    int input[2];
    FILE *output = fopen(temp_path("replies"), "w");
    assert_that(output && pipe(input) == 0);
    assert_fails(davit_tools_read(tools, -1, output), DAVIT_INVALID, "open descriptor");
    assert_ok(davit_tools_read(tools, input[0], output));
    assert_ok(davit_tools_poll(tools));

    type_in(input[1], "\xef\xbb\xbfsetting wind 3\nsetting wind\nsetting wind 4\nsett");
    ck_assert_str_eq(file_read(temp_path("replies"), NULL), "3\n");
    type_in(input[1], "ing wind\nnonsense\nsetting wind 5\nsetting wind");
    close(input[1]);
    assert_ok(davit_tools_poll(tools));

    const char *replies = file_read(temp_path("replies"), NULL);
    assert_contains(replies, "3\n4\nerror: unknown command 'nonsense'");
    assert_contains(replies, "\n5\n");
    assert_that(!davit_host_should_quit(fx.host));
    fclose(output);
}

TOOLS_TEST(the_game_is_told_to_pause_and_to_quit) {
    say("pause");
    assert_that(davit_tools_is_paused(tools));
    say("tick 2");
    assert_contains(reply.json, "\"frame\":2");
    say("resume");
    assert_that(!davit_tools_is_paused(tools) && !davit_host_should_quit(fx.host));
    say("quit");
    assert_that(davit_host_should_quit(fx.host));
}

static davit_status stream_in_frames(void) {
    record("frame");
    if (record_count("frame") == 3) davit_pause_resume(fx.game, cue_paused);
    return davit_host_tick(fx.host, FRAME_DT);
}

TOOLS_TEST_EACH(a_paused_change_waits_in_the_games_own_frames, 2) {
    manifest_write("slow", "'actions': [" STEP("first") ", " STEP("second") "]");
    cue_set("first.activating", cue_pause);
    if (_i) cue_set("second.activating", cue_fail);
    game_frame = stream_in_frames;

    assert_fails(command("activate slow"), _i ? DAVIT_FAILED : DAVIT_OK, _i ? "sabotaged" : "");
    assert_recorded("frame frame frame");
    assert_active(_i ? "" : "slow");
}

static void arrange_slow(davit_status (*frame)(void)) {
    manifest_write("slow", "'actions': [" STEP("first") "]");
    cue_set("first.activating", cue_pause);
    game_frame = frame;
}

static davit_status destroy_in_frame(void) {
    return davit_scope_is_open(fx.world) ? davit_world_destroy(fx.world) : DAVIT_OK;
}

TOOLS_TEST_EACH(a_command_fails_if_a_frame_destroys_its_world, 2) {
    arrange_slow(destroy_in_frame);
    assert_fails(command(_i ? "tick 2" : "activate slow"), DAVIT_CANCELLED,
                 _i ? "destroyed the world" : "cannot activate 'slow': it was cancelled");
}

static davit_status fail_silently(void) {
    return DAVIT_IO;
}

TOOLS_TEST(a_frame_that_fails_ends_the_wait_and_the_reply_says_what_is_left) {
    arrange_slow(fail_silently);
    assert_fails(command("activate slow"), DAVIT_IO,
                 "the game's frame failed: it gave no reason; the change is still under way");
    assert_fails(command("activate yard"), DAVIT_IO, "an earlier change is still under way");
    assert_ok(davit_pause_resume(fx.game, cue_paused));
    assert_ok(settle());
    assert_active("slow");
}

static davit_status finish_and_fail(void) {
    assert_ok(davit_pause_resume(fx.game, cue_paused));
    assert_ok(davit_host_update(fx.host));
    return davit_fail(fx.game, "the engine stalled");
}

TOOLS_TEST(a_change_that_ended_in_a_failed_frame_has_its_own_reply) {
    arrange_slow(finish_and_fail);
    ck_assert_str_eq(say("activate slow"), "activated slow\n");
    assert_contains(fx.log, "the game's frame failed: the engine stalled");
}

static void assert_all_refused(davit_status status, const char *why) {
    const char *address;
    assert_fails(command("tick"), status, why);
    assert_contains(reply.text, why);
    assert_contains(reply.json, why);
    assert_contains(reply.json, text_of("\"code\":\"%s\"", davit_status_name(status)));
    assert_fails(davit_tools_poll(tools), status, why);
    assert_fails(davit_tools_watch(tools), status, why);
    assert_fails(davit_tools_trace(tools, NULL), status, why);
    assert_fails(davit_tools_inspect(tools, 0, &address), status, why);
    assert_fails(davit_tools_close(tools), status, why);
    record("refused");
}

static void try_in_tick(const davit_batch *batch) {
    (void)batch;
    assert_all_refused(DAVIT_WRONG_STAGE, "inside a callback");
}

static davit_status try_in_frame(void) {
    assert_all_refused(DAVIT_WRONG_STAGE, "run_frame");
    assert_fails(davit_host_destroy(fx.host), DAVIT_WRONG_STAGE, "run_frame");
    assert_ok(davit_world_destroy(fx.world));
    return davit_fail(fx.game, "the engine stalled");
}

TOOLS_TEST(they_work_only_between_frames) {
    assert_ok(davit_tick_add(fx.world, (davit_tick_desc){.name = "try", .run = try_in_tick}, NULL));
    frames_run(1);
    assert_ok(davit_world_lock(fx.world));
    assert_all_refused(DAVIT_BUSY, "locked");
    assert_ok(davit_world_unlock(fx.world));
    game_frame = try_in_frame;
    assert_fails(command("tick 5"), DAVIT_FAILED, "the engine stalled");
    assert_recorded("refused refused refused");
}

TOOLS_TEST(closing_them_leaves_nothing_behind) {
    assert_ok(davit_tools_close(tools));
    assert_ok(activate("yard"));
    spawn("Cart");
    const char *before = snapshot_of(fx.world);
    const uint64_t entries = ledger_count(fx.game);

    davit_tools *second;
    assert_ok(davit_tools_open(fx.host, NULL, &tools));
    assert_fails(davit_tools_open(fx.host, NULL, &second), DAVIT_DUPLICATE, "has tools already");
    assert_ok(davit_tools_watch(tools));
    assert_ok(davit_tools_trace(tools, temp_path("trace.json")));
    say("actors\nactivate lamps\nready Cart@1 crewed");
    davit_log(fx.world, DAVIT_LOG_INFO, "heard");
    assert_ok(davit_tools_close(tools));
    assert_ok(settle());

    assert_unchanged(fx.world, before);
    ck_assert_uint_eq(ledger_count(fx.game), entries);
    frames_run(1);
    davit_log(fx.world, DAVIT_LOG_INFO, "still heard");
    ck_assert_str_eq(fx.log, "info ok host: heard\ninfo ok host: still heard\n");
}

TOOLS_TEST(they_follow_the_worlds_that_the_game_makes_and_destroys) {
    assert_ok(davit_tools_watch(tools));
    davit_scope other = world_add("other", DAVIT_SERVER);
    say("world other\nactivate yard");
    ck_assert_str_eq(active_in(other), "yard");
    assert_ok(davit_tools_poll(tools));
    assert_ok(davit_world_destroy(other));
    assert_ok(davit_tools_poll(tools));
    ck_assert_str_eq(say("world"), "* main             standalone\n");
    assert_ok(davit_world_destroy(fx.world));
    assert_fails(command("census"), DAVIT_ABSENT, "there is no world");
}

TOOLS_TEST(it_is_said_once_that_commands_go_to_another_world) {
    davit_scope other = world_add("other", DAVIT_SERVER);
    say("census\nworld other");
    assert_ok(davit_world_destroy(other));
    say("census\ncensus");
    ck_assert_str_eq(fx.log, "warning ok -: the console's world has been destroyed, so commands go "
                             "to 'main' from now on\n");
}

TOOLS_TEST(without_a_world_the_loop_can_still_be_steered) {
    assert_ok(davit_world_destroy(fx.world));
    assert_contains(say("pause\nhelp"), "end the run");
    assert_that(davit_tools_is_paused(tools));
    ck_assert_str_eq(say("resume\nworld"), "");
    assert_fails(command("world main"), DAVIT_UNKNOWN_NAME, "unknown world");
    assert_fails(command("set cart Bag.items [1]"), DAVIT_ABSENT, "there is no world");
    assert_fails(command("hlep"), DAVIT_UNKNOWN_NAME, "did you mean 'help'?");
    say("quit");
    assert_that(!davit_tools_is_paused(tools) && davit_host_should_quit(fx.host));
}

TOOLS_TEST_EACH(an_edit_before_the_first_poll_after_an_activation_is_taken_up, 2) {
    assert_ok(davit_tools_watch(tools));
    assert_ok(_i ? activate("armour") : command("activate armour"));
    if (_i) usleep(30000); /* files are dated by a coarser clock */
    manifest_write("armour", "'version': '2.0.0'");
    if (!_i) say("activate lamps");
    while (!*fx.log) {
        assert_ok(davit_tools_poll(tools));
        usleep(5000);
    }
    ck_assert_str_eq(feature_of("armour").version, "2.0.0");
}

TOOLS_TEST(polling_reloads_what_has_changed) {
    assert_ok(davit_tools_watch(tools));
    assert_ok(activate("armour"));
    assert_ok(davit_tools_poll(tools));
    manifest_write("armour", "'version': '2.0.0'");
    while (!*fx.log) {
        assert_ok(davit_tools_poll(tools));
        usleep(5000);
    }
    assert_contains(fx.log, "reloaded armour");
    ck_assert_str_eq(feature_of("armour").version, "2.0.0");
}

static int events_in(const char *file) {
    cJSON *trace = cJSON_Parse(file_read(file, NULL));
    int count = cJSON_GetArraySize(cJSON_GetObjectItem(trace, "traceEvents"));
    cJSON_Delete(trace);
    return count;
}

TOOLS_TEST(a_trace_holds_what_ran_while_it_was_on_and_ends_with_the_host) {
    assert_ok(davit_tools_trace(tools, temp_path("first.json")));
    say("activate yard");
    assert_ok(davit_tools_trace(tools, NULL));
    frames_run(1);
    assert_that(events_in("first.json") > 1);
    assert_contains(file_read("first.json", NULL), "activate yard");
    assert_lacks(file_read("first.json", NULL), "frame");

    assert_fails(davit_tools_trace(tools, temp_path("no/such.json")), DAVIT_IO, "such.json");
    assert_ok(davit_tools_trace(tools, "/dev/full"));
    assert_fails(davit_tools_trace(tools, NULL), DAVIT_IO, "No space");
    assert_ok(davit_tools_trace(tools, temp_path("last.json")));
    frames_run(1);
    fixture_close(&fx);
    assert_that(events_in("last.json") > 1);
    assert_contains(file_read("last.json", NULL), "frame main");
}

TOOLS_TEST(made_up_names_of_ended_actors_are_not_kept_for_ever) {
    say("activate yard\nspawn Cart name=gone\ndestroy gone\nspawn Cart count=2\nactors\ndestroy "
        "Cart@2");
    assert_fails(command("show Cart@2"), DAVIT_STALE, "destroyed");
    say("spawn Crate count=10000\nactors limit=20000\nshow Cart@1");
    assert_fails(command("show Cart@2"), DAVIT_UNKNOWN_NAME, "unknown actor");
    assert_fails(command("show gone"), DAVIT_STALE, "destroyed");
}

#ifndef HAVE_INSPECTOR
TOOLS_TEST(without_its_library_the_inspector_names_the_package) {
    const char *address;
    assert_fails(davit_tools_inspect(tools, 0, &address), DAVIT_ABSENT, "libmicrohttpd-dev");
}
#endif
