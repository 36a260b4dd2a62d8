/* What a reload keeps: unchanged built-in actions, and all that the game holds. */
#include "engine.h"

#define ROCKETS(count)                                                                             \
    "'actions': [{'type': 'spawn_actors', 'class': 'Rocket', 'count': " #count "}]"

CHANGE_TEST(an_unchanged_spawn_actors_is_kept_with_what_it_spawned) {
    engine_start(ROCKETS(3));
    assert_ok(davit_actor_destroy(fx.world, first_of("Rocket")));
    davit_actor rocket = first_of("Rocket");
    value_set(rocket, "Body.mass", 40);

    assert_ok(engine_upgrade());
    assert_ok(engine_upgrade());
    ck_assert_int_eq(count_of("Rocket"), 2);
    assert_value(rocket, "Body.mass", 40);

    assert_ok(deactivate("engine"));
    ck_assert_uint_eq(ledger_count(fx.world), 0);
    ck_assert_int_eq(resources_held() + copies_mapped(), 0);
}

CHANGE_TEST(a_changed_spawn_actors_starts_again) {
    engine_start(ROCKETS(3));
    davit_actor rocket = first_of("Rocket");
    plugin_write("engine", "engine2", ROCKETS(2));

    assert_ok(reload("engine"));

    assert_that(!is_alive(rocket));
    ck_assert_int_eq(count_of("Rocket"), 2);
}

CHANGE_TEST(the_actors_and_levels_of_an_experience_outlive_the_reload_of_their_classes) {
    plugin_write("engine", "engine1", "");
    experience_write("pad", "'actors': [{'class': 'Cart'}]");
    experience_write("day", "'features': ['engine', 'yard'], 'default_pawn': 'Rocket', 'actions':"
                            "[{'type': 'spawn_actors', 'class': 'Rocket', 'tags': ['red']},"
                            " {'type': 'load_level', 'path': 'pad.json'}]");
    assert_ok(switch_to("day"));
    davit_actor rocket = first_of("Rocket");
    davit_actor cart = first_of("Cart");

    assert_ok(engine_upgrade());
    assert_ok(reload("yard"));

    assert_that(is_alive(cart) && davit_tag_holds(fx.world, rocket, "red"));
    assert_that(davit_actor_is_a(fx.world, rocket, experience_of(fx.world).default_pawn));
    ck_assert_int_eq(count_of("Actor"), 2);
}

CHANGE_TEST(the_requests_and_overrides_of_an_experience_apply_once_after_a_reload) {
    plugin_write("engine", "engine1", "");
    experience_write("day",
                     "'features': ['engine', 'yard'], 'actions': ["
                     "{'type': 'add_components', 'class': 'Cart', 'components': {'Body': {}}},"
                     "{'type': 'override', 'class': 'Cart', 'field': 'Body.mass', 'add': 1}]");
    assert_ok(switch_to("day"));
    davit_actor cart = spawn("Cart");
    value_set(cart, "Body.mass", 40);

    assert_ok(engine_upgrade());

    assert_value(cart, "Body.mass", 41);
    assert_value(spawn("Cart"), "Body.mass", 2);
}

CHANGE_TEST(an_action_of_an_experience_that_has_nothing_to_do_with_a_reload_is_not_touched) {
    plugin_write("engine", "engine1", "");
    experience_write("day", "'features': ['engine'], 'actions': [" STEP("a") "]");
    assert_ok(switch_to("day"));
    points_watch("a.*");

    assert_ok(engine_upgrade());

    assert_recorded("");
}

CHANGE_TEST(the_requests_of_the_game_hold_across_a_reload) {
    davit_request request;
    engine_start("'requires': ['yard']");
    assert_ok(davit_component_request(
        fx.world,
        (davit_request_desc){
            .class_name = "Cart",
            .type = "Body",
            .values = DAVIT_VALUES(davit_value_i32("gear", 6), davit_value_f64("fuel", 1))},
        &request));
    davit_actor cart = spawn("Cart");
    value_set(cart, "Body.mass", 40);

    assert_ok(engine_upgrade());
    assert_value(cart, "Body.mass", 40);
    assert_value(spawn("Cart"), "Body.gear", 6);

    assert_ok(davit_request_release(fx.world, request));
    assert_value(cart, "Body.mass", NO_VALUE);
    ck_assert_int_eq(resources_held(), 0);
}

CHANGE_TEST(a_request_of_the_game_on_one_actor_holds_across_a_reload) {
    davit_request request;
    engine_start("");
    davit_actor actor = spawn("Actor");
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.actor = actor, .type = "Body"}, &request));
    value_set(actor, "Body.mass", 40);

    assert_ok(engine_upgrade());
    assert_value(actor, "Body.mass", 40);

    assert_ok(davit_request_release(fx.world, request));
    assert_value(actor, "Body.mass", NO_VALUE);
}

static davit_actor lamp;

static davit_status lamp_light(davit_scope scope) {
    return davit_fact_state(scope, lamp, "lit", NULL);
}

CHANGE_TEST_EACH(a_fact_in_a_reload_starts_the_old_version_first_whatever_reloads_came_before, 2) {
    davit_request_desc desc = {.class_name = "Actor", .type = "Body", .when = DAVIT_NAMES("lit")};
    engine_start("'actions': [" STEP("a") "]");
    if (_i) assert_ok(reload("engine"));
    assert_ok(davit_component_request(fx.world, desc, NULL));
    lamp = spawn("Actor");
    cue_set("a.activating", lamp_light);
    points_watch("*.Body.created*");

    assert_ok(engine_upgrade());

    assert_recorded("v1.Body.created v2.Body.created:reloaded");
}

