/* Scopes that stay open for weeks, and chains too long for the stack. */
#include "yard.h"

#include <stdlib.h>

enum { MILLION = 1000000, BATCH = 1000, LONG_CHAIN = 50000 };

static int calls;

static void count_call(UNUSED davit_scope scope, UNUSED void *user) {
    calls++;
}

static void count_undo(UNUSED void *data) {
    calls++;
}

/* Actors die oldest first and timers in the middle, so that neither is always the newest entry. */
static void batch_come_and_go(davit_scope scope) {
    davit_spawn_desc cart = {.of = class_named("Cart")};
    davit_actor actors[BATCH];
    for (int i = 0; i < BATCH; i++) {
        assert_ok(davit_actor_spawn(scope, cart, &actors[i]));
        assert_ok(davit_timer_start(scope, (davit_timer_desc){.fire = count_call}, NULL));
    }
    frames_run(1);
    for (int i = 0; i < BATCH; i++) destroy(actors[i]);
}

YARD_TEST(a_million_timers_and_actors_leave_the_ledger_and_the_heap_flat) {
    davit_scope scope = scope_in(fx.world);
    batch_come_and_go(scope);
    size_t warm = fx.bytes;

    for (int done = BATCH; done < MILLION; done += BATCH) batch_come_and_go(scope);

    ck_assert_int_eq(calls, MILLION);
    ck_assert_uint_eq(ledger_count(scope), 0);
    ck_assert_uint_eq(fx.bytes, warm);
}

static void everything_comes_and_goes(davit_scope parent) {
    davit_scope scope = scope_in(parent);
    davit_actor cart = SPAWN(parent, "Cart", NULL, .object = "body");
    REQUEST(parent, .actor = cart, .type = "Plating", .values = NUMBER("thickness", 3));
    REQUEST(scope, .class_name = "Cart", .type = "Lamp", .when = DAVIT_NAMES("crewed"));
    HANDLER(parent, "one", .actor = cart);
    HANDLER(scope, "all", .class_name = "Actor", .needs = DAVIT_NAMES("Lamp"));
    state(parent, cart, "crewed");
    assert_ok(davit_link_open(parent, cart, cart, &(davit_scope){0}));
    assert_ok(davit_event_queue(parent, cart, word("honk"), NUMBER("volume", 1)));
    assert_ok(davit_tick_add(scope, (davit_tick_desc){.run = record_tick, .user = "t"}, NULL));
    assert_ok(davit_vote_cast(scope, "night", NULL));
    frames_run(1);
    destroy(cart);
    assert_ok(davit_scope_close(scope));
    record_clear();
}

YARD_TEST(requests_facts_and_links_that_come_and_go_leave_the_heap_flat) {
    davit_scope scope = scope_in(fx.world);
    for (int i = 0; i < 3; i++) everything_comes_and_goes(scope);
    size_t warm = fx.bytes;

    for (int i = 0; i < BATCH; i++) everything_comes_and_goes(scope);

    ck_assert_uint_eq(ledger_count(scope), 0);
    ck_assert_uint_eq(fx.bytes, warm);
}

YARD_TEST(the_pages_of_a_crowd_are_given_back_when_it_has_gone) {
    spawn("Cart", "stays");
    davit_scope scope = scope_in(fx.world);
    size_t before = fx.bytes;
    davit_actor last = DAVIT_NO_ACTOR;
    for (int i = 0; i < 50 * BATCH; i++) last = SPAWN(scope, "Cart", NULL, .flags = 0);
    size_t crowded = fx.bytes;

    assert_ok(davit_scope_close(scope));
    frames_run(1);

    ck_assert_uint_lt(fx.bytes - before, (crowded - before) / 20);
    for (int i = 0; i < 50 * BATCH; i++) assert_that(spawn("Crate", NULL).id != last.id);
    assert_that(!alive(last));
}

