/* Actions that make a change wait. */
#include "harness.h"

static void radio_write(void) {
    puppet_write("radio", "'actions': [" STEP("a") "," STEP("b") "," STEP("c") "]");
}

static void activation_pause(const char *point) {
    radio_write();
    cue_set(point, cue_pause);
    assert_ok(davit_feature_activate(fx.world, "radio"));
    frames_run(1);
}

static void deactivation_pause(void) {
    radio_write();
    assert_ok(activate("radio"));
    cue_set("b.deactivating", cue_pause);
    assert_ok(davit_feature_deactivate(fx.world, "radio"));
    frames_run(1);
    cue_set("b.deactivating", NULL);
}

static void frame_record(const davit_batch *batch) {
    (void)batch;
    record("frame");
}

CHANGE_TEST(a_paused_activation_waits_while_frames_go_on) {
    assert_ok(davit_tick_add(fx.world, (davit_tick_desc){.name = "f", .run = frame_record}, NULL));
    points_watch("*.activating c.committed");
    activation_pause("b.activating");

    frames_run(2);
    assert_recorded("a.activating b.activating frame frame frame");
    assert_that(davit_host_is_busy(fx.host));
    assert_active("");

    assert_ok(davit_pause_resume(fx.game, cue_paused));
    frames_run(1);
    assert_recorded("c.activating c.committed frame");
    assert_active("radio");
}

CHANGE_TEST(a_plugin_can_pause_before_its_actions) {
    points_watch("a.activating");
    activation_pause("radio.on_activate");
    assert_recorded("");

    assert_ok(davit_pause_resume(fx.game, cue_paused));
    assert_ok(settle());

    assert_recorded("a.activating");
}

CHANGE_TEST(a_paused_deactivation_keeps_its_scope_open_until_it_is_resumed) {
    cue_set("b.activating", cue_keep_scope);
    points_watch("*.deactivating");
    deactivation_pause();

    frames_run(2);
    assert_recorded("c.deactivating b.deactivating");
    assert_that(davit_scope_is_open(cue_scope));

    assert_ok(davit_pause_resume(fx.game, cue_paused));
    frames_run(1);
    assert_recorded("a.deactivating");
    assert_that(!davit_scope_is_open(cue_scope));
    ck_assert_int_eq(copies_mapped(), 0);
}

static davit_pause second;

static davit_status pause_twice(davit_scope scope) {
    DAVIT_TRY(davit_pause_begin(scope, "baking", &second));
    return cue_pause(scope);
}

CHANGE_TEST(a_change_waits_for_every_pause) {
    radio_write();
    cue_set("b.activating", pause_twice);
    assert_ok(davit_feature_activate(fx.world, "radio"));
    frames_run(1);

    assert_ok(davit_pause_resume(fx.game, cue_paused));
    frames_run(1);
    assert_active("");

    assert_ok(davit_pause_resume(fx.game, second));
    frames_run(1);
    assert_active("radio");
}

static davit_status pause_and_resume(davit_scope scope) {
    DAVIT_TRY(cue_pause(scope));
    return davit_pause_resume(scope, cue_paused);
}

CHANGE_TEST(a_pause_that_is_resumed_at_once_costs_no_frame) {
    radio_write();
    cue_set("b.activating", pause_and_resume);
    assert_ok(davit_feature_activate(fx.world, "radio"));

    assert_ok(davit_host_update(fx.host));

    assert_active("radio");
    assert_status(davit_pause_resume(fx.game, cue_paused), DAVIT_STALE);
    assert_status(davit_pause_resume(fx.game, (davit_pause){0}), DAVIT_STALE);
}

static davit_status pause_is_refused(davit_scope scope) {
    davit_pause pause;
    record("%s", davit_status_name(davit_pause_begin(scope, "late", &pause)));
    return DAVIT_OK;
}

CHANGE_TEST(only_activating_and_deactivating_can_pause) {
    radio_write();
    cue_set("a.loading", pause_is_refused);
    cue_set("a.committed", pause_is_refused);

    assert_ok(activate("radio"));
    pause_is_refused(fx.world);

    assert_recorded("wrong_stage wrong_stage wrong_stage");
}

static void timer_resume(davit_scope scope, void *user) {
    (void)user;
    assert_ok(davit_pause_resume(scope, cue_paused));
}

static davit_status pause_for_a_timer(davit_scope scope) {
    DAVIT_TRY(cue_pause(scope));
    return davit_timer_start(scope, (davit_timer_desc){.delay = 0.1, .fire = timer_resume}, NULL);
}

CHANGE_TEST(settling_runs_frames_while_a_change_is_paused) {
    davit_world_info world;
    radio_write();
    cue_set("b.activating", pause_for_a_timer);

    assert_ok(activate("radio"));

    assert_ok(davit_world_describe(fx.world, &world));
    ck_assert_double_eq_tol(world.time, 0.1, 2 * FRAME_DT);
    assert_active("radio");
}

