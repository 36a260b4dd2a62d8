/* Classes and types that both versions define are rebound, and the others go. */
#include "harness.h"

#define TYPES                                                                                      \
    "'components': {'Sail': {'area': {'type': 'f32', 'default': 1}},"                              \
    "               'Oar': {'length': {'type': 'f32', 'default': 2}}}"

static davit_status harbour_edit(const char *classes) {
    manifest_write("harbour",
                   text_of("'requires': ['armour'], %s, 'classes': {%s}", TYPES, classes));
    return feature_of("harbour").state == DAVIT_FEATURE_ACTIVE ? reload("harbour")
                                                               : activate("harbour");
}

static bool is_a(davit_actor actor, const char *class_name) {
    davit_class of;
    assert_ok(davit_class_find(fx.world, class_name, &of));
    return davit_actor_is_a(fx.world, actor, of);
}

CHANGE_TEST(actors_of_a_rebound_class_keep_their_handles_and_all_that_others_gave_them) {
    davit_class before, after;
    assert_ok(harbour_edit("'Boat': {'extends': 'Cart'}"));
    davit_actor boat = spawn("Boat");
    davit_actor owner = spawn("Crate");
    value_set(boat, "Plating.thickness", 4);
    assert_ok(davit_tag_add(fx.world, boat, "red", NULL));
    assert_ok(davit_owner_set(fx.world, boat, owner));
    assert_ok(davit_class_find(fx.world, "Boat", &before));
    const char *snapshot = snapshot_of(fx.world);

    assert_ok(reload("harbour"));

    assert_ok(davit_class_find(fx.world, "Boat", &after));
    assert_that(before.id == after.id && is_a(boat, "Boat"));
    assert_that(davit_actor_equal(davit_owner_get(fx.world, boat), owner));
    assert_unchanged(fx.world, snapshot);
}

CHANGE_TEST(the_subclasses_of_dependants_follow_a_rebound_class) {
    assert_ok(harbour_edit("'Boat': {'extends': 'Truck'}"));
    davit_actor boat = spawn("Boat");
    value_set(boat, "Fuel.litres", 3);
    value_set(boat, "Plating.thickness", 4);
    const char *before = snapshot_of(fx.world);

    assert_ok(reload("yard"));

    assert_unchanged(fx.world, before);
    assert_that(is_a(boat, "Cart"));
    assert_value(spawn("Boat"), "Plating.thickness", 5);
}

CHANGE_TEST(a_class_that_is_dropped_takes_its_actors_along_and_a_new_one_can_be_spawned) {
    assert_ok(harbour_edit("'Boat': {}, 'Raft': {}"));
    davit_actor boat = spawn("Boat");
    davit_actor raft = spawn("Raft");

    assert_ok(harbour_edit("'Boat': {}, 'Ferry': {'extends': 'Boat'}"));

    assert_that(is_alive(boat) && !is_alive(raft));
    assert_that(is_a(spawn("Ferry"), "Boat"));
}

CHANGE_TEST(an_actor_whose_class_has_a_new_parent_gets_what_that_brings_and_loses_the_rest) {
    assert_ok(harbour_edit("'Boat': {'extends': 'Crate', 'components': {'Sail': {}}}"));
    davit_actor boat = spawn("Boat");
    value_set(boat, "Sail.area", 30);

    assert_ok(harbour_edit("'Boat': {'extends': 'Truck', 'components': {'Sail': {}}}"));
    assert_that(is_a(boat, "Cart") && !is_a(boat, "Crate"));
    assert_that(count_of("Cart") == 1 && count_of("Crate") == 0);
    assert_value(boat, "Fuel.litres", 80);
    assert_value(boat, "Plating.thickness", 5);

    assert_ok(harbour_edit("'Boat': {'components': {'Sail': {}}}"));
    assert_value(boat, "Fuel.litres", NO_VALUE);
    assert_value(boat, "Plating.thickness", NO_VALUE);
    assert_value(boat, "Sail.area", 30);
}

static davit_status attach_record(davit_scope scope, davit_actor actor, void *user) {
    (void)scope, (void)actor, (void)user;
    record("attach");
    return DAVIT_OK;
}

static void detach_record(davit_scope scope, davit_actor actor, void *user) {
    (void)scope, (void)actor, (void)user;
    record("detach");
}

