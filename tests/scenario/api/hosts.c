/* Hosts, worlds, the log and names. */
#include "yard.h"

TEST(a_host_needs_no_desc_and_destroying_none_is_fine) {
    davit_host *host;
    davit_scope world;

    assert_ok(davit_host_create(NULL, &host));
    assert_ok(davit_world_create(host, NULL, &world));
    davit_log(world, DAVIT_LOG_ERROR, "to no sink");

    assert_that(davit_scope_is_open(world) && !davit_host_is_busy(host));
    assert_ok(davit_host_destroy(host));
    assert_ok(davit_host_destroy(NULL));
}

YARD_TEST(two_hosts_share_nothing) {
    static struct fixture other;
    fixture_open(&other, NULL);

    assert_status(davit_fail(fx.world, "only here"), DAVIT_FAILED);
    assert_ok(davit_world_quit(fx.world));

    assert_that(davit_host_should_quit(fx.host) && !davit_host_should_quit(other.host));
    assert_fails(davit_class_find(other.world, "Cart", &(davit_class){0}), DAVIT_UNKNOWN_NAME,
                 "Cart");
    ck_assert_str_eq(davit_error(fx.world), "only here");
}

WORLD_TEST(a_world_needs_a_role_and_a_name_of_its_own) {
    davit_scope world;

    assert_fails(davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = "MAIN"), &world),
                 DAVIT_DUPLICATE, "MAIN");
    assert_fails(
        davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = "w", .role = 3), &world),
        DAVIT_INVALID, "role");

    assert_ok(davit_world_destroy(fx.world));
    assert_that(davit_scope_is_open(world_named("main")));
}

static void watch_world(davit_scope world, const char *name) {
    davit_tick_desc tick = {.run = record_tick, .user = (void *)name};
    assert_ok(davit_tick_add(world, tick, NULL));
    undo_named(world, name);
}

WORLD_TEST(worlds_tick_oldest_first_and_end_newest_first) {
    watch_world(world_named("older"), "older");
    assert_ok(davit_world_destroy(fx.world));
    watch_world(world_named("newer"), "newer");

    frames_run(1);
    assert_recorded("older newer");
    fixture_close(&fx);
    assert_recorded("newer older");
}

WORLD_TEST(a_world_counts_its_frames_and_its_time) {
    davit_world_info info;

    frames_run(32);

    assert_ok(davit_world_describe(scope_in(fx.world), &info));
    assert_that(info.frame == 32 && info.time == 0.5 && info.role == DAVIT_STANDALONE);
}

WORLD_TEST(nothing_is_settled_or_destroyed_while_a_world_is_in_a_frame_or_locked) {
    davit_scope other = world_named("other");
    assert_ok(davit_frame_begin(fx.world, FRAME_DT));
    assert_fails(davit_host_settle(fx.host, FRAME_DT), DAVIT_BUSY, "in a frame");
    assert_status(davit_host_tick(fx.host, FRAME_DT), DAVIT_BUSY);
    assert_ok(davit_frame_end(fx.world));

    assert_ok(davit_world_lock(fx.world));
    assert_fails(davit_world_destroy(other), DAVIT_BUSY, "locked");
}

WORLD_TEST(a_line_of_the_log_carries_its_level_and_its_feature) {
    davit_scope armour = feature_named("armour", "");
    log_clear(&fx);

    davit_log(armour, DAVIT_LOG_WARNING, "%d plates", 3);
    assert_ok(feature_stop(fx.world, "armour"));
    davit_log(armour, DAVIT_LOG_INFO, "closed");

    assert_contains(fx.log, "warning ok armour: 3 plates\n");
    assert_contains(fx.log, "info ok -: closed\n");
}

WORLD_TEST(a_name_keeps_its_spelling_and_compares_without_case) {
    davit_name upper = word("Honk");

    assert_that(davit_name_equal(upper, word("hONK")) && !davit_name_equal(upper, word("hoot")));

    ck_assert_str_eq(davit_name_text(fx.world, upper), "Honk");
    ck_assert_str_eq(davit_name_text(fx.world, (davit_name){0}), "");
}

static void record_state(const davit_lifecycle *event) {
    record("%d:%d", ++*(int *)event->state, ++*(int *)davit_host_state(event->scope));
}

static davit_status register_counter(davit_scope feature) {
    return davit_class_define(feature,
                              (davit_class_desc){.name = "Rig", .construct = record_state});
}

WORLD_TEST(callbacks_are_given_their_features_state_for_their_world) {
    feature_add("{'name': 'rigs'}",
                PLUGIN(.host_state = {.size = sizeof(int)}, .world_state = {.size = sizeof(int)},
                       .on_register = register_counter));
    davit_scope other = world_named("other");
    assert_ok(feature_start(fx.world, "rigs"));
    davit_spawn_desc rig = {.of = class_named("Rig")};
    assert_fails(davit_actor_spawn(other, rig, NULL), DAVIT_ABSENT, "'rigs'");
    assert_ok(feature_start(other, "rigs"));

    spawn_with(fx.world, NULL, rig);
    spawn_with(fx.world, NULL, rig);
    spawn_with(other, NULL, rig);

    assert_recorded("1:1 2:2 1:3");
}
