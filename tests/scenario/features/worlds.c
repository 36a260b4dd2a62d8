/* State for each world and each host, and what roles leave out. */
#include "harness.h"

static davit_status action_state_count(davit_scope scope) {
    (void)scope;
    record("%d", ++*(int *)cue_action->state);
    return DAVIT_OK;
}

CHANGE_TEST(each_action_has_zeroed_state_in_each_world) {
    manifest_write("radio", "'actions': [" STEP("a") "," STEP("a") "]");
    cue_set("a.activating", action_state_count);
    cue_set("a.deactivating", action_state_count);

    assert_ok(activate("radio"));
    assert_ok(feature_start(world_add("server", DAVIT_SERVER), "radio"));
    assert_ok(feature_start(world_add("client", DAVIT_CLIENT), "radio"));
    assert_recorded("1 1 1 1 1 1");

    assert_ok(deactivate("radio"));
    assert_ok(activate("radio"));
    assert_recorded("2 2 1 1");
}

CHANGE_TEST(a_later_world_activates_a_loaded_feature_without_loading_it_again) {
    puppet_write("radio", "'actions': [" STEP("a") "]");
    assert_ok(activate("radio"));
    points_watch("*");

    assert_ok(feature_start(world_add("later", DAVIT_STANDALONE), "radio"));

    assert_recorded("radio.on_activate a.activating radio.on_commit a.committed");
    ck_assert_int_eq(copies_mapped(), 1);
}

static davit_status feature_state_count(davit_scope scope) {
    record("%d/%d", ++*(int *)davit_host_state(scope), ++*(int *)davit_world_state(scope));
    return DAVIT_OK;
}

CHANGE_TEST(a_feature_has_state_for_the_host_and_for_each_world) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    puppet_write("radio", "");
    cue_set("radio.on_activate", feature_state_count);

    assert_ok(activate("radio"));
    assert_ok(feature_start(other, "radio"));
    assert_ok(deactivate("radio"));
    assert_ok(activate("radio"));
    assert_recorded("1/1 2/1 3/1");

    assert_ok(deactivate("radio"));
    assert_ok(feature_stop(other, "radio"));
    assert_ok(activate("radio"));
    assert_recorded("1/1");
}

static void batch_state_count(const davit_batch *batch) {
    assert_that(batch->state == davit_world_state(batch->scope));
    record("%d", ++*(int *)batch->state);
}

static davit_status tick_add(davit_scope scope) {
    return davit_tick_add(scope, (davit_tick_desc){.name = "count", .run = batch_state_count},
                          NULL);
}

CHANGE_TEST(a_batch_carries_the_state_of_its_world) {
    puppet_write("radio", "");
    cue_set("radio.on_activate", tick_add);
    assert_ok(activate("radio"));
    frames_run(1);
    assert_ok(feature_start(world_add("other", DAVIT_STANDALONE), "radio"));

    frames_run(1);

    assert_recorded("1 2 1");
}

static davit_status state_is_absent(davit_scope scope) {
    record("%d%d", !davit_host_state(scope), !davit_world_state(scope));
    return DAVIT_OK;
}

CHANGE_TEST(state_that_was_not_declared_or_has_no_world_is_null) {
    feature_add("{'name': 'plain'}", PLUGIN(.on_activate = state_is_absent));
    puppet_write("radio", "");
    cue_set("radio.on_load", state_is_absent);

    assert_ok(activate("plain"));
    assert_ok(activate("radio"));

    assert_recorded("11 01");
}

static const struct {
    davit_role role;
    const char *activated, *active;
} roles[] = {
    {DAVIT_STANDALONE, "both.activating server.activating client.activating", "game rules screen"},
    {DAVIT_SERVER, "both.activating server.activating", "game rules"},
    {DAVIT_CLIENT, "both.activating client.activating", "game screen"}};

#define ROLE_STEPS                                                                                 \
    "'actions': [" STEP("both") "," STEP_WITH("server", "'roles': ['server']") "," STEP_WITH(      \
        "client", "'roles': ['client']") "]"

CHANGE_TEST_EACH(roles_limit_the_actions_of_a_feature, LENGTH(roles)) {
    manifest_write("game", ROLE_STEPS);
    points_watch("*.activating");

    assert_ok(feature_start(world_add("other", roles[_i].role), "game"));

    assert_recorded(roles[_i].activated);
}

