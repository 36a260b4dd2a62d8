/* The states of an experience, and loading it over several frames. */
#include "harness.h"

#include <string.h>

static const char *state_name(void) {
    static const char *const names[] = {
        "unloaded",     "loading", "loading_features", "executing_actions", "loaded",
        "deactivating", "failed"};
    return names[experience_of(fx.world).state];
}
#define assert_state(wanted) ck_assert_str_eq(state_name(), wanted)

static davit_status state_record(davit_scope scope) {
    (void)scope;
    record("%s", state_name());
    return DAVIT_OK;
}

static davit_status take_a_second(davit_scope scope) {
    (void)scope;
    clock_advance(1);
    return DAVIT_OK;
}

/* The experience `slow` has four features, and each takes a second to load. */
static void slow_write(void) {
    for (int name = 'a'; name <= 'd'; name++) {
        puppet_write(text_of("%c", name), "");
        cue_set(text_of("%c.on_load", name), take_a_second);
    }
    experience_write("slow", "'features': ['a', 'b', 'c', 'd']");
    experience_write("day", "'features': ['armour']");
}

CHANGE_TEST(an_experience_passes_through_its_states) {
    puppet_write("radio", "");
    experience_write("day", "'features': ['radio'], 'actions': [" STEP("a") "]");
    cue_set("radio.on_load", state_record);
    cue_set("a.activating", state_record);
    cue_set("a.deactivating", state_record);

    state_record(fx.world);
    assert_ok(davit_experience_switch(fx.world, "day"));
    state_record(fx.world);
    assert_ok(settle());
    state_record(fx.world);
    assert_ok(switch_to(NULL));
    state_record(fx.world);

    assert_recorded("unloaded loading loading_features executing_actions loaded "
                    "deactivating unloaded");
    ck_assert_ptr_null(experience_of(fx.world).name);
}

CHANGE_TEST(an_experience_is_failed_only_if_there_is_none_to_go_back_to) {
    experience_write("day", "'features': ['armour']");
    experience_write("typo", "'features': ['armuor']");

    assert_status(switch_to("typo"), DAVIT_UNKNOWN_NAME);
    assert_state("failed");

    assert_ok(switch_to("day"));
    ck_assert_ptr_null(experience_of(fx.world).error);

    assert_status(switch_to("typo"), DAVIT_UNKNOWN_NAME);
    assert_state("loaded");
    ck_assert_str_eq(experience_of(fx.world).name, "day");
    assert_contains(experience_of(fx.world).error, "armuor");
}

CHANGE_TEST(without_a_budget_a_switch_takes_one_update) {
    slow_write();
    assert_ok(davit_experience_switch(fx.world, "slow"));

    assert_ok(davit_host_update(fx.host));

    assert_state("loaded");
}

CHANGE_TEST(an_update_logs_a_failure_and_does_not_return_it) {
    experience_write("typo", "'features': ['armuor']");
    assert_ok(davit_experience_switch(fx.world, "typo"));

    assert_ok(davit_host_update(fx.host));

    assert_contains(fx.log, "error unknown_name");
    assert_ok(settle());
}

TEST(a_budget_spreads_loading_over_frames_while_the_old_experience_runs) {
    harness_open((davit_host_desc){.load_budget = 1.5});
    slow_write();
    assert_ok(switch_to("day"));
    points_watch("*.on_load *.on_activate");
    assert_ok(davit_experience_switch(fx.world, "slow"));

    frames_run(1);
    assert_recorded("a.on_load b.on_load");
    assert_state("loading_features");
    assert_active("armour yard");
    ck_assert_str_eq(experience_of(fx.world).name, "day");

    frames_run(2);
    assert_recorded("c.on_load d.on_load a.on_activate b.on_activate c.on_activate d.on_activate");
    assert_active("a b c d");
}

TEST(progress_rises_from_nothing_to_one_on_the_smallest_budget) {
    harness_open((davit_host_desc){.load_budget = 1e-9});
    slow_write();
    assert_ok(davit_experience_switch(fx.world, "slow"));
    double progress = experience_of(fx.world).progress;
    int rises = 0;
    ck_assert_double_eq(progress, 0);

    for (int frame = 0; davit_host_is_busy(fx.host); frame++) {
        assert_that(frame < 20 && progress < 1);
        frames_run(1);
        ck_assert_double_ge(experience_of(fx.world).progress, progress);
        rises += experience_of(fx.world).progress > progress;
        progress = experience_of(fx.world).progress;
    }

    ck_assert_int_ge(rises, 4);
    ck_assert_double_eq(progress, 1);
}

TEST(settling_ignores_the_budget) {
    davit_world_info world;
    harness_open((davit_host_desc){.load_budget = 0.5});
    slow_write();

    assert_ok(switch_to("slow"));

    assert_ok(davit_world_describe(fx.world, &world));
    ck_assert_uint_eq(world.frame, 0);
}

