/* A reload is one transaction over all worlds and all dependants. */
#include "engine.h"

#include <string.h>

enum { RESOURCES_A_BODY = 2, BODIES = 5 };

static davit_scope second;

static davit_status version_record(davit_scope scope) {
    record("sees_v%d", engine_version(scope));
    return DAVIT_OK;
}

/* `ship` requires the engine, and gives each cart a Body. Both are in use in two worlds. */
static void fleet_start(void) {
    second = world_add("second", DAVIT_STANDALONE);
    plugin_write("engine", "engine1", "'actions': [{'type': 'burn', 'name': 'main'}]");
    puppet_write("ship", "'requires': ['engine', 'yard'], 'actions': [{'type': 'add_components',"
                         " 'class': 'Cart', 'components': {'Body': {}}},"
                         " {'type': 'spawn_actors', 'class': 'Rocket'}, " STEP("ship") "]");
    assert_ok(activate("ship"));
    assert_ok(feature_start(second, "ship"));
    value_set(spawn("Cart"), "Body.mass", 40);
    spawn_in(second, "Cart");
    spawn_in(second, "Rocket");
    engine_state(fx.world, "engine")->lost = 7;
    ck_assert_int_eq(resources_held(), BODIES * RESOURCES_A_BODY);
}

CHANGE_TEST(a_required_plugin_reloads_in_two_worlds_and_frees_each_resource_once) {
    fleet_start();
    points_watch("*.Body.uninitialized* *.Body.initialized*");

    assert_ok(engine_upgrade());

    assert_that(engine_version(fx.world) == 2 && engine_version(second) == 2);
    assert_value(first_of("Cart"), "Body.mass", 40);
    ck_assert_int_eq(record_count("v1.Body.uninitialized:reloaded"), BODIES);
    ck_assert_int_eq(record_count("v2.Body.initialized:reloaded"), BODIES);
    ck_assert_int_eq(resources_held(), BODIES * RESOURCES_A_BODY);
    ck_assert_int_eq(copies_mapped(), 2);

    fixture_close(&fx);
    ck_assert_int_eq(resources_held(), 0);
}

static davit_status fail_in_second(davit_scope scope) {
    davit_world_info world;
    assert_ok(davit_world_describe(scope, &world));
    return strcmp(world.name, "second") ? DAVIT_OK : cue_fail(scope);
}

static const struct {
    const char *point;
    cue run;
} failures[] = {{"v2.on_activate", fail_in_second},
                {"v2.burn.activating", fail_in_second},
                {"ship.activating", fail_in_second},
                {"v2.on_register", cue_fail},
                {"v2.on_load", cue_fail},
                {"v2.state.restore", cue_fail},
                {"v2.Body.restore", cue_fail},
                {"ship.on_register", cue_fail}};

CHANGE_TEST_EACH(if_the_new_version_fails_anywhere_both_worlds_keep_the_old, LENGTH(failures)) {
    fleet_start();
    const char *before[] = {snapshot_of(fx.world), snapshot_of(second)};
    const void *body = engine_body(first_of("Cart"), sizeof(struct body_v1));
    cue_set(failures[_i].point, failures[_i].run);
    points_watch("v1.!(*.save)");

    assert_fails(engine_upgrade(), DAVIT_FAILED, "sabotaged");

    assert_recorded("");
    assert_unchanged(fx.world, before[0]);
    assert_unchanged(second, before[1]);
    assert_that(engine_version(fx.world) == 1 && engine_version(second) == 1);
    assert_that(engine_body(first_of("Cart"), sizeof(struct body_v1)) == body);
    ck_assert_int_eq(engine_state(fx.world, "engine")->lost, 7);
    ck_assert_int_eq(resources_held(), BODIES * RESOURCES_A_BODY);
    ck_assert_int_eq(copies_mapped(), 2);

    cue_set(failures[_i].point, NULL);
    assert_ok(engine_upgrade());
    ck_assert_int_eq(engine_version(second), 2);
}

