/* The order in which actors end, why, and from where. */
#include "trace.h"

#include <string.h>

#define A_ENDS "A.end_play " ENDS("C") " A.destroyed"

TRACE_TEST(a_destroyed_actor_ends_in_the_written_order) {
    traced_type(fx.game, "D", 0);
    REQUEST(fx.world, .class_name = "A", .type = "D");
    HANDLER(fx.world, "h", .class_name = "A");
    davit_actor actor = spawn("A", "a");
    record_clear();

    destroy(actor);

    assert_recorded("A.end_play -h:a "
                    "D.end_play D.deactivated D.uninitialized D.unregistered D.destroyed "
                    "C.end_play C.deactivated C.uninitialized C.unregistered C.destroyed "
                    "A.destroyed");
    assert_reason(DAVIT_END_DESTROYED);
    assert_status(davit_actor_destroy(fx.world, actor), DAVIT_STALE);
}

TRACE_TEST_EACH(the_actors_of_a_world_end_as_quit_or_as_preview_ended, 2) {
    davit_scope world;
    assert_ok(davit_world_create(
        fx.host, DAVIT_DESC(davit_world_desc, .name = "w", .flags = _i ? DAVIT_WORLD_PREVIEW : 0),
        &world));
    SPAWN(scope_in(world), "A", "a", .flags = 0);
    record_clear();

    assert_ok(davit_world_destroy(world));

    assert_recorded(A_ENDS);
    assert_reason(_i ? DAVIT_END_PREVIEW_ENDED : DAVIT_END_QUIT);
    assert_status(davit_world_destroy(world), DAVIT_STALE);
}

TRACE_TEST(destroying_the_host_ends_what_features_spawned_as_quit) {
    feature_named("crowd", "'actions': [{'type': 'spawn_actors', 'class': 'A'}]");
    record_clear();

    fixture_close(&fx);

    assert_recorded(A_ENDS);
    assert_reason(DAVIT_END_QUIT);
}

TRACE_TEST_EACH(an_actor_ends_as_feature_removed_with_its_spawner_or_its_class, 2) {
    davit_scope feature = feature_named("crowd", "'classes': {'B': {'extends': 'A'}}");
    SPAWN(_i ? feature : fx.world, _i ? "A" : "B", "a", .flags = 0);
    record_clear();

    assert_ok(feature_stop(fx.world, "crowd"));

    assert_recorded(A_ENDS);
    assert_reason(DAVIT_END_FEATURE_REMOVED);
}

static void destroy_self(const davit_lifecycle *event) {
    assert_ok(davit_actor_destroy(event->scope, event->actor));
    assert_that(!alive(event->actor));
}

static const struct {
    const char *step, *undone;
} exits[] = {
    {"A.construct", "A.destroyed"},
    {"C.created", "C.destroyed A.destroyed"},
    {"A.pre_register", "C.destroyed A.destroyed"},
    {"C.registered", "C.unregistered C.destroyed A.destroyed"},
    {"A.post_register", "C.unregistered C.destroyed A.destroyed"},
    {"A.post_created", "C.unregistered C.destroyed A.destroyed"},
    {"A.on_construction", "C.unregistered C.destroyed A.destroyed"},
    {"A.pre_initialize", "C.unregistered C.destroyed A.destroyed"},
    {"C.initialized", "C.uninitialized C.unregistered C.destroyed A.destroyed"},
    {"C.activated", "C.deactivated C.uninitialized C.unregistered C.destroyed A.destroyed"},
    {"A.post_initialize", "C.deactivated C.uninitialized C.unregistered C.destroyed A.destroyed"},
    {"C.begin_play", ENDS("C") " A.destroyed"},
    {"A.begin_play", A_ENDS},
};

TRACE_TEST_EACH(destroying_from_a_stage_undoes_each_stage_reached_once, LENGTH(exits)) {
    static const char start[] = CONSTRUCTS " A.on_construction A.pre_initialize " PLAYS;
    int before = (int)(strstr(start, exits[_i].step) - start);
    trap_set(exits[_i].step, destroy_self);

    davit_actor actor = spawn("A", "a");

    assert_recorded(text_of("%.*s%s %s", before, start, exits[_i].step, exits[_i].undone));
    assert_that(!alive(actor) && ledger_count(fx.world) == 0);
}

static void destroy_again(const davit_lifecycle *event) {
    assert_that(!alive(event->actor));
    assert_status(davit_actor_destroy(event->scope, event->actor), DAVIT_STALE);
}

static const char *const ending_steps[] = {"C.end_play",     "C.deactivated", "C.uninitialized",
                                           "C.unregistered", "C.destroyed",   "A.end_play",
                                           "A.destroyed"};
enum { COMPONENT_ENDING_STEPS = 5 };

TRACE_TEST_EACH(destroying_from_an_ending_stage_changes_nothing, LENGTH(ending_steps)) {
    davit_actor actor = spawn("A", "a");
    record_clear();
    trap_set(ending_steps[_i], destroy_again);

    destroy(actor);

    assert_recorded(A_ENDS);
}

TRACE_TEST_EACH(a_component_that_is_being_removed_may_destroy_its_actor, COMPONENT_ENDING_STEPS) {
    davit_request request = REQUEST(fx.world, .class_name = "Cart", .type = "C");
    davit_actor cart = spawn("Cart", "a");
    record_clear();
    trap_set(ending_steps[_i], destroy_self);

    assert_ok(davit_request_release(fx.world, request));

    assert_recorded(ENDS("C"));
    assert_that(!alive(cart));
}

