/* Callbacks that change what is being dispatched. */
#include "yard.h"

static davit_request victim;
static davit_actor other;

static davit_status release_victim(davit_scope scope, davit_actor actor, void *user) {
    DAVIT_TRY(record_attach(scope, actor, user));
    (void)davit_request_release(fx.world, victim);
    return DAVIT_OK;
}

YARD_TEST(a_handler_removed_in_mid_dispatch_never_fires) {
    HANDLER(fx.world, "first", .class_name = "Cart", .attach = release_victim);
    victim = HANDLER(fx.world, "second", .class_name = "Cart", .event = record_event);
    HANDLER(fx.world, "third", .class_name = "Cart");

    spawn("Cart", "a");

    assert_lacks(record_text(), "+second");
    assert_lacks(record_text(), "second:receiver_added");
    ck_assert_int_eq(record_count("+third:a"), 1);
}

YARD_TEST(a_handler_that_removes_itself_while_attaching_gets_one_detach) {
    victim = HANDLER(fx.world, "h", .class_name = "Cart", .attach = release_victim);

    spawn("Cart", "a");
    spawn("Cart", "b");

    assert_recorded("+h:a -h:a");
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

static int flickers;

static davit_status flicker(davit_scope scope, davit_actor actor, void *user) {
    DAVIT_TRY(record_attach(scope, actor, user));
    if (flickers-- > 0 && !davit_fact_withdraw(fx.world, actor, "lit"))
        (void)davit_fact_state(fx.world, actor, "lit", NULL);
    return DAVIT_OK;
}

YARD_TEST(a_handler_that_is_due_again_while_attaching_is_detached_first) {
    HANDLER(fx.world, "h", .class_name = "Cart", .when = DAVIT_NAMES("lit"), .attach = flicker);
    flickers = 1;
    assert_ok(davit_fact_state(fx.world, spawn("Cart", "a"), "lit", NULL));
    assert_recorded("+h:a -h:a +h:a");

    flickers = INT32_MAX;
    (void)davit_fact_state(fx.world, spawn("Cart", "b"), "lit", NULL);
    ck_assert_int_eq(record_count("+h:b"), record_count("-h:b"));
    ck_assert_int_lt(record_count("+h:b"), 200);
}

static davit_status add_handler(davit_scope scope, davit_actor actor, void *user) {
    DAVIT_TRY(record_attach(scope, actor, user));
    HANDLER(scope, "added", .class_name = "Truck");
    return DAVIT_OK;
}

YARD_TEST(a_handler_added_in_mid_dispatch_attaches_once) {
    HANDLER(fx.world, "first", .class_name = "Cart", .attach = add_handler);
    HANDLER(fx.world, "second", .class_name = "Cart");

    davit_actor truck = spawn("Truck", "a");
    assert_recorded("+first:a +added:a +second:a");
    destroy(truck);

    assert_recorded("-second:a -first:a -added:a");
}

static davit_status respawn_other(davit_scope scope, davit_actor actor, void *user) {
    DAVIT_TRY(record_attach(scope, actor, user));
    if (davit_actor_destroy(scope, other) == DAVIT_OK) spawn("Cart", "new");
    return DAVIT_OK;
}

YARD_TEST(an_actor_replaced_in_mid_dispatch_stays_dead_and_its_successor_is_reached_once) {
    spawn("Cart", "a");
    other = spawn("Cart", "old");

    HANDLER(fx.world, "h", .class_name = "Cart", .attach = respawn_other);

    assert_recorded("+h:a +h:new");
    assert_that(!alive(other));
}

static davit_status withdraw_crewed(davit_scope scope, davit_actor actor, void *user) {
    DAVIT_TRY(record_attach(scope, actor, user));
    return davit_fact_withdraw(fx.world, actor, "crewed");
}

YARD_TEST(a_fact_withdrawn_in_mid_dispatch_attaches_no_more) {
    davit_actor cart = spawn("Cart", "a");
    HANDLER(fx.world, "first", .class_name = "Cart", .when = DAVIT_NAMES("crewed"),
            .attach = withdraw_crewed);
    HANDLER(fx.world, "second", .class_name = "Cart", .when = DAVIT_NAMES("crewed"));

    state(fx.world, cart, "crewed");

    assert_recorded("+first:a -first:a");
}

static void restate_crewed(davit_scope scope, davit_actor actor, void *user) {
    record_actor(scope, actor, user);
    if (alive(actor)) state(fx.world, actor, "crewed");
}

YARD_TEST(a_fact_stated_again_from_a_detach_attaches_again) {
    davit_actor cart = spawn("Cart", "a");
    HANDLER(fx.world, "h", .class_name = "Cart", .when = DAVIT_NAMES("crewed"),
            .detach = restate_crewed);
    state(fx.world, cart, "crewed");

    withdraw(fx.world, cart, "crewed");

    assert_recorded("+h:a h:a +h:a");
}

static void want_again(const davit_lifecycle *event) {
    record("destroyed:%s", name_of(event->actor));
    if (!victim.id) victim = REQUEST(fx.world, .class_name = "Cart", .type = "Flare");
}

static void record_created(const davit_lifecycle *event) {
    record("created:%s", name_of(event->actor));
}

YARD_TEST(a_component_requested_again_while_it_is_being_removed_comes_back) {
    assert_ok(DAVIT_COMPONENT(fx.game, int, .name = "Flare", .created = record_created,
                              .destroyed = want_again));
    spawn("Cart", "a");
    spawn("Cart", "b");
    davit_request first = REQUEST(fx.world, .class_name = "Cart", .type = "Flare");

    assert_ok(davit_request_release(fx.world, first));

    ck_assert_str_eq(FOUND(.with = type_named("Flare")), "a b");
    ck_assert_int_eq(record_count("created:a"), record_count("destroyed:a") + 1);
    ck_assert_int_eq(record_count("created:b"), record_count("destroyed:b") + 1);
}

static davit_scope wanting;

static void want_another_value(UNUSED const davit_lifecycle *event) {
    if (!davit_scope_is_open(wanting)) return;
    assert_ok(davit_scope_close(wanting));
    REQUEST(fx.world, .class_name = "Cart", .type = "Flare", .values = NUMBER("glow", 3));
}

YARD_TEST(a_component_whose_requests_are_replaced_while_it_is_made_afresh_has_the_last_values) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Flare",
                              .destroyed = want_another_value, AMOUNT_FIELD("glow", 1)));
    davit_actor cart = spawn("Cart", "a");
    wanting = scope_in(fx.world);
    REQUEST(wanting, .class_name = "Actor", .type = "Flare", .values = NUMBER("glow", 2));

    REQUEST(wanting, .class_name = "Cart", .type = "Flare");

    ck_assert_double_eq(number_of(cart, "Flare.glow"), 3);
}