CHANGE_TEST(a_dependant_starts_again_against_the_new_version) {
    fleet_start();
    cue_set("ship.on_activate", version_record);
    points_watch("*.on_register");

    assert_ok(engine_upgrade());

    assert_recorded("v2.on_register ship.on_register sees_v2 sees_v2");
}

CHANGE_TEST(a_dependant_deactivates_against_the_old_version) {
    engine_start("");
    manifest_write("ship", "'requires': ['engine'], 'actions': [" STEP("ship") "]");
    assert_ok(activate("ship"));
    cue_set("ship.deactivating", version_record);
    points_watch("v1.undo");

    assert_ok(engine_upgrade());

    assert_recorded("sees_v1 v1.undo");
}

CHANGE_TEST(what_a_feature_requires_is_not_touched_by_its_reload) {
    fleet_start();
    points_watch("v1.*");

    assert_ok(reload("ship"));

    assert_recorded("");
    assert_value(first_of("Cart"), "Body.mass", 40);
}

CHANGE_TEST(the_new_version_activates_while_the_old_scopes_are_open) {
    engine_start("'actions': [{'type': 'burn', 'name': 'main'}]");
    points_watch("*.on_* *.burn.* *.undo");

    assert_ok(engine_upgrade());

    assert_recorded("v2.on_register v2.on_load v2.on_activate v2.burn.activating "
                    "v1.burn.deactivating v1.undo v2.on_commit v2.burn.committed");
}

static davit_actor rocket;

static davit_status copy_scribble(davit_scope scope) {
    davit_type type;
    assert_ok(davit_type_find(scope, "Body", sizeof(struct body_v2), &type));
    struct body_v2 *body = davit_component_get(scope, rocket, type);
    assert_that(body && body->mass == 40);
    body->mass = 0;
    return cue_fail(scope);
}

CHANGE_TEST(the_new_version_activates_on_migrated_copies) {
    engine_start("'actions': [{'type': 'burn', 'name': 'main'}]");
    rocket = spawn("Rocket");
    value_set(rocket, "Body.mass", 40);
    cue_set("v2.burn.activating", copy_scribble);

    assert_status(engine_upgrade(), DAVIT_FAILED);

    assert_value(rocket, "Body.mass", 40);
}

CHANGE_TEST(a_reload_ends_the_old_parts_of_an_actor_and_starts_the_new_in_full_order) {
    engine_start("");
    rocket = spawn("Rocket");
    points_watch("*:*");

    assert_ok(engine_upgrade());

    assert_recorded(
        "v2.Body.created:reloaded v2.Body.registered:reloaded "
        "v2.Body.initialized:reloaded v2.Body.activated:reloaded v2.Body.begin_play:reloaded "
        "v1.Rocket.end_play:reloaded v1.Rocket.destroyed:reloaded "
        "v2.Rocket.construct:reloaded v2.Rocket.pre_register:reloaded "
        "v2.Rocket.post_register:reloaded v2.Rocket.post_created:reloaded "
        "v2.Rocket.on_construction:reloaded v2.Rocket.pre_initialize:reloaded "
        "v2.Rocket.post_initialize:reloaded v2.Rocket.begin_play:reloaded "
        "v1.Body.end_play:reloaded v1.Body.deactivated:reloaded v1.Body.uninitialized:reloaded "
        "v1.Body.unregistered:reloaded v1.Body.destroyed:reloaded");
    assert_that(is_alive(rocket));
}

static davit_status rocket_launch(davit_scope scope) {
    rocket = spawn_in(scope, "Rocket");
    return DAVIT_OK;
}

