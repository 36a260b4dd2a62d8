/* What is true of every kind of thing that a scope can acquire. */
#include "yard.h"

static davit_actor cart;

static davit_status take_fact(davit_scope scope, davit_entry *entry) {
    return davit_fact_state(scope, cart, "crewed", entry);
}

static bool fact_shows(void) {
    return davit_fact_holds(fx.world, cart, "crewed");
}

static davit_status take_tag(davit_scope scope, davit_entry *entry) {
    return davit_tag_add(scope, cart, "red", entry);
}

static bool tag_shows(void) {
    return davit_tag_holds(fx.world, cart, "red");
}

static davit_status take_override(davit_scope scope, davit_entry *entry) {
    davit_override_desc desc = {
        .actor = cart, .field = field_named("Fuel.litres"), .value = davit_value_f64(NULL, 99)};
    return davit_override_add(scope, desc, entry);
}

static bool override_shows(void) {
    return alive(cart) && number_of(cart, "Fuel.litres") == 99;
}

static davit_status take_subscription(davit_scope scope, davit_entry *entry) {
    return davit_event_subscribe(scope, cart, "honk", record_event, "heard", entry);
}

static bool subscription_shows(void) {
    record_clear();
    if (alive(cart)) emit(cart, "honk");
    return record_count("heard:honk");
}

static davit_status take_setting(davit_scope scope, davit_entry *entry) {
    davit_override_desc desc = {.setting = "night", .value = davit_value_f64(NULL, 1)};
    return davit_override_add(scope, desc, entry);
}

static davit_status take_vote(davit_scope scope, davit_entry *entry) {
    return davit_vote_cast(scope, "night", entry);
}

static bool setting_shows(void) {
    return davit_setting_get(fx.world, "night", 0) > 0;
}

static davit_status take_watcher(davit_scope scope, davit_entry *entry) {
    return davit_setting_watch(scope, "wind", record_call, "changed", entry);
}

static bool watcher_shows(void) {
    record_clear();
    assert_ok(davit_setting_set(fx.world, "wind", davit_setting_get(fx.world, "wind", 0) + 1));
    return record_count("changed");
}

static davit_status take_timer(davit_scope scope, davit_entry *entry) {
    davit_timer_desc desc = {.period = FRAME_DT, .fire = record_call, .user = "ran"};
    return davit_timer_start(scope, desc, entry);
}

static davit_status take_tick(davit_scope scope, davit_entry *entry) {
    davit_tick_desc desc = {.name = "extra", .run = record_tick, .user = "ran"};
    return davit_tick_add(scope, desc, entry);
}

static bool frame_shows(void) {
    record_clear();
    frames_run(1);
    return record_count("ran");
}

static davit_status take_service(davit_scope scope, davit_entry *entry) {
    return davit_service_publish(scope, "radio", 1, (davit_service){"functions", NULL}, entry);
}

static bool service_shows(void) {
    return davit_service_find(fx.world, "radio", 1, &(davit_service){0}) == DAVIT_OK;
}

static davit_status take_actor(davit_scope scope, UNUSED davit_entry *entry) {
    return davit_actor_spawn(scope, (davit_spawn_desc){.of = class_named("Crate")}, NULL);
}

static bool actor_shows(void) {
    return *FOUND(.of = class_named("Crate"));
}

static davit_status take_request(davit_scope scope, UNUSED davit_entry *entry) {
    return davit_component_request(
        scope, (davit_request_desc){.class_name = "Cart", .type = "Plating"}, NULL);
}

static bool request_shows(void) {
    return has(cart, "Plating");
}

static davit_status attach_tag(davit_scope scope, UNUSED davit_actor actor, UNUSED void *user) {
    return take_tag(scope, NULL);
}

static davit_status take_handler(davit_scope scope, UNUSED davit_entry *entry) {
    return davit_handler_add(
        scope, (davit_handler_desc){.class_name = "Cart", .attach = attach_tag}, NULL);
}

/* Those that are about the cart come first, and those that give no entry last. */
enum { ABOUT_THE_CART = 4, WITH_AN_ENTRY = 10 };

static const struct holding {
    davit_status (*take)(davit_scope scope, davit_entry *entry);
    bool (*shows)(void);
} holdings[] = {
    {take_fact, fact_shows},         {take_tag, tag_shows},
    {take_override, override_shows}, {take_subscription, subscription_shows},
    {take_setting, setting_shows},   {take_vote, setting_shows},
    {take_watcher, watcher_shows},   {take_timer, frame_shows},
    {take_tick, frame_shows},        {take_service, service_shows},
    {take_actor, actor_shows},       {take_request, request_shows},
    {take_handler, tag_shows},
};