TEST(an_activation_fails_at_the_time_out_and_names_who_held_it) {
    harness_open((davit_host_desc){.pause_timeout = 2});
    activation_pause("b.activating");
    points_watch("*.activating *.deactivating");

    clock_advance(1.9);
    frames_run(1);
    assert_that(davit_host_is_busy(fx.host));

    clock_advance(0.2);
    assert_fails(settle(), DAVIT_TIMED_OUT, "streaming");
    assert_contains(davit_error(fx.game), "radio");
    assert_recorded("b.deactivating a.deactivating");
    assert_active("");
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

CHANGE_TEST(a_deactivation_goes_ahead_after_ten_seconds) {
    deactivation_pause();

    clock_advance(9.9);
    frames_run(1);
    assert_that(davit_host_is_busy(fx.host));

    clock_advance(0.2);
    frames_run(1);
    assert_that(!davit_host_is_busy(fx.host));
    assert_active("");
    assert_contains(fx.log, "streaming");
    assert_contains(fx.log, "radio");
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

CHANGE_TEST(a_pause_ends_with_the_activation_that_timed_out) {
    activation_pause("radio.on_activate");
    clock_advance(11);

    assert_status(settle(), DAVIT_TIMED_OUT);

    assert_status(davit_pause_resume(fx.game, cue_paused), DAVIT_STALE);
    ck_assert_int_eq(copies_mapped(), 0);
}

CHANGE_TEST(a_feature_can_come_back_while_an_old_pause_is_outstanding) {
    plugin_write("worker", "worker", "'actions': [{'type': 'work'}]");
    cue_set("work.deactivating", cue_pause);
    assert_ok(activate("worker"));
    assert_ok(davit_feature_deactivate(fx.world, "worker"));
    frames_run(1);
    cue_set("work.deactivating", NULL);
    clock_advance(11);

    assert_ok(activate("worker"));
    ck_assert_int_eq(copies_mapped(), 2);
    assert_ok(davit_pause_resume(fx.game, cue_paused));
    frames_run(1);

    assert_active("worker");
    ck_assert_int_eq(copies_mapped(), 1);
}

static davit_status pause_and_fail(davit_scope scope) {
    DAVIT_TRY(cue_pause(scope));
    return cue_fail(scope);
}

CHANGE_TEST(a_hook_that_pauses_and_then_fails_is_not_waited_for) {
    radio_write();
    cue_set("b.activating", pause_and_fail);
    assert_ok(davit_feature_activate(fx.world, "radio"));

    frames_run(1);

    assert_that(!davit_host_is_busy(fx.host));
    assert_contains(fx.log, "sabotaged");
}

CHANGE_TEST(undoing_a_failed_activation_waits_for_a_pause_too) {
    radio_write();
    cue_set("c.activating", cue_fail);
    cue_set("b.deactivating", cue_pause);
    points_watch("*.deactivating");
    assert_ok(davit_feature_activate(fx.world, "radio"));

    frames_run(2);
    assert_recorded("b.deactivating");

    assert_ok(davit_pause_resume(fx.game, cue_paused));
    assert_fails(settle(), DAVIT_FAILED, "sabotaged");
    assert_recorded("a.deactivating");
}

CHANGE_TEST(destroying_a_host_drops_a_paused_activation) {
    points_watch("*.deactivating");
    activation_pause("c.activating");

    fixture_close(&fx);

    assert_recorded("c.deactivating b.deactivating a.deactivating");
}

CHANGE_TEST(destroying_a_host_waits_for_a_deactivation_that_pauses) {
    radio_write();
    assert_ok(activate("radio"));
    cue_set("b.deactivating", pause_for_a_timer);
    points_watch("*.deactivating");

    fixture_close(&fx);

    assert_recorded("c.deactivating b.deactivating a.deactivating");
    ck_assert_int_eq(fx.warnings, 0);
}

CHANGE_TEST(a_plugin_that_never_resumes_outlives_its_host_and_is_reported) {
    plugin_write("worker", "worker", "'actions': [{'type': 'work'}]");
    cue_set("work.deactivating", cue_pause);
    assert_ok(activate("worker"));
    assert_ok(davit_feature_deactivate(fx.world, "worker"));
    frames_run(1);
    clock_advance(11);

    fixture_close(&fx);

    assert_contains(fx.log, "warning busy worker");
    ck_assert_int_eq(copies_mapped(), 1);
}

CHANGE_TEST(a_world_can_be_destroyed_during_a_pause) {
    activation_pause("b.activating");
    points_watch("*.activating *.deactivating");

    assert_ok(davit_world_destroy(fx.world));

    assert_recorded("b.deactivating a.deactivating");
    assert_that(!davit_host_is_busy(fx.host));
}

CHANGE_TEST(a_holder_that_closes_during_a_pause_holds_nothing) {
    davit_scope holder;
    radio_write();
    cue_set("b.activating", cue_pause);
    assert_ok(davit_scope_open(fx.world, "holder", &holder));
    assert_ok(davit_feature_activate(holder, "radio"));
    frames_run(1);

    assert_ok(davit_scope_close(holder));
    assert_ok(davit_pause_resume(fx.game, cue_paused));
    frames_run(1);

    assert_active("");
}
