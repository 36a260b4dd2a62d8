/* What the page asks for, where a browser could not easily tell. */
#include "client.h"

#include <string.h>

static const char *view(const char *line) {
    return text_of("%s", body_of(post("/api/lines", text_of("[\"%s\"]", line))));
}

static int count_in_text(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)) != NULL; text++) count++;
    return count;
}

static davit_status hold_lamps(davit_scope scope) {
    return davit_feature_activate(scope, "lamps");
}

SERVED_TEST_EACH(a_preview_says_what_the_switch_then_does, 3) {
    static const char *const targets[] = {"night", "empty", "none"};
    puppet_write("keeper", "");
    cue_set("keeper.on_activate", hold_lamps);
    manifest_write("radio", "");
    manifest_write("moon", "");
    experience_write("day", "'features': ['keeper', 'armour']");
    experience_write("night", "'features': ['keeper', 'moon']");
    experience_write("empty", "");
    say("switch day\nactivate radio");

    const char *preview = view(text_of(":preview %s", targets[_i]));
    say(text_of("switch %s", targets[_i]));
    assert_contains(preview, strstr(reply.json, "\"keep\""));
    assert_contains(view(":preview nigth"), "\"faults\":[\"");
}

SERVED_TEST_EACH(a_preview_knows_what_is_disabled_and_what_that_keeps, 2) {
    manifest_write("radio", "'requires': ['lamps']");
    manifest_write("aerial", "'requires': ['radio']");
    experience_write("day", "'features': ['radio']");
    experience_write("night", _i ? "'features': ['aerial']" : "");
    say("switch day\nactivate radio\ndisable radio");

    const char *preview = view(":preview night");
    say("switch night");
    assert_contains(preview, strstr(reply.json, "\"keep\""));
    assert_contains(preview, _i ? "\"out\":[\"aerial\",\"radio\"]" : "\"out\":[]");
}

SERVED_TEST(completion_quotes_what_would_not_be_read_as_one_word) {
    say("activate yard");
    say("spawn Cart name=\"old #1\"\nspawn Cart name=older\nspawn Cart name=\"q\\\"[\"\\");
    assert_contains(view(":complete \\\"show ol\\\""), "[\"\\\"old #1\\\"\",\"\\\"older\\\"\"]");
    assert_contains(view(":complete \\\"show olde\\\""), "[\"older\"]");
    assert_contains(view(":complete \\\"actors root=\\\\\\\"old #\\\""),
                    json_of("'replaces':'\\'old #','words':['\\'old #1\\'']"));
    assert_contains(view(":complete \\\"show q\\\""), json_of("['\\'q\\\\\\'[\\'\\\\']"));
}

static void do_nothing(davit_scope scope, davit_actor actor, void *user) {
    (void)scope, (void)actor, (void)user;
}

SERVED_TEST(an_init_wait_lacks_the_other_parts_that_are_behind) {
    say("activate yard\nspawn Cart name=cart");
    const davit_actor cart = first_of("Cart");
    assert_ok(davit_init_join(fx.world, cart, "camera", NULL));
    assert_ok(davit_init_join(fx.world, cart, "input", NULL));
    assert_ok(davit_init_join(fx.world, cart, "sound", NULL));
    assert_ok(davit_init_wait(fx.world, cart, "camera", "data_available", do_nothing, NULL, NULL));
    assert_contains(say("explain cart"), "from host, part camera; lacks input, sound\n");
    assert_ok(davit_init_advance(fx.world, cart, "sound", "data_available"));
    assert_contains(say("explain cart"), "; lacks input\n");
}

static void send_event(const char *name, const davit_value *payload) {
    assert_ok(
        davit_event_emit(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, name), payload));
}

SERVED_TEST(events_are_noted_while_a_page_is_open_and_a_flood_hides_no_rare_one) {
    send_event("early", NULL);
    view(":status");
    send_event("rare",
               DAVIT_VALUES(davit_value_text("words", text_of("%043dé and more", 0)),
                            davit_value_list("items", DAVIT_VALUES(davit_value_i32(NULL, 1)))));
    for (int i = 0; i < 5000; i++) send_event("common", NULL);

    const char *events = view(":history events 0");
    assert_lacks(events, "early");
    assert_contains(events, "0...\",\"items\":\"[...]\"}");
    ck_assert_int_eq(count_in_text(events, "common"), 8);
    assert_contains(events, "\"unlisted\":4992");
    assert_contains(view(":history events 9"), "\"next\":9,\"items\":[]");
}

SERVED_TEST(the_log_keeps_its_latest_lines_from_before_any_page) {
    for (int i = 0; i < 600; i++) davit_log(fx.world, DAVIT_LOG_WARNING, "line %d.", i);
    const char *log = view(":history log 0");
    assert_lacks(log, "line 99.");
    ck_assert_int_eq(count_in_text(log, "\"warning\""), 500);
    assert_contains(view(":status"), "\"trouble\":600");
}

static davit_status add_tick(davit_scope scope) {
    return davit_tick_add(scope, (davit_tick_desc){.name = "t", .run = tick_record, .user = "t"},
                          NULL);
}

SERVED_TEST(a_frame_lists_its_costliest_features_and_adds_up_the_rest) {
    for (int i = 0; i < 11; i++) {
        puppet_write(text_of("mod%d", i), "");
        cue_set(text_of("mod%d.on_activate", i), add_tick);
        say(text_of("activate mod%d", i));
    }
    world_add("other", DAVIT_STANDALONE);
    view(":status");
    frames_run(3);
    const char *frames = view(":history frames 0");
    ck_assert_int_eq(count_in_text(frames, "\"mod"), 3 * 8);
    assert_contains(frames, "\"next\":6");
}

SERVED_TEST(a_batch_is_a_short_list_of_texts) {
    const char *many = "\"\"";
    for (int i = 0; i < 9; i++) many = text_of("%s,%s", many, many);
    assert_http(post("/api/lines", text_of("[%s]", many)), 200);
    assert_http(post("/api/lines", text_of("[%s,\"\"]", many)), 400);
    assert_http(post("/api/lines", "[1]"), 400);
    assert_http(post("/api/lines", "quit"), 400);
}