static davit_scope arrange(const struct holding *holding) {
    cart = spawn("Cart", "cart");
    assert_that(!holding->shows());
    return scope_in(fx.world);
}

YARD_TEST_EACH(a_holding_goes_with_its_scope_when_no_memory_can_be_had, LENGTH(holdings)) {
    const struct holding *holding = &holdings[_i];
    davit_scope scope = arrange(holding);
    assert_ok(holding->take(scope, NULL));
    assert_that(holding->shows() && ledger_count(scope) > 0);

    memory_refuse(&fx, 1, true);
    assert_ok(davit_scope_close(scope));
    memory_allow(&fx);

    assert_that(!holding->shows());
    ck_assert_uint_eq(ledger_count(fx.world), 0);
    assert_fails(holding->take(scope, NULL), DAVIT_STALE, "closed");
}

YARD_TEST_EACH(a_holding_can_be_released_early_but_only_once, WITH_AN_ENTRY) {
    const struct holding *holding = &holdings[_i];
    davit_scope scope = arrange(holding);
    davit_entry entry;
    assert_ok(holding->take(scope, &entry));

    assert_ok(davit_entry_release(scope, entry));

    assert_that(!holding->shows());
    ck_assert_uint_eq(ledger_count(scope), 0);
    assert_status(davit_entry_release(scope, entry), DAVIT_STALE);
}

YARD_TEST_EACH(a_holding_leaves_the_ledger_when_its_actor_ends, ABOUT_THE_CART) {
    const struct holding *holding = &holdings[_i];
    davit_scope scope = arrange(holding);
    davit_entry entry;
    assert_ok(holding->take(scope, &entry));

    destroy(cart);

    ck_assert_uint_eq(ledger_count(scope), 0);
    assert_status(davit_entry_release(scope, entry), DAVIT_STALE);
    assert_status(holding->take(scope, &entry), DAVIT_STALE);
    ck_assert_uint_eq(entry.id, 0);
}

YARD_TEST_EACH(a_holding_that_fails_for_want_of_memory_changes_nothing, LENGTH(holdings)) {
    const struct holding *holding = &holdings[_i];
    davit_scope scope = arrange(holding);

    for (size_t nth = 1;; nth++) {
        memory_refuse(&fx, nth, true);
        davit_status status = holding->take(scope, NULL);
        memory_allow(&fx);
        if (status == DAVIT_OK) break;
        assert_fails(status, DAVIT_NO_MEMORY, "memory");
        assert_that(!holding->shows() && ledger_count(scope) == 0);
    }

    assert_that(holding->shows());
}

YARD_TEST(a_scope_in_no_world_can_hold_nothing_of_a_world_but_a_service) {
    cart = spawn("Cart", "cart");

    for (int i = 0; i < LENGTH(holdings); i++) {
        if (holdings[i].take == take_service) continue;
        assert_fails(holdings[i].take(fx.game, NULL), DAVIT_WRONG_STAGE, "world");
    }
    assert_ok(take_service(fx.game, NULL));
}

YARD_TEST(a_scope_cannot_reach_an_actor_of_another_world) {
    cart = spawn("Cart", "cart");
    davit_scope elsewhere = world_named("elsewhere");

    for (int i = 0; i < ABOUT_THE_CART; i++)
        assert_fails(holdings[i].take(elsewhere, NULL), DAVIT_INVALID, "elsewhere");
}

YARD_TEST(definitions_go_with_their_scope) {
    davit_scope scope = scope_in(fx.game);
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Kept"}));
    feature_named("armour", "'classes': {'Tank': {}}, 'components': {'Turret': {}}");
    davit_class tank = class_named("Tank");

    assert_ok(feature_stop(fx.world, "armour"));

    assert_ok(davit_class_find(scope, "Kept", &(davit_class){0}));
    assert_status(davit_class_find(scope, "Tank", &(davit_class){0}), DAVIT_UNKNOWN_NAME);
    assert_status(davit_type_find(scope, "Turret", 0, &(davit_type){0}), DAVIT_UNKNOWN_NAME);
    assert_status(davit_actor_spawn(fx.world, (davit_spawn_desc){.of = tank}, NULL), DAVIT_STALE);
}
