/* Arguments that make no sense, and handles whose subject has ended. */
#include "yard.h"

#include <math.h>

YARD_TEST(a_missing_result_or_callback_is_refused_by_name) {
    davit_actor cart = spawn("Cart", "a");
    davit_scope world = fx.world;
    davit_query_desc all = {0};
    const davit_status statuses[] = {
        davit_host_create(NULL, NULL),
        davit_host_add_feature(fx.host, NULL, NULL),
        davit_world_create(fx.host, NULL, NULL),
        davit_world_hash(world, NULL),
        davit_scope_open(world, "child", NULL),
        davit_feature_scope(world, NULL),
        davit_actor_scope(world, cart, NULL),
        davit_component_scope(world, cart, type_named("Fuel"), NULL),
        davit_link_open(world, cart, cart, NULL),
        davit_undo_add(world, "undo", NULL, NULL, NULL),
        davit_class_find(world, "Cart", NULL),
        davit_type_find(world, "Fuel", 0, NULL),
        davit_field_find(world, "Fuel.litres", NULL),
        davit_field_get(world, cart, field_named("Fuel.litres"), NULL),
        davit_actor_await(world, cart, NULL, NULL, NULL),
        davit_actor_query(world, all, NULL, 0, NULL),
        davit_actor_query(world, all, NULL, 1, &(size_t){0}),
        davit_handler_add(world, (davit_handler_desc){.class_name = "Cart"}, NULL),
        davit_event_subscribe(world, cart, "honk", NULL, NULL, NULL),
        davit_setting_watch(world, "wind", NULL, NULL, NULL),
        davit_service_find(world, "radio", 1, NULL),
        davit_tick_add(world, (davit_tick_desc){0}, NULL),
    };

    for (int i = 0; i < LENGTH(statuses); i++)
        ck_assert_msg(statuses[i] == DAVIT_INVALID, "call %d", i);
    assert_fails(davit_timer_start(world, (davit_timer_desc){0}, NULL), DAVIT_INVALID, "fire");
    ck_assert_uint_eq(ledger_count(world), 0);
}

YARD_TEST_EACH(a_name_that_is_missing_empty_or_too_long_is_refused, 3) {
    const char *name = _i == 0 ? NULL : _i == 1 ? "" : text_of("%0129d", 1);
    davit_actor cart = spawn("Cart", "a");
    davit_scope world = fx.world;
    const davit_status statuses[] = {
        davit_class_define(fx.game, (davit_class_desc){.name = name}),
        DAVIT_COMPONENT(fx.game, int, .name = name),
        davit_fact_state(world, cart, name, NULL),
        davit_tag_add(world, cart, name, NULL),
        davit_event_subscribe(world, cart, name, record_event, NULL, NULL),
        davit_tick_disable(world, name, NULL),
        davit_setting_set(world, name, 1),
        davit_setting_watch(world, name, record_call, NULL, NULL),
        davit_vote_cast(world, name, NULL),
        davit_service_publish(world, name, 1, (davit_service){0}, NULL),
    };

    for (int i = 0; i < LENGTH(statuses); i++)
        ck_assert_msg(statuses[i] == (_i < 2 ? DAVIT_INVALID : DAVIT_LIMIT), "call %d", i);
    assert_that(!word(name).key && !davit_fact_holds(world, cart, name));
    assert_that(!davit_tag_holds(world, cart, name) && davit_setting_get(world, name, 7) == 7);
    assert_that(davit_fact_withdraw(world, cart, name) && davit_tag_remove(world, cart, name));
    assert_that(davit_class_find(world, name, &(davit_class){0}));
    assert_that(davit_field_find(world, name, &(davit_field){0}));
    assert_that(davit_service_find(world, name, 1, &(davit_service){0}));
    assert_status(davit_event_emit(world, cart, word(name), NULL), DAVIT_INVALID);
    assert_status(davit_event_queue(world, cart, word(name), NULL), DAVIT_INVALID);
    assert_status(davit_event_post(world, cart, word(name), NULL), DAVIT_INVALID);
}

