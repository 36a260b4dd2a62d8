/* A change that fails leaves what was running as it was. */
#include "harness.h"

#define OUTRANK                                                                                    \
    "{'type': 'add_components', 'class': 'Cart', 'priority': 1,"                                   \
    " 'components': {'Plating': {'thickness': 9}}}"
#define OVERRIDE "{'type': 'override', 'class': 'Cart', 'field': 'Fuel.litres', 'multiply': 3}"

static davit_actor cart, crate;
static davit_entry timer;
static davit_request request;
static davit_scope child;

static void timer_record(davit_scope scope, void *user) {
    (void)scope, (void)user;
    record("timer");
}

/* The old experience has a cart with changed values, and a crate with a timer of its own. */
static void day_start(void) {
    experience_write("day",
                     "'features': ['armour', 'lamps'],"
                     "'actions': [{'type': 'spawn_actors', 'class': 'Crate'}, " STEP("old") "]");
    assert_ok(switch_to("day"));
    cart = spawn("Cart");
    crate = first_of("Crate");
    value_set(cart, "Plating.thickness", 4);
    value_set(cart, "Fuel.litres", 7);
    assert_ok(davit_actor_scope(fx.world, crate, &child));
    assert_ok(davit_timer_start(
        child, (davit_timer_desc){.delay = 2.5 * FRAME_DT, .fire = timer_record}, &timer));
    frames_run(1);
    cue_set("last.activating", cue_fail);
    points_watch("old.*");
}

static void day_check(const char *before) {
    assert_unchanged(fx.world, before);
    assert_that(is_alive(cart) && is_alive(crate));
    assert_value(cart, "Plating.thickness", 4);
    assert_value(cart, "Fuel.litres", 7);
    frames_run(1);
    assert_recorded("");
    frames_run(1);
    assert_recorded("timer");
}

static davit_status crate_destroy(davit_scope scope) {
    assert_value(cart, "Fuel.litres", 21);
    return davit_actor_destroy(scope, crate);
}

CHANGE_TEST_EACH(a_last_action_that_fails_undoes_an_outranking_an_override_and_a_destroy, 2) {
    const char *actions =
        "'actions': [" OUTRANK "," OVERRIDE "," STEP("destroy") "," STEP("last") "]";
    experience_write("night", text_of("'features': ['armour'], %s", actions));
    manifest_write("mod", text_of("'requires': ['armour'], %s", actions));
    cue_set("destroy.activating", crate_destroy);
    day_start();
    const char *before = snapshot_of(fx.world);

    assert_fails(_i ? activate("mod") : switch_to("night"), DAVIT_FAILED, "sabotaged");

    day_check(before);
}

static davit_status field_set(davit_scope scope) {
    (void)scope;
    value_set(cart, "Fuel.litres", 1);
    value_set(cart, "Fuel.litres", 2);
    return DAVIT_OK;
}

static davit_status timer_release(davit_scope scope) {
    return davit_entry_release(scope, timer);
}

static davit_status request_release(davit_scope scope) {
    (void)scope;
    return davit_request_release(fx.world, request);
}

static davit_status fact_withdraw(davit_scope scope) {
    (void)scope;
    return davit_fact_withdraw(fx.world, cart, "crewed");
}

static davit_status scope_close(davit_scope scope) {
    (void)scope;
    return davit_scope_close(child);
}

static davit_status owner_set(davit_scope scope) {
    return davit_owner_set(scope, cart, spawn_in(scope, "Actor"));
}

static davit_status root_set(davit_scope scope) {
    return davit_root_set(scope, cart, crate);
}

static davit_status setting_set(davit_scope scope) {
    return davit_setting_set(scope, "gravity", 1);
}

/* As a service does, for the feature that offers it. */
static davit_status spawn_elsewhere(davit_scope scope) {
    (void)scope;
    spawn("Cart");
    spawn_in(child, "Truck");
    return davit_tag_add(child, cart, "red", NULL);
}

static davit_status request_outrank(davit_scope scope) {
    return davit_component_request(
        scope,
        (davit_request_desc){.actor = cart,
                             .type = "yard:Fuel",
                             .values = DAVIT_VALUES(davit_value_i32("litres", 1))},
        NULL);
}

static davit_status component_deactivate(davit_scope scope) {
    davit_type fuel;
    DAVIT_TRY(davit_type_find(fx.world, "Fuel", 0, &fuel));
    return davit_component_activate(scope, cart, fuel, false);
}

static const cue meddlers[] = {
    field_set, timer_release, request_release, fact_withdraw,   scope_close,         owner_set,
    root_set,  setting_set,   spawn_elsewhere, request_outrank, component_deactivate};

static void meddling_prepare(int meddler) {
    experience_write("night", "'features': ['armour', 'lamps'],"
                              "'actions': [" STEP("meddle") "," STEP("last") "]");
    cue_set("meddle.activating", meddlers[meddler]);
    day_start();
    assert_ok(davit_fact_state(fx.world, cart, "crewed", NULL));
    value_set(cart, "Lamp.lit", false);
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.class_name = "Crate", .type = "Fuel"}, &request));
    value_set(crate, "Fuel.litres", 3);
    assert_ok(davit_setting_set(fx.world, "gravity", 10));
    assert_ok(davit_scope_open(fx.world, "child", &child));
    assert_ok(davit_vote_cast(child, "peace", NULL));
}