CHANGE_TEST_EACH(roles_limit_the_actions_of_an_experience, LENGTH(roles)) {
    experience_write("day", ROLE_STEPS);
    points_watch("*.activating");

    assert_ok(switch_in(world_add("other", roles[_i].role), "day"));

    assert_recorded(roles[_i].activated);
}

CHANGE_TEST_EACH(roles_limit_a_requirement, LENGTH(roles)) {
    davit_scope world = world_add("other", roles[_i].role);
    manifest_write("rules", "");
    manifest_write("screen", "");
    manifest_write("game", "'requires': [{'name': 'rules', 'roles': ['server']},"
                           "             {'name': 'screen', 'roles': ['client']}]");

    assert_ok(feature_start(world, "game"));

    ck_assert_str_eq(active_in(world), roles[_i].active);
}

CHANGE_TEST_EACH(roles_limit_a_feature, LENGTH(roles)) {
    davit_scope world = world_add("other", roles[_i].role);
    manifest_write("rules", "'roles': ['server']");
    manifest_write("screen", "'roles': ['client']");
    manifest_write("game", "");
    experience_write("day", "'features': ['game', 'rules', 'screen']");

    assert_ok(switch_in(world, "day"));

    ck_assert_str_eq(active_in(world), roles[_i].active);
}

static void hud_write(void) {
    puppet_write("screen", "'roles': ['client'], 'classes': {'Widget': {}}");
    manifest_write("game", "'requires': ['screen'], 'actions': [{'type': 'spawn_actors',"
                           " 'class': 'Widget', 'roles': ['client']}]");
}

CHANGE_TEST(a_server_neither_opens_a_client_plugin_nor_resolves_its_names) {
    hud_write();
    file_write(library_path("screen"), "not a library");

    assert_ok(feature_start(world_add("server", DAVIT_SERVER), "game"));

    ck_assert_int_eq(feature_of("screen").state, DAVIT_FEATURE_INSTALLED);
    ck_assert_int_eq(fx.errors, 0);
}

CHANGE_TEST(asking_a_server_for_a_client_feature_is_not_skipped_in_silence) {
    hud_write();
    points_watch("*");

    assert_fails(feature_start(world_add("server", DAVIT_SERVER), "screen"), DAVIT_WRONG_ROLE,
                 "screen");

    assert_recorded("");
}

CHANGE_TEST(a_client_gets_what_a_server_left_out_of_a_loaded_feature) {
    davit_scope server = world_add("server", DAVIT_SERVER);
    davit_scope client = world_add("client", DAVIT_CLIENT);
    hud_write();
    assert_ok(feature_start(server, "game"));

    for (int round = 0; round < 2; round++) {
        assert_ok(feature_start(client, "game"));
        ck_assert_int_eq(count_in(client, "Widget"), 1);
        ck_assert_int_eq(count_in(server, "Actor"), 0);
        assert_ok(feature_stop(client, "game"));
    }

    ck_assert_str_eq(active_in(server), "game");
    assert_ok(feature_stop(server, "game"));
    ck_assert_int_eq(copies_mapped(), 0);
}

CHANGE_TEST(destroying_a_world_deactivates_its_features_and_unloads_what_only_it_used) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    puppet_write("radio", "'requires': ['yard'], 'actions': [" STEP("a") "]");
    experience_write("day", "'features': ['radio'], 'actions': [" STEP("b") "]");
    assert_ok(activate("yard"));
    assert_ok(switch_in(other, "day"));
    points_watch("*.deactivating");

    assert_ok(davit_world_destroy(other));

    assert_recorded("b.deactivating a.deactivating");
    ck_assert_int_eq(copies_mapped(), 0);
    assert_active("yard");
}

CHANGE_TEST(destroying_a_world_cancels_its_changes_and_settles_the_others) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    puppet_write("radio", "");
    assert_ok(davit_feature_activate(other, "radio"));
    assert_ok(davit_feature_activate(fx.world, "yard"));
    points_watch("*");

    assert_ok(davit_world_destroy(other));

    assert_recorded("");
    assert_active("yard");
}

CHANGE_TEST_EACH(an_action_that_needs_a_client_feature_is_refused_on_a_server_either_way, 2) {
    plugin_write("worker", "worker", "'roles': ['client']");
    manifest_write("game", "'requires': ['worker'], 'actions': [{'type': 'work'}]");
    if (_i) assert_ok(feature_start(world_add("client", DAVIT_CLIENT), "game"));

    assert_that(feature_start(world_add("server", DAVIT_SERVER), "game") != DAVIT_OK);

    assert_contains(davit_error(fx.game), "work");
}
