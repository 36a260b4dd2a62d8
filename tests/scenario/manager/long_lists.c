/* A class, an actor or a setting that has many of something behaves as one that has a few. Tests
 * with two rounds have a few in the first. */
#include "yard.h"

enum { FEW = 4, MANY = 40, MOST_WORDS = 300, STRIDE = 7 };
#define COUNT (_i ? MANY : FEW)

static const char *nth(int i) {
    static char words[MOST_WORDS][16];
    (void)snprintf(words[i], sizeof words[i], "w%d", i);
    return words[i];
}

/* Each number below `count` once, out of order. */
static int scattered(int i, int count) {
    return (i * STRIDE + 1) % count;
}

/* The words from `first` on, between two texts, for as long as they are from 0 to below `count`. */
static const char *steps(const char *before, const char *after, int first, int step, int count) {
    const char *text = "";
    for (int i = first; i >= 0 && i < count; i += step)
        text = text_of("%s%s%s%s%s", text, *text ? " " : "", before, nth(i), after);
    return text;
}

YARD_TEST_EACH(a_fact_wakes_those_that_wait_for_it_in_order_and_no_others, 2) {
    davit_actor truck = spawn("Truck", "t");
    HANDLER(fx.world, "base", .class_name = "Actor", .when = DAVIT_NAMES("odd", "odd"));
    for (int i = 0; i < COUNT; i++)
        HANDLER(fx.world, nth(i), .class_name = "Cart",
                .when = DAVIT_NAMES(i % 2 ? "odd" : "even"));
    HANDLER(fx.world, "own", .actor = truck, .when = DAVIT_NAMES("odd"));

    state(fx.world, truck, "odd");
    assert_recorded(text_of("+own:t %s +base:t", steps("+", ":t", 1, 2, COUNT)));
    withdraw(fx.world, truck, "odd");
    assert_recorded(text_of("-base:t %s -own:t", steps("-", ":t", COUNT - 1, -2, COUNT)));
}

static davit_status attach_and_state(davit_scope attachment, davit_actor actor, void *user) {
    record_attach(attachment, actor, user);
    return davit_fact_state(attachment, actor, user, NULL);
}

YARD_TEST(handlers_woken_by_a_fact_and_by_what_follows_from_it_run_in_one_order) {
    davit_actor cart = spawn("Cart", "a");
    REQUEST(fx.world, .class_name = "Cart", .type = "Plating", .when = DAVIT_NAMES("crewed"));
    HANDLER(fx.world, "armed", .class_name = "Cart", .when = DAVIT_NAMES("crewed"),
            .attach = attach_and_state);
    HANDLER(fx.world, "2", .class_name = "Cart", .needs = DAVIT_NAMES("Plating"));
    HANDLER(fx.world, "3", .class_name = "Cart", .when = DAVIT_NAMES("armed"));
    HANDLER(fx.world, "4", .class_name = "Cart", .when = DAVIT_NAMES("crewed"));

    state(fx.world, cart, "crewed");

    assert_recorded("+armed:a +2:a +3:a +4:a");
}

YARD_TEST(hundreds_of_handlers_woken_together_can_each_state_a_fact) {
    davit_actor cart = spawn("Cart", "a");
    for (int i = 0; i < MOST_WORDS; i++)
        HANDLER(fx.world, nth(i), .class_name = "Cart", .when = DAVIT_NAMES("crewed"),
                .attach = attach_and_state);

    state(fx.world, cart, "crewed");

    assert_recorded(steps("+", ":a", 0, 1, MOST_WORDS));
    ck_assert_int_eq(fx.errors, 0);
}

YARD_TEST_EACH(a_handler_that_waits_for_many_facts_attaches_with_the_last, 2) {
    const char *when[MANY + 1] = {0};
    for (int i = 0; i < COUNT; i++) when[i] = nth(i);
    davit_actor cart = spawn("Cart", "a");
    HANDLER(fx.world, "h", .class_name = "Cart", .when = when);

    for (int i = 0; i < COUNT; i++) {
        assert_recorded("");
        state(fx.world, cart, nth(scattered(i, COUNT)));
    }
    withdraw(fx.world, cart, nth(2));

    assert_recorded("+h:a -h:a");
}

static davit_status attach_and_add(davit_scope attachment, davit_actor actor, void *type) {
    davit_override_desc desc = {.actor = actor,
                                .field = field_named(text_of("%s.level", (char *)type)),
                                .op = DAVIT_OVERRIDE_ADD,
                                .value = davit_value_f64(NULL, 1)};
    record_attach(attachment, actor, type);
    return davit_override_add(attachment, desc, NULL);
}