CHANGE_TEST_EACH(what_a_failed_change_did_through_the_host_is_taken_back, LENGTH(meddlers)) {
    meddling_prepare(_i);
    const char *before = snapshot_of(fx.world);

    assert_fails(switch_to("night"), DAVIT_FAILED, "sabotaged");

    day_check(before);
    assert_that(davit_actor_equal(davit_root_get(fx.world, cart), cart));
    ck_assert_double_eq(davit_setting_get(fx.world, "gravity", 0), 10);
}

CHANGE_TEST(what_waited_for_the_commit_happens_then) {
    meddling_prepare(0);
    cue_set("meddle.activating", fact_withdraw);
    cue_set("last.activating", scope_close);

    assert_ok(switch_to("night"));

    assert_value(cart, "Lamp.lit", NO_VALUE);
    assert_that(!davit_scope_is_open(child));
}

static davit_status random_draw(davit_scope scope) {
    davit_world_random(scope);
    return DAVIT_OK;
}

CHANGE_TEST(a_failed_change_gives_its_random_draws_back) {
    davit_scope twin;
    assert_ok(
        davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = "a", .seed = 5), &twin));
    uint64_t first = davit_world_random(twin);
    assert_ok(davit_world_destroy(twin));
    assert_ok(
        davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = "a", .seed = 5), &twin));
    experience_write("night", "'actions': [" STEP("draw") "," STEP("last") "]");
    cue_set("draw.activating", random_draw);
    cue_set("last.activating", cue_fail);

    assert_status(switch_in(twin, "night"), DAVIT_FAILED);

    ck_assert_uint_eq(davit_world_random(twin), first);
}

static void event_record(davit_scope scope, const davit_event *event, void *user) {
    (void)scope, (void)user;
    record("%s", event->text);
}

static davit_status event_queue(davit_scope scope) {
    return davit_event_queue(scope, DAVIT_NO_ACTOR, davit_name_intern(scope, "dusk"), NULL);
}

CHANGE_TEST(an_event_that_a_failed_change_queued_is_not_delivered) {
    experience_write("night", "'actions': [" STEP("queue") "," STEP("last") "]");
    cue_set("queue.activating", event_queue);
    cue_set("last.activating", cue_fail);
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "dusk", event_record, NULL, NULL));

    assert_status(switch_to("night"), DAVIT_FAILED);
    frames_run(1);

    assert_recorded("");
}

CHANGE_TEST(a_failed_change_runs_no_callback_of_a_component_that_it_outranked) {
    plugin_write("engine", "engine1",
                 "'requires': ['yard'], 'actions': [{'type': 'add_components',"
                 " 'class': 'Cart', 'components': {'Body': {}}}]");
    experience_write("night",
                     "'features': ['engine'], 'actions': [{'type': 'add_components',"
                     " 'class': 'Cart', 'priority': 1, 'components': {'Body': {'mass': 9}}}"
                     "," STEP("last") "]");
    cue_set("last.activating", cue_fail);
    assert_ok(activate("engine"));
    spawn("Cart");
    points_watch("v1.*");

    assert_status(switch_to("night"), DAVIT_FAILED);

    assert_recorded("");
}

CHANGE_TEST(what_the_game_does_during_a_pause_is_its_own_and_is_not_taken_back) {
    experience_write("night", "'features': ['armour'], 'actions': [" OUTRANK "," STEP("wait") "]");
    cue_set("wait.activating", cue_pause);
    day_start();
    assert_ok(davit_experience_switch(fx.world, "night"));
    frames_run(1);

    davit_actor newcomer = spawn("Cart");
    value_set(cart, "Fuel.litres", 1);
    assert_ok(davit_actor_destroy(fx.world, crate));
    assert_that(!is_alive(crate));
    clock_advance(11);
    assert_status(settle(), DAVIT_TIMED_OUT);

    assert_value(cart, "Fuel.litres", 1);
    assert_value(cart, "Plating.thickness", 4);
    assert_value(newcomer, "Plating.thickness", 2);
}

CHANGE_TEST(an_actor_that_a_paused_change_destroyed_may_die_before_the_commit) {
    experience_write("night", "'features': ['armour'],"
                              "'actions': [" OVERRIDE "," STEP("destroy") "," STEP("wait") "]");
    cue_set("destroy.activating", crate_destroy);
    cue_set("wait.activating", cue_pause);
    day_start();
    assert_ok(davit_experience_switch(fx.world, "night"));
    frames_run(1);

    assert_ok(davit_actor_destroy(fx.world, crate));
    davit_actor heir = spawn("Crate");
    assert_ok(davit_pause_resume(fx.game, cue_paused));
    assert_ok(settle());

    assert_that(!is_alive(crate) && is_alive(heir));
}
