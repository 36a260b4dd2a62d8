/* Defining classes and component types, and finding them by name. */
#include "yard.h"

struct pair {
    float first;
    int32_t second;
};

YARD_TEST(a_type_that_makes_no_sense_is_refused_and_not_defined) {
    const struct {
        davit_component_desc desc;
        davit_status status;
        const char *part;
    } cases[] = {
        {{DAVIT_FIELDS(DAVIT_F64(struct pair, first, 0))}, DAVIT_SIZE_MISMATCH, "'first'"},
        {{DAVIT_FIELDS(DAVIT_I32(struct pair, second, 0.5))}, DAVIT_WRONG_TYPE, "fraction"},
        {{DAVIT_FIELDS(DAVIT_F32(struct pair, first, 0), DAVIT_F32(struct pair, first, 0))},
         DAVIT_DUPLICATE,
         "twice"},
        {{DAVIT_FIELDS(DAVIT_FIELD(DAVIT_KIND_PATH, struct pair, first, .initial = 0))},
         DAVIT_WRONG_TYPE,
         "path"},
        {{.struct_size = 4, DAVIT_FIELDS(DAVIT_I32(struct pair, second, 0))},
         DAVIT_INVALID,
         "outside"},
        {{AMOUNT_FIELD("a.b", 0)}, DAVIT_INVALID, "'.'"},
        {{.struct_size = UINT32_MAX}, DAVIT_LIMIT, "limit"},
        {{.tick_group = (davit_tick_group)6}, DAVIT_INVALID, "group"},
        {{.tick_with = DAVIT_NAMES("a", "b", "c", "d", "e", "f", "g", "h")},
         DAVIT_LIMIT,
         "columns"},
    };

    for (int i = 0; i < LENGTH(cases); i++) {
        davit_component_desc desc = cases[i].desc;
        desc.name = "Pair";
        if (!desc.struct_size) desc.struct_size = sizeof(struct pair);
        assert_fails(davit_component_define(fx.game, desc), cases[i].status, cases[i].part);
        assert_contains(davit_error(fx.game), "Pair");
    }

    assert_ok(DAVIT_COMPONENT(fx.game, struct pair, .name = "Pair"));
}

YARD_TEST(a_class_that_makes_no_sense_is_refused) {
    const struct {
        davit_class_desc desc;
        davit_status status;
        const char *part;
    } cases[] = {
        {{.name = "CART"}, DAVIT_DUPLICATE, "twice"},
        {{.name = "Actor"}, DAVIT_DUPLICATE, "twice"},
        {{.name = "a:b"}, DAVIT_INVALID, "':'"},
        {{.name = "Rig", .extends = "Truk"}, DAVIT_UNKNOWN_NAME, "'Truck'"},
        {{.name = "Rig", .extends = "Rig"}, DAVIT_UNKNOWN_NAME, "'Rig'"},
        {{.name = "Rig", .components = NUMBER("Fuel", 1)}, DAVIT_WRONG_TYPE, "davit_value_list"},
        {{.name = "Rig", .components = DAVIT_VALUES(COMPONENT("Fuel", NUMBER("gallons", 1)))},
         DAVIT_UNKNOWN_NAME,
         "'litres'"},
    };

    for (int i = 0; i < LENGTH(cases); i++)
        assert_fails(davit_class_define(fx.game, cases[i].desc), cases[i].status, cases[i].part);
}

YARD_TEST(nothing_is_defined_from_inside_a_world) {
    assert_fails(davit_class_define(fx.world, (davit_class_desc){.name = "Rig"}), DAVIT_WRONG_STAGE,
                 "on_register");
    assert_status(DAVIT_COMPONENT(fx.world, int, .name = "Motor"), DAVIT_WRONG_STAGE);
}

YARD_TEST(a_caller_built_against_another_struct_is_refused) {
    davit_type type;

    assert_ok(davit_type_find(fx.world, "host:FUEL", sizeof(struct amount), &type));
    ck_assert_uint_eq(type.id, type_named("Fuel").id);
    assert_fails(davit_type_find(fx.world, "Fuel", 4, &type), DAVIT_SIZE_MISMATCH, "8 bytes");
    ck_assert_uint_eq(type.id, 0);
}

YARD_TEST(the_host_copies_the_names_and_values_that_it_keeps) {
    char name[] = "Rig";
    char fact[] = "crewed";
    davit_value values[] = {davit_value_f64("thickness", 5), {0}};
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = name}));
    REQUEST(fx.world, .class_name = name, .type = "Plating", .values = values,
            .when = DAVIT_NAMES(fact));

    name[0] = fact[0] = '?';
    values[0] = davit_value_f64("?", 0);
    davit_actor rig = spawn("Rig", "a");
    state(fx.world, rig, "crewed");

    ck_assert_str_eq(davit_actor_class_name(fx.world, rig), "Rig");
    ck_assert_double_eq(number_of(rig, "Plating.thickness"), 5);
}

static davit_status record_activation(UNUSED davit_scope feature) {
    record("activated");
    return DAVIT_OK;
}

WORLD_TEST(the_host_copies_the_descriptor_of_a_linked_plugin) {
    davit_plugin plugin = {DAVIT_PLUGIN_HEADER, .on_activate = record_activation};
    feature_add("{'name': 'armour'}", &plugin);

    plugin.on_activate = NULL;
    assert_ok(feature_start(fx.world, "armour"));

    assert_recorded("activated");
}

YARD_TEST(a_type_may_have_no_bytes_or_many_fields) {
    enum { FIELDS = 40 };
    davit_field_desc fields[FIELDS + 1] = {0};
    for (int i = 0; i < FIELDS; i++)
        fields[i] = (davit_field_desc){.size = sizeof *fields,
                                       .kind = DAVIT_KIND_I32,
                                       .name = text_of("f%d", i),
                                       .offset = i * sizeof(int32_t),
                                       .initial = i};
    assert_ok(DAVIT_COMPONENT(fx.game, int32_t[FIELDS], .name = "Wide", .fields = fields));
    assert_ok(davit_component_define(fx.game, (davit_component_desc){.name = "Marker"}));
    davit_actor cart = spawn("Cart", "a");

    REQUEST(fx.world, .class_name = "Cart", .type = "Wide");
    REQUEST(fx.world, .class_name = "Cart", .type = "Marker");

    assert_that(has(cart, "Marker") && number_of(cart, "Wide.F39") == 39);
}

YARD_TEST(a_long_line_of_classes_works_like_a_short_one) {
    const char *name = "Cart";
    for (int i = 0; i < 2000; i++) {
        davit_class_desc desc = {.name = text_of("Cart%d", i), .extends = name};
        assert_ok(davit_class_define(fx.game, desc));
        name = desc.name;
    }
    HANDLER(fx.world, "h", .class_name = "Cart");

    assert_that(has(spawn(name, "last"), "Fuel"));

    assert_recorded("+h:last");
}
