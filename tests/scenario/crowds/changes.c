/* Accessors, added components and overrides on a class, across reloads, loads and failures. */
#include "../saves/saving.h"

#define PAINT(fields) "'components': {'Paint': {" fields "}}"
#define GLOSS "'gloss': {'type': 'f32', 'default': 2}"

static davit_type type_of(const char *name) {
    davit_type type;
    assert_ok(davit_type_find(fx.world, name, 0, &type));
    return type;
}

static davit_field field_of(const char *path) {
    davit_field field;
    assert_ok(davit_field_find(fx.world, path, &field));
    return field;
}

static void paint_start(void) {
    manifest_write("paint", PAINT(GLOSS));
    assert_ok(activate("yard"));
    assert_ok(activate("paint"));
}

static davit_entry triple(const char *path) {
    davit_entry entry;
    davit_override_desc desc = {.class_name = "Cart",
                                .field = field_of(path),
                                .op = DAVIT_OVERRIDE_MULTIPLY,
                                .value = davit_value_f64(NULL, 3)};
    assert_ok(davit_override_add(fx.world, desc, &entry));
    return entry;
}

CHANGE_TEST(all_three_follow_a_type_whose_layout_a_reload_changes) {
    paint_start();
    davit_accessor paints;
    davit_actor cart = spawn("Cart");
    assert_ok(davit_accessor_find(fx.world, type_of("Paint"), &paints));
    assert_ok(davit_component_add(fx.world, cart, type_of("Paint")));
    davit_entry entry = triple("Paint.gloss");
    value_set(cart, "Paint.gloss", 5);
    const void *old = davit_accessor_get(&paints, cart);

    manifest_write("paint", PAINT("'coats': {'type': 'f64'}, " GLOSS));
    assert_ok(reload("paint"));

    assert_value(cart, "Paint.gloss", 15);
    ck_assert_ptr_eq(davit_accessor_get(&paints, cart),
                     davit_component_get(fx.world, cart, paints.type));
    ck_assert_ptr_ne(davit_accessor_get(&paints, cart), old);
    assert_ok(davit_entry_release(fx.world, entry));
    assert_value(cart, "Paint.gloss", 5);
    assert_ok(davit_component_remove(fx.world, cart, paints.type));
    ck_assert_ptr_null(davit_accessor_get(&paints, cart));
}

/* The second type is so large that each actor gets an override of its own. */
static davit_status paint_register(davit_scope feature) {
    static int loads;
    const davit_field_desc gloss[] = {{.size = sizeof *gloss,
                                       .name = "gloss",
                                       .initial = 2,
                                       .kind = loads++ ? DAVIT_KIND_I32 : DAVIT_KIND_F64},
                                      {0}};
    DAVIT_TRY(davit_component_define(
        feature, (davit_component_desc){.name = "Thin", .struct_size = 8, .fields = gloss}));
    return davit_component_define(
        feature, (davit_component_desc){.name = "Thick", .struct_size = 2000, .fields = gloss});
}

CHANGE_TEST_EACH(an_override_on_a_class_is_on_old_and_new_actors_alike_when_its_field_changes_kind,
                 2) {
    const char *type = _i ? "Thick" : "Thin";
    const char *path = text_of("%s.gloss", type);
    feature_add("{'name': 'paint'}", PLUGIN(.on_register = paint_register));
    assert_ok(activate("yard"));
    assert_ok(activate("paint"));
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.class_name = "Cart", .type = type}, NULL));
    triple(path);
    davit_actor old = spawn("Cart");

    assert_ok(reload("paint"));

    assert_value(old, path, 6);
    assert_value(spawn("Cart"), path, 6);
}

CHANGE_TEST_EACH(each_scope_that_wants_an_actors_component_still_does_after_a_load, 2) {
    paint_start();
    davit_actor cart = name_actor("cart", spawn("Cart"));
    davit_scope first = scope_in(fx.world, "first");
    davit_scope second = scope_in(fx.world, "second");
    davit_request request;
    assert_ok(davit_component_request(
        first, (davit_request_desc){.actor = cart, .type = "Paint", .priority = _i}, &request));
    assert_ok(davit_request_retain(second, request));

    assert_ok(load(save()));

    assert_ok(davit_scope_close(first));
    assert_value(named("cart"), "Paint.gloss", 2);
    assert_ok(davit_component_remove(second, named("cart"), type_of("Paint")));
    assert_value(named("cart"), "Paint.gloss", NO_VALUE);
}

CHANGE_TEST(all_three_go_on_after_a_load) {
    paint_start();
    davit_accessor paints;
    assert_ok(davit_accessor_find(fx.world, type_of("Paint"), &paints));
    davit_actor cart = name_actor("cart", spawn("Cart"));
    assert_ok(davit_component_add(fx.world, cart, paints.type));
    davit_entry entry = triple("Paint.gloss");
    value_set(cart, "Paint.gloss", 5);
    ck_assert_ptr_nonnull(davit_accessor_get(&paints, cart));

    assert_ok(load(save()));

    ck_assert_ptr_null(davit_accessor_get(&paints, cart));
    cart = named("cart");
    assert_that(*(float *)davit_accessor_get(&paints, cart) == 15);
    assert_ok(davit_entry_release(fx.world, entry));
    assert_value(cart, "Paint.gloss", 5);
    assert_ok(davit_component_remove(fx.world, cart, paints.type));
    ck_assert_ptr_null(davit_accessor_get(&paints, cart));
}

