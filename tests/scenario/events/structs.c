/* Structs as payloads, and how they meet keyed values. */
#include "yard.h"

#include "base/kind.h"

typedef struct hit {
    float amount;
    int32_t depth;
    const char *sound;
} hit;

/* Another feature's idea of the same event. */
typedef struct graze {
    int32_t depth;
    float amount;
} graze;

static davit_event_type hit_type, graze_type;
static davit_actor target;

static void arrange(bool on_actor) {
    assert_ok(davit_event_define(
        fx.game,
        (davit_event_desc){
            .name = "hit",
            DAVIT_FIELDS(DAVIT_MEMBER(DAVIT_KIND_F32, "amount", .initial = 1),
                         DAVIT_MEMBER(DAVIT_KIND_I32, "depth"),
                         DAVIT_MEMBER(DAVIT_KIND_TEXT, "sound", .initial_name = "thud"))}));
    assert_ok(DAVIT_EXPECT_EVENT(fx.world, hit, "hit", &hit_type, DAVIT_F32(hit, amount, 0),
                                 DAVIT_I32(hit, depth, 0), DAVIT_TEXT(hit, sound, NULL)));
    assert_ok(DAVIT_EXPECT_EVENT(fx.world, graze, "hit", &graze_type, DAVIT_I32(graze, depth, 0),
                                 DAVIT_F32(graze, amount, 0)));
    target = on_actor ? spawn("Cart", "cart") : DAVIT_NO_ACTOR;
}

static void on_hit(UNUSED davit_scope scope, const davit_event *event, UNUSED void *user) {
    const hit *heard = event->data;
    assert_that(!event->payload && davit_text_equal(event->text, "hit"));
    assert_same(event->actor, target);
    record("hit:%g,%d,%s", heard->amount, heard->depth, heard->sound);
}

static void on_graze(UNUSED davit_scope scope, const davit_event *event, UNUSED void *user) {
    const graze *heard = event->data;
    record("graze:%g,%d", heard->amount, heard->depth);
}

static void on_keyed(UNUSED davit_scope scope, const davit_event *event, void *label) {
    if (!davit_text_equal(event->text, "hit")) return;
    assert_that(!event->data);
    record("%s:%g,%g,%s", (const char *)label, davit_values_number(event->payload, "amount", -1),
           davit_values_number(event->payload, "depth", -1),
           davit_values_text(event->payload, "sound", "absent"));
}

static void subscribe_all(void) {
    assert_ok(davit_event_subscribe_struct(fx.world, target, graze_type, on_graze, NULL, NULL));
    assert_ok(davit_event_subscribe(fx.world, target, "hit", on_keyed, "keyed", NULL));
    assert_ok(davit_event_subscribe_struct(fx.world, target, hit_type, on_hit, NULL, NULL));
    assert_ok(davit_event_subscribe_struct(fx.world, target, graze_type, on_graze, NULL, NULL));
}

YARD_TEST_EACH(each_subscriber_gets_its_own_form_whichever_was_sent, 2) {
    arrange(_i);
    subscribe_all();

    assert_ok(davit_event_emit_struct(fx.world, target, hit_type, &(hit){2.5F, 3, "clang"}));
    assert_recorded("graze:2.5,3 keyed:2.5,3,clang hit:2.5,3,clang graze:2.5,3");
    assert_ok(davit_event_emit_struct(fx.world, target, graze_type, &(graze){4, 5}));
    assert_recorded("graze:5,4 keyed:5,4,absent hit:5,4,thud graze:5,4");
    assert_ok(davit_event_emit(fx.world, target, word("hit"),
                               DAVIT_VALUES(davit_value_name("sound", word("ping")),
                                            davit_value_bool("extra", true),
                                            davit_value_f64("DEPTH", 7))));
    assert_recorded("graze:1,7 keyed:-1,7,absent hit:1,7,ping graze:1,7");
    emit(target, "hit");
    assert_recorded("graze:1,0 keyed:-1,-1,absent hit:1,0,thud graze:1,0");
}

static void keep_data(UNUSED davit_scope scope, const davit_event *event, void *kept) {
    *(const void **)kept = event->data;
}

