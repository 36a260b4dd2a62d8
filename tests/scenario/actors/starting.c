/* The order in which actors and components start, and what is safe meanwhile. */
#include "trace.h"

#define FINISHES "A.on_construction A.pre_initialize " PLAYS

static davit_actor other;

TRACE_TEST(a_spawned_actor_starts_in_the_written_order) {
    spawn("A", "a");

    assert_recorded("A.construct C.created A.pre_register C.registered A.post_register "
                    "A.post_created A.on_construction A.pre_initialize C.initialized C.activated "
                    "A.post_initialize C.begin_play A.begin_play");
}

TRACE_TEST(an_actor_is_a_receiver_from_pre_initialize_and_ready_after_begin_play) {
    HANDLER(fx.world, "h", .class_name = "A");
    HANDLER(fx.world, "ready", .class_name = "A", .when = DAVIT_NAMES(DAVIT_ACTOR_READY));

    spawn("A", "a");

    assert_recorded(CONSTRUCTS " A.on_construction +h:a A.pre_initialize " PLAYS " +ready:a");
}

TRACE_TEST(base_classes_start_first_and_end_last) {
    traced_class(fx.game, "Base", NULL, NULL);
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Plain", .extends = "Base"}));
    traced_class(fx.game, "B", "Plain", NULL);

    destroy(spawn("B", "b"));

    assert_recorded("Base.construct B.construct Base.pre_register B.pre_register "
                    "Base.post_register B.post_register Base.post_created B.post_created "
                    "Base.on_construction B.on_construction Base.pre_initialize B.pre_initialize "
                    "Base.post_initialize B.post_initialize Base.begin_play B.begin_play "
                    "B.end_play Base.end_play B.destroyed Base.destroyed");
}

TRACE_TEST(a_deferred_spawn_stops_after_post_created_until_it_is_finished) {
    davit_actor actor = SPAWN(fx.world, "A", "a", .flags = DAVIT_SPAWN_DEFERRED);
    frames_run(1);
    assert_recorded(CONSTRUCTS);

    assert_ok(davit_actor_finish(fx.world, actor));

    assert_recorded(FINISHES);
    assert_fails(davit_actor_finish(fx.world, actor), DAVIT_WRONG_STAGE, "play");
}

static davit_entry delays[2];

static void say_not_yet(const davit_lifecycle *event) {
    for (int i = 0; i < LENGTH(delays); i++)
        assert_ok(davit_actor_delay(event->scope, event->actor, &delays[i]));
}

TRACE_TEST_EACH(construction_that_says_not_yet_goes_on_when_the_last_delay_is_released, 2) {
    trap_set(_i ? "A.on_construction" : "C.created", say_not_yet);
    davit_actor actor = spawn("A", "a");
    assert_ok(davit_entry_release(fx.world, delays[0]));
    assert_recorded(CONSTRUCTS " A.on_construction");

    assert_ok(davit_entry_release(fx.world, delays[1]));

    assert_recorded("A.pre_initialize " PLAYS);
    assert_fails(davit_actor_delay(fx.world, actor, NULL), DAVIT_WRONG_STAGE, "play");
}

TRACE_TEST(releasing_a_delay_does_not_finish_a_deferred_spawn) {
    davit_actor actor = SPAWN(fx.world, "A", "a", .flags = DAVIT_SPAWN_DEFERRED);
    assert_ok(davit_actor_delay(fx.world, actor, &delays[0]));

    assert_ok(davit_entry_release(fx.world, delays[0]));

    assert_recorded(CONSTRUCTS);
}

TRACE_TEST(an_actor_that_goes_with_the_scope_that_delays_it_never_begins_play) {
    davit_scope scope = scope_in(fx.world);
    davit_actor actor = SPAWN(scope, "A", "a", .flags = DAVIT_SPAWN_DEFERRED);
    assert_ok(davit_actor_delay(scope, actor, NULL));
    assert_ok(davit_actor_finish(scope, actor));
    record_clear();

    assert_ok(davit_scope_close(scope));

    assert_recorded("C.unregistered C.destroyed A.destroyed");
}

