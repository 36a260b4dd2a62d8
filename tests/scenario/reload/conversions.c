/* Reloads that change the kinds of fields. */
#include "harness.h"

#include <string.h>

static davit_status reload_signs(void) {
    return reload("signs");
}

static davit_status upgrade(const char *members) {
    manifest_write("signs", members);
    return reload_signs();
}

#define GAUGE(saveable, level, at, values)                                                         \
    "'saveable': " saveable ", 'classes': {'Tank': {'components': {'Gauge': {" values "}}}},"      \
    "'components': {'Gauge': {'level': {'type': '" level "', 'default': 1}, 'at': {" at "}}}"
#define FLAT "'type': 'vec2'"
#define DEEP "'type': 'vec3', 'default': [0, 0, 9]"

static davit_actor tank_with(double level) {
    davit_actor tank = spawn("Tank");
    davit_field at;
    value_set(tank, "Gauge.level", level);
    assert_ok(davit_field_find(fx.world, "Gauge.at", &at));
    assert_ok(davit_field_set(fx.world, tank, at, davit_value_vec2(NULL, (davit_vec2){3, 4})));
    return tank;
}

CHANGE_TEST(a_saveable_feature_converts_each_value_that_fits_and_warns_once_of_the_rest) {
    manifest_write("signs", GAUGE("false", "f64", FLAT, "'at': [1, 2]"));
    assert_ok(activate("signs"));
    davit_actor tanks[] = {tank_with(5), tank_with(2.5), tank_with(1e12)};

    assert_ok(upgrade(GAUGE("true", "i32", DEEP, "'at': [1, 2, 0]")));

    for (int i = 0; i < LENGTH(tanks); i++) {
        davit_vec3 at = field_in(fx.world, tanks[i], "Gauge.at").as.vec3;
        assert_value(tanks[i], "Gauge.level", i ? 1 : 5);
        assert_that(at.x == 3 && at.y == 4 && at.z == 0);
    }
    assert_contains(fx.log, "Gauge.level changed its type, and the values that do not fit start "
                            "again: i32 cannot hold this f64 exactly");
    ck_assert_int_eq(fx.warnings, 1);
}

CHANGE_TEST_EACH(only_a_saveable_feature_converts, 2) {
    manifest_write("signs", GAUGE("true", "i32", FLAT, ""));
    assert_ok(activate("signs"));
    davit_actor tank = tank_with(5);

    assert_ok(upgrade(_i ? GAUGE("true", "f64", DEEP, "") : GAUGE("false", "f64", DEEP, "")));

    davit_vec3 at = field_in(fx.world, tank, "Gauge.at").as.vec3;
    assert_value(tank, "Gauge.level", _i ? 5 : 1);
    assert_that(at.x == (_i ? 3 : 0) && at.z == 9);
    ck_assert_int_eq(fx.warnings, _i ? 0 : 2);
}

#define SHOP(words, stock, more)                                                                   \
    "'saveable': true, 'classes': {'Shop': {'components': {'Till': {}}}},"                         \
    "'components': {'Till': {" words ", " stock "}}" more
#define OLD_SHOP                                                                                   \
    SHOP("'label': {'type': 'name'}, 'motto': {'type': 'text'}",                                   \
         "'goods': {'type': 'list', 'of': {'item': 'name', 'count': 'f64', 'at': 'vec2'}}", "")
#define NEW_SHOP                                                                                   \
    SHOP("'words': {'type': 'text'}, 'motto': {'type': 'name', 'default': 'plain'}",               \
         "'stock': {'type': 'list', 'of': {'at': {'type': 'vec3', 'default': [0, 0, 9]},"          \
         " 'count': 'i64', 'item': 'text', 'price': {'type': 'i32', 'default': 4}}}",              \
         ", 'renames': {'Till.label': 'Till.words', 'Till.goods': 'Till.stock'}")

static davit_actor shop_with(const char *motto, double count) {
    davit_actor shop = spawn("Shop");
    const davit_value *goods = DAVIT_VALUES(
        davit_value_list(NULL, DAVIT_VALUES(davit_value_text("item", "Rope"),
                                            davit_value_vec2("at", (davit_vec2){1, 2}))),
        davit_value_list(NULL, DAVIT_VALUES(davit_value_f64("count", count))));
    DAVIT_VALUE_EACH(value, DAVIT_VALUES(davit_value_text("Till.label", "Open"),
                                         davit_value_text("Till.motto", motto),
                                         davit_value_list("Till.goods", goods))) {
        davit_field field;
        assert_ok(davit_field_find(fx.world, value->key, &field));
        assert_ok(davit_field_set(fx.world, shop, field, *value));
    }
    return shop;
}

static const char *motto_of(davit_actor shop) {
    return davit_name_text(fx.world, field_in(fx.world, shop, "Till.motto").as.name);
}

CHANGE_TEST(texts_become_names_and_lists_convert_whole_or_not_at_all) {
    manifest_write("signs", OLD_SHOP);
    assert_ok(activate("signs"));
    davit_actor fits = shop_with("Cheap", 3);
    davit_actor misfit = shop_with(text_of("%0200d", 1), 2.5);

    assert_ok(upgrade(NEW_SHOP));

    const davit_value *stock = field_in(fx.world, fits, "Till.stock").as.items;
    ck_assert_str_eq(field_in(fx.world, fits, "Till.words").as.text, "Open");
    ck_assert_str_eq(motto_of(fits), "Cheap");
    ck_assert_str_eq(davit_values_text(stock[0].as.items, "item", ""), "Rope");
    davit_vec3 at = davit_values_find(stock[0].as.items, "at")->as.vec3;
    assert_that(at.x == 1 && at.y == 2 && at.z == 9);
    assert_that(davit_values_find(stock[1].as.items, "count")->as.i64 == 3);
    assert_that(davit_values_number(stock[1].as.items, "price", 0) == 4);
    ck_assert_str_eq(motto_of(misfit), "plain");
    ck_assert_uint_eq(field_in(fx.world, misfit, "Till.stock").count, 0);
    assert_contains(fx.log, "item 1: count: i64 cannot hold this f64 exactly");
    ck_assert_int_eq(fx.warnings, 2);
}

#define TANKS(level, at, values)                                                                   \
    GAUGE("true", level, at, "")                                                                   \
    ", 'actions': [{'type': 'spawn_actors', 'class': 'Tank', 'components': {'Gauge': {" values     \
    "}}}]"

CHANGE_TEST(an_action_whose_values_only_changed_their_kinds_keeps_its_actors) {
    manifest_write("signs", TANKS("i32", FLAT, "'level': 3, 'at': [1, 2]"));
    assert_ok(activate("signs"));
    davit_actor tank = first_of("Tank");
    value_set(tank, "Gauge.level", 8);

    assert_ok(upgrade(TANKS("f64", DEEP, "'level': 3, 'at': [1, 2, 9]")));

    assert_value(tank, "Gauge.level", 8);
}

static void arrange_shop(void) {
    manifest_write("signs", OLD_SHOP);
    assert_ok(activate("signs"));
    shop_with("A motto that is no name yet", 3);
    manifest_write("signs", NEW_SHOP);
}

TEST_EACH(a_conversion_survives_any_lack_of_memory, 2) {
    exhaust(arrange_shop, reload_signs, _i);
}