YARD_TEST(a_long_chain_of_nested_scopes_closes_without_deep_recursion) {
    davit_scope top = scope_in(fx.world);
    davit_scope scope = top;
    for (int i = 0; i < LONG_CHAIN; i++) {
        scope = scope_in(scope);
        assert_ok(davit_undo_add(scope, NULL, count_undo, NULL, NULL));
    }
    ck_assert_uint_eq(ledger_count(top), 2 * LONG_CHAIN);

    assert_ok(davit_scope_close(top));

    ck_assert_int_eq(calls, LONG_CHAIN);
}

YARD_TEST_EACH(a_long_chain_of_actors_in_each_others_scopes_ends_without_deep_recursion, 2) {
    davit_spawn_desc crate = {.of = class_named("Crate")};
    davit_actor first = spawn_with(fx.world, NULL, crate);
    davit_actor last = first;
    for (int i = 0; i < LONG_CHAIN; i++) {
        davit_scope scope;
        assert_ok(_i ? davit_link_open(fx.world, first, last, &scope)
                     : davit_actor_scope(fx.world, last, &scope));
        assert_ok(davit_undo_add(scope, NULL, count_undo, NULL, NULL));
        last = spawn_with(scope, NULL, crate);
    }

    destroy(first);

    ck_assert_int_eq(calls, LONG_CHAIN);
    assert_that(!alive(last));
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

static davit_status power_next(davit_scope attachment, davit_actor actor, UNUSED void *user) {
    const davit_actor *next = davit_actor_object(attachment, actor);
    return next ? davit_fact_state(attachment, *next, "powered", NULL) : DAVIT_OK;
}

YARD_TEST(a_long_chain_of_facts_is_withdrawn_without_deep_recursion) {
    davit_actor *pylons = test_keep(calloc(LONG_CHAIN, sizeof *pylons));
    davit_handler_desc relay = {
        .class_name = "Crate", .when = DAVIT_NAMES("powered"), .attach = power_next};
    assert_ok(davit_handler_add(fx.world, relay, NULL));
    for (int i = 0; i < LONG_CHAIN; i++) {
        pylons[i] = SPAWN(fx.world, "Crate", NULL, .object = i ? &pylons[i - 1] : NULL);
        state(fx.world, pylons[i], "powered");
        if (i) withdraw(fx.world, pylons[i - 1], "powered");
    }
    assert_that(davit_fact_holds(fx.world, pylons[0], "powered"));

    withdraw(fx.world, pylons[LONG_CHAIN - 1], "powered");

    assert_that(!davit_fact_holds(fx.world, pylons[0], "powered"));
}

static davit_request previous;

static davit_status retain_previous(davit_scope attachment, UNUSED davit_actor actor,
                                    UNUSED void *user) {
    if (!previous.id) return davit_undo_add(attachment, NULL, count_undo, NULL, NULL);
    DAVIT_TRY(davit_request_retain(attachment, previous));
    return davit_request_release(fx.world, previous);
}

YARD_TEST(a_long_chain_of_requests_is_released_without_deep_recursion) {
    for (int i = 0; i < LONG_CHAIN; i++) {
        davit_handler_desc desc = {.actor = spawn("Crate", NULL), .attach = retain_previous};
        davit_request next;
        assert_ok(davit_handler_add(fx.world, desc, &next));
        previous = next;
    }

    assert_ok(davit_request_release(fx.world, previous));

    ck_assert_int_eq(calls, 1);
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

YARD_TEST(time_keeps_its_precision_for_decades) {
    const double decades = 30 * 365.0 * 24 * 3600;
    assert_ok(davit_world_tick(fx.world, decades));
    davit_timer_desc timer = {.delay = 0.002, .fire = count_call};
    assert_ok(davit_timer_start(fx.world, timer, NULL));

    assert_ok(davit_world_tick(fx.world, 0.001));
    ck_assert_int_eq(calls, 0);
    assert_ok(davit_world_tick(fx.world, 0.001));
    ck_assert_int_eq(calls, 1);
}