YARD_TEST_EACH(each_of_many_components_wakes_its_own_handler_and_has_its_own_overrides, 2) {
    davit_actor cart = spawn("Cart", "a");
    for (int i = 0; i < COUNT; i++) {
        assert_ok(
            DAVIT_COMPONENT(fx.game, struct amount, .name = nth(i), AMOUNT_FIELD("level", i)));
        REQUEST(fx.world, .actor = cart, .type = nth(i), .when = DAVIT_NAMES(nth(i)));
        HANDLER(fx.world, nth(i), .class_name = "Cart", .needs = DAVIT_NAMES(nth(i)),
                .attach = attach_and_add);
    }
    for (int i = 0; i < COUNT; i++) state(fx.world, cart, nth(i));
    assert_recorded(steps("+", ":a", 0, 1, COUNT));

    for (int i = 0; i < COUNT; i++) {
        int at = scattered(i, COUNT);
        ck_assert_double_eq(number_of(cart, text_of("%s.level", nth(at))), at + 1);
        withdraw(fx.world, cart, nth(at));
        assert_recorded(text_of("-%s:a", nth(at)));
    }
}

/* On a class or an actor, and waiting for facts or not. */
YARD_TEST_EACH(the_best_of_many_requests_wins_as_they_come_and_go, 4) {
    davit_actor cart = spawn("Cart", NULL);
    davit_request requests[MANY];
    bool waits = _i % 2;
    int best = 0;
    for (int i = 0; i < MANY; i++) {
        int rank = scattered(i, MANY);
        requests[rank] = REQUEST(fx.world, .class_name = _i < 2 ? "Cart" : NULL,
                                 .actor = _i < 2 ? DAVIT_NO_ACTOR : cart, .type = "Plating",
                                 .priority = rank, .values = NUMBER("thickness", rank),
                                 .when = waits ? DAVIT_NAMES(nth(rank)) : NULL);
        if (waits) state(fx.world, cart, nth(rank));
        if (rank > best) best = rank;
        ck_assert_double_eq(number_of(cart, "Plating.thickness"), best);
    }
    for (int rank = MANY - 1; rank >= 0; rank--) {
        ck_assert_double_eq(number_of(cart, "Plating.thickness"), rank);
        if (waits && rank % 2)
            withdraw(fx.world, cart, nth(rank));
        else
            assert_ok(davit_request_release(fx.world, requests[rank]));
    }
    assert_that(!has(cart, "Plating"));
}

YARD_TEST_EACH(a_fact_holds_until_its_last_scope_withdraws_it_and_is_no_tag, 2) {
    davit_actor cart = spawn("Cart", NULL);
    davit_scope scopes[MANY];
    for (int i = 0; i < COUNT; i++) {
        davit_entry first = state(scopes[i] = scope_in(fx.world), cart, "lit");
        assert_ok(davit_tag_add(scopes[i], cart, nth(i), NULL));
        ck_assert_uint_eq(state(scopes[i], cart, "LIT").id, first.id);
    }
    for (int i = 0; i < COUNT; i++) {
        int at = scattered(i, COUNT);
        assert_that(davit_fact_holds(fx.world, cart, "lit") &&
                    !davit_tag_holds(fx.world, cart, "lit"));
        assert_that(davit_tag_holds(fx.world, cart, nth(at)) &&
                    !davit_fact_holds(fx.world, cart, nth(at)));
        withdraw(scopes[at], cart, "lit");
        assert_status(davit_fact_withdraw(scopes[at], cart, "lit"), DAVIT_ABSENT);
    }
    assert_that(!davit_fact_holds(fx.world, cart, "lit"));
}

static davit_entry subscriptions[MANY];

static void hear_and_replace_the_next(davit_scope scope, const davit_event *event, void *user) {
    record_event(scope, event, user);
    assert_ok(davit_entry_release(scope, subscriptions[0]));
    assert_ok(davit_entry_release(scope, subscriptions[2]));
    assert_ok(davit_event_subscribe(scope, event->actor, "even", record_event, "late", NULL));
}

YARD_TEST_EACH(subscribers_hear_in_order_while_one_adds_and_removes_others, 2) {
    int count = COUNT + 2 * !_i;
    for (int i = 0; i < count; i++)
        assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, i % 2 ? "odd" : "even",
                                        i ? record_event : hear_and_replace_the_next,
                                        (void *)nth(i), &subscriptions[i]));

    emit(DAVIT_NO_ACTOR, "even");
    assert_recorded(text_of("w0:even %s", steps("", ":even", 4, 2, count)));
    emit(DAVIT_NO_ACTOR, "even");
    assert_recorded(text_of("%s late:even", steps("", ":even", 4, 2, count)));
}

