/* Nothing outlives its scope, however its release waits. */
#include "change.h"

typedef struct {
    int32_t level;
} lamp;

static int calls;
static bool is_freed;

static void free_data(void *data) {
    (void)data;
    is_freed = true;
}

static void hear(davit_scope scope, const davit_event *event, void *user) {
    (void)scope, (void)event, (void)user;
    calls += is_freed;
}

static void tick(const davit_batch *batch) {
    (void)batch;
    calls += is_freed;
}

static void undo(void *data) {
    (void)data;
    calls += is_freed;
}

/* A lock does not hold back making a component afresh, which empties its scope. */
WORLD_TEST_EACH(a_release_that_a_lock_holds_back_is_done_when_its_scope_closes, 3) {
    davit_type type;
    davit_scope own;
    davit_entry entry;
    davit_request_desc request = {.class_name = "Actor", .type = "Lamp"};
    assert_ok(
        DAVIT_COMPONENT(fx.game, lamp, .name = "Lamp", DAVIT_FIELDS(DAVIT_I32(lamp, level, 0))));
    assert_ok(davit_type_find(fx.world, "Lamp", 0, &type));
    assert_ok(davit_component_request(fx.world, request, NULL));
    assert_ok(davit_component_scope(fx.world, actor_new(fx.world, "Actor", (davit_spawn_desc){0}),
                                    type, &own));
    assert_ok(davit_undo_add(own, "data", free_data, NULL, NULL));
    assert_ok(_i == 0   ? davit_event_subscribe(own, DAVIT_NO_ACTOR, "news", hear, NULL, &entry)
              : _i == 1 ? davit_tick_add(own, (davit_tick_desc){.run = tick}, &entry)
                        : davit_undo_add(own, "user", undo, NULL, &entry));

    assert_ok(davit_world_lock(fx.world));
    assert_ok(davit_entry_release(fx.world, entry));
    request.priority = 1;
    request.values = DAVIT_VALUES(davit_value_i32("level", 1));
    assert_ok(davit_component_request(fx.world, request, NULL));
    assert_that(is_freed);
    assert_ok(
        davit_event_emit(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, "news"), NULL));
    frames_run(1);
    assert_ok(davit_world_unlock(fx.world));

    ck_assert_int_eq(calls, 0);
    ck_assert_uint_eq(ledger_count(fx.world), 2);
}

static void observe(const davit_transition *transition, void *user) {
    (void)transition, (void)user;
    calls++;
}

WORLD_TEST(an_observer_whose_release_waits_ends_with_the_actor_whose_scope_has_it) {
    davit_scope own;
    davit_entry entry;
    davit_actor actor = actor_new(fx.world, "Actor", (davit_spawn_desc){0});
    assert_ok(davit_actor_scope(fx.world, actor, &own));
    assert_ok(davit_feature_observe(own, observe, NULL, &entry));
    assert_ok(davit_world_lock(fx.world));
    assert_ok(davit_entry_release(fx.world, entry));
    ck_assert_uint_eq(ledger_count(own), 1);
    assert_ok(davit_actor_destroy(fx.world, actor));
    assert_ok(davit_world_unlock(fx.world));
    ck_assert_uint_eq(ledger_count(fx.world), 0);
    ck_assert_int_eq(calls, 0);
}

WORLD_TEST(a_posted_event_is_dropped_with_its_scope_though_another_world_ticks_first) {
    davit_scope sender;
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "news", count_event, &calls, NULL));
    assert_ok(davit_scope_open(fx.world, "sender", &sender));
    assert_ok(davit_event_post(sender, DAVIT_NO_ACTOR, davit_name_intern(sender, "news"), NULL));
    assert_ok(davit_world_tick(world_new("menu"), FRAME_DT));
    assert_ok(davit_scope_close(sender));
    frames_run(1);
    ck_assert_int_eq(calls, 0);
}

static davit_request handler;
static davit_type lamp_type;
static int way;

static davit_status end_own_attachment(davit_scope attachment, davit_actor actor, void *fails) {
    record("attach{");
    assert_ok(davit_undo_add(attachment, "data", free_data, NULL, NULL));
    assert_ok(way == 0   ? davit_actor_destroy(attachment, actor)
              : way == 1 ? davit_actor_destroy(attachment, davit_owner_get(attachment, actor))
              : way == 2 ? davit_fact_withdraw(fx.world, actor, "crewed")
                         : davit_request_release(fx.world, handler));
    record("}");
    return fails ? davit_fail(fx.world, "unfit") : DAVIT_OK;
}

static void detach(davit_scope attachment, davit_actor actor, void *user) {
    (void)user;
    assert_that(!is_freed && davit_component_get(attachment, actor, lamp_type));
    record("detach");
}

WORLD_TEST_EACH(detach_follows_an_attach_that_succeeds_and_never_runs_inside_one, 8) {
    bool fails = _i % 2;
    way = _i / 2;
    assert_ok(DAVIT_COMPONENT(fx.game, lamp, .name = "Lamp"));
    assert_ok(davit_type_find(fx.world, "Lamp", 0, &lamp_type));
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.class_name = "Actor", .type = "Lamp"}, NULL));
    davit_actor actor =
        actor_new(fx.world, "Actor",
                  (davit_spawn_desc){.owner = actor_new(fx.world, "Actor", (davit_spawn_desc){0})});
    assert_ok(davit_handler_add(fx.world,
                                (davit_handler_desc){.class_name = "Actor",
                                                     .when = DAVIT_NAMES("crewed"),
                                                     .attach = end_own_attachment,
                                                     .detach = detach,
                                                     .user = fails ? &way : NULL},
                                &handler));

    assert_ok(davit_fact_state(fx.world, actor, "crewed", NULL));

    assert_recorded(fails ? "attach{ }" : "attach{ } detach");
    assert_that(is_freed);
    ck_assert_int_eq(davit_actor_class_name(fx.world, actor) == NULL, way < 2);
}