static void remove_under_foot(const davit_batch *batch) {
    const struct amount *plating = batch->columns[0];
    destroy(batch->actors[0]);
    assert_that(!alive(batch->actors[0]));
    number_set(spawn("Cart", "new"), "Plating.thickness", 99);
    assert_ok(davit_request_release(fx.world, victim));
    record("%s:%g", name_of(batch->actors[0]), plating[0].value);
}

YARD_TEST(removed_storage_is_neither_freed_nor_reused_until_the_callback_returns) {
    victim = REQUEST(fx.world, .class_name = "Cart", .type = "Plating");
    spawn("Cart", "old");
    spawn("Truck", "unreached");
    davit_tick_desc tick = {.types = DAVIT_NAMES("Plating"), .run = remove_under_foot};
    assert_ok(davit_tick_add(fx.world, tick, NULL));

    frames_run(1);

    assert_recorded("old:2");
}

static davit_status overflow;
static char overflow_text[1024];

static void overflow_keep(davit_scope scope, davit_status status) {
    if (!status || overflow) return;
    overflow = status;
    snprintf(overflow_text, sizeof overflow_text, "%s", davit_error(scope));
}

static void emit_label(davit_scope scope, const davit_event *event, void *user) {
    overflow_keep(scope, davit_event_emit(scope, event->actor, word(user), NULL));
}

YARD_TEST(events_that_cause_each_other_are_an_error_that_names_the_loop) {
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "ping", emit_label, "pong", NULL));
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "pong", emit_label, "ping", NULL));

    emit(DAVIT_NO_ACTOR, "ping");

    assert_status(overflow, DAVIT_RECURSION);
    assert_contains(overflow_text, "event ping -> event pong");
}

static davit_status spawn_another(davit_scope scope, UNUSED davit_actor actor, UNUSED void *user) {
    overflow_keep(scope,
                  davit_actor_spawn(scope, (davit_spawn_desc){.of = class_named("Cart")}, NULL));
    return DAVIT_OK;
}

YARD_TEST(a_handler_that_spawns_its_own_class_is_an_error_that_names_it) {
    HANDLER(fx.world, "h", .class_name = "Cart", .attach = spawn_another);

    destroy(spawn("Cart", "first"));

    assert_status(overflow, DAVIT_RECURSION);
    assert_contains(overflow_text, "spawn of Cart");
    ck_assert_str_eq(FOUND(.of = class_named("Cart")), "");
}

