/* What a reload carries from the old version to the new. */
#include "engine.h"

#include <string.h>

static davit_actor rocket_start(void) {
    engine_start("");
    return spawn("Rocket");
}

CHANGE_TEST(values_carry_over_by_name_and_a_new_field_takes_its_default) {
    davit_actor rocket = rocket_start();
    davit_actor target = spawn("Actor");
    struct body_v1 *old = engine_body(rocket, sizeof *old);
    old->mass = 40;
    old->gear = -3;
    old->target = target;
    old->label = davit_name_intern(fx.world, "Apollo");

    assert_ok(engine_upgrade());

    const struct body_v2 *body = engine_body(rocket, sizeof *body);
    assert_that(body->mass == 40 && body->gear == -3 && body->drag == 7);
    assert_that(davit_actor_equal(body->target, target));
    ck_assert_str_eq(davit_name_text(fx.world, body->label), "Apollo");
}

CHANGE_TEST(field_handles_outlive_a_reload_unless_the_field_is_dropped) {
    davit_field mass, fuel;
    davit_value value;
    davit_actor rocket = rocket_start();
    assert_ok(davit_field_find(fx.world, "Body.mass", &mass));
    assert_ok(davit_field_find(fx.world, "Body.fuel", &fuel));

    assert_ok(engine_upgrade());

    assert_ok(davit_field_get(fx.world, rocket, mass, &value));
    ck_assert_double_eq(davit_value_number(&value, 0), 1);
    assert_status(davit_field_get(fx.world, rocket, fuel, &value), DAVIT_STALE);
    assert_status(davit_field_find(fx.world, "Body.fuel", &fuel), DAVIT_UNKNOWN_NAME);
}

CHANGE_TEST(a_field_whose_type_changed_is_reported_once_and_takes_its_default) {
    davit_actor rocket = rocket_start();
    spawn("Rocket");
    value_set(rocket, "Body.mode", 1);

    assert_ok(engine_upgrade());

    const struct body_v2 *body = engine_body(rocket, sizeof *body);
    assert_that(body->mode.x == 8 && body->mode.y == 9);
    assert_contains(fx.log, "Body.mode");
    ck_assert_int_eq(fx.warnings, 1);
}

CHANGE_TEST(transient_fields_and_undeclared_bytes_are_not_carried_even_to_the_same_layout) {
    davit_actor rocket = rocket_start();
    uint64_t hash = state_hash(fx.world);
    struct body_v1 *body = engine_body(rocket, sizeof *body);
    body->contacts = 99;
    body->scratch = 99;
    ck_assert_uint_eq(state_hash(fx.world), hash);

    assert_ok(reload("engine"));

    body = engine_body(rocket, sizeof *body);
    ck_assert_int_eq(body->contacts, 5);
    ck_assert_int_eq(body->scratch, 0);
    ck_assert_uint_eq(state_hash(fx.world), hash);
}

CHANGE_TEST(save_and_restore_carry_the_rest_of_each_component) {
    enum { ROCKETS = 2500 }; /* more than a page of them */
    static davit_actor rockets[ROCKETS];
    engine_start("");
    for (int i = 0; i < ROCKETS; i++) {
        rockets[i] = spawn("Rocket");
        ((struct body_v1 *)engine_body(rockets[i], 0))->secret = i;
    }
    for (int i = 0; i < ROCKETS; i += 3) assert_ok(davit_actor_destroy(fx.world, rockets[i]));

    assert_ok(engine_upgrade());

    for (int i = 0; i < ROCKETS; i++)
        assert_that(i % 3 ? ((struct body_v2 *)engine_body(rockets[i], 0))->secret == i
                          : !is_alive(rockets[i]));
}

static void state_fill(struct engine_state *state, int number) {
    state->kept = state->lost = number;
}

static void state_check(const struct engine_state *state, int number) {
    ck_assert_int_eq(state->kept, number);
    ck_assert_int_eq(state->lost, 0);
    ck_assert_int_eq(state->restored_from, 1);
}

CHANGE_TEST(save_and_restore_carry_the_state_of_the_host_and_of_each_world) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    engine_start("");
    assert_ok(feature_start(other, "engine"));
    state_fill(engine_host_state(), 1);
    state_fill(engine_state(fx.world, "engine"), 2);
    state_fill(engine_state(other, "engine"), 3);

    assert_ok(engine_upgrade());

    state_check(engine_host_state(), 1);
    state_check(engine_state(fx.world, "engine"), 2);
    state_check(engine_state(other, "engine"), 3);
}

#define BURN(name) "{'type': 'burn', 'name': '" name "'}"

CHANGE_TEST(save_and_restore_carry_the_state_of_each_action_wherever_it_is_listed) {
    static const char *const names[] = {"own", "second", "dependant", "set", "inline"};
    engine_start("'actions': [" BURN("own") "," BURN("second") "]");
    manifest_write("ship", "'requires': ['engine'], 'actions': [" BURN("dependant") "]");
    experience_write("set", "'actions': [" BURN("set") "]");
    experience_write("day", "'features': ['ship'], 'action_sets': ['set.json'],"
                            "'actions': [" BURN("inline") "]");
    assert_ok(switch_to("day"));
    for (int i = 0; i < LENGTH(names); i++) state_fill(engine_state(fx.world, names[i]), i + 1);

    assert_ok(engine_upgrade());

    for (int i = 0; i < LENGTH(names); i++) state_check(engine_state(fx.world, names[i]), i + 1);
}