static void request_again(UNUSED const davit_lifecycle *event) {
    REQUEST(fx.world, .class_name = "Cart", .type = "C");
}

static void request_again_from_the_next(UNUSED const davit_lifecycle *event) {
    trap_set("C.deactivated", request_again);
}

TRACE_TEST(a_component_requested_again_half_way_through_its_end_ends_and_starts_whole) {
    davit_request request = REQUEST(fx.world, .class_name = "Cart", .type = "C");
    spawn("Cart", "first");
    spawn("Cart", "second");
    record_clear();
    trap_set("C.destroyed", request_again_from_the_next);

    assert_ok(davit_request_release(fx.world, request));

    assert_recorded(ENDS("C") " C.end_play C.deactivated " STARTS(
        "C") " C.uninitialized C.unregistered C.destroyed " STARTS("C"));
}

static davit_request standing;

static void replace_standing(UNUSED const davit_lifecycle *event) {
    assert_ok(davit_request_release(fx.world, standing));
    REQUEST(fx.world, .class_name = "Cart", .type = "C");
}

TRACE_TEST(a_component_does_not_start_again_until_its_ending_has_returned) {
    spawn("Cart", "a");
    standing = REQUEST(fx.world, .class_name = "Cart", .type = "C");
    davit_request bright = REQUEST(fx.world, .class_name = "Cart", .type = "C", .priority = 1,
                                   .values = NUMBER("value", 9));
    record_clear();
    trap_set("C.deactivated", replace_standing);

    assert_ok(davit_request_release(fx.world, bright));

    assert_recorded(ENDS("C") " " STARTS("C"));
}

TRACE_TEST(a_component_that_is_catching_up_may_destroy_its_actor) {
    spawn("Cart", "a");
    spawn("Cart", "b");
    trap_set("C.registered", destroy_self);

    REQUEST(fx.world, .class_name = "Cart", .type = "C");

    assert_recorded("C.created C.registered C.unregistered C.destroyed " STARTS("C"));
}

static davit_status attach_and_destroy(davit_scope attachment, davit_actor actor, void *user) {
    DAVIT_TRY(record_attach(attachment, actor, user));
    return davit_actor_destroy(attachment, actor);
}

TRACE_TEST(destroying_from_a_handler_undoes_each_stage_reached_once) {
    HANDLER(fx.world, "h", .class_name = "A", .attach = attach_and_destroy);
    HANDLER(fx.world, "never", .class_name = "A");

    spawn("A", "a");

    assert_recorded(CONSTRUCTS
                    " A.on_construction +h:a -h:a C.unregistered C.destroyed A.destroyed");
}

static void destroy_batch(const davit_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) destroy(batch->actors[i]);
}

TRACE_TEST(destroying_from_a_tick_undoes_each_stage_once_and_spares_later_ticks) {
    spawn("A", "a");
    record_clear();
    davit_tick_desc tick = {.name = "first", .types = DAVIT_NAMES("C"), .run = destroy_batch};
    assert_ok(davit_tick_add(fx.world, tick, NULL));
    tick.name = "second";
    assert_ok(davit_tick_add(fx.world, tick, NULL));

    frames_run(2);

    assert_recorded(A_ENDS);
}

static void look_at_self(const davit_lifecycle *event) {
    const struct amount *amount = davit_component_get(event->scope, event->actor, type_named("C"));
    record("%s:%g", (const char *)davit_actor_object(event->scope, event->actor), amount->value);
    undo_named(event->scope, "undone");
}

TRACE_TEST(ending_callbacks_see_the_object_and_components_and_their_scope_still_closes) {
    davit_actor actor = SPAWN(fx.world, "A", "a", .object = "body");
    record_clear();
    trap_set("A.end_play", look_at_self);

    destroy(actor);

    assert_recorded("A.end_play body:1 " ENDS("C") " A.destroyed undone");
    ck_assert_ptr_null(davit_actor_object(fx.world, actor));
    ck_assert_ptr_null(davit_actor_object(fx.world, spawn("A", "successor")));
}

static void spawn_too_late(const davit_lifecycle *event) {
    davit_spawn_desc crate = {.of = class_named("Crate")};
    assert_fails(davit_actor_spawn(event->scope, crate, NULL), DAVIT_WRONG_STAGE, "ending");
    record("refused");
}

TRACE_TEST(spawning_into_an_ending_world_is_refused) {
    spawn("A", "a");
    trap_set("A.end_play", spawn_too_late);

    assert_ok(davit_world_destroy(fx.world));

    ck_assert_int_eq(record_count("refused"), 1);
}

static void spawn_own_class(const davit_lifecycle *event) {
    davit_spawn_desc desc = {
        .of = *(const davit_class *)davit_actor_object(event->scope, event->actor)};
    assert_fails(davit_actor_spawn(fx.world, desc, NULL), DAVIT_ABSENT, "crowd");
    record("refused");
}

TRACE_TEST_EACH(a_class_whose_feature_is_leaving_cannot_be_spawned, 2) {
    feature_named("crowd", "'classes': {'B': {'extends': 'A'}, 'Unused': {'extends': 'A'}}");
    davit_class leaving = class_named(_i ? "Unused" : "B");
    SPAWN(fx.world, "B", "b", .object = &leaving);
    trap_set("A.end_play", spawn_own_class);

    assert_ok(feature_stop(fx.world, "crowd"));

    ck_assert_int_eq(record_count("refused"), 1);
    ck_assert_str_eq(FOUND(.of = class_named("Actor")), "");
}