static void record_change(UNUSED davit_scope scope, UNUSED davit_actor actor,
                          UNUSED const char *part, UNUSED const char *state, void *user) {
    record("%s", (const char *)user);
}

YARD_TEST_EACH(listeners_and_waits_of_many_parts_run_in_the_order_that_they_came, 2) {
    static const char *const classes[] = {"Actor", "Truck", "Cart"};
    davit_actor truck = spawn("Truck", "t");
    for (int i = 0; i < COUNT; i++) assert_ok(davit_init_join(fx.world, truck, nth(i), NULL));
    for (int i = 0; i < COUNT; i++)
        assert_ok(davit_init_wait(fx.world, truck, nth(i),
                                  i % 2 ? "data_available" : "gameplay_ready", record_actor,
                                  (void *)nth(i), NULL));
    for (int i = COUNT; i-- > 1;) {
        assert_recorded("");
        assert_ok(davit_init_advance(fx.world, truck, nth(i), "gameplay_ready"));
    }
    assert_recorded("w0:t");
    for (int i = 0; i < COUNT; i++) {
        davit_init_listener_desc desc = {.class_name = classes[i % 3],
                                         .part = i % 2   ? "w1"
                                                 : i % 4 ? NULL
                                                         : "w0",
                                         .changed = record_change,
                                         .user = (void *)nth(i)};
        assert_ok(davit_init_listen(fx.world, desc, NULL));
    }

    assert_ok(davit_init_advance(fx.world, truck, "w0", "gameplay_ready"));

    assert_recorded(text_of("%s %s", steps("", "", 0, 2, COUNT), steps("", ":t", 1, 1, COUNT)));
}

YARD_TEST_EACH(a_long_line_of_classes_gets_what_is_asked_of_each_ancestor, 2) {
    davit_actor actors[MANY];
    for (int i = 0; i < MANY; i++)
        assert_ok(davit_class_define(
            fx.game, (davit_class_desc){.name = nth(i), .extends = i ? nth(i - 1) : "Cart"}));
    for (int round = 0; round < 2; round++) {
        if (round == _i) REQUEST(fx.world, .class_name = nth(MANY / 2), .type = "Plating");
        for (int i = 0; i < MANY && round != _i; i++)
            actors[scattered(i, MANY)] = spawn(nth(scattered(i, MANY)), NULL);
    }
    for (int i = 0; i < MANY; i++) {
        assert_that(has(actors[i], "Fuel") && has(actors[i], "Plating") == (i >= MANY / 2));
        assert_that(!davit_actor_is_a(fx.world, actors[i], class_named("Truck")));
        for (int other = 0; other < MANY; other++)
            assert_that(davit_actor_is_a(fx.world, actors[i], class_named(nth(other))) ==
                        (other <= i));
    }
}

static davit_entry override_nth(davit_actor cart, int i) {
    davit_override_desc desc = {.actor = cart,
                                .field = field_named("Fuel.litres"),
                                .op = (davit_override_op)(i % 3),
                                .priority = i,
                                .value = davit_value_f64(NULL, 1 + 0.1 / (1 + i % 35))};
    davit_entry entry;
    assert_ok(davit_override_add(fx.world, desc, &entry));
    return entry;
}

YARD_TEST(overrides_give_the_same_bits_however_they_came_to_be_there) {
    enum { MOST = 90 };
    davit_actor falling = spawn("Cart", NULL);
    davit_entry entries[MOST];
    for (int i = 0; i < MOST; i++)
        entries[scattered(i, MOST)] = override_nth(falling, scattered(i, MOST));
    number_set(falling, "Fuel.litres", 0.3);
    for (int count = MOST; count > 0; count--) {
        davit_actor fresh = spawn("Cart", NULL);
        double totals[] = {0, 0, 1};
        for (int i = 0; i < count; i++) {
            override_nth(fresh, i);
            double operand = 1 + 0.1 / (1 + i % 35);
            totals[i % 3] = i % 3 == 0   ? operand
                            : i % 3 == 1 ? totals[1] + operand
                                         : totals[2] * operand;
        }
        assert_that(number_of(falling, "Fuel.litres") == number_of(fresh, "Fuel.litres"));
        ck_assert_double_eq_tol(number_of(fresh, "Fuel.litres"),
                                (totals[0] + totals[1]) * totals[2], 1e-11);
        destroy(fresh);
        assert_ok(davit_entry_release(fx.world, entries[count - 1]));
    }
    assert_that(number_of(falling, "Fuel.litres") == 0.3);
}

