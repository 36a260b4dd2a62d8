/* Overrides of a u64 field, whose values a double would round. */
#include "yard.h"

static const uint64_t odd = (UINT64_C(1) << 60) + 1;

static davit_actor spawn_with_coins(uint64_t coins) {
    assert_ok(DAVIT_COMPONENT(
        fx.game, uint64_t, .name = "Purse",
        DAVIT_FIELDS({.size = sizeof(davit_field_desc), .kind = DAVIT_KIND_U64, .name = "coins"})));
    REQUEST(fx.world, .class_name = "Cart", .type = "Purse",
            .values = DAVIT_VALUES(davit_value_u64("coins", coins)));
    return spawn("Cart", NULL);
}

static uint64_t coins_of(davit_actor cart) {
    return *(const uint64_t *)davit_component_get(fx.world, cart, type_named("Purse"));
}

static void override(davit_scope scope, davit_actor cart, davit_override_op op, davit_value value) {
    davit_override_desc desc = {
        .actor = cart, .field = field_named("Purse.coins"), .op = op, .value = value};
    assert_ok(davit_override_add(scope, desc, NULL));
}

#define F64(number) davit_value_f64(NULL, number)
#define U64(number) davit_value_u64(NULL, number)

YARD_TEST_EACH(a_u64_is_not_rounded_by_overrides_and_gets_its_base_back, 12) {
    const struct {
        uint64_t base;
        davit_value add, multiply;
        uint64_t wanted;
    } cases[] = {
        {odd, F64(2), F64(1), odd + 2},
        {odd, F64(-2), F64(3), 3 * (odd - 2)},
        {2, U64(odd), U64(1), odd + 2},
        {3, F64(0), U64(odd), 3 * odd},
        {0, U64(UINT64_MAX - 1), F64(1), UINT64_MAX - 1},
        {odd, U64(UINT64_MAX), U64(UINT64_MAX), UINT64_MAX},
        {odd, F64(-0x1p61), F64(1), 0},
        {odd, F64(-0x1p61), F64(-1), odd - 2},
        {odd, F64(0.5), F64(1), odd + 1},
        {odd, F64(2), F64(0.5), odd / 2 + 2},
        {odd, F64(1e300), F64(0.5), UINT64_MAX},
        {5, F64(0), F64(0.3), 2},
    };
    davit_actor cart = spawn_with_coins(cases[_i].base);
    davit_scope scope = scope_in(fx.world);

    override(scope, cart, DAVIT_OVERRIDE_ADD, cases[_i].add);
    override(scope, cart, DAVIT_OVERRIDE_MULTIPLY, cases[_i].multiply);
    ck_assert_uint_eq(coins_of(cart), cases[_i].wanted);

    assert_ok(davit_scope_close(scope));
    ck_assert_uint_eq(coins_of(cart), cases[_i].base);
}

YARD_TEST(many_large_adds_that_cancel_leave_a_u64_exact) {
    davit_actor cart = spawn_with_coins(odd);
    for (uint64_t i = 1; i <= 50; i++) {
        override(fx.world, cart, DAVIT_OVERRIDE_ADD, U64((UINT64_C(1) << 63) + i));
        override(fx.world, cart, DAVIT_OVERRIDE_ADD, F64(-0x1p63));
        ck_assert_uint_eq(coins_of(cart), odd + i * (i + 1) / 2);
    }
}

YARD_TEST_EACH(an_override_action_adds_all_64_bits, 2) {
    davit_actor cart = spawn_with_coins(2);
    const char *quote = _i ? "'" : "";
    feature_add(text_of("{'name': 'rich', 'actions': [{'type': 'override', 'class': 'Cart',"
                        " 'field': 'Purse.coins', 'add': %s1152921504606846977%s}]}",
                        quote, quote),
                NULL);

    assert_ok(feature_start(fx.world, "rich"));

    ck_assert_uint_eq(coins_of(cart), odd + 2);
}