CHANGE_TEST(an_actor_that_a_closing_scope_owns_ends_as_reloaded_in_full_order) {
    cue_set("v1.on_activate", rocket_launch);
    engine_start("");
    points_watch("v1.*:* v2.Rocket.*");

    assert_ok(engine_upgrade());

    assert_recorded(
        "v1.Rocket.end_play:reloaded v1.Body.end_play:reloaded v1.Body.deactivated:reloaded "
        "v1.Body.uninitialized:reloaded v1.Body.unregistered:reloaded v1.Body.destroyed:reloaded "
        "v1.Rocket.destroyed:reloaded");
    assert_that(!is_alive(rocket));
    ck_assert_int_eq(resources_held(), 0);
}

CHANGE_TEST_EACH(an_actor_that_the_new_version_spawns_stays_only_if_that_does, 2) {
    engine_start("'actions': [" STEP("last") "]");
    cue_set("v2.on_activate", rocket_launch);
    cue_set("last.activating", _i ? cue_fail : NULL);

    assert_status(engine_upgrade(), _i ? DAVIT_FAILED : DAVIT_OK);

    ck_assert_int_eq(resources_held(), _i ? 0 : RESOURCES_A_BODY);
    assert_that(_i ? !is_alive(rocket) : value_of(rocket, "Body.drag") == 7);
}

CHANGE_TEST(a_reload_asked_for_by_the_plugin_itself_waits_for_its_frame_to_end) {
    engine_start("");
    rocket = spawn("Rocket");
    library_write("engine", "engine2");
    cue_set("v1.tick", cue_keep_scope);
    frames_run(1);

    assert_ok(davit_feature_reload(cue_scope, "engine"));
    assert_value(rocket, "Body.ticked_by", 1);
    frames_run(1);

    assert_value(rocket, "Body.ticked_by", 2);
}

CHANGE_TEST(only_a_loaded_feature_can_be_reloaded) {
    assert_ok(activate("yard"));

    assert_fails(reload("armour"), DAVIT_ABSENT, "armour");
    assert_fails(reload("yadr"), DAVIT_ABSENT, "yard");
}

static davit_status pause_once(davit_scope scope) {
    cue_set("v2.on_activate", NULL);
    return cue_pause(scope);
}

CHANGE_TEST_EACH(actors_can_come_and_go_while_a_reload_is_paused, 2) {
    fleet_start();
    cue_set("v2.on_activate", pause_once);
    library_write("engine", "engine2");
    assert_ok(davit_feature_reload(fx.game, "engine"));
    frames_run(2);

    assert_ok(davit_actor_destroy(fx.world, first_of("Cart")));
    davit_actor cart = spawn("Cart");
    value_set(cart, "Body.mass", 50);
    clock_advance(_i ? 0 : 11);
    if (_i) assert_ok(davit_pause_resume(fx.game, cue_paused));
    assert_status(settle(), _i ? DAVIT_OK : DAVIT_TIMED_OUT);
    frames_run(1);

    assert_value(cart, "Body.ticked_by", _i ? 2 : 1);
    assert_value(cart, "Body.mass", 50);
    ck_assert_int_eq(resources_held(), BODIES * RESOURCES_A_BODY);
}

CHANGE_TEST_EACH(a_world_or_the_host_can_be_destroyed_while_a_reload_is_paused, 2) {
    fleet_start();
    cue_set("v2.on_activate", pause_once);
    library_write("engine", "engine2");
    assert_ok(davit_feature_reload(fx.game, "engine"));
    frames_run(1);

    if (_i) {
        assert_ok(davit_pause_resume(fx.game, cue_paused));
        assert_ok(davit_world_destroy(second));
        assert_value(first_of("Cart"), "Body.mass", 40);
    }
    fixture_close(&fx);

    ck_assert_int_eq(resources_held(), 0);
}

static void fleet_prepare(void) {
    fleet_start();
    library_write("engine", "engine2");
}

static davit_status engine_reload(void) {
    return reload("engine");
}

TEST_EACH(a_reload_happens_whole_or_not_at_all_wherever_memory_runs_out, 2) {
    exhaust(fleet_prepare, engine_reload, _i);
}
