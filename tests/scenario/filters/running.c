/* Which filters an event goes through, and in what order. */
#include "yard.h"

#include <string.h>

static void record_filter(UNUSED davit_scope scope, const davit_event *event,
                          UNUSED davit_event_editor *editor, void *label) {
    record("%s:%s", (const char *)label, name_of(event->actor));
}

static void consume(davit_scope scope, const davit_event *event, davit_event_editor *editor,
                    void *label) {
    record_filter(scope, event, editor, label);
    davit_event_consume(editor);
}

/* Unless the desc says otherwise, it is of "hit", and records "LABEL:ACTOR". */
#define FILTER(scope, label, ...)                                                                  \
    filter_with(scope, (davit_filter_desc){.user = (void *)(label), __VA_ARGS__})

static davit_entry filter_with(davit_scope scope, davit_filter_desc desc) {
    davit_entry entry;
    if (!desc.event) desc.event = "hit";
    if (!desc.run) desc.run = record_filter;
    assert_ok(davit_event_filter(scope, desc, &entry));
    return entry;
}

static void listen(davit_actor actor, const char *event) {
    assert_ok(davit_event_subscribe(fx.world, actor, event, record_event, "heard", NULL));
}

YARD_TEST(a_filter_covers_one_actor_a_class_every_actor_or_the_world) {
    davit_actor cart = spawn("Cart", "cart");
    FILTER(fx.world, "one", .actor = cart);
    FILTER(fx.world, "carts", .class_name = "Cart");
    FILTER(fx.world, "all", .class_name = "Actor", .event = "HIT");
    FILTER(fx.world, "world");
    FILTER(fx.world, "other", .class_name = "Actor", .event = "miss");
    FILTER(world_named("elsewhere"), "elsewhere", .class_name = "Actor");
    uint64_t entries = ledger_count(fx.world);

    emit(cart, "hit");
    emit(spawn("Truck", "truck"), "hit");
    emit(spawn("Crate", "crate"), "hit");
    emit(DAVIT_NO_ACTOR, "hit");

    assert_recorded("one:cart carts:cart all:cart carts:truck all:truck all:crate world:none");
    ck_assert_uint_eq(ledger_count(fx.world), entries);
}

YARD_TEST_EACH(a_consumed_event_is_heard_by_nobody_however_it_was_sent, 3) {
    davit_status (*const senders[])(davit_scope, davit_actor, davit_name, const davit_value *) = {
        davit_event_emit, davit_event_queue, davit_event_post};
    davit_actor cart = spawn("Cart", "a");
    HANDLER(fx.world, "handler", .class_name = "Cart", .event = record_event);
    listen(cart, "hit");
    FILTER(fx.world, "late", .actor = cart, .priority = -1);
    davit_entry shield = FILTER(fx.world, "shield", .class_name = "Cart", .run = consume);
    record_clear();

    assert_ok(senders[_i](fx.world, cart, word("hit"), NULL));
    frames_run(1);
    assert_recorded("shield:a");

    assert_ok(davit_entry_release(fx.world, shield));
    assert_ok(senders[_i](fx.world, cart, word("hit"), NULL));
    frames_run(1);
    assert_recorded("late:a handler:hit heard:hit");
}

YARD_TEST(consuming_the_event_of_a_fact_leaves_the_fact_true) {
    davit_actor cart = spawn("Cart", "a");
    listen(cart, "crewed");
    HANDLER(fx.world, "crew", .class_name = "Cart", .when = DAVIT_NAMES("crewed"));
    FILTER(fx.world, "hush", .actor = cart, .event = "crewed", .run = consume);

    state(fx.world, cart, "crewed");

    assert_recorded("+crew:a hush:a");
    assert_that(davit_fact_holds(fx.world, cart, "crewed"));
}

