/* `davit run`: where it finds things, how time passes, how it ends, and its trace. */
#include "talk.h"

#include <signal.h>
#include <string.h>

static const char *chatty(void) {
    return file_write("chatty.json", json_of("{'features': ['chatter']}"));
}

TEST(frames_ends_with_the_census_and_json_keeps_stdout_for_it) {
    struct outcome outcome = DAVIT("run", chatty(), "--path", BUILT, "--frames", "3", "--json");

    assert_exit(outcome, 0);
    reply_check(outcome.out, "{`experience`: `chatty`, `features`: [`chatter`]}", "run");
    ck_assert_uint_eq(strlen(text_at(json_parsed(outcome.out), "hash")), 16);
    assert_contains(outcome.err, "chatter is alone");
    assert_contains(outcome.err, "chatter has left");
    assert_lacks(outcome.err, "a detail");
}

TEST(seed_window_and_verbose_reach_the_world) {
#define CHAT(...) DAVIT("run", chatty(), "--path", BUILT, "--frames", "0", __VA_ARGS__)
    ck_assert_str_eq(CHAT("--seed", "7").out, CHAT("--seed", "7").out);
    ck_assert_str_ne(CHAT("--seed", "7").out, CHAT("--seed", "8").out);
    assert_contains(CHAT("--window").out, "chatter is watched");
    assert_contains(CHAT("--verbose").err, "chatter: a detail\n");
}

static const char *census_with(const char *variable, const char *const *arguments) {
    struct outcome outcome =
        command_run((struct command){arguments, .environment = DAVIT_NAMES(variable)});
    assert_exit(outcome, 0);
    return outcome.out;
}

TEST(an_experience_comes_from_the_argument_and_then_the_environment) {
    file_write("experiences/first.json", "{}");
    file_write("experiences/second.json", "{}");
    file_write("experiences/default.json", "{}");
#define FRAMES DAVIT_TEST_PROGRAM, "run", "--frames", "0"

    assert_contains(census_with("DAVIT_EXPERIENCE=second", DAVIT_NAMES(FRAMES, "first")), "first");
    assert_contains(census_with("DAVIT_EXPERIENCE=second", DAVIT_NAMES(FRAMES)), "second");
    assert_contains(census_with("DAVIT_EXPERIENCE=", DAVIT_NAMES(FRAMES)), "default");
    assert_contains(census_with("DAVIT_EXPERIENCE", DAVIT_NAMES(FRAMES, "none")), "none");
}

TEST(features_come_from_path_then_the_environment_then_beside_the_experience) {
    static const char *const places[] = {"option", "variable", "plugins"};
    for (int i = 0; i < LENGTH(places); i++)
        file_write(text_of("%s/twin/feature.json", places[i]),
                   json_of(text_of("{'name': 'twin', 'classes': {'From_%s': {}}, 'actions': "
                                   "[{'type': 'spawn_actors', 'class': 'From_%s'}]}",
                                   places[i], places[i])));
    file_write("plugins/unwanted/feature.json", "{broken");
    file_write("experiences/e.json", json_of("{'features': ['twin']}"));
    const char *variable = "DAVIT_PATH=nowhere::variable";

    assert_contains(census_with(variable, DAVIT_NAMES(FRAMES, "e", "--path", "option")),
                    "From_option");
    assert_contains(census_with(variable, DAVIT_NAMES(FRAMES, "e")), "From_variable");
    assert_contains(census_with("DAVIT_PATH", DAVIT_NAMES(FRAMES, "e")), "From_plugins");
}

TEST(an_experience_that_fails_to_load_is_reported_once_for_all_worlds) {
    struct outcome outcome = DAVIT("run", PROJECT "/experiences/typo.json", "--frames", "1",
                                   "--json", "--world", "a", "--world", "b");

    assert_exit(outcome, 1);
    reply_check(outcome.out, "{`error`: `unknown feature 'armuor'`}", "run");
    ck_assert_int_eq(count_of(outcome.err, "\n"), 1);
}