/* Makes every call that takes an actor and gives a status, and expects this one from each. */
static void assert_actor_calls_give(davit_scope scope, davit_actor actor, davit_status wanted) {
    davit_type fuel = type_named("Fuel");
    davit_field litres = field_named("Fuel.litres");
    davit_value value = davit_value_f64(NULL, 1);
    davit_scope result;
    const davit_status statuses[] = {
        davit_actor_finish(scope, actor),
        davit_actor_delay(scope, actor, NULL),
        davit_actor_await(scope, actor, record_actor, "called", NULL),
        davit_actor_destroy(scope, actor),
        davit_actor_scope(scope, actor, &result),
        davit_component_scope(scope, actor, fuel, &result),
        davit_link_open(scope, actor, actor, &result),
        davit_component_activate(scope, actor, fuel, false),
        davit_field_set(scope, actor, litres, value),
        davit_override_add(scope, (davit_override_desc){.actor = actor, .field = litres}, NULL),
        davit_field_get(scope, actor, litres, &value),
        davit_owner_set(scope, actor, DAVIT_NO_ACTOR),
        davit_root_set(scope, actor, DAVIT_NO_ACTOR),
        davit_fact_state(scope, actor, "crewed", NULL),
        davit_fact_withdraw(scope, actor, "crewed"),
        davit_tag_add(scope, actor, "red", NULL),
        davit_tag_remove(scope, actor, "red"),
        davit_component_request(scope, (davit_request_desc){.actor = actor, .type = "Lamp"}, NULL),
        davit_handler_add(scope, (davit_handler_desc){.actor = actor, .attach = record_attach},
                          NULL),
    };
    for (int i = 0; i < LENGTH(statuses); i++)
        ck_assert_msg(statuses[i] == wanted, "call %d gave %s", i, davit_status_name(statuses[i]));
    assert_that(!result.table && value.kind == DAVIT_KIND_NONE);
    assert_that(!davit_component_get(scope, actor, fuel));
    assert_that(!davit_component_actor(scope, actor, fuel).id);
    assert_recorded("");
}

YARD_TEST(a_stale_actor_is_refused_by_every_call_though_its_row_is_in_use_again) {
    davit_actor dead = SPAWN(fx.world, "Cart", "dead", .object = "body");
    destroy(dead);
    SPAWN(fx.world, "Cart", "successor", .object = "body", .owner = spawn("Crate", "owner"));

    assert_actor_calls_give(fx.world, dead, DAVIT_STALE);

    assert_status(davit_event_emit(fx.world, dead, word("honk"), NULL), DAVIT_STALE);
    assert_status(davit_event_queue(fx.world, dead, word("honk"), NULL), DAVIT_STALE);
    assert_status(
        davit_actor_query(fx.world, (davit_query_desc){.root = dead}, NULL, 0, &(size_t){0}),
        DAVIT_STALE);
    assert_that(!davit_actor_is_a(fx.world, dead, class_named("Actor")));
    assert_that(!davit_actor_class_name(fx.world, dead) && !davit_actor_object(fx.world, dead));
    assert_that(!davit_owner_get(fx.world, dead).id && !davit_root_get(fx.world, dead).id);
}

YARD_TEST(an_actor_that_is_none_or_was_never_spawned_is_refused_by_every_call) {
    davit_actor real = spawn("Cart", "a");

    assert_actor_calls_give(fx.world, DAVIT_NO_ACTOR, DAVIT_INVALID);
    assert_actor_calls_give(fx.world, (davit_actor){UINT64_MAX}, DAVIT_STALE);
    assert_actor_calls_give(fx.world, (davit_actor){(uint32_t)real.id + 1}, DAVIT_STALE);
}

YARD_TEST(a_scope_that_is_closed_elsewhere_or_nowhere_reaches_no_actor) {
    davit_actor cart = spawn("Cart", "a");
    davit_scope closed = scope_in(fx.world);
    assert_ok(davit_scope_close(closed));

    assert_actor_calls_give(closed, cart, DAVIT_STALE);
    assert_actor_calls_give(world_named("elsewhere"), cart, DAVIT_INVALID);
    assert_actor_calls_give(fx.game, cart, DAVIT_WRONG_STAGE);
}

YARD_TEST(the_scope_of_a_destroyed_world_is_harmless) {
    davit_scope gone = world_named("gone");
    assert_ok(davit_world_destroy(gone));
    world_named("successor");
    davit_world_info info;

    assert_status(davit_world_tick(gone, FRAME_DT), DAVIT_STALE);
    assert_status(davit_world_lock(gone), DAVIT_STALE);
    assert_status(davit_world_unlock(gone), DAVIT_STALE);
    assert_status(davit_world_quit(gone), DAVIT_STALE);
    assert_status(davit_world_hash(gone, &(uint64_t){0}), DAVIT_STALE);
    assert_status(davit_world_describe(gone, &info), DAVIT_STALE);
    assert_status(davit_feature_scope(gone, &(davit_scope){0}), DAVIT_STALE);
    assert_status(davit_class_define(gone, (davit_class_desc){.name = "Late"}), DAVIT_STALE);
    assert_that(!info.name && !davit_world_anchor(gone).id && !davit_world_random(gone));
    assert_that(!davit_memory_alloc(gone, 1, NULL) && !davit_world_state(gone));
    assert_that(!davit_host_state(gone) && davit_setting_get(gone, "wind", 7) == 7);
}

