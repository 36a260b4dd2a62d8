/* A switch that is asked for while something else is going on waits its turn. */
#include "harness.h"

static void loaded_record(davit_scope scope, void *user) {
    (void)user;
    record("%s", experience_of(scope).name);
}

static void experiences_write(void) {
    puppet_write("sun", "'actions': [" STEP("sun") "]");
    puppet_write("moon", "'requires': ['yard']");
    experience_write("day", "'features': ['sun']");
    experience_write("night", "'features': ['moon']");
    assert_ok(davit_experience_listen(fx.world, DAVIT_PRIORITY_NORMAL, loaded_record, NULL, NULL));
}

static void night_check(void) {
    ck_assert_int_eq(experience_of(fx.world).state, DAVIT_EXPERIENCE_LOADED);
    ck_assert_str_eq(experience_of(fx.world).name, "night");
    assert_active("moon yard");
    ck_assert_int_eq(copies_mapped(), 1);
}

static davit_status take_a_second(davit_scope scope) {
    (void)scope;
    clock_advance(1);
    return DAVIT_OK;
}

TEST(a_switch_asked_for_during_a_load_follows_it) {
    harness_open((davit_host_desc){.load_budget = 0.5});
    experiences_write();
    cue_set("sun.on_register", take_a_second);
    assert_ok(davit_experience_switch(fx.world, "day"));
    frames_run(1);
    ck_assert_int_eq(experience_of(fx.world).state, DAVIT_EXPERIENCE_LOADING_FEATURES);

    assert_ok(switch_to("night"));

    assert_recorded("day night");
    night_check();
}

CHANGE_TEST(a_switch_asked_for_during_a_pause_follows_it) {
    experiences_write();
    cue_set("sun.activating", cue_pause);
    assert_ok(davit_experience_switch(fx.world, "day"));
    frames_run(1);

    assert_ok(davit_experience_switch(fx.world, "night"));
    frames_run(2);
    assert_recorded("");
    assert_ok(davit_pause_resume(fx.game, cue_paused));
    assert_ok(settle());

    assert_recorded("day night");
    night_check();
}

CHANGE_TEST(a_switch_behind_one_that_times_out_still_happens) {
    experiences_write();
    cue_set("sun.activating", cue_pause);
    assert_ok(davit_experience_switch(fx.world, "day"));
    assert_ok(davit_experience_switch(fx.world, "night"));
    frames_run(1);

    clock_advance(11);
    assert_status(settle(), DAVIT_TIMED_OUT);

    assert_recorded("night");
    night_check();
}

CHANGE_TEST(cancelling_first_puts_a_switch_in_place_of_one_under_way) {
    experiences_write();
    cue_set("sun.activating", cue_pause);
    assert_ok(davit_experience_switch(fx.world, "day"));
    frames_run(1);

    assert_ok(davit_experience_cancel(fx.world));
    assert_ok(davit_experience_switch(fx.world, "night"));
    assert_ok(davit_pause_resume(fx.game, cue_paused));
    frames_run(1);

    assert_recorded("night");
    night_check();
}

static davit_status night_ask(davit_scope scope) {
    return davit_experience_switch(scope, "night");
}

static const char *const hooks[] = {"sun.on_activate", "sun.activating", "sun.on_commit",
                                    "sun.committed"};

CHANGE_TEST_EACH(a_switch_asked_for_from_a_hook_follows_the_one_that_runs_it, LENGTH(hooks)) {
    experiences_write();
    cue_set(hooks[_i], night_ask);

    assert_ok(switch_to("day"));

    assert_recorded("day night");
    night_check();
}

CHANGE_TEST(a_switch_outlives_the_scope_that_asked_for_it) {
    experiences_write();
    assert_ok(switch_to("day"));
    cue_set("sun.deactivating", night_ask);

    assert_ok(switch_to(NULL));

    night_check();
}

static void tick_ask(const davit_batch *batch) {
    assert_ok(night_ask(batch->scope));
    record("asked");
}

static davit_status tick_add(davit_scope scope) {
    return davit_tick_add(scope, (davit_tick_desc){.name = "ask", .run = tick_ask}, NULL);
}

CHANGE_TEST(a_switch_asked_for_from_a_tick_happens_before_the_next_frame) {
    experiences_write();
    cue_set("sun.on_activate", tick_add);
    assert_ok(switch_to("day"));

    frames_run(1);
    assert_active("sun");
    frames_run(1);

    assert_recorded("day asked night");
    night_check();
}

CHANGE_TEST(a_switch_that_a_failed_change_asked_for_does_not_happen) {
    experiences_write();
    cue_set("sun.on_activate", night_ask);
    cue_set("sun.activating", cue_fail);

    assert_status(switch_to("day"), DAVIT_FAILED);

    assert_recorded("");
    assert_active("");
}

static davit_status asked;

static void switch_again(davit_scope scope, void *user) {
    (void)user;
    asked = night_ask(scope);
}

CHANGE_TEST(switches_that_ask_for_each_other_for_ever_do_not_hang_the_host) {
    experience_write("night", "");
    assert_ok(davit_experience_listen(fx.world, DAVIT_PRIORITY_NORMAL, switch_again, NULL, NULL));
    assert_ok(night_ask(fx.world));

    assert_ok(davit_host_update(fx.host));
    assert_that(davit_host_is_busy(fx.host));

    assert_ok(settle());
    assert_fails(asked, DAVIT_RECURSION, "night");
}