YARD_TEST_EACH(filters_run_by_priority_then_specificity_then_name_in_whatever_order_they_came, 24) {
    davit_actor truck = spawn("Truck", "t");
    davit_scope ant = feature_named("ant", ""), zebra = feature_named("zebra", "");
    int left[] = {0, 1, 2, 3};
    for (int count = 4, choice = _i; count; choice /= count--) {
        int next = left[choice % count];
        left[choice % count] = left[count - 1];
        if (next == 0) FILTER(zebra, "urgent", .class_name = "Actor", .priority = 1);
        if (next == 1) FILTER(zebra, "derived", .class_name = "Truck");
        if (next == 2) FILTER(ant, "ant", .class_name = "Cart");
        if (next == 3) FILTER(zebra, "zebra", .class_name = "Cart");
    }

    emit(truck, "hit");

    assert_recorded("urgent:t derived:t ant:t zebra:t");
}

static davit_status attach_filter(davit_scope attachment, davit_actor actor, void *label) {
    FILTER(attachment, label, .actor = actor);
    return DAVIT_OK;
}

YARD_TEST(a_filter_in_an_attachment_ranks_as_on_its_class_and_ends_with_it) {
    davit_actor cart = spawn("Cart", "a");
    HANDLER(fx.world, "wet", .class_name = "Cart", .when = DAVIT_NAMES("wet"),
            .attach = attach_filter);
    state(fx.world, cart, "wet");
    FILTER(fx.world, "own", .actor = cart);
    emit(cart, "hit");
    assert_recorded("own:a wet:a");

    withdraw(fx.world, cart, "wet");
    record_clear();
    emit(cart, "hit");
    assert_recorded("own:a");
}

YARD_TEST(a_filter_ends_with_its_actor) {
    uint64_t before = ledger_count(fx.world);
    davit_actor cart = spawn("Cart", "a");
    davit_entry filter = FILTER(fx.world, "own", .actor = cart);

    destroy(cart);

    ck_assert_uint_eq(ledger_count(fx.world), before);
    assert_status(davit_entry_release(fx.world, filter), DAVIT_STALE);
}

static void count_in_turn(UNUSED davit_scope scope, const davit_event *event,
                          davit_event_editor *editor, void *turn) {
    assert_that(davit_values_number(event->payload, "turn", 0) == (double)(intptr_t)turn);
    assert_ok(davit_event_set(editor, davit_value_i64("turn", (intptr_t)turn + 1)));
}

static void record_turn(UNUSED davit_scope scope, const davit_event *event, UNUSED void *user) {
    record("%g", davit_values_number(event->payload, "turn", 0));
}

YARD_TEST(a_thousand_filters_keep_their_order_and_without_memory_none_is_passed_by) {
    enum { MANY = 1000 };
    davit_actor cart = spawn("Cart", "a");
    davit_name hit = word("hit");
    assert_ok(davit_event_subscribe(fx.world, cart, "hit", record_turn, NULL, NULL));
    for (int i = 0; i < MANY; i++) {
        int turn = i * 7 % MANY;
        FILTER(fx.world, (intptr_t)turn, .priority = -turn, .run = count_in_turn,
               .class_name = i % 2 ? "Cart" : NULL, .actor = i % 2 ? DAVIT_NO_ACTOR : cart);
        FILTER(fx.world, "other", .class_name = "Cart", .event = text_of("event%d", i));
    }
    emit(cart, "hit");
    assert_recorded("1000");

    assert_ok(davit_event_queue(fx.world, cart, hit, NULL));
    memory_refuse(&fx, 1, true);
    assert_fails(davit_event_emit(fx.world, cart, hit, NULL), DAVIT_NO_MEMORY, "'hit'");
    frames_run(1);
    assert_recorded("");
    assert_contains(fx.log, "cannot filter the event 'hit'");
}

YARD_TEST_EACH(a_filter_that_cannot_be_added_leaves_nothing, 2) {
    davit_actor cart = _i ? spawn("Cart", "a") : DAVIT_NO_ACTOR;
    davit_filter_desc desc = {.event = "hit", .actor = cart, .run = record_filter, .user = "f"};
    for (int added = 0; added < 20; added++) {
        for (size_t nth = 1;; nth++) {
            memory_refuse(&fx, nth, false);
            davit_status status = davit_event_filter(fx.world, desc, NULL);
            memory_allow(&fx);
            record_clear();
            emit(cart, "hit");
            ck_assert_int_eq(record_count(_i ? "f:a" : "f:none"), added + !status);
            if (!status) break;
            ck_assert_int_eq(status, DAVIT_NO_MEMORY);
        }
    }
}

