/* Named events, at once, queued and posted. */
#include "yard.h"

static void record_payload(UNUSED davit_scope scope, const davit_event *event, UNUSED void *user) {
    const davit_value *cargo = davit_values_list(event->payload, "cargo");
    record("%s:%g:%s", name_of(event->actor), davit_values_number(event->payload, "volume", -1),
           davit_values_text(cargo, "kind", "empty"));
}

static davit_entry subscribe(davit_actor actor, const char *name, davit_event_callback hear,
                             const char *label) {
    davit_entry entry;
    assert_ok(davit_event_subscribe(fx.world, actor, name, hear, (void *)label, &entry));
    return entry;
}

YARD_TEST(an_event_carries_its_payload_to_one_actor_or_to_the_world) {
    davit_actor a = spawn("Cart", "a");
    subscribe(a, "honk", record_payload, NULL);
    subscribe(a, "other", record_payload, NULL);
    subscribe(spawn("Cart", "b"), "honk", record_payload, NULL);
    subscribe(DAVIT_NO_ACTOR, "HONK", record_payload, NULL);

    assert_ok(davit_event_emit(fx.world, a, word("honk"), NUMBER("volume", 3)));
    assert_ok(davit_event_emit(fx.world, DAVIT_NO_ACTOR, word("honk"), NUMBER("volume", 4)));
    assert_ok(davit_event_emit(world_named("other"), DAVIT_NO_ACTOR, word("honk"), NULL));

    assert_recorded("a:3:empty none:4:empty");
}

YARD_TEST(handlers_hear_first_then_subscribers_in_order_and_nothing_is_replayed) {
    davit_actor cart = spawn("Cart", "a");
    emit(cart, "honk");
    subscribe(cart, "honk", record_event, "first");
    subscribe(cart, "honk", record_event, "second");
    HANDLER(fx.world, "actor", .class_name = "Actor", .event = record_event);
    HANDLER(fx.world, "one", .actor = cart, .event = record_event);
    assert_lacks(record_text(), "honk");
    record_clear();

    emit(cart, "honk");

    assert_recorded("one:honk actor:honk first:honk second:honk");
}

YARD_TEST(a_fact_that_becomes_true_is_an_event) {
    davit_actor cart = SPAWN(fx.world, "Cart", "a", .flags = DAVIT_SPAWN_DEFERRED);
    subscribe(cart, "crewed", record_event, "heard");
    subscribe(cart, DAVIT_ACTOR_READY, record_event, "heard");

    assert_ok(davit_actor_finish(fx.world, cart));
    state(fx.world, cart, "crewed");
    state(scope_in(fx.world), cart, "crewed");

    assert_recorded("heard:actor_ready heard:crewed");
}

YARD_TEST_EACH(a_queued_or_posted_event_is_a_copy_that_arrives_when_the_next_frame_starts, 2) {
    davit_actor cart = spawn("Cart", "a");
    subscribe(cart, "honk", record_payload, NULL);
    assert_ok(
        davit_tick_add(fx.world, (davit_tick_desc){.run = record_tick, .user = "tick"}, NULL));
    char kind[] = "coal";
    const davit_value *payload =
        DAVIT_VALUES(davit_value_i32("volume", 3),
                     davit_value_list("cargo", DAVIT_VALUES(davit_value_text("kind", kind))));

    assert_ok((_i ? davit_event_post : davit_event_queue)(fx.world, cart, word("honk"), payload));
    assert_ok((_i ? davit_event_post : davit_event_queue)(fx.world, cart, word("honk"), NULL));
    kind[0] = 'g';
    frames_run(2);

    assert_recorded("a:3:coal a:-1:empty tick tick");
}

YARD_TEST(a_queued_event_is_dropped_with_its_actor_or_its_senders_feature) {
    davit_actor gone = spawn("Cart", "gone");
    davit_scope sender = scope_in(fx.world);
    subscribe(DAVIT_NO_ACTOR, "honk", record_payload, NULL);
    assert_ok(davit_event_queue(fx.world, gone, word("honk"), NUMBER("volume", 1)));
    assert_ok(davit_event_queue(feature_named("horn", ""), DAVIT_NO_ACTOR, word("honk"), NULL));
    assert_ok(davit_event_queue(sender, DAVIT_NO_ACTOR, word("honk"), NUMBER("volume", 3)));
    assert_ok(davit_event_post(sender, DAVIT_NO_ACTOR, word("honk"), NUMBER("volume", 4)));

    destroy(gone);
    subscribe(spawn("Cart", "successor"), "honk", record_payload, NULL);
    assert_ok(feature_stop(fx.world, "horn"));
    assert_ok(davit_scope_close(sender));
    frames_run(1);

    assert_recorded("none:3:empty");
}

YARD_TEST(events_that_are_never_delivered_do_not_leak) {
    size_t before = fx.bytes;
    assert_ok(davit_event_queue(fx.world, DAVIT_NO_ACTOR, word("honk"), NUMBER("volume", 1)));
    assert_ok(davit_event_post(fx.world, DAVIT_NO_ACTOR, word("honk"), NUMBER("volume", 1)));
    ck_assert_uint_gt(fx.bytes, before);

    fixture_close(&fx);

    ck_assert_uint_eq(fx.bytes, 0);
}

static void queue_again(davit_scope scope, const davit_event *event, void *user) {
    record_event(scope, event, user);
    assert_ok(davit_event_queue(scope, event->actor, event->name, NULL));
}

YARD_TEST(an_event_that_queues_itself_arrives_once_a_frame) {
    subscribe(DAVIT_NO_ACTOR, "echo", queue_again, "heard");
    emit(DAVIT_NO_ACTOR, "echo");

    frames_run(2);

    ck_assert_int_eq(record_count("heard:echo"), 3);
}

static davit_entry second;

static void swap_subscribers(davit_scope scope, const davit_event *event, void *user) {
    record_event(scope, event, user);
    if (davit_entry_release(scope, second) == DAVIT_OK)
        subscribe(event->actor, "honk", record_event, "new");
}

YARD_TEST(a_subscriber_removed_or_added_in_mid_delivery_does_not_hear_it) {
    subscribe(DAVIT_NO_ACTOR, "honk", swap_subscribers, "first");
    second = subscribe(DAVIT_NO_ACTOR, "honk", record_event, "second");
    subscribe(DAVIT_NO_ACTOR, "honk", record_event, "third");

    emit(DAVIT_NO_ACTOR, "honk");
    assert_recorded("first:honk third:honk");
    emit(DAVIT_NO_ACTOR, "honk");
    assert_recorded("first:honk third:honk new:honk");
}

YARD_TEST(a_payload_that_nests_without_end_is_refused) {
    davit_value loop[2] = {0};
    loop[0] = davit_value_list("again", loop);

    assert_status(davit_event_queue(fx.world, DAVIT_NO_ACTOR, word("honk"), loop), DAVIT_LIMIT);
    assert_status(davit_event_post(fx.world, DAVIT_NO_ACTOR, word("honk"), loop), DAVIT_LIMIT);
}
