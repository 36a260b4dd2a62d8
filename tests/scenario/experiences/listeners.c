/* Hearing that an experience has loaded. */
#include "harness.h"

static void loaded_record(davit_scope scope, void *word) {
    assert_that(experience_of(scope).state == DAVIT_EXPERIENCE_LOADED);
    record("%s:%s", (const char *)word, experience_of(scope).name);
}

static davit_entry listen(davit_scope scope, davit_priority priority, const char *word) {
    davit_entry entry;
    assert_ok(davit_experience_listen(scope, priority, loaded_record, (void *)word, &entry));
    return entry;
}

static void experiences_write(void) {
    experience_write("day", "'features': ['yard']");
    experience_write("night", "'features': ['lamps'], 'actions': [" STEP("a") "]");
}

CHANGE_TEST(listeners_fire_by_priority_and_then_in_the_order_added) {
    experiences_write();
    listen(fx.world, DAVIT_PRIORITY_LOW, "low");
    listen(fx.world, DAVIT_PRIORITY_NORMAL, "first");
    listen(fx.world, DAVIT_PRIORITY_HIGH, "high");
    listen(fx.world, DAVIT_PRIORITY_NORMAL, "second");
    assert_recorded("");

    assert_ok(switch_to("day"));

    assert_recorded("high:day first:day second:day low:day");
}

CHANGE_TEST(a_late_listener_fires_at_once) {
    experiences_write();
    assert_ok(switch_to("day"));

    listen(fx.world, DAVIT_PRIORITY_LOW, "late");

    assert_recorded("late:day");
}

CHANGE_TEST(an_actor_that_survives_a_switch_hears_loaded_again) {
    davit_scope scope;
    experiences_write();
    assert_ok(switch_to("day"));
    assert_ok(davit_actor_scope(fx.world, spawn("Cart"), &scope));
    listen(scope, DAVIT_PRIORITY_NORMAL, "cart");

    assert_ok(switch_to("night"));
    assert_ok(switch_to(NULL));
    assert_ok(switch_to("day"));

    assert_recorded("cart:day cart:night");
}

CHANGE_TEST(nothing_but_a_load_in_its_own_world_fires_a_listener) {
    experiences_write();
    assert_ok(switch_to("day"));
    listen(fx.world, DAVIT_PRIORITY_NORMAL, "game");
    record_clear();
    cue_set("a.activating", cue_fail);

    assert_status(switch_to("night"), DAVIT_FAILED);
    assert_ok(activate("armour"));
    assert_ok(reload("yard"));
    assert_ok(switch_in(world_add("other", DAVIT_STANDALONE), "day"));
    assert_ok(switch_to(NULL));

    assert_recorded("");
}

static davit_status listen_there(davit_scope scope) {
    listen(scope, DAVIT_PRIORITY_NORMAL, "new");
    return DAVIT_OK;
}

CHANGE_TEST_EACH(a_listener_added_during_a_switch_fires_once_after_the_commit, 2) {
    experiences_write();
    assert_ok(switch_to("day"));
    cue_set(_i ? "a.committed" : "a.activating", listen_there);
    points_watch("a.committed");

    assert_ok(switch_to("night"));

    assert_recorded("a.committed new:night");
}

CHANGE_TEST(a_feature_activated_later_hears_loaded_when_its_change_has_ended) {
    experiences_write();
    puppet_write("radio", "");
    assert_ok(switch_to("day"));
    cue_set("radio.on_activate", listen_there);
    points_watch("radio.on_commit");

    assert_ok(activate("radio"));

    assert_recorded("radio.on_commit new:day");
}

CHANGE_TEST(a_listener_added_during_a_switch_that_fails_hears_of_the_old_experience) {
    experiences_write();
    assert_ok(switch_to("day"));
    cue_set("a.activating", cue_pause);
    assert_ok(davit_experience_switch(fx.world, "night"));
    frames_run(1);
    listen(fx.world, DAVIT_PRIORITY_NORMAL, "game");
    assert_recorded("");

    clock_advance(11);
    assert_status(settle(), DAVIT_TIMED_OUT);

    assert_recorded("game:day");
}

static davit_entry victim;

static void listeners_change(davit_scope scope, void *user) {
    (void)user;
    assert_ok(davit_entry_release(scope, victim));
    listen(scope, DAVIT_PRIORITY_HIGH, "high");
    listen(scope, DAVIT_PRIORITY_LOW, "low");
}

CHANGE_TEST(a_listener_can_add_and_remove_listeners) {
    experiences_write();
    assert_ok(
        davit_experience_listen(fx.world, DAVIT_PRIORITY_NORMAL, listeners_change, NULL, NULL));
    victim = listen(fx.world, DAVIT_PRIORITY_NORMAL, "victim");

    assert_ok(switch_to("day"));

    assert_recorded("high:day low:day");
}

CHANGE_TEST(a_listener_needs_a_callback_and_a_known_priority) {
    assert_status(davit_experience_listen(fx.world, DAVIT_PRIORITY_LOW, NULL, NULL, NULL),
                  DAVIT_INVALID);
    assert_status(davit_experience_listen(fx.world, (davit_priority)7, loaded_record, "", NULL),
                  DAVIT_INVALID);
}
