/* Extension handlers, and the facts that they and requests wait for. */
#include "yard.h"

YARD_TEST(a_handler_attaches_to_present_and_future_actors_and_detaches_from_each) {
    davit_actor early = spawn("Cart", "early");
    spawn("Crate", "crate");

    davit_request handler = HANDLER(fx.world, "h", .class_name = "Cart");
    spawn("Truck", "late");
    destroy(early);
    assert_ok(davit_request_release(fx.world, handler));
    spawn("Cart", "never");

    assert_recorded("+h:early +h:late -h:early -h:late");
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

YARD_TEST_EACH(handlers_run_most_derived_first_then_as_added_and_end_in_reverse, 2) {
    const char *const *when = _i ? DAVIT_NAMES("crewed") : NULL;
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
    HANDLER(fx.world, "actor", .class_name = "Actor", .when = when);
    HANDLER(fx.world, "cart1", .class_name = "Cart", .when = when);
    HANDLER(fx.world, "truck", .class_name = "Truck", .when = when);
    HANDLER(fx.world, "cart2", .class_name = "Cart", .when = when);

    davit_actor truck = spawn("Truck", "t");
    state(fx.world, truck, "crewed");
    assert_recorded("+Lamp:t +truck:t +cart1:t +cart2:t +actor:t");
    destroy(truck);
    assert_recorded("-actor:t -cart2:t -cart1:t -truck:t -Lamp:t");
}

YARD_TEST(handlers_that_came_after_the_actor_end_in_the_same_order) {
    davit_actor truck = spawn("Truck", "t");
    HANDLER(fx.world, "actor", .class_name = "Actor");
    HANDLER(fx.world, "one", .actor = truck);
    HANDLER(fx.world, "cart", .class_name = "Cart");
    HANDLER(fx.world, "truck", .class_name = "Truck");
    record_clear();

    destroy(truck);

    assert_recorded("-actor:t -cart:t -truck:t -one:t");
}

static void listen_raw(davit_scope scope, davit_request *request) {
    davit_handler_desc desc = {.class_name = "Cart", .event = record_event, .user = "h"};
    assert_ok(davit_handler_add(scope, desc, request));
}

YARD_TEST(a_handler_hears_the_raw_events_of_an_actor_that_came_later) {
    listen_raw(fx.world, NULL);

    davit_actor cart = spawn("Cart", "a");
    emit(cart, "honk");
    state(fx.world, cart, "crewed");
    state(scope_in(fx.world), cart, "crewed");
    emit(spawn("Crate", "b"), "creak");
    emit(DAVIT_NO_ACTOR, "thunder");
    destroy(cart);

    assert_recorded("h:receiver_added h:actor_ready h:honk h:crewed h:receiver_removed");
}

YARD_TEST(a_handler_hears_of_its_own_arrival_and_removal_at_an_actor_that_was_there) {
    emit(spawn("Cart", "a"), "honk");
    davit_request handler;

    listen_raw(fx.world, &handler);
    assert_ok(davit_request_release(fx.world, handler));

    assert_recorded("h:extension_added h:extension_removed");
}

static davit_scope attachment_kept;

static davit_status attach_undo(davit_scope attachment, UNUSED davit_actor actor, void *user) {
    attachment_kept = attachment;
    undo_named(attachment, user);
    return DAVIT_OK;
}

static void record_scope(davit_scope scope, const davit_event *event, UNUSED void *user) {
    if (davit_name_equal(event->name, word("honk")))
        record("%s", scope.id == attachment_kept.id ? "attached" : "waiting");
}

YARD_TEST(an_attachment_is_the_scope_of_events_and_closes_after_detach) {
    davit_actor cart = spawn("Cart", "a");
    HANDLER(fx.world, "h", .class_name = "Cart", .when = DAVIT_NAMES("crewed"),
            .attach = attach_undo, .event = record_scope);

    emit(cart, "honk");
    state(fx.world, cart, "crewed");
    emit(cart, "honk");
    assert_status(davit_scope_close(attachment_kept), DAVIT_INVALID);
    withdraw(fx.world, cart, "crewed");

    assert_recorded("waiting attached -h:a h");
    assert_that(!davit_scope_is_open(attachment_kept));
}

static davit_status refuse_trucks(davit_scope attachment, davit_actor actor, void *user) {
    DAVIT_TRY(record_attach(attachment, actor, user));
    if (!davit_actor_is_a(attachment, actor, class_named("Truck"))) return DAVIT_OK;
    undo_named(attachment, "emptied");
    return davit_fail(attachment, "too %s", "heavy");
}

static void record_detach(davit_scope scope, davit_actor actor, UNUSED void *user) {
    record_actor(scope, actor, "-h");
}

YARD_TEST(an_attach_that_fails_takes_back_the_handler_that_was_being_added) {
    spawn("Cart", "a");
    spawn("Truck", "b");
    davit_handler_desc desc = {
        .class_name = "Cart", .attach = refuse_trucks, .detach = record_detach, .user = "h"};
    davit_request handler;

    assert_fails(davit_handler_add(fx.world, desc, &handler), DAVIT_FAILED, "too heavy");

    assert_recorded("+h:a +h:b emptied -h:a");
    assert_that(handler.id == 0 && ledger_count(fx.world) == 0);
}

YARD_TEST(an_attach_that_fails_later_is_logged_and_neither_repeated_nor_detached) {
    HANDLER(feature_named("armour", ""), "h", .class_name = "Cart", .attach = refuse_trucks);

    davit_actor truck = spawn("Truck", "b");
    state(fx.world, truck, "crewed");
    frames_run(1);
    destroy(truck);

    assert_recorded("+h:b emptied");
    assert_contains(fx.log, "error failed armour: ");
    assert_contains(fx.log, "too heavy");
}

YARD_TEST(a_fact_holds_while_any_scope_states_it_and_one_scope_counts_once) {
    davit_actor cart = spawn("Cart", "a");
    davit_scope other = scope_in(fx.world);
    ck_assert_uint_eq(state(fx.world, cart, "crewed").id, state(fx.world, cart, "CREWED").id);
    state(other, cart, "crewed");

    withdraw(fx.world, cart, "crewed");
    assert_that(davit_fact_holds(fx.world, cart, "crewed"));
    assert_status(davit_fact_withdraw(fx.world, cart, "crewed"), DAVIT_ABSENT);
    assert_ok(davit_scope_close(other));

    assert_that(!davit_fact_holds(fx.world, cart, "crewed"));
}

YARD_TEST(tags_count_as_facts_do_but_are_not_facts) {
    davit_actor cart = spawn("Cart", "a");
    davit_scope other = scope_in(fx.world);
    HANDLER(fx.world, "h", .class_name = "Cart", .when = DAVIT_NAMES("red"));
    assert_ok(davit_tag_add(fx.world, cart, "red", NULL));
    assert_ok(davit_tag_add(fx.world, cart, "red", NULL));
    assert_ok(davit_tag_add(other, cart, "red", NULL));

    assert_ok(davit_tag_remove(fx.world, cart, "red"));
    assert_that(davit_tag_holds(fx.world, cart, "red") && !davit_fact_holds(fx.world, cart, "red"));
    assert_status(davit_tag_remove(fx.world, cart, "red"), DAVIT_ABSENT);
    assert_ok(davit_tag_remove(other, cart, "red"));

    assert_that(!davit_tag_holds(fx.world, cart, "red"));
    assert_recorded("");
}

static void arrive(int what, davit_actor cart) {
    const char *const *when = DAVIT_NAMES("crewed", "fuelled");
    if (what < 2) {
        state(fx.world, cart, when[what]);
        return;
    }
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp", .when = when);
    HANDLER(fx.world, "h", .class_name = "Cart", .when = when);
}

YARD_TEST_EACH(what_waits_attaches_once_whichever_came_last_and_again_if_facts_return, 3) {
    davit_actor cart = spawn("Cart", "a");
    arrive(_i, cart);
    arrive((_i + 1) % 3, cart);
    assert_recorded("");

    arrive((_i + 2) % 3, cart);
    state(scope_in(fx.world), cart, "fuelled");
    assert_recorded("+Lamp:a +h:a");
    withdraw(fx.world, cart, "crewed");
    assert_recorded("-h:a -Lamp:a");
    state(fx.world, cart, "crewed");
    assert_recorded("+Lamp:a +h:a");
}

YARD_TEST(a_waiting_request_outranks_a_standing_one_only_while_its_facts_hold) {
    davit_actor cart = spawn("Cart", "a");
    davit_actor other = spawn("Cart", "b");
    REQUEST(fx.world, .class_name = "Actor", .type = "Plating");
    REQUEST(fx.world, .class_name = "Cart", .type = "Plating", .when = DAVIT_NAMES("crewed"),
            .values = NUMBER("thickness", 5));
    number_set(other, "Plating.thickness", 7);

    state(fx.world, cart, "crewed");
    ck_assert_double_eq(number_of(cart, "Plating.thickness"), 5);
    withdraw(fx.world, cart, "crewed");

    ck_assert_double_eq(number_of(cart, "Plating.thickness"), 2);
    ck_assert_double_eq(number_of(other, "Plating.thickness"), 7);
}

YARD_TEST(actor_ready_is_a_fact_that_only_the_host_states) {
    davit_actor early = spawn("Cart", "early");
    davit_actor late = SPAWN(fx.world, "Cart", "late", .flags = DAVIT_SPAWN_DEFERRED);

    HANDLER(fx.world, "h", .class_name = "Cart", .when = DAVIT_NAMES(DAVIT_ACTOR_READY));
    assert_status(davit_fact_state(fx.world, late, DAVIT_ACTOR_READY, NULL), DAVIT_INVALID);
    assert_recorded("+h:early");
    assert_ok(davit_actor_finish(fx.world, late));

    assert_recorded("+h:late");
    assert_that(davit_fact_holds(fx.world, early, DAVIT_ACTOR_READY));
}

YARD_TEST_EACH(a_handler_waits_for_components_and_detaches_before_they_go, 2) {
    davit_actor cart = spawn("Cart", "a");
    spawn("Crate", "without_fuel");
    davit_handler_desc desc = {
        .class_name = "Actor", .needs = DAVIT_NAMES("Lamp", "Fuel"), .user = "h"};

    if (_i) handler_with(fx.world, desc);
    davit_request lamp = REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
    if (!_i) handler_with(fx.world, desc);
    assert_recorded("+Lamp:a +h:a");
    davit_request bright =
        REQUEST(fx.world, .actor = cart, .type = "Lamp", .values = NUMBER("glow", 9));
    assert_recorded("-h:a -Lamp:a +Lamp:a +h:a");
    assert_ok(davit_request_release(fx.world, lamp));
    assert_ok(davit_request_release(fx.world, bright));
    assert_recorded("-h:a -Lamp:a");
}

static davit_actor half_built;

static davit_status handle_or_finish_and_fail(davit_scope feature) {
    if (!half_built.id)
        return davit_handler_add(
            feature,
            (davit_handler_desc){.class_name = "Cart", .attach = record_attach, .user = "old"},
            NULL);
    DAVIT_TRY(davit_actor_finish(feature, half_built));
    return davit_fail(feature, "as planned");
}

YARD_TEST(after_a_failed_reload_the_old_handler_takes_up_what_it_would_have_made_ready) {
    feature_add("{'name': 'armour'}", PLUGIN(.on_activate = handle_or_finish_and_fail));
    assert_ok(feature_start(fx.world, "armour"));
    half_built = SPAWN(fx.world, "Cart", "a", .flags = DAVIT_SPAWN_DEFERRED);

    assert_ok(davit_feature_reload(fx.world, "armour"));
    assert_status(davit_host_settle(fx.host, FRAME_DT), DAVIT_FAILED);
    assert_recorded("");
    assert_ok(davit_actor_finish(fx.world, half_built));

    assert_recorded("+old:a");
}

static davit_status state_armed(davit_scope attachment, davit_actor actor, void *user) {
    DAVIT_TRY(record_attach(attachment, actor, user));
    return davit_fact_state(attachment, actor, "armed", NULL);
}

YARD_TEST_EACH(one_feature_waits_for_a_fact_that_another_states, 2) {
    spawn("Cart", "a");
    davit_scope guns = feature_named("guns", "");
    davit_scope sights = feature_named("sights", "");

    if (_i) HANDLER(guns, "guns", .class_name = "Cart", .attach = state_armed);
    HANDLER(sights, "sights", .class_name = "Cart", .when = DAVIT_NAMES("armed"));
    if (!_i) HANDLER(guns, "guns", .class_name = "Cart", .attach = state_armed);
    assert_ok(feature_stop(fx.world, "guns"));

    assert_recorded("+guns:a +sights:a -guns:a -sights:a");
}