YARD_TEST(thousands_of_multipliers_that_cancel_do_not_overflow) {
    for (int i = 0; i < 4000; i++) {
        davit_override_desc desc = {.setting = "pace",
                                    .op = DAVIT_OVERRIDE_MULTIPLY,
                                    .value = davit_value_f64(NULL, i % 2 ? 2 : 0.5)};
        assert_ok(davit_override_add(fx.world, desc, NULL));
    }
    ck_assert_double_eq(davit_setting_get(fx.world, "pace", 3), 3);
}

YARD_TEST_EACH(each_of_many_scopes_votes_once, 2) {
    davit_scope scopes[MANY];
    for (int i = 0; i < 2 * COUNT; i++) {
        if (i < COUNT) scopes[i] = scope_in(fx.world);
        assert_ok(davit_vote_cast(scopes[i % COUNT], "alarm", NULL));
    }
    for (int i = 0; i < COUNT; i++) {
        ck_assert_double_eq(davit_setting_get(fx.world, "alarm", 0), COUNT - i);
        assert_ok(davit_scope_close(scopes[scattered(i, COUNT)]));
    }
}

enum { ADDITIONS = 9 };

static davit_status add_one(davit_scope scope, davit_actor cart, int sort, int i) {
    const char *const *when = DAVIT_NAMES("crewed");
    switch (sort) {
    case 0: return davit_fact_state(scope, cart, nth(i), NULL);
    case 1: return davit_event_subscribe(scope, cart, nth(i), record_event, "", NULL);
    case 2:
        return davit_handler_add(
            scope,
            (davit_handler_desc){
                .class_name = "Cart", .when = when, .attach = record_attach, .user = ""},
            NULL);
    case 3:
        return davit_component_request(scope,
                                       (davit_request_desc){.class_name = "Cart",
                                                            .type = "Plating",
                                                            .when = when,
                                                            .priority = i,
                                                            .values = NUMBER("thickness", i)},
                                       NULL);
    case 4: return davit_vote_cast(scope, "alarm", NULL);
    case 5:
        return davit_override_add(scope,
                                  (davit_override_desc){.actor = cart,
                                                        .field = field_named("Fuel.litres"),
                                                        .op = (davit_override_op)(i % 3),
                                                        .priority = i,
                                                        .value = davit_value_f64(NULL, i + 2)},
                                  NULL);
    case 6: return davit_init_join(scope, cart, nth(i), NULL);
    case 7: return davit_init_wait(scope, cart, NULL, "gameplay_ready", record_actor, "", NULL);
    default:
        return davit_init_listen(
            scope,
            (davit_init_listener_desc){.class_name = "Cart", .changed = record_change, .user = ""},
            NULL);
    }
}

YARD_TEST_EACH(a_list_that_cannot_grow_stays_as_it_was_and_shrinks_without_memory, ADDITIONS) {
    davit_actor cart = spawn("Cart", NULL);
    state(fx.world, cart, "crewed");
    assert_ok(davit_init_join(fx.world, cart, "slow", NULL));
    int failures = 0;
    uint64_t at_first = state_hash(fx.world);
    davit_scope scopes[MANY];
    for (int i = 0; i < MANY; i++) {
        scopes[i] = scope_in(fx.world);
        uint64_t hash = state_hash(fx.world);
        uint64_t held = ledger_count(fx.world);
        for (size_t refused = 1;; refused++) {
            memory_refuse(&fx, refused, true);
            davit_status status = add_one(scopes[i], cart, _i, i);
            memory_allow(&fx);
            if (!status) break;
            ck_assert_int_eq(status, DAVIT_NO_MEMORY);
            failures++;
            assert_that(state_hash(fx.world) == hash && ledger_count(fx.world) == held);
        }
        if (_i == 3) ck_assert_double_eq(number_of(cart, "Plating.thickness"), i);
    }
    ck_assert_int_gt(failures, MANY / 2);

    memory_refuse(&fx, 1, true);
    for (int i = 0; i < MANY; i++) assert_ok(davit_scope_close(scopes[scattered(i, MANY)]));
    memory_allow(&fx);
    ck_assert_uint_eq(state_hash(fx.world), at_first);
}