YARD_TEST_EACH(a_half_built_actor_is_found_by_nobody, 2) {
    davit_actor root = spawn("Crate", "root");
    davit_actor cart =
        SPAWN(fx.world, "Cart", "cart", .flags = DAVIT_SPAWN_DEFERRED, .owner = root);
    assert_ok(davit_tag_add(fx.world, cart, "red", NULL));
    if (_i) assert_ok(davit_actor_delay(fx.world, cart, &delays[0]));
    if (_i) assert_ok(davit_actor_finish(fx.world, cart));
    HANDLER(fx.world, "class", .class_name = "Cart", .event = record_event);
    HANDLER(fx.world, "one", .actor = cart);
    davit_tick_desc tick = {.types = DAVIT_NAMES("Fuel"), .run = record_tick, .user = "tick"};
    assert_ok(davit_tick_add(fx.world, tick, NULL));

    emit(cart, "honk");
    frames_run(2);

    assert_recorded("");
    assert_that(alive(cart) && !davit_tag_holds(fx.world, cart, "red"));
    assert_that(!*FOUND(.tag = "red") && !*FOUND(.of = class_named("Cart")));
    assert_that(!*FOUND(.with = type_named("Fuel")));
    ck_assert_str_eq(FOUND(.root = root), "root");
    assert_ok(_i ? davit_entry_release(fx.world, delays[0]) : davit_actor_finish(fx.world, cart));
    assert_recorded("+one:cart class:receiver_added +class:cart class:actor_ready");
    ck_assert_str_eq(FOUND(.tag = "red", .root = root), "cart");
}

