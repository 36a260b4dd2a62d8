/* Parked data that comes back beside things that have changed while it was away. */
#include "saving.h"

#define BEACON "{'type': 'spawn_actors', 'class': 'Cart', 'with': ['radio']}"

static void list_features(const char *features) {
    experience_write("day", text_of("'features': [%s]", features));
}

static void load_listing(const char *features) {
    const struct saved saved = save();
    list_features(features);
    assert_ok(load(saved));
}

static davit_status add_crate(davit_scope attachment, davit_actor actor, void *user) {
    (void)actor, (void)user;
    spawn_with(attachment, "Crate", (davit_spawn_desc){0});
    return DAVIT_OK;
}

static davit_status start_porter(davit_scope feature) {
    return davit_handler_add(feature,
                             (davit_handler_desc){.class_name = "Cart", .attach = add_crate}, NULL);
}

CHANGE_TEST(a_handler_that_returns_in_a_load_keeps_what_it_spawns_for_newer_actors) {
    feature_add("{'name': 'porter', 'requires': ['yard']}", PLUGIN(.on_activate = start_porter));
    list_features("'yard', 'porter'");
    assert_ok(switch_to("day"));
    spawn("Cart");
    load_listing("'yard'");
    spawn("Cart");
    load_listing("'yard', 'porter'");
    ck_assert_int_eq(count_of("Crate"), 2);
}

CHANGE_TEST(a_parked_joint_comes_back_in_a_reload_of_its_own_feature) {
    manifest_write("radio", "");
    manifest_write("mast", "'requires': ['yard'], 'actions': [" BEACON "]");
    list_features("'mast', 'radio'");
    assert_ok(switch_to("day"));
    value_set(first_of("Cart"), "Fuel.litres", 7);
    load_listing("'mast'");
    manifest_write("mast", "'requires': ['yard', 'radio'], 'actions': [" BEACON "]");
    assert_ok(reload("mast"));
    ck_assert_str_eq(values_in_order("Cart", "Fuel.litres"), "7");
    round_trip(NULL);
}

static davit_status spawn_crates(davit_scope feature) {
    for (int i = 0; i < 2; i++) spawn_with(feature, "Crate", (davit_spawn_desc){0});
    return DAVIT_OK;
}

CHANGE_TEST(a_feature_that_left_starts_afresh_though_its_joint_is_parked) {
    manifest_write("radio", "");
    feature_add("{'name': 'mast', 'requires': ['yard'], 'actions': [" BEACON "]}",
                PLUGIN(.on_activate = spawn_crates));
    list_features("'yard', 'radio'");
    assert_ok(switch_to("day"));
    assert_ok(activate("mast"));
    assert_ok(davit_actor_destroy(fx.world, first_of("Crate")));
    load_listing("'yard'");
    assert_ok(deactivate("mast"));
    load_listing("'yard'");
    assert_ok(activate("mast"));
    ck_assert_int_eq(count_of("Crate"), 2);
}

CHANGE_TEST(a_level_that_starts_afresh_has_its_named_actors_though_a_joint_is_parked) {
    manifest_write("radio", "");
    manifest_write("mast", "'requires': ['yard'], 'actions': [" BEACON "]");
    manifest_write("dock",
                   "'requires': ['yard'], 'actions': [{'type': 'load_level', 'path': 'l.json'}]");
    file_write("plugins/dock/l.json", json_of("{'actors': [{'class': 'Crate', 'name': 'box'}]}"));
    list_features("'mast', 'radio'");
    assert_ok(switch_to("day"));
    assert_ok(activate("dock"));
    assert_ok(davit_actor_destroy(fx.world, first_of("Crate")));
    load_listing("'mast'");
    assert_ok(deactivate("dock"));
    assert_ok(activate("dock"));
    ck_assert_int_eq(count_of("Crate"), 1);
}

CHANGE_TEST(a_reload_that_takes_a_parked_class_over_gets_its_actors) {
    manifest_write("old", "'requires': ['yard'], 'classes': {'Lorry': {'extends': 'Cart'}}");
    manifest_write("new", "'requires': ['yard']");
    list_features("'old', 'new'");
    assert_ok(switch_to("day"));
    value_set(spawn("Lorry"), "Fuel.litres", 7);
    load_listing("'new'");
    manifest_write("new", "'requires': ['yard'], 'classes': {'Van': {'extends': 'Cart'}}, "
                          "'renames': {'old:Lorry': 'Van'}");
    assert_ok(reload("new"));
    ck_assert_str_eq(values_in_order("Van", "Fuel.litres"), "7");
}