CHANGE_TEST(handlers_follow_a_change_of_parent) {
    assert_ok(harbour_edit("'Boat': {}"));
    spawn("Boat");
    assert_ok(davit_handler_add(fx.world,
                                (davit_handler_desc){.class_name = "Cart",
                                                     .attach = attach_record,
                                                     .detach = detach_record},
                                NULL));

    assert_ok(harbour_edit("'Boat': {'extends': 'Cart'}"));
    assert_recorded("attach");

    assert_ok(harbour_edit("'Boat': {}"));
    assert_recorded("detach");
}

CHANGE_TEST(a_parent_and_its_child_can_change_places) {
    assert_ok(harbour_edit("'Boat': {}, 'Raft': {'extends': 'Boat'}"));
    davit_actor boat = spawn("Boat");
    davit_actor raft = spawn("Raft");

    assert_ok(harbour_edit("'Raft': {}, 'Boat': {'extends': 'Raft'}"));

    assert_that(is_a(boat, "Raft") && !is_a(raft, "Boat"));
}

CHANGE_TEST(an_actor_gains_and_loses_the_components_that_its_class_does) {
    assert_ok(harbour_edit("'Boat': {'components': {'Sail': {}, 'Fuel': {}}}"));
    davit_actor boat = spawn("Boat");
    value_set(boat, "Fuel.litres", 3);

    assert_ok(harbour_edit("'Boat': {'components': {'Oar': {'length': 6}, 'Fuel': {}}}"));

    assert_value(boat, "Sail.area", NO_VALUE);
    assert_value(boat, "Oar.length", 6);
    assert_value(boat, "Fuel.litres", 3);
}

CHANGE_TEST(a_component_is_made_afresh_if_its_class_gives_it_other_values) {
    assert_ok(harbour_edit("'Boat': {'components': {'Sail': {'area': 5}, 'Fuel': {'litres': 5}}}"));
    davit_actor boat = spawn("Boat");

    assert_ok(harbour_edit("'Boat': {'components': {'Sail': {'area': 6}, 'Fuel': {'litres': 6}}}"));

    assert_value(boat, "Sail.area", 6);
    assert_value(boat, "Fuel.litres", 6);
}

CHANGE_TEST(a_type_that_is_dropped_takes_its_components_along) {
    assert_ok(harbour_edit("'Boat': {}"));
    davit_actor cart = spawn("Cart");
    uint64_t hash = state_hash(fx.world);
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.class_name = "Cart", .type = "Sail"}, NULL));
    assert_value(cart, "Sail.area", 1);
    manifest_write("harbour", "'requires': ['armour']");

    assert_ok(reload("harbour"));

    ck_assert_uint_eq(state_hash(fx.world), hash);
    assert_value(spawn("Cart"), "Fuel.litres", 10);
}

CHANGE_TEST(a_failed_reload_leaves_classes_as_they_were) {
    assert_ok(harbour_edit("'Boat': {'extends': 'Crate', 'components': {'Sail': {}}}, 'Raft': {}"));
    davit_actor boat = spawn("Boat");
    spawn("Raft");
    value_set(boat, "Sail.area", 30);
    const char *before = snapshot_of(fx.world);
    manifest_write("harbour", "'requires': ['armour'], 'actions': [" STEP(
                                  "last") "],"
                                          "'classes': {'Boat': {'extends': 'Truck'}, 'Ferry': {}}");
    cue_set("last.activating", cue_fail);

    assert_status(reload("harbour"), DAVIT_FAILED);

    assert_unchanged(fx.world, before);
    assert_that(is_a(boat, "Crate") && !is_a(boat, "Cart"));
    assert_value(spawn("Boat"), "Sail.area", 1);
}

CHANGE_TEST(dropping_what_a_dependant_uses_fails_the_reload) {
    assert_ok(activate("armour"));
    spawn("Truck");
    const char *before = snapshot_of(fx.world);
    manifest_write("yard", "'classes': {'Cart': {}}");

    assert_fails(reload("yard"), DAVIT_UNKNOWN_NAME, "Truck");

    assert_unchanged(fx.world, before);
}

CHANGE_TEST(an_override_of_the_game_follows_a_component_that_now_comes_through_a_new_parent) {
    davit_override_desc desc = {.op = DAVIT_OVERRIDE_ADD, .value = davit_value_i32(NULL, 100)};
    assert_ok(harbour_edit("'Boat': {'components': {'Sail': {}}}"));
    desc.actor = spawn("Boat");
    assert_ok(davit_field_find(fx.world, "Sail.area", &desc.field));
    assert_ok(davit_override_add(fx.world, desc, NULL));
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.class_name = "Cart", .type = "Sail"}, NULL));

    assert_ok(harbour_edit("'Boat': {'extends': 'Cart'}"));

    assert_value(desc.actor, "Sail.area", 101);
}