YARD_TEST(features_that_each_declare_the_same_struct_share_it_and_keep_their_own_defaults) {
    arrange(false);
    davit_scope other = feature_named(
        "other",
        "'events': {'hit': {'fields': {'depth': {'type': 'i32', 'default': 9}, 'amount': 'f32'}}}");
    davit_event_type theirs, again;
    const void *heard = NULL;
    const davit_field_desc fields[] = {
        DAVIT_F32(graze, amount, 0), DAVIT_I32(graze, depth, 0), {0}};
    assert_ok(davit_event_expect(other, "hit", sizeof(graze), fields, &theirs));
    size_t held = fx.bytes;
    assert_ok(davit_event_expect(other, "other:hit", sizeof(graze), fields, &again));
    assert_that(again.id == theirs.id && fx.bytes == held);
    assert_ok(davit_event_subscribe_struct(other, target, theirs, keep_data, (void *)&heard, NULL));
    assert_ok(davit_event_subscribe_struct(other, target, theirs, on_graze, NULL, NULL));
    assert_ok(davit_event_subscribe_struct(fx.world, target, graze_type, on_graze, NULL, NULL));
    const graze sent = {1, 2};

    assert_ok(davit_event_emit_struct(fx.world, target, graze_type, &sent));
    assert_that(heard == &sent);
    emit(target, "hit");
    assert_recorded("graze:2,1 graze:2,1 graze:0,9 graze:1,0");
}

YARD_TEST(a_text_that_is_null_is_heard_as_empty) {
    arrange(false);
    assert_ok(davit_event_subscribe_struct(fx.world, target, hit_type, on_hit, NULL, NULL));

    assert_ok(davit_event_emit_struct(fx.world, target, hit_type, &(hit){.amount = 2}));
    assert_ok(davit_event_emit(fx.world, target, word("hit"),
                               DAVIT_VALUES(davit_value_text("sound", NULL))));

    assert_recorded("hit:2,0, hit:1,0,");
}

YARD_TEST(a_value_that_does_not_convert_is_logged_and_only_that_subscriber_goes_without) {
    arrange(false);
    subscribe_all();

    assert_ok(davit_event_emit(fx.world, target, word("hit"), NUMBER("sound", 3)));

    assert_recorded("graze:1,0 keyed:-1,-1,absent graze:1,0");
    ck_assert_int_eq(fx.errors, 1);
    assert_contains(fx.log, "does not hear the event 'hit': field 'sound': expected text, not f64");
    assert_ok(davit_event_emit(fx.world, target, word("hit"), NUMBER("depth", 0.5)));
    assert_recorded("keyed:-1,0.5,absent");
    log_clear(&fx);
}

static void halve(UNUSED davit_scope scope, const davit_event *event, davit_event_editor *editor,
                  UNUSED void *user) {
    double amount = davit_values_number(event->payload, "amount", 0);
    if (amount < 0) davit_event_consume(editor);
    if (amount > 1) assert_ok(davit_event_set(editor, davit_value_f64("amount", amount / 2)));
}

YARD_TEST(filters_and_handlers_read_a_struct_as_keyed_values_and_subscribers_get_the_edits) {
    arrange(true);
    assert_ok(davit_event_subscribe_struct(fx.world, target, graze_type, on_graze, NULL, NULL));
    HANDLER(fx.world, "handler", .class_name = "Cart", .event = on_keyed);
    record_clear();
    graze sent = {3, 8};
    assert_ok(davit_event_emit_struct(fx.world, target, graze_type, &sent));
    assert_recorded("handler:8,3,absent graze:8,3");
    assert_ok(davit_event_filter(
        fx.world, (davit_filter_desc){.event = "hit", .class_name = "Cart", .run = halve}, NULL));

    assert_ok(davit_event_emit_struct(fx.world, target, graze_type, &sent));
    assert_ok(davit_event_emit_struct(fx.world, target, graze_type, &(graze){3, -1}));
    assert_ok(davit_event_emit_struct(fx.world, target, graze_type, &(graze){3, 1}));

    assert_recorded("handler:4,3,absent graze:4,3 handler:1,3,absent graze:1,3");
    assert_that(sent.amount == 8);
}

YARD_TEST(a_queued_struct_is_a_copy_and_queued_and_posted_values_reach_a_struct) {
    arrange(true);
    assert_ok(davit_event_subscribe_struct(fx.world, target, hit_type, on_hit, NULL, NULL));
    char sound[] = "clang";
    assert_ok(davit_event_queue_struct(fx.world, target, hit_type, &(hit){2, 3, sound}));
    assert_ok(davit_event_queue(fx.world, target, word("hit"), NUMBER("amount", 4)));
    assert_ok(davit_event_post(fx.world, target, word("hit"), NUMBER("amount", 5)));
    sound[0] = 'X';
    assert_recorded("");

    frames_run(1);

    assert_recorded("hit:2,3,clang hit:4,0,thud hit:5,0,thud");
}