YARD_TEST(a_bad_filter_is_refused_with_the_cause) {
    davit_actor cart = spawn("Cart", "a"), gone = spawn("Cart", "b");
    destroy(gone);
    uint64_t before = ledger_count(fx.world);
#define ADD(scope, ...) davit_event_filter(scope, (davit_filter_desc){__VA_ARGS__}, NULL)

    assert_fails(ADD(fx.world, .run = consume), DAVIT_INVALID, "event");
    assert_fails(ADD(fx.world, .event = "hit"), DAVIT_INVALID, "run");
    assert_status(ADD(fx.world, .event = "", .run = consume), DAVIT_INVALID);
    assert_fails(ADD(fx.world, .event = "hit", .run = consume, .class_name = "Cart", .actor = cart),
                 DAVIT_INVALID, "not both");
    assert_fails(ADD(fx.world, .event = "hit", .run = consume, .class_name = "Carts"),
                 DAVIT_UNKNOWN_NAME, "Carts");
    assert_status(ADD(fx.world, .event = "hit", .run = consume, .actor = gone), DAVIT_STALE);
    assert_status(ADD(fx.game, .event = "hit", .run = consume), DAVIT_WRONG_STAGE);
    assert_status(fx.world.table->event_filter(fx.world, NULL, NULL), DAVIT_INVALID);

    ck_assert_uint_eq(ledger_count(fx.world), before);
}

/* Re-entry */

static davit_entry next;

static void meddle(davit_scope scope, const davit_event *event, davit_event_editor *editor,
                   void *deed) {
    if (!strcmp(deed, "close")) assert_ok(davit_scope_close(scope));
    if (!strcmp(deed, "destroy")) destroy(event->actor);
    if (!strcmp(deed, "release") || !strcmp(deed, "replace"))
        assert_ok(davit_entry_release(scope, next));
    if (!strcmp(deed, "replace") || !strcmp(deed, "add"))
        FILTER(scope, "new", .actor = event->actor);
    if (!strcmp(deed, "echo") && !event->payload)
        assert_ok(davit_event_emit(scope, event->actor, event->name, NUMBER("echo", 1)));
    assert_ok(davit_event_set(editor, davit_value_bool("seen", true)));
}

static const char *const meddlings[][2] = {
    {"close", "next:a class:a heard:hit"},
    {"destroy", ""},
    {"release", "class:a heard:hit"},
    {"replace", "class:a heard:hit"},
    {"add", "next:a class:a heard:hit"},
    {"echo", "next:a class:a heard:hit next:a class:a heard:hit"}};

YARD_TEST_EACH(a_filter_may_end_or_add_anything_as_it_runs, LENGTH(meddlings)) {
    davit_actor cart = spawn("Cart", "a");
    listen(cart, "hit");
    FILTER(scope_in(fx.world), meddlings[_i][0], .actor = cart, .priority = 1, .run = meddle);
    next = FILTER(fx.world, "next", .actor = cart);
    FILTER(fx.world, "class", .class_name = "Cart");

    emit(cart, "hit");

    assert_recorded(meddlings[_i][1]);
}

static void send_again(davit_scope scope, const davit_event *event,
                       UNUSED davit_event_editor *editor, UNUSED void *user) {
    davit_status status = davit_event_emit(scope, event->actor, event->name, NULL);
    if (status) record("%s: %s", davit_status_name(status), davit_error(scope));
}

YARD_TEST(a_filter_that_keeps_sending_its_own_event_is_stopped) {
    FILTER(fx.world, NULL, .run = send_again);

    emit(DAVIT_NO_ACTOR, "hit");

    assert_contains(record_text(), "event hit -> event hit");
}