CHANGE_TEST(an_action_that_is_put_in_front_does_not_take_the_state_of_another) {
    engine_start("'actions': [" BURN("old") "]");
    state_fill(engine_state(fx.world, "old"), 7);
    plugin_write("engine", "engine2", "'actions': [" BURN("new") "," BURN("old") "]");

    assert_ok(reload("engine"));

    state_check(engine_state(fx.world, "old"), 7);
    ck_assert_int_eq(engine_state(fx.world, "new")->kept, 0);
}

CHANGE_TEST(state_without_save_and_restore_starts_from_zero) {
    puppet_write("radio", "");
    cue_set("radio.on_activate", cue_keep_scope);
    assert_ok(activate("radio"));
    *(int *)davit_host_state(cue_scope) = *(int *)davit_world_state(cue_scope) = 7;

    assert_ok(reload("radio"));

    assert_that(!*(int *)davit_host_state(cue_scope) && !*(int *)davit_world_state(cue_scope));
}

CHANGE_TEST(every_save_runs_before_any_undo) {
    engine_start("'actions': [" BURN("own") "]");
    spawn("Rocket");
    points_watch("v1.*");

    assert_ok(engine_upgrade());

    ck_assert_int_eq(record_count("v1.state.save"), 3);
    ck_assert_int_eq(record_count("v1.Body.save"), 1);
    const char *saves_end = record_text() + 3 * strlen("v1.state.save ") + strlen("v1.Body.save ");
    assert_lacks(saves_end, "save");
}

CHANGE_TEST(state_is_restored_before_any_other_callback_sees_it) {
    engine_start("'actions': [" BURN("own") "]");
    points_watch("v2.*");

    assert_ok(engine_upgrade());

    assert_recorded("v2.on_register v2.on_load v2.state.restore v2.on_activate "
                    "v2.state.restore v2.burn.activating v2.on_commit v2.burn.committed");
}

CHANGE_TEST(the_base_under_an_override_is_what_carries_over) {
    davit_actor rocket = rocket_start();
    manifest_write("heavy", "'requires': ['engine'], 'actions': [{'type': 'override',"
                            " 'class': 'Rocket', 'field': 'Body.mass', 'multiply': 10}]");
    value_set(rocket, "Body.mass", 4);
    assert_ok(activate("heavy"));

    assert_ok(engine_upgrade());
    assert_value(rocket, "Body.mass", 40);

    assert_ok(deactivate("heavy"));
    assert_value(rocket, "Body.mass", 4);
}

CHANGE_TEST(a_component_that_was_deactivated_stays_so) {
    davit_type type;
    davit_actor rocket = rocket_start();
    assert_ok(davit_type_find(fx.world, "Body", 0, &type));
    assert_ok(davit_component_activate(fx.world, rocket, type, false));

    assert_ok(engine_upgrade());
    frames_run(1);

    assert_value(rocket, "Body.ticked_by", 0);
}

CHANGE_TEST(a_requested_component_keeps_its_values) {
    engine_start("'requires': ['yard'], 'actions': [{'type': 'add_components', 'class': 'Cart',"
                 " 'components': {'Body': {'gear': 6}}, 'when': ['crewed']}]");
    davit_actor cart = spawn("Cart");
    davit_actor idle = spawn("Cart");
    assert_ok(davit_fact_state(fx.world, cart, "crewed", NULL));
    value_set(cart, "Body.mass", 40);

    assert_ok(engine_upgrade());

    assert_value(cart, "Body.mass", 40);
    assert_value(cart, "Body.gear", 6);
    assert_value(idle, "Body.mass", NO_VALUE);
    ck_assert_int_eq(resources_held(), 2);
}

static void motor_tick(const davit_batch *batch) {
    record("%u", batch->count);
}

struct motor {
    int32_t power;
};

static uint64_t motor_flags;

static davit_status motor_define(davit_scope feature) {
    return DAVIT_COMPONENT(feature, struct motor, .name = "Motor", .flags = motor_flags,
                           .tick = motor_tick, DAVIT_FIELDS(DAVIT_I32(struct motor, power, 1)));
}

CHANGE_TEST_EACH(a_component_without_callbacks_stays_switched_as_it_was, 2) {
    davit_type type;
    motor_flags = _i ? DAVIT_COMPONENT_MANUAL : 0;
    puppet_write("motors", "'classes': {'Boat': {'components': {'Motor': {}}}}");
    cue_set("motors.on_register", motor_define);
    assert_ok(activate("motors"));
    assert_ok(davit_type_find(fx.world, "Motor", 0, &type));
    for (int i = 0; i < 3; i++)
        assert_ok(davit_component_activate(fx.world, spawn("Boat"), type, i));

    assert_ok(reload("motors"));
    frames_run(1);

    assert_recorded("2");
}

CHANGE_TEST(a_component_that_re_roots_keeps_its_values) {
    motor_flags = DAVIT_COMPONENT_REROOTS;
    puppet_write("motors", "'classes': {'Boat': {'components': {'Motor': {}}}}");
    cue_set("motors.on_register", motor_define);
    assert_ok(activate("motors"));
    davit_actor boat = spawn("Boat");
    value_set(boat, "Motor.power", 7);

    assert_ok(reload("motors"));
    assert_ok(reload("motors"));
    frames_run(1);

    assert_recorded("1");
    assert_value(boat, "Motor.power", 7);
}