#define EXPECT(...) DAVIT_EXPECT_EVENT(fx.world, hit, "hit", &type, __VA_ARGS__)

YARD_TEST(a_struct_that_does_not_suit_the_declaration_is_refused) {
    arrange(false);
    davit_event_type type = hit_type;

    assert_fails(EXPECT(DAVIT_I32(hit, amount, 0)), DAVIT_SIZE_MISMATCH,
                 "the game was built with a struct that does not suit the event host:hit: the "
                 "field 'amount' is f32, not i32");
    ck_assert_uint_eq(type.id, 0);
    assert_fails(EXPECT(davit_field_at("amuont", DAVIT_KIND_F32, 0)), DAVIT_SIZE_MISMATCH,
                 "there is no field 'amuont'; did you mean 'amount'");
    assert_fails(EXPECT(DAVIT_F32(
                     struct { double amount; }, amount, 0)),
                 DAVIT_SIZE_MISMATCH, "has 8 bytes, but f32 takes 4");
    assert_fails(EXPECT(davit_field_at("depth", DAVIT_KIND_I32, sizeof(hit) - 1)), DAVIT_INVALID,
                 "lies outside");
    assert_fails(EXPECT(DAVIT_I32(hit, depth, 0), davit_field_at("sound", DAVIT_KIND_TEXT, 0)),
                 DAVIT_INVALID, "'depth' and 'sound' share bytes");
    assert_fails(EXPECT(DAVIT_I32(hit, depth, 0), DAVIT_I32(hit, depth, 0)), DAVIT_DUPLICATE,
                 "twice");
    assert_fails(EXPECT(DAVIT_MEMBER(DAVIT_KIND_I32, NULL)), DAVIT_INVALID, "has no name");
    assert_status(davit_event_expect(fx.world, "hit", SIZE_MAX, NULL, &type), DAVIT_LIMIT);
    assert_fails(davit_event_expect(fx.world, "hti", 1, NULL, &type), DAVIT_UNKNOWN_NAME,
                 "unknown declared event 'hti'");
    assert_status(davit_event_expect(fx.world, NULL, 1, NULL, &type), DAVIT_INVALID);
}

YARD_TEST(a_feature_has_to_declare_the_event_or_require_one_that_does) {
    feature_named("bells", "'events': {'ring': {'fields': {'tone': 'i32'}}}");

    assert_fails(davit_event_expect(feature_named("stranger", ""), "ring", 1, NULL, NULL),
                 DAVIT_MISSING_REQUIRES, "bells");
    assert_ok(davit_event_expect(feature_named("friend", "'requires': ['bells']"), "ring", 1, NULL,
                                 NULL));
}

YARD_TEST(bad_arguments_are_refused) {
    arrange(true);
    const graze sent = {0};
    const davit_event_type none = {0}, unknown = {99};

    assert_fails(davit_event_emit_struct(fx.world, target, none, &sent), DAVIT_INVALID,
                 "davit_event_expect()");
    assert_status(davit_event_queue_struct(fx.world, target, unknown, &sent), DAVIT_INVALID);
    assert_status(davit_event_subscribe_struct(fx.world, target, unknown, on_hit, NULL, NULL),
                  DAVIT_INVALID);
    assert_status(davit_event_subscribe_struct(fx.world, target, hit_type, NULL, NULL, NULL),
                  DAVIT_INVALID);
    assert_status(davit_event_emit_struct(fx.world, target, graze_type, NULL), DAVIT_INVALID);
    assert_status(davit_event_queue_struct(fx.world, target, graze_type, NULL), DAVIT_INVALID);
    assert_status(davit_event_emit_struct(fx.game, target, graze_type, &sent), DAVIT_WRONG_STAGE);
    assert_that(davit_event_emit_struct(world_named("other"), target, graze_type, &sent));
    destroy(target);
    assert_status(davit_event_emit_struct(fx.world, target, graze_type, &sent), DAVIT_STALE);
    assert_status(davit_event_queue_struct(fx.world, target, graze_type, &sent), DAVIT_STALE);
}

static void hit_back(davit_scope scope, const davit_event *event, void *refusals) {
    *(int *)refusals +=
        davit_event_emit_struct(scope, event->actor, graze_type, &(graze){0}) == DAVIT_RECURSION;
}

YARD_TEST(a_loop_of_structs_is_stopped) {
    arrange(false);
    int refusals = 0;
    assert_ok(davit_event_subscribe_struct(fx.world, target, hit_type, hit_back, &refusals, NULL));

    emit(target, "hit");

    ck_assert_int_eq(refusals, 1);
}

