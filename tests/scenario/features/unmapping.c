/* Changes happen between frames, and nothing refers to a plugin once it is unmapped. */
#include "harness.h"

static void everything_start(void) {
    plugin_write("everything", "everything", "'requires': ['yard']");
    assert_ok(activate("yard"));
    spawn("Cart");
    assert_ok(activate("everything"));
}

static void ping_record(davit_scope scope, const davit_event *event, void *user) {
    (void)scope, (void)user;
    record("%s", davit_values_text(event->payload, "from", "nothing"));
}

CHANGE_TEST(the_timers_events_and_listeners_of_a_plugin_run_while_it_is_active) {
    everything_start();
    points_watch("everything.*");

    frames_run(2);
    assert_ok(davit_setting_set(fx.world, "gravity", 3));

    ck_assert_int_eq(record_count("everything.event"), 2);
    ck_assert_int_ge(record_count("everything.timer"), 1);
    ck_assert_int_ge(record_count("everything.tick"), 2);
    ck_assert_int_eq(record_count("everything.setting"), 1);
}

CHANGE_TEST(nothing_calls_or_reads_an_unloaded_plugin) {
    everything_start();
    experience_write("day", "'features': ['armour']");
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "ping", ping_record, NULL, NULL));

    assert_ok(deactivate("everything"));
    ck_assert_int_eq(copies_mapped(), 0);
    points_watch("*");
    frames_run(3);
    assert_ok(davit_setting_set(fx.world, "gravity", 3));
    assert_ok(switch_to("day"));
    spawn("Cart");

    assert_recorded("");
    ck_assert_str_eq(feature_of("everything").name, "everything");
}

CHANGE_TEST(names_are_copied_and_destructors_run_before_a_plugin_is_closed) {
    davit_type type;
    everything_start();
    const char *class_name = davit_actor_class_name(fx.world, first_of("Drone"));
    points_watch("everything.destructor");

    assert_ok(deactivate("everything"));

    assert_recorded("everything.destructor everything.destructor");
    ck_assert_int_eq(copies_mapped(), 0);
    ck_assert_str_eq(class_name, "Drone");
    assert_status(davit_type_find(fx.world, "Gadget", 0, &type), DAVIT_UNKNOWN_NAME);
}

static davit_status everything_deactivate(davit_scope scope) {
    assert_ok(davit_feature_deactivate(fx.world, "everything"));
    assert_that(davit_scope_is_open(scope) && copies_mapped() == 1);
    return DAVIT_OK;
}

CHANGE_TEST(a_handler_that_unloads_its_own_feature_returns_first) {
    everything_start();
    cue_set("everything.attach", everything_deactivate);

    davit_actor cart = spawn("Cart");
    assert_value(cart, "Gadget.size", 6);

    frames_run(1);
    assert_value(cart, "Gadget.size", NO_VALUE);
    ck_assert_int_eq(copies_mapped(), 0);
}

static davit_status host_calls_try(davit_scope scope) {
    (void)scope;
    assert_that(davit_host_update(fx.host) != DAVIT_OK);
    assert_that(davit_host_settle(fx.host, FRAME_DT) != DAVIT_OK);
    assert_that(davit_host_tick(fx.host, FRAME_DT) != DAVIT_OK);
    assert_that(davit_world_destroy(fx.world) != DAVIT_OK);
    assert_that(davit_host_destroy(fx.host) != DAVIT_OK);
    record("refused");
    return DAVIT_OK;
}

static const char *const callbacks[] = {
    "everything.on_register", "everything.on_load", "everything.on_activate", "everything.observer",
    "everything.attach",      "everything.timer",   "everything.tick",        "everything.detach"};

CHANGE_TEST_EACH(no_callback_can_run_a_change_itself, LENGTH(callbacks)) {
    cue_set(callbacks[_i], host_calls_try);

    everything_start();
    frames_run(2);
    assert_ok(deactivate("everything"));

    ck_assert_int_ge(record_count("refused"), 1);
}

CHANGE_TEST(a_locked_world_holds_changes_back) {
    everything_start();
    assert_ok(davit_world_lock(fx.world));
    assert_ok(davit_feature_deactivate(fx.world, "everything"));

    assert_ok(davit_host_update(fx.host));
    assert_that(settle() != DAVIT_OK);
    assert_active("everything yard");

    assert_ok(davit_world_unlock(fx.world));
    assert_ok(davit_host_update(fx.host));
    assert_active("yard");
}

CHANGE_TEST_EACH(a_locked_world_can_be_destroyed_alone_or_with_its_host, 2) {
    everything_start();
    assert_ok(davit_world_lock(fx.world));
    assert_ok(davit_actor_destroy(fx.world, first_of("Drone")));

    if (_i)
        assert_ok(davit_world_destroy(fx.world));
    else
        fixture_close(&fx);

    ck_assert_int_eq(resources_held() + copies_mapped(), 0);
}

CHANGE_TEST(no_change_happens_in_the_middle_of_a_frame) {
    everything_start();
    assert_ok(davit_frame_begin(fx.world, FRAME_DT));
    assert_ok(davit_feature_deactivate(fx.world, "everything"));

    davit_host_update(fx.host);
    assert_active("everything yard");

    assert_ok(davit_frame_end(fx.world));
    assert_ok(davit_host_update(fx.host));
    assert_active("yard");
}

CHANGE_TEST(the_scope_of_an_unloaded_plugin_is_harmless) {
    davit_feature_info info;
    cue_set("everything.on_activate", cue_keep_scope);
    everything_start();
    assert_ok(deactivate("everything"));

    assert_status(davit_feature_activate(cue_scope, "armour"), DAVIT_STALE);
    assert_status(davit_feature_reload(cue_scope, "yard"), DAVIT_STALE);
    assert_status(davit_feature_describe(cue_scope, NULL, &info), DAVIT_STALE);
    assert_status(davit_experience_switch(cue_scope, NULL), DAVIT_STALE);
    assert_that(!davit_host_state(cue_scope) && !davit_world_state(cue_scope));
}