static void flip_back(davit_scope scope, davit_actor actor, UNUSED void *user) {
    record_clear();
    overflow_keep(scope, davit_fact_state(fx.world, actor, "crewed", NULL));
}

YARD_TEST(a_handler_that_flips_its_own_fact_for_ever_is_stopped) {
    davit_actor cart = spawn("Cart", "a");
    HANDLER(fx.world, "h", .class_name = "Cart", .when = DAVIT_NAMES("crewed"),
            .attach = withdraw_crewed, .detach = flip_back);

    state(fx.world, cart, "crewed");

    assert_contains(overflow ? overflow_text : fx.log, "loop");
}

static void swap_request(const davit_lifecycle *event) {
    davit_request_desc desc = {.actor = event->actor, .type = "Flare"};
    if (!alive(event->actor)) return;
    overflow_keep(fx.world, davit_component_request(fx.world, desc, &victim));
}

static void drop_request(UNUSED const davit_lifecycle *event) {
    (void)davit_request_release(fx.world, victim);
}

YARD_TEST(a_component_that_undoes_its_own_request_for_ever_is_stopped) {
    assert_ok(DAVIT_COMPONENT(fx.game, int, .name = "Flare", .created = drop_request,
                              .destroyed = swap_request));
    davit_actor cart = spawn("Cart", "a");
    victim = REQUEST(fx.world, .actor = cart, .type = "Flare");

    assert_ok(davit_request_release(fx.world, victim));

    assert_contains(overflow ? overflow_text : fx.log, "Flare");
}

static void destroy_at_once(const davit_lifecycle *event) {
    assert_ok(davit_actor_destroy(event->scope, event->actor));
}

static void spawn_mayfly(UNUSED void *data) {
    davit_spawn_desc desc = {.of = class_named("Mayfly")};
    overflow_keep(fx.world, davit_actor_spawn(fx.world, desc, NULL));
}

static void spawn_successor(UNUSED const davit_lifecycle *event) {
    spawn_mayfly(NULL);
}

YARD_TEST_EACH(actors_that_replace_each_other_for_ever_are_stopped, 2) {
    davit_class_desc mayfly = {
        .name = "Mayfly", .begin_play = destroy_at_once, .destroyed = spawn_successor};
    assert_ok(davit_class_define(fx.game, mayfly));
    davit_scope scope = scope_in(fx.world);
    assert_ok(davit_undo_add(scope, NULL, spawn_mayfly, NULL, NULL));

    /* From two depths, so that either call can be the one that meets the limit. */
    if (_i)
        assert_ok(davit_scope_close(scope));
    else
        spawn_mayfly(NULL);

    assert_status(overflow, DAVIT_RECURSION);
}

static void set_again(const davit_lifecycle *event) {
    davit_value next = davit_value_f64(NULL, ((struct amount *)event->component)->value + 1);
    overflow_keep(event->scope, davit_field_set(event->scope, event->actor, event->field, next));
}

YARD_TEST(a_change_that_causes_itself_is_an_error_that_names_the_field) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Gauge", .changed = set_again,
                              AMOUNT_FIELD("needle", 0)));
    REQUEST(fx.world, .class_name = "Cart", .type = "Gauge");

    number_set(spawn("Cart", "a"), "Gauge.needle", 1);

    assert_status(overflow, DAVIT_RECURSION);
    assert_contains(overflow_text, "change of needle");
}

static void drive_the_host(davit_scope scope, UNUSED void *user) {
    assert_status(davit_host_tick(fx.host, FRAME_DT), DAVIT_WRONG_STAGE);
    assert_status(davit_host_update(fx.host), DAVIT_WRONG_STAGE);
    assert_status(davit_host_settle(fx.host, FRAME_DT), DAVIT_WRONG_STAGE);
    assert_status(davit_host_destroy(fx.host), DAVIT_WRONG_STAGE);
    assert_status(davit_world_tick(scope, FRAME_DT), DAVIT_WRONG_STAGE);
    assert_status(davit_frame_end(scope), DAVIT_WRONG_STAGE);
    assert_status(davit_world_destroy(scope), DAVIT_WRONG_STAGE);
    record("refused");
}

YARD_TEST(frames_and_changes_cannot_be_run_from_a_callback) {
    assert_ok(davit_timer_start(fx.world, (davit_timer_desc){.fire = drive_the_host}, NULL));

    frames_run(1);

    assert_recorded("refused");
}