CHANGE_TEST(a_type_is_added_only_where_its_feature_is_and_comes_back_with_that) {
    paint_start();
    davit_type paint = type_of("Paint");
    davit_actor carts[] = {spawn("Cart"), spawn("Cart")};
    assert_ok(davit_component_add(fx.world, carts[0], paint));
    assert_ok(davit_feature_activate(world_add("other", DAVIT_STANDALONE), "paint"));

    assert_ok(deactivate("paint"));
    assert_fails(davit_component_add(fx.world, carts[1], paint), DAVIT_ABSENT, "not active");
    assert_ok(activate("paint"));

    assert_that(davit_component_get(fx.world, carts[0], paint) &&
                !davit_component_get(fx.world, carts[1], paint));
}

static davit_status herd_activate(davit_scope feature) {
    davit_spawn_desc desc = {0};
    DAVIT_TRY(davit_class_find(feature, "Cart", &desc.of));
    return davit_actor_spawn_many(feature, desc, NULL, NULL, 6);
}

static void herd_add(void) {
    feature_add("{'name': 'herd', 'requires': ['yard']}", PLUGIN(.on_activate = herd_activate));
}

CHANGE_TEST(a_load_tells_apart_the_many_that_an_activation_spawns) {
    davit_actor carts[6];
    size_t count;
    herd_add();
    assert_ok(activate("herd"));
    assert_ok(
        davit_actor_query(fx.world, (davit_query_desc){.with = type_of("Fuel")}, carts, 6, &count));
    for (int i = 0; i < 6; i++) value_set(carts[i], "Fuel.litres", i);
    assert_ok(davit_actor_destroy_many(fx.world, carts + 3, 2));

    round_trip(herd_add);

    ck_assert_str_eq(values_in_order("Cart", "Fuel.litres"), "0 1 2 5");
}

static davit_status hive_register(davit_scope feature) {
    const davit_field_desc fields[] = {
        {.size = sizeof *fields, .name = "x", .kind = DAVIT_KIND_F64}, {0}};
    DAVIT_TRY(davit_component_define(
        feature, (davit_component_desc){.name = "Spot", .struct_size = 8, .fields = fields}));
    return davit_class_define(
        feature, (davit_class_desc){.name = "Bee",
                                    .components = DAVIT_VALUES(davit_value_list("Spot", NULL))});
}

static bool hive_fails;

static davit_status hive_activate(davit_scope feature) {
    static const double spots[] = {1, 2};
    davit_spawn_desc desc = {.components = DAVIT_VALUES(
                                 davit_value_list("Spot", DAVIT_VALUES(davit_value_f64("x", 3))))};
    davit_type spot;
    DAVIT_TRY(davit_class_find(feature, "Bee", &desc.of));
    DAVIT_TRY(davit_type_find(feature, "Spot", 0, &spot));
    DAVIT_TRY(
        davit_actor_spawn_many(feature, desc, DAVIT_ARRAYS(DAVIT_ARRAY(spot, spots)), NULL, 2));
    DAVIT_TRY(davit_actor_spawn(feature, desc, NULL));
    return hive_fails ? davit_fail(feature, "as planned") : DAVIT_OK;
}

static void hive_arrange(void) {
    feature_add("{'name': 'hive'}",
                PLUGIN(.on_register = hive_register, .on_activate = hive_activate));
    assert_ok(activate("hive"));
    value_set(spawn("Bee"), "Spot.x", 9);
}

static davit_status hive_reload(void) {
    return reload("hive");
}

CHANGE_TEST(a_feature_that_spawns_its_own_class_with_values_as_it_activates_can_be_reloaded) {
    hive_arrange();
    const char *before = snapshot_of(fx.world);

    hive_fails = true;
    assert_fails(hive_reload(), DAVIT_FAILED, "as planned");
    assert_unchanged(fx.world, before);
    hive_fails = false;
    assert_ok(hive_reload());

    ck_assert_str_eq(values_in_order("Bee", "Spot.x"), "9 1 2 3");
}

TEST(such_a_reload_that_runs_out_of_memory_changes_nothing) {
    exhaust(hive_arrange, hive_reload, false);
}

static void carts_arrange(void) {
    manifest_write("tonic", "'requires': ['yard'], 'actions': [{'type': 'override', 'class': "
                            "'Cart', 'field': 'Fuel.litres', 'add': 1}]");
    assert_ok(activate("yard"));
    for (int i = 0; i < 10; i++) spawn(i % 2 ? "Cart" : "Truck");
}

static davit_status tonic_activate(void) {
    return activate("tonic");
}

TEST(an_override_action_that_runs_out_of_memory_changes_nothing) {
    exhaust(carts_arrange, tonic_activate, true);
}