static int attached;

static davit_status attach_count(davit_scope scope, davit_actor actor, void *user) {
    (void)scope, (void)actor, (void)user;
    attached++;
    return DAVIT_OK;
}

static void detach_count(davit_scope scope, davit_actor actor, void *user) {
    (void)scope, (void)actor, (void)user;
    attached--;
}

CHANGE_TEST(the_handlers_of_the_game_hold_across_a_reload) {
    davit_request handler;
    engine_start("");
    spawn("Rocket");
    assert_ok(davit_handler_add(fx.world,
                                (davit_handler_desc){.class_name = "Rocket",
                                                     .needs = DAVIT_NAMES("Body"),
                                                     .attach = attach_count,
                                                     .detach = detach_count},
                                &handler));

    assert_ok(engine_upgrade());
    ck_assert_int_eq(attached, 1);
    spawn("Rocket");
    ck_assert_int_eq(attached, 2);

    assert_ok(davit_request_release(fx.world, handler));
    ck_assert_int_eq(attached, 0);
}

static davit_entry override_add(davit_actor actor, const char *path) {
    davit_override_desc desc = {
        .op = DAVIT_OVERRIDE_ADD, .actor = actor, .value = davit_value_i32(NULL, 100)};
    davit_entry entry;
    assert_ok(davit_field_find(fx.world, path, &desc.field));
    assert_ok(davit_override_add(fx.world, desc, &entry));
    return entry;
}

CHANGE_TEST_EACH(the_overrides_of_the_game_hold_across_a_reload_that_works_or_fails, 2) {
    engine_start("");
    davit_actor rocket = spawn("Rocket");
    value_set(rocket, "Body.mass", 40);
    davit_entry entry = override_add(rocket, "Body.mass");
    cue_set("v2.on_activate", _i ? cue_fail : NULL);

    assert_status(engine_upgrade(), _i ? DAVIT_FAILED : DAVIT_OK);
    assert_value(rocket, "Body.mass", 140);

    assert_ok(davit_entry_release(fx.world, entry));
    assert_value(rocket, "Body.mass", 40);
}

CHANGE_TEST(an_override_ends_with_a_field_that_is_dropped_or_changes_its_type) {
    engine_start("");
    davit_actor rocket = spawn("Rocket");
    davit_entry dropped = override_add(rocket, "Body.fuel");
    davit_entry changed = override_add(rocket, "Body.mode");

    assert_ok(engine_upgrade());

    const struct body_v2 *body = engine_body(rocket, sizeof *body);
    assert_that(body->mode.x == 8 && body->drag == 7);
    assert_status(davit_entry_release(fx.world, dropped), DAVIT_STALE);
    assert_status(davit_entry_release(fx.world, changed), DAVIT_STALE);
}

static void bodies_record(const davit_batch *batch) {
    record("%u", batch->count);
}

CHANGE_TEST(a_tick_of_the_game_goes_on_over_a_reloaded_type) {
    engine_start("");
    spawn("Rocket");
    assert_ok(davit_tick_add(
        fx.world,
        (davit_tick_desc){.name = "t", .types = DAVIT_NAMES("Body"), .run = bodies_record}, NULL));

    assert_ok(reload("engine"));
    frames_run(1);

    assert_recorded("1");
}

CHANGE_TEST(holders_go_on_holding_the_new_version) {
    engine_start("");
    manifest_write("ship", "'requires': ['engine']");
    experience_write("day", "'features': ['ship']");
    assert_ok(switch_to("day"));

    assert_ok(engine_upgrade());

    assert_ok(switch_to(NULL));
    assert_active("engine");
    assert_ok(deactivate("engine"));
    assert_active("");
}

CHANGE_TEST(reloading_one_of_everything_leaves_one_of_everything) {
    plugin_write("everything", "everything", "'requires': ['yard']");
    assert_ok(activate("everything"));
    assert_ok(activate("lamps"));
    davit_actor cart = spawn("Cart");
    value_set(cart, "Gadget.size", 9);
    value_set(cart, "Lamp.lit", false);
    frames_run(1);
    const char *before = snapshot_of(fx.world);
    int resources = resources_held();

    assert_ok(reload("everything"));
    points_watch("everything.event");
    frames_run(1);

    assert_recorded("everything.event everything.event");
    assert_unchanged(fx.world, before);
    ck_assert_int_eq(resources_held(), resources);
    ck_assert_int_eq(copies_mapped(), 1);
}

CHANGE_TEST(an_unchanged_level_of_the_feature_itself_is_kept) {
    file_write("plugins/engine/pad.json",
               json_of("{'actors': [{'class': 'Rocket', 'tags': ['red'],"
                       "             'components': {'Body': {'mass': 40}}}]}"));
    engine_start("'actions': [{'type': 'load_level', 'path': 'pad.json'}]");
    davit_actor rocket = first_of("Rocket");
    const char *before = snapshot_of(fx.world);

    assert_ok(reload("engine"));
    assert_ok(reload("engine"));

    assert_that(is_alive(rocket));
    assert_unchanged(fx.world, before);
}
