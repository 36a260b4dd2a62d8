/* What a filter can do to a payload. */
#include "yard.h"

#include "base/kind.h"

#include <math.h>

static void set_all(UNUSED davit_scope scope, UNUSED const davit_event *event,
                    davit_event_editor *editor, void *values) {
    for (const davit_value *value = values; value->key; value++)
        assert_ok(davit_event_set(editor, *value));
}

static void check_heard(UNUSED davit_scope scope, const davit_event *event, void *wanted) {
    record("%s", values_equal(event->payload, wanted) ? "right" : "wrong");
}

static void assert_filtered(davit_filter_callback run, const void *user, const davit_value *sent,
                            const davit_value *wanted) {
    davit_scope scope = scope_in(fx.world);
    davit_filter_desc desc = {.event = "hit", .run = run, .user = (void *)user};
    assert_ok(davit_event_filter(scope, desc, NULL));
    assert_ok(
        davit_event_subscribe(scope, DAVIT_NO_ACTOR, "hit", check_heard, (void *)wanted, NULL));
    assert_ok(davit_event_emit(scope, DAVIT_NO_ACTOR, word("hit"), sent));
    assert_recorded("right");
    assert_ok(davit_scope_close(scope));
}

YARD_TEST(a_filter_replaces_adds_and_removes_values_and_the_senders_payload_is_not_written) {
    static const davit_value read_only[] = {{"amount", DAVIT_KIND_F64, .as.f64 = 8},
                                            {NULL, DAVIT_KIND_I32, .as.i32 = 1},
                                            {"by", DAVIT_KIND_TEXT, .as.text = "Ada"},
                                            {"loud", DAVIT_KIND_BOOL, .as.boolean = true},
                                            {0}};
    const davit_value *edits = DAVIT_VALUES(davit_value_f64("amount", 4), {.key = "BY"},
                                            {.key = "absent"}, davit_value_text("sound", "clang"));

    assert_filtered(set_all, edits, read_only,
                    DAVIT_VALUES(davit_value_f64("amount", 4), read_only[1], read_only[3],
                                 davit_value_text("sound", "clang")));
    assert_filtered(set_all, NUMBER("amount", 1), NULL, NUMBER("amount", 1));
    assert_that(read_only[0].as.f64 == 8);
}

static void set_nan(UNUSED davit_scope scope, UNUSED const davit_event *event,
                    davit_event_editor *editor, UNUSED void *user) {
    assert_status(davit_event_set(editor, davit_value_f64("n", NAN)), DAVIT_INVALID);
}

YARD_TEST(a_whole_number_cannot_be_made_nan) {
    const davit_value sent[] = {{"n", DAVIT_KIND_I32, .as.i32 = 5}, {0}};
    assert_filtered(set_nan, NULL, sent, sent);
}

YARD_TEST(a_number_keeps_the_kind_that_it_was_sent_with) {
    const davit_value cases[][3] = {
        {{"n", DAVIT_KIND_F32, .as.f32 = 5},
         davit_value_f64("n", 2.5),
         {"n", DAVIT_KIND_F32, .as.f32 = 2.5F}},
        {davit_value_i32("n", 5), davit_value_f64("n", 2.5), davit_value_i32("n", 3)},
        {davit_value_i32("n", 5), davit_value_f64("n", INFINITY), davit_value_i32("n", INT32_MAX)},
        {davit_value_u64("n", 5), davit_value_i32("n", -1), davit_value_u64("n", 0)},
        {davit_value_u64("n", 5), davit_value_i64("n", INT64_MAX - 1),
         davit_value_u64("n", INT64_MAX - 1)},
        {davit_value_i32("n", 5), davit_value_text("n", "all"), davit_value_text("n", "all")}};

    for (int i = 0; i < LENGTH(cases); i++)
        assert_filtered(set_all, DAVIT_VALUES(cases[i][1]), DAVIT_VALUES(cases[i][0]),
                        DAVIT_VALUES(cases[i][2]));
}

static void set_from_stack(UNUSED davit_scope scope, const davit_event *event,
                           davit_event_editor *editor, UNUSED void *user) {
    char key[] = "cargo", text[] = "coal";
    davit_value items[] = {davit_value_text("kind", text), {0}};
    assert_ok(davit_event_set(editor, davit_value_list(key, items)));
    const davit_value *first = event->payload;
    assert_ok(davit_event_set(editor, davit_value_i32("count", 2)));
    assert_that(!first[1].kind && event->payload[1].kind);
    key[0] = text[0] = 'x';
    items[0] = (davit_value){0};
}

YARD_TEST(a_value_is_copied_whole_and_what_the_filter_has_read_stays_as_it_was) {
    const davit_value *cargo = DAVIT_VALUES(davit_value_text("kind", "coal"));

    assert_filtered(set_from_stack, NULL, NULL,
                    DAVIT_VALUES(davit_value_list("cargo", cargo), davit_value_i32("count", 2)));
}

static void set_badly(UNUSED davit_scope scope, UNUSED const davit_event *event,
                      davit_event_editor *editor, UNUSED void *user) {
    davit_value ring[2] = {davit_value_list("ring", ring)};
    assert_fails(davit_event_set(editor, davit_value_f64(NULL, 1)), DAVIT_INVALID, "needs a key");
    assert_fails(davit_event_set(editor, ring[0]), DAVIT_LIMIT, "'ring' nests too deep");
    memory_refuse(&fx, 1, false);
    assert_status(davit_event_set(editor, davit_value_f64("amount", 1)), DAVIT_NO_MEMORY);
}

YARD_TEST(a_set_that_fails_changes_nothing) {
    assert_filtered(set_badly, NULL, NUMBER("amount", 8), NUMBER("amount", 8));
}
