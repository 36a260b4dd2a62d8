/* While two versions are alive, the code of each meets only actors that are whole in its eyes. */
#include "engine.h"

static davit_status body_expect(davit_scope attachment, davit_actor rocket, void *count) {
    davit_type type;
    assert_ok(davit_type_find(attachment, "Body", 0, &type));
    assert_that(davit_component_get(attachment, rocket, type));
    record("attach");
    ++*(int *)count;
    return DAVIT_OK;
}

static int attached;

static void detach_count(davit_scope attachment, davit_actor rocket, void *count) {
    (void)attachment, (void)rocket;
    --*(int *)count;
}

static davit_status rockets_handle(davit_scope scope) {
    return davit_handler_add(scope,
                             (davit_handler_desc){.class_name = "Rocket",
                                                  .attach = body_expect,
                                                  .detach = detach_count,
                                                  .user = &attached},
                             NULL);
}

static davit_status rocket_launch(davit_scope scope) {
    spawn_in(scope, "Rocket");
    return DAVIT_OK;
}

/* The new version spawns an actor of a class that the old one does not have. */
static davit_status shuttle_upgrade(void) {
    plugin_write("engine", "engine2",
                 "'classes': {'Shuttle': {'extends': 'Rocket'}},"
                 "'actions': [{'type': 'spawn_actors', 'class': 'Shuttle'}]");
    return reload("engine");
}

CHANGE_TEST(a_new_handler_meets_an_old_actor_only_once_that_has_its_new_components) {
    cue_set("v1.on_activate", rockets_handle);
    cue_set("v2.on_activate", rockets_handle);
    engine_start("");
    spawn("Rocket");

    assert_ok(engine_upgrade());

    ck_assert_int_eq(attached, 1);
}

CHANGE_TEST(the_same_holds_for_the_subclasses_of_dependants) {
    cue_set("v2.on_activate", rockets_handle);
    engine_start("");
    manifest_write("ship", "'requires': ['engine'], 'classes': {'Shuttle': {'extends': 'Rocket'}}");
    assert_ok(activate("ship"));
    spawn("Shuttle");

    assert_ok(engine_upgrade());

    ck_assert_int_eq(attached, 1);
}

CHANGE_TEST(an_old_handler_never_meets_an_actor_of_the_new_version) {
    cue_set("v1.on_activate", rockets_handle);
    cue_set("v2.on_activate", rocket_launch);
    engine_start("");

    assert_ok(shuttle_upgrade());

    assert_recorded("");
}

CHANGE_TEST(a_handler_of_the_game_meets_an_actor_of_the_new_version_at_the_commit) {
    engine_start("");
    assert_ok(rockets_handle(fx.world));

    assert_ok(shuttle_upgrade());

    ck_assert_int_eq(attached, 1);
}

CHANGE_TEST(actors_of_many_versions_of_a_class_live_side_by_side_and_leave_no_growth) {
    size_t warm = 0;
    cue_set("v2.on_activate", rocket_launch);
    engine_start("");
    davit_actor elder = spawn("Rocket");

    for (int round = 0; round < 30; round++) {
        assert_ok(engine_upgrade());
        frames_run(1);
        ck_assert_int_eq(count_of("Rocket"), 2);
        assert_ok(davit_actor_destroy(fx.world, spawn("Rocket")));
        if (round == 15) warm = fx.bytes;
    }

    assert_value(elder, "Body.ticked_by", 2);
    ck_assert_uint_eq(fx.bytes, warm);
    ck_assert_int_eq(resources_held(), 4);
}

static davit_status version_record(davit_scope scope) {
    davit_feature_info info;
    assert_ok(davit_feature_describe(scope, NULL, &info));
    record("%s", info.version);
    return DAVIT_OK;
}

CHANGE_TEST(each_version_describes_itself) {
    engine_start("'version': '1.0.0'");
    plugin_write("engine", "engine2", "'version': '2.0.0'");
    cue_set("v2.on_load", version_record);
    cue_set("v1.undo", version_record);

    assert_ok(reload("engine"));

    assert_recorded("2.0.0 1.0.0");
}

static davit_status take_a_second(davit_scope scope) {
    (void)scope;
    clock_advance(1);
    return DAVIT_OK;
}

TEST(no_budget_puts_a_frame_between_saving_the_state_and_the_commit) {
    harness_open((davit_host_desc){.load_budget = 0.5});
    engine_start("");
    library_write("engine", "engine2");
    cue_set("v2.on_register", take_a_second);
    assert_ok(davit_feature_reload(fx.game, "engine"));

    assert_ok(davit_host_update(fx.host));

    ck_assert_int_eq(engine_version(fx.world), 2);
}

static davit_status ticks_add(davit_scope scope, char *first, char *second) {
    DAVIT_TRY(davit_tick_add(
        scope, (davit_tick_desc){.name = first, .run = tick_record, .user = first}, NULL));
    return davit_tick_add(
        scope,
        (davit_tick_desc){.name = second, .after = first, .run = tick_record, .user = second},
        NULL);
}

static davit_status aim_then_fire(davit_scope scope) {
    return ticks_add(scope, "aim", "fire");
}

static davit_status fire_then_aim(davit_scope scope) {
    return ticks_add(scope, "fire", "aim");
}

CHANGE_TEST(a_new_version_may_reverse_the_order_of_its_ticks) {
    cue_set("v1.on_activate", aim_then_fire);
    cue_set("v2.on_activate", fire_then_aim);
    engine_start("");

    assert_ok(engine_upgrade());

    frames_run(1);
    assert_recorded("fire aim");
}