TEST(a_file_that_cannot_be_used_is_named) {
    static const char *const cases[][3] = {{"--script", "absent.txt", "cannot read absent.txt"},
                                           {"--script", ".", "cannot read ."},
                                           {"--trace", "absent/t.json", "cannot write absent/t"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        struct outcome outcome = DAVIT("run", DAY, "--frames", "1", cases[i][0], cases[i][1]);

        assert_exit(outcome, 1);
        assert_contains(outcome.err, cases[i][2]);
    }
}

TEST_EACH(a_library_that_dies_when_opened_does_not_take_the_program_with_it, 2) {
    file_write("e.json", json_of("{'features': ['trap']}"));

    struct outcome outcome = command_run(
        (struct command){ARGUMENTS("run", "e.json", "--path", BUILT, "--frames", "1"),
                         .environment = DAVIT_NAMES(_i ? "TRAP_AT=exit" : "TRAP_AT=open")});

    assert_exit(outcome, 1);
    assert_contains(outcome.err, "feature 'trap'");
    assert_contains(outcome.err, _i ? "ended the process" : "crashed (Segmentation fault)");
}

TEST(a_plugin_can_end_a_run_of_frames) {
    struct outcome outcome = command_run((struct command){
        ARGUMENTS("run", chatty(), "--path", BUILT, "--script", "-", "--frames", "99999999999"),
        .input = "emit world alarm in=2 quit=true\n"});

    assert_exit(outcome, 0);
    assert_contains(outcome.out, "experience  chatty");
}

TEST(through_a_pipe_each_reply_comes_before_the_next_line_and_no_time_passes) {
    TALK("run", DAY, "--json", "--script", "-");

    talk_ask("spawn Cart name=cart", "{}");
    talk_type("# a comment has no reply\nget cart ");
    talk_ask("Fuel.litres", "{`value`: 10}");
    talk_ask("tick 2", "{`frame`: 2}");
    talk_ask("quit", "{}");

    ck_assert_int_eq(talk_finish(), 0);
}

TEST(real_time_goes_on_by_itself_and_past_the_end_of_its_input) {
    TALK("run", chatty(), "--path", BUILT, "--json");

    talk_ask("nonsense", "{`error`: `unknown command`}");
    talk_ask("emit world alarm in=0.1", "{}");
    talk_ask("emit world alarm in=0.2 quit=true", "{}");
    talk_close_input();

    ck_assert_int_eq(talk_finish(), 0);
    const char *log = talk_log(NULL);
    assert_contains(log, "chatter is watched");
    assert_contains(log, "chatter: ring");
}

TEST_EACH(an_interrupt_ends_it_cleanly, 3) {
    enum { REAL_TIME, AWAITING_A_LINE, TICKING };
    TALK("run", chatty(), "--path", BUILT, "--json", _i == REAL_TIME ? NULL : "--script", "-");
    talk_ask("emit world alarm", "{}");
    if (_i == TICKING) talk_type("tick 99999999999\n");
    if (_i != AWAITING_A_LINE) talk_log("ring");

    talk_signal(SIGSTOP); /* so that it has not ended by the time of the second */
    talk_signal(SIGINT);
    talk_signal(SIGTERM);
    talk_signal(SIGCONT);

    ck_assert_int_eq(talk_finish(), 0);
    assert_contains(talk_log(NULL), "chatter has left");
}

TEST(a_trace_has_nested_spans_for_frames_groups_ticks_and_changes) {
    dialogue_run(DAVIT_NAMES(chatty(), "--path", BUILT, "--trace", "trace.json"),
                 "tick 2\nreload chatter\n");

    char *text = file_read("trace.json", NULL);
    for (char *at = text; (at = strchr(at, '\n')) != NULL;) *at = ' ';
    const cJSON *events = cJSON_GetObjectItem(json_parsed(text), "traceEvents");
    const char *open[8] = {""};
    int depth = 0;
    double latest = 0;
    for (const cJSON *event = events->child->next; event; event = event->next) {
        double time = cJSON_GetNumberValue(cJSON_GetObjectItem(event, "ts"));
        assert_that(time >= latest && depth + 1 < LENGTH(open));
        latest = time;
        if (*text_at(event, "ph") == 'B') {
            record("%s>%s;", open[depth], text_at(event, "name"));
            open[++depth] = text_at(event, "name");
        } else {
            assert_that(depth > 0);
            ck_assert_str_eq(open[depth--], text_at(event, "name"));
        }
    }
    ck_assert_int_eq(depth, 0);
    ck_assert_int_eq(count_of(record_text(), "frame main>pre_physics; pre_physics>idle;"), 2);
    assert_contains(record_text(), ">load chatter;");
    assert_contains(record_text(), "reload chatter>activate chatter;");
    assert_contains(text, "\"args\":{\"feature\":\"chatter\"}");
}

/* As at the top of a checkout, where the sources of the stock features lie in packs. */
TEST(a_copy_of_a_stock_feature_is_mentioned_only_if_its_version_differs) {
    file_write("assets/plugins/hud/feature.json", json_of("{'name': 'hud', 'version': '1'}"));
    file_write("assets/plugins/map/feature.json", json_of("{'name': 'map', 'version': '1'}"));
    file_write("plugins/pack/hud/feature.json", json_of("{'name': 'hud', 'version': '1'}"));
    file_write("plugins/pack/map/feature.json", json_of("{'name': 'map', 'version': '2'}"));
    file_write("experiences/default.json", json_of("{'features': ['hud', 'map']}"));

    struct outcome outcome = RUN(GAME, "run", "--frames", "0");
    assert_exit(outcome, 0);
    assert_lacks(outcome.err, "'hud'");
    assert_contains(outcome.err, "passing over 2");
    assert_contains(RUN(GAME, "run", "--frames", "0", "--verbose").err, "passing over 1");
}
