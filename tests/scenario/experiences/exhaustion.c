/* A change during which memory runs out happens whole or not at all. */
#include "harness.h"

static void experiences_write(void) {
    feature_add("{'name': 'radio', 'requires': ['armour'], 'actions': [" STEP("radio") "]}", NULL);
    plugin_write("everything", "everything", "'requires': ['yard']");
    experience_write("set", "'features': ['lamps'],"
                            "'actions': [{'type': 'spawn_actors', 'class': 'Crate', 'count': 2}]");
    experience_write("day",
                     "'features': ['radio'], 'actions': [" STEP(
                         "kept") ","
                                 "{'type': 'spawn_actors', 'class': 'Truck', 'tags': ['red']}]");
    experience_write(
        "night",
        "'features': ['armour', 'everything'], 'action_sets': ['set.json'],"
        "'default_pawn': 'Cart', 'actions': [" STEP(
            "kept") ","
                    "{'type': 'add_components', 'class': 'Cart', 'priority': 1,"
                    " 'components': {'Plating': {'thickness': 9}}},"
                    "{'type': 'override', 'class': 'Cart', 'field': 'Fuel.litres', 'multiply': 3},"
                    "{'type': 'override', 'setting': 'gravity', 'add': 1}]");
}

static void day_start(void) {
    experiences_write();
    assert_ok(switch_to("day"));
    value_set(spawn("Cart"), "Plating.thickness", 4);
}

static davit_status night_start(void) {
    return switch_to("night");
}

static davit_status everything_start(void) {
    return activate("everything");
}

TEST_EACH(a_switch_happens_whole_or_not_at_all_wherever_memory_runs_out, 2) {
    exhaust(day_start, night_start, _i);
}

TEST_EACH(an_activation_happens_whole_or_not_at_all_wherever_memory_runs_out, 2) {
    exhaust(day_start, everything_start, _i);
}

CHANGE_TEST(leaving_needs_no_memory_once_it_has_been_asked_for) {
    experiences_write();
    assert_ok(activate("everything"));
    spawn("Cart");
    assert_ok(davit_feature_deactivate(fx.world, "everything"));
    memory_refuse(&fx, 1, true);

    assert_ok(settle());

    memory_allow(&fx);
    assert_active("");
    ck_assert_int_eq(resources_held() + copies_mapped() + ledger_count(fx.world), 0);
}

CHANGE_TEST(destroying_a_host_needs_no_memory) {
    day_start();
    assert_ok(switch_to("night"));
    memory_refuse(&fx, 1, true);

    fixture_close(&fx);

    ck_assert_int_eq(resources_held() + copies_mapped(), 0);
}