/* One of each kind, in more fields and bytes than fit on the stack. */
typedef struct every {
    bool flag;
    int32_t i32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
    davit_vec2 vec2;
    davit_vec3 vec3;
    davit_vec4 vec4;
    davit_name name;
    davit_actor actor;
    const char *text;
    const davit_value *list;
    char unnamed[64];
} every;

static davit_status expect_every(davit_event_type *type) {
    const davit_field_desc fields[] = {
        DAVIT_BOOL(every, flag, true),
        DAVIT_I32(every, i32, -1),
        DAVIT_I64(every, i64, INT64_MIN),
        DAVIT_U64(every, u64, UINT64_MAX),
        DAVIT_F32(every, f32, 0.5),
        DAVIT_F64(every, f64, 0.1),
        DAVIT_VEC2(every, vec2, 1, 2),
        DAVIT_VEC3(every, vec3, 1, 2, 3),
        DAVIT_VEC4(every, vec4, 1, 2, 3, 4),
        DAVIT_NAME(every, name, "Ada"),
        DAVIT_ACTOR(every, actor, 0),
        DAVIT_TEXT(every, text, "hello"),
        DAVIT_LIST_FIELD(every, list, DAVIT_OF(DAVIT_KIND_I32),
                         .initial_items = DAVIT_VALUES(davit_value_i32(NULL, 7))),
        {0}};
    (void)davit_event_define(fx.game, (davit_event_desc){.name = "all", .fields = fields});
    return davit_event_expect(fx.world, "all", sizeof(every), fields, type);
}

static void keep_every(UNUSED davit_scope scope, const davit_event *event, void *kept) {
    *(every *)kept = *(const every *)event->data;
}

static void check_every(UNUSED davit_scope scope, const davit_event *event, UNUSED void *user) {
    const davit_value *wanted = DAVIT_VALUES(
        davit_value_bool("flag", true), davit_value_i32("i32", -1),
        davit_value_i64("i64", INT64_MIN), davit_value_u64("u64", UINT64_MAX),
        {"f32", DAVIT_KIND_F32, .as.f32 = 0.5F}, davit_value_f64("f64", 0.1),
        davit_value_vec2("vec2", (davit_vec2){1, 2}),
        davit_value_vec3("vec3", (davit_vec3){1, 2, 3}),
        davit_value_vec4("vec4", (davit_vec4){1, 2, 3, 4}), davit_value_name("name", word("Ada")),
        davit_value_actor("actor", DAVIT_NO_ACTOR), davit_value_text("text", "hello"),
        davit_value_list("list", DAVIT_VALUES(davit_value_i32(NULL, 7))));
    record("%s", values_equal(event->payload, wanted) ? "right" : "wrong");
}

YARD_TEST(the_default_of_every_kind_goes_into_a_struct_and_comes_out_again) {
    davit_event_type type;
    every kept;
    assert_ok(expect_every(&type));
    assert_ok(
        davit_event_subscribe_struct(fx.world, DAVIT_NO_ACTOR, type, keep_every, &kept, NULL));
    emit(DAVIT_NO_ACTOR, "all");
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "all", check_every, NULL, NULL));

    assert_ok(davit_event_emit_struct(fx.world, DAVIT_NO_ACTOR, type, &kept));

    assert_recorded("right");
}

YARD_TEST(a_large_struct_that_cannot_be_converted_for_want_of_memory_says_so) {
    davit_event_type type;
    every kept = {0};
    davit_status status = DAVIT_FAILED;
    for (size_t nth = 1; status; nth++) {
        memory_refuse(&fx, nth, false);
        status = expect_every(&type);
        memory_allow(&fx);
    }
    assert_ok(
        davit_event_subscribe_struct(fx.world, DAVIT_NO_ACTOR, type, keep_every, &kept, NULL));
    memory_refuse(&fx, 1, true);

    assert_fails(davit_event_emit_struct(fx.world, DAVIT_NO_ACTOR, type, &kept), DAVIT_NO_MEMORY,
                 "cannot send the event 'all'");
    assert_status(davit_event_queue_struct(fx.world, DAVIT_NO_ACTOR, type, &kept), DAVIT_NO_MEMORY);
    emit(DAVIT_NO_ACTOR, "all");

    memory_allow(&fx);
    assert_contains(fx.log, "does not hear the event 'all'");
    assert_that(!kept.flag);
    log_clear(&fx);
}