YARD_TEST(listeners_for_constructed_fire_once_and_late_ones_at_once) {
    davit_actor cart = SPAWN(fx.world, "Cart", "a", .flags = DAVIT_SPAWN_DEFERRED);
    davit_actor doomed = SPAWN(fx.world, "Cart", "b", .flags = DAVIT_SPAWN_DEFERRED);
    davit_entry released;
    assert_ok(davit_actor_await(fx.world, cart, record_actor, "early", NULL));
    assert_ok(davit_actor_await(fx.world, cart, record_actor, "released", &released));
    assert_ok(davit_actor_await(fx.world, doomed, record_actor, "never", NULL));
    assert_ok(davit_entry_release(fx.world, released));
    destroy(doomed);

    assert_ok(davit_actor_finish(fx.world, cart));
    assert_ok(davit_actor_await(fx.world, cart, record_actor, "late", NULL));

    assert_recorded("early:a late:a");
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

TRACE_TEST(a_component_added_late_catches_up_in_order_and_ends_in_reverse) {
    spawn("Cart", "a");

    davit_request request = REQUEST(fx.world, .class_name = "Cart", .type = "C");
    assert_recorded("C.created C.registered C.initialized C.activated C.begin_play");
    assert_ok(davit_request_release(fx.world, request));

    assert_recorded("C.end_play C.deactivated C.uninitialized C.unregistered C.destroyed");
    assert_reason(DAVIT_END_FEATURE_REMOVED);
}

TRACE_TEST(a_component_added_to_a_half_built_actor_catches_up_only_so_far) {
    davit_actor cart = SPAWN(fx.world, "Cart", "a", .flags = DAVIT_SPAWN_DEFERRED);

    REQUEST(fx.world, .actor = cart, .type = "C");
    assert_recorded("C.created C.registered");
    assert_ok(davit_actor_finish(fx.world, cart));

    assert_recorded("C.initialized C.activated C.begin_play");
}

static void finish_other(UNUSED const davit_lifecycle *event) {
    assert_ok(davit_actor_finish(fx.world, other));
}

TRACE_TEST_EACH(an_actor_finished_before_a_new_component_reaches_it_starts_that_in_order, 2) {
    spawn("Cart", "first");
    davit_scope spacers = scope_in(fx.world);
    for (int i = 0; i < 100 * _i; i++) SPAWN(spacers, "Cart", NULL, .flags = 0);
    other = SPAWN(fx.world, "Cart", "other", .flags = DAVIT_SPAWN_DEFERRED);
    assert_ok(davit_scope_close(spacers));
    trap_set("C.begin_play", finish_other);

    REQUEST(fx.world, .class_name = "Cart", .type = "C");

    assert_recorded(STARTS("C") " " STARTS("C"));
}

static void crew_other(UNUSED const davit_lifecycle *event) {
    state(fx.world, other, "crewed");
}

TRACE_TEST(a_handler_does_not_attach_before_the_component_that_it_needs_is_created) {
    spawn("Cart", "first");
    other = spawn("Cart", "other");
    HANDLER(fx.world, "h", .class_name = "Cart", .when = DAVIT_NAMES("crewed"),
            .needs = DAVIT_NAMES("C"));
    trap_set("C.begin_play", crew_other);

    REQUEST(fx.world, .class_name = "Cart", .type = "C");

    assert_recorded(STARTS("C") " " STARTS("C") " +h:other");
}

static void request_late(const davit_lifecycle *event) {
    REQUEST(event->scope, .actor = event->actor, .type = "Late");
}

static const char *const steps[] = {"A.construct",      "C.created",     "A.post_register",
                                    "A.pre_initialize", "C.initialized", "C.begin_play",
                                    "A.begin_play"};

TRACE_TEST_EACH(a_component_requested_from_any_stage_takes_each_step_once, LENGTH(steps)) {
    traced_type(fx.game, "Late", 0);
    trap_set(steps[_i], request_late);

    spawn("A", "a");

    static const char *const taken[] = {"created", "registered", "initialized", "activated",
                                        "begin_play"};
    for (int i = 0; i < LENGTH(taken); i++) {
        ck_assert_int_eq(record_count(text_of("Late.%s", taken[i])), 1);
        ck_assert_int_eq(record_count(text_of("C.%s", taken[i])), 1);
    }
}

static void record_created(const davit_lifecycle *event) {
    record("+%s", (const char *)event->user);
}

static void record_destroyed(const davit_lifecycle *event) {
    record("-%s", (const char *)event->user);
}

static davit_status define_named(davit_scope scope, const char *name) {
    return DAVIT_COMPONENT(scope, int, .name = name, .user = (void *)name,
                           .created = record_created, .destroyed = record_destroyed);
}

static davit_status register_lower(davit_scope feature) {
    DAVIT_TRY(define_named(feature, "Z"));
    return define_named(feature, "m");
}

static davit_status register_upper(davit_scope feature) {
    return define_named(feature, "B");
}

YARD_TEST_EACH(components_start_own_first_then_by_dependency_then_by_name, 3) {
    static const char *const added[] = {"B", "m", "Z"};
    assert_ok(define_named(fx.game, "Own2"));
    assert_ok(define_named(fx.game, "Own1"));
    const davit_value *own = DAVIT_VALUES(COMPONENT("Own2", NULL), COMPONENT("Own1", NULL));
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Rig", .components = own}));
    feature_add("{'name': 'lower'}", PLUGIN(.on_register = register_lower));
    feature_add("{'name': 'a_upper', 'requires': 'lower'}", PLUGIN(.on_register = register_upper));
    assert_ok(feature_start(fx.world, "a_upper"));
    spawn("Rig", "opens_the_table");
    for (int i = 0; i < 3; i++) REQUEST(fx.world, .class_name = "Rig", .type = added[(i + _i) % 3]);
    record_clear();

    destroy(spawn("Rig", "a"));

    assert_recorded("+Own2 +Own1 +m +Z +B -B -Z -m -Own1 -Own2");
}

TRACE_TEST(a_manual_component_is_active_only_when_asked) {
    traced_type(fx.game, "M", DAVIT_COMPONENT_MANUAL);
    REQUEST(fx.world, .class_name = "Cart", .type = "M");
    davit_actor cart = SPAWN(fx.world, "Cart", "a", .flags = DAVIT_SPAWN_DEFERRED);
    assert_fails(davit_component_activate(fx.world, cart, type_named("M"), true), DAVIT_WRONG_STAGE,
                 "post_created");
    assert_ok(davit_actor_finish(fx.world, cart));
    assert_recorded("M.created M.registered M.initialized M.begin_play");

    for (int i = 0; i < 4; i++)
        assert_ok(davit_component_activate(fx.world, cart, type_named("M"), i < 2));
    destroy(cart);

    assert_recorded(
        "M.activated M.deactivated M.end_play M.uninitialized M.unregistered M.destroyed");
}

static void activate_too_soon(const davit_lifecycle *event) {
    assert_status(davit_component_activate(event->scope, event->actor, type_named("C"), true),
                  DAVIT_WRONG_STAGE);
}

TRACE_TEST(a_component_that_is_catching_up_cannot_be_activated_before_it_is_initialized) {
    spawn("Cart", "a");
    trap_set("C.created", activate_too_soon);

    REQUEST(fx.world, .class_name = "Cart", .type = "C");

    assert_recorded(STARTS("C"));
}

static void reach_others(const davit_lifecycle *event) {
    davit_scope scope = event->scope;
    davit_spawn_desc crate = {.of = class_named("Crate")};
    assert_fails(davit_actor_spawn(scope, crate, NULL), DAVIT_WRONG_STAGE, "construct");
    assert_fails(davit_actor_destroy(scope, other), DAVIT_WRONG_STAGE, "construct");
    assert_fails(davit_fact_state(scope, other, "seen", NULL), DAVIT_WRONG_STAGE, "construct");
    assert_fails(davit_event_emit(scope, other, word("hi"), NULL), DAVIT_WRONG_STAGE, "construct");
    assert_fails(davit_owner_set(scope, event->actor, other), DAVIT_WRONG_STAGE, "construct");
    assert_fails(davit_actor_query(scope, (davit_query_desc){0}, NULL, 0, &(size_t){0}),
                 DAVIT_WRONG_STAGE, "construct");
    assert_ok(davit_tag_add(scope, event->actor, "own", NULL));
}

TRACE_TEST(construct_may_touch_its_own_actor_and_no_other) {
    other = spawn("Cart", "other");
    trap_set("A.construct", reach_others);

    spawn("A", "a");

    ck_assert_str_eq(FOUND(.tag = "own"), "a");
}

static void record_first_values(const davit_lifecycle *event) {
    record("%s:%g", (const char *)davit_actor_object(event->scope, event->actor),
           number_of(event->actor, "C.value"));
}

TRACE_TEST(first_values_and_the_object_are_there_before_any_callback) {
    trap_set("A.construct", record_first_values);

    SPAWN(fx.world, "A", "a", .object = "body",
          .components = DAVIT_VALUES(COMPONENT("C", NUMBER("value", 7))));

    assert_contains(record_text(), "A.construct body:7 C.created");
}

TRACE_TEST(a_spawn_with_bad_values_runs_no_callback) {
    davit_spawn_desc desc = {.of = class_named("A")};

    desc.components = DAVIT_VALUES(COMPONENT("C", NUMBER("valeu", 7)));
    assert_fails(davit_actor_spawn(fx.world, desc, &other), DAVIT_UNKNOWN_NAME, "'value'");
    desc.components = DAVIT_VALUES(COMPONENT("Plating", NULL));
    assert_fails(davit_actor_spawn(fx.world, desc, &other), DAVIT_ABSENT, "Plating");
    desc.components = NUMBER("C", 7);
    assert_status(davit_actor_spawn(fx.world, desc, &other), DAVIT_WRONG_TYPE);

    assert_recorded("");
    assert_that(!other.id && !*FOUND(.of = class_named("Actor")));
}

TEST(a_world_holds_no_more_actors_than_its_limit) {
    fixture_open(&fx, &(davit_host_desc){.max_actors = 2});
    davit_spawn_desc desc = {.of = class_named("Actor")};
    spawn("Actor", "a");
    davit_actor second = spawn("Actor", "b");

    assert_fails(davit_actor_spawn(fx.world, desc, NULL), DAVIT_LIMIT, "2 actors");
    destroy(second);

    assert_ok(davit_actor_spawn(fx.world, desc, NULL));
}