YARD_TEST(a_class_type_or_field_that_is_none_or_of_another_kind_is_refused) {
    davit_actor cart = spawn("Cart", "a");
    davit_spawn_desc of_a_type = {.of = {type_named("Fuel").id}};

    assert_fails(davit_actor_spawn(fx.world, (davit_spawn_desc){0}, NULL), DAVIT_INVALID, "class");
    assert_status(davit_actor_spawn(fx.world, of_a_type, NULL), DAVIT_INVALID);
    assert_status(davit_component_activate(fx.world, cart, (davit_type){0}, true), DAVIT_INVALID);
    assert_status(davit_field_get(fx.world, cart, (davit_field){0}, &(davit_value){0}),
                  DAVIT_INVALID);
    assert_that(!davit_component_get(fx.world, cart, (davit_type){UINT64_MAX}));
    assert_that(!davit_actor_is_a(fx.world, cart, (davit_class){0}));
}

YARD_TEST(a_request_that_makes_no_sense_is_refused_with_the_nearest_name) {
    davit_actor cart = spawn("Cart", "a");
    const struct {
        davit_request_desc desc;
        davit_status status;
        const char *part;
    } cases[] = {
        {{.type = "Lamp"}, DAVIT_INVALID, "either"},
        {{.class_name = "Cart", .actor = cart, .type = "Lamp"}, DAVIT_INVALID, "either"},
        {{.class_name = "Cart"}, DAVIT_INVALID, "component type"},
        {{.class_name = "Crat", .type = "Lamp"}, DAVIT_UNKNOWN_NAME, "'Crate'"},
        {{.actor = cart, .type = "Lmap"}, DAVIT_UNKNOWN_NAME, "'Lamp'"},
        {{.actor = cart, .type = "Lamp", .values = NUMBER("glo", 1)}, DAVIT_UNKNOWN_NAME, "'glow'"},
        {{.actor = cart, .type = "Lamp", .values = DAVIT_VALUES(davit_value_text("glow", "dim"))},
         DAVIT_WRONG_TYPE,
         "Lamp.glow"},
        {{.actor = cart, .type = "Lamp", .when = DAVIT_NAMES("")}, DAVIT_INVALID, "empty"},
        {{.actor = davit_world_anchor(fx.world), .type = "Lamp"}, DAVIT_INVALID, "host's own"},
    };

    for (int i = 0; i < LENGTH(cases); i++)
        assert_fails(davit_component_request(fx.world, cases[i].desc, NULL), cases[i].status,
                     cases[i].part);

    assert_recorded("");
}

YARD_TEST(a_value_that_does_not_suit_its_field_is_refused) {
    davit_actor cart = spawn("Cart", "a");
    davit_value text = davit_value_text(NULL, "full");

    assert_fails(davit_field_set(fx.world, cart, field_named("Fuel.litres"), text),
                 DAVIT_WRONG_TYPE, "Fuel.litres");
    assert_fails(davit_field_set(fx.world, cart, field_named("Lamp.glow"), text), DAVIT_ABSENT,
                 "no Lamp");
    assert_fails(davit_field_find(fx.world, "Fuel", &(davit_field){0}), DAVIT_INVALID,
                 "Type.field");
}

static const double bad_times[] = {-1, NAN, INFINITY};

YARD_TEST_EACH(a_time_that_is_negative_or_endless_is_refused, LENGTH(bad_times)) {
    double time = bad_times[_i];
    davit_timer_desc delayed = {.delay = time, .fire = record_call};
    davit_timer_desc repeated = {.period = time, .fire = record_call};
    davit_tick_desc tick = {.interval = time, .run = record_tick};

    assert_fails(davit_timer_start(fx.world, delayed, NULL), DAVIT_OUT_OF_RANGE, "delay");
    assert_fails(davit_timer_start(fx.world, repeated, NULL), DAVIT_OUT_OF_RANGE, "period");
    assert_fails(davit_tick_add(fx.world, tick, NULL), DAVIT_OUT_OF_RANGE, "interval");
    assert_fails(
        DAVIT_COMPONENT(fx.game, int, .name = "Motor", .tick = record_tick, .tick_interval = time),
        DAVIT_OUT_OF_RANGE, "interval");
    assert_status(davit_world_tick(fx.world, time), DAVIT_OUT_OF_RANGE);
    assert_status(davit_host_tick(fx.host, time), DAVIT_OUT_OF_RANGE);
    assert_status(davit_host_settle(fx.host, time), DAVIT_OUT_OF_RANGE);
}

YARD_TEST(a_tick_that_makes_no_sense_is_refused) {
    davit_tick_desc tick = {.group = (davit_tick_group)6, .run = record_tick};
    assert_fails(davit_tick_add(fx.world, tick, NULL), DAVIT_INVALID, "group");

    tick = (davit_tick_desc){.types = DAVIT_NAMES("Fule"), .run = record_tick};
    assert_fails(davit_tick_add(fx.world, tick, NULL), DAVIT_UNKNOWN_NAME, "'Fuel'");
    tick.types =
        DAVIT_NAMES("Fuel", "Fuel", "Fuel", "Fuel", "Fuel", "Fuel", "Fuel", "Fuel", "Fuel");
    assert_fails(davit_tick_add(fx.world, tick, NULL), DAVIT_LIMIT, "8 columns");
}