TEST(no_budget_splits_the_activation) {
    harness_open((davit_host_desc){.load_budget = 0.5});
    slow_write();
    cue_set("a.on_activate", take_a_second);
    points_watch("*.on_activate");
    assert_ok(davit_experience_switch(fx.world, "slow"));

    while (!*record_text()) frames_run(1);

    assert_active("a b c d");
}

TEST_EACH(a_cancelled_switch_leaves_nothing, 4) {
    harness_open((davit_host_desc){.load_budget = 0.5});
    slow_write();
    assert_ok(switch_to("day"));
    spawn("Cart");
    const char *before = snapshot_of(fx.world);
    assert_ok(davit_experience_switch(fx.world, "slow"));
    frames_run(_i);

    assert_ok(davit_experience_cancel(fx.world));
    frames_run(1);

    assert_that(!davit_host_is_busy(fx.host));
    assert_state("loaded");
    assert_unchanged(fx.world, before);
    ck_assert_int_eq(copies_mapped(), 0);
}

CHANGE_TEST(cancelling_undoes_a_switch_that_is_paused) {
    experience_write("day", "'features': ['yard'], 'actions': [" STEP("a") "," STEP("b") "]");
    cue_set("a.activating", cue_pause);
    points_watch("*.activating *.deactivating");
    assert_ok(davit_experience_switch(fx.world, "day"));
    frames_run(1);

    assert_ok(davit_experience_cancel(fx.world));

    assert_status(settle(), DAVIT_CANCELLED);
    assert_recorded("a.activating a.deactivating");
    assert_active("");
}

static davit_status cancel_record(davit_scope scope) {
    record("%s", davit_status_name(davit_experience_cancel(scope)));
    return DAVIT_OK;
}

CHANGE_TEST(the_last_action_can_cancel_its_own_switch) {
    experience_write("day", "'features': ['yard'], 'actions': [" STEP("a") "]");
    cue_set("a.activating", cancel_record);

    assert_status(switch_to("day"), DAVIT_CANCELLED);

    assert_recorded("ok");
    assert_active("");
}

CHANGE_TEST(a_switch_that_has_committed_cannot_be_cancelled) {
    experience_write("day", "'features': ['yard'], 'actions': [" STEP("a") "]");
    cue_set("a.committed", cancel_record);

    assert_ok(switch_to("day"));
    cancel_record(fx.world);

    assert_recorded("absent absent");
    assert_active("yard");
}

CHANGE_TEST(cancelling_spares_other_worlds_and_other_kinds_of_change) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    experience_write("day", "'features': ['armour']");
    assert_ok(davit_experience_switch(fx.world, "day"));
    assert_ok(davit_experience_switch(other, "day"));
    assert_ok(davit_feature_activate(fx.world, "lamps"));
    assert_ok(davit_experience_switch(fx.world, "day"));

    assert_ok(davit_experience_cancel(fx.world));
    frames_run(1);

    assert_active("lamps yard");
    ck_assert_str_eq(active_in(other), "armour yard");
}

enum { DELAY = 9, SWITCHES = 12 };

/* How many updates each of several switches took. */
static const char *delays_measure(uint64_t seed) {
    char delays[SWITCHES + 1] = "";
    harness_open((davit_host_desc){.seed = seed, .load_delay = DELAY});
    experience_write("day", "'features': ['armour']");
    for (int i = 0; i < SWITCHES; i++) {
        assert_ok(davit_experience_switch(fx.world, "day"));
        for (delays[i] = '0'; frames_run(1), davit_host_is_busy(fx.host); delays[i]++) {
            assert_state("loading");
            assert_that(delays[i] < '0' + DELAY);
        }
    }
    fixture_close(&fx);
    return text_of("%s", delays);
}

TEST(the_artificial_delay_follows_the_seed) {
    const char *delays = delays_measure(1);

    ck_assert_str_eq(delays_measure(1), delays);
    ck_assert_str_ne(delays_measure(2), delays);
    assert_that(delays[strspn(delays, text_of("%c", delays[0]))]);
}

TEST(a_name_is_looked_for_in_the_hosts_experience_paths_in_order_before_the_stock) {
    const char *first = file_write("first/day.json", "{}");
    file_write("second/day.json", "{}");
    const char *second = file_write("second/night.json", "{}");
    harness_open((davit_host_desc){.experience_paths =
                                       DAVIT_NAMES("", temp_path("first"), temp_path("second"))});
    experience_write("day", "");
    davit_experience_info info;

    assert_ok(switch_to("day"));
    assert_ok(davit_experience_describe(fx.world, &info));
    ck_assert_str_eq(info.path, first);

    assert_ok(switch_to("night"));
    assert_ok(davit_experience_describe(fx.world, &info));
    ck_assert_str_eq(info.path, second);
}
