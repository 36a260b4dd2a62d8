/* An i64 keeps all its bits, and the new kinds reach only plugins that ask for them. */
#include "shop.h"

#include "base/kind.h"
#include "inspect/inspect.h"

typedef struct {
    int64_t debt;
    uint64_t serial;
} account;

static davit_actor open_account(void) {
    davit_actor actor = spawn("Actor");
    assert_ok(DAVIT_COMPONENT(
        fx.game, account, .name = "Account",
        DAVIT_FIELDS(DAVIT_I64(account, debt, INT64_MAX), DAVIT_U64(account, serial, 0))));
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.actor = actor, .type = "Account"}, NULL));
    return actor;
}

CHANGE_TEST(whole_numbers_convert_exactly_or_not_at_all) {
    davit_actor actor = open_account();
    davit_field debt = field_named("Account.debt"), serial = field_named("Account.serial");
    ck_assert_int_eq(field_in(fx.world, actor, "Account.debt").as.i64, INT64_MAX);

    assert_ok(davit_field_set(fx.world, actor, debt, davit_value_u64(NULL, INT64_MAX - 1)));
    assert_ok(davit_field_set(fx.world, actor, serial, davit_value_i64(NULL, INT64_MAX - 2)));
    assert_fails(davit_field_set(fx.world, actor, debt, davit_value_u64(NULL, 1ULL << 63)),
                 DAVIT_OUT_OF_RANGE, "9223372036854775808 is out of range for i64");
    assert_fails(davit_field_set(fx.world, actor, serial, davit_value_i64(NULL, -1)),
                 DAVIT_OUT_OF_RANGE, "-1 is out of range for u64");
    assert_status(davit_field_set(fx.world, actor, debt, davit_value_f64(NULL, 0x1p63)),
                  DAVIT_OUT_OF_RANGE);

    ck_assert_int_eq(field_in(fx.world, actor, "Account.debt").as.i64, INT64_MAX - 1);
    ck_assert_uint_eq(field_in(fx.world, actor, "Account.serial").as.u64, INT64_MAX - 2);
}

static const struct {
    int64_t base;
    davit_override_op op;
    const char *operand;
    int64_t result;
} sums[] = {
    {INT64_MAX, DAVIT_OVERRIDE_ADD, "-1", INT64_MAX - 1},
    {INT64_MAX, DAVIT_OVERRIDE_ADD, "1", INT64_MAX},
    {INT64_MIN, DAVIT_OVERRIDE_ADD, "-1", INT64_MIN},
    {INT64_MIN, DAVIT_OVERRIDE_ADD, "18446744073709551614", INT64_MAX - 1},
    {1, DAVIT_OVERRIDE_ADD, "-9223372036854775807", INT64_MIN + 2},
    {INT64_MIN + 1, DAVIT_OVERRIDE_MULTIPLY, "-1", INT64_MAX},
    {INT64_MIN, DAVIT_OVERRIDE_MULTIPLY, "-1", INT64_MAX},
    {INT64_MIN, DAVIT_OVERRIDE_MULTIPLY, "1e300", INT64_MIN},
    {-5, DAVIT_OVERRIDE_MULTIPLY, "0.5", -3},
    {-INT64_MAX, DAVIT_OVERRIDE_MULTIPLY, "0.5", INT64_MIN / 2},
    {-INT64_MAX + 1, DAVIT_OVERRIDE_MULTIPLY, "0.5", INT64_MIN / 2 + 1},
};

CHANGE_TEST_EACH(an_override_of_an_i64_is_exact_up_to_the_clamp, LENGTH(sums)) {
    davit_override_desc desc = {.op = sums[_i].op, .actor = open_account()};
    desc.field = field_named("Account.debt");
    assert_ok(davit_inspect_parse(fx.world, sums[_i].operand, KIND_ANY_EXACT, &desc.value));
    assert_ok(
        davit_field_set(fx.world, desc.actor, desc.field, davit_value_i64(NULL, sums[_i].base)));
    assert_ok(davit_override_add(fx.world, desc, NULL));
    ck_assert_int_eq(field_in(fx.world, desc.actor, "Account.debt").as.i64, sums[_i].result);
}

static davit_status check_params(const davit_action *action) {
    ck_assert_int_eq(davit_values_find(action->params, "debt")->as.i64, -9007199254740993);
    ck_assert_float_eq(davit_values_find(action->params, "tint")->as.vec4.w, 4);
    ck_assert_int_eq(davit_values_find(action->params, "any")->kind, DAVIT_KIND_F64);
    record("checked");
    return DAVIT_OK;
}

CHANGE_TEST(an_action_gets_the_new_kinds_only_where_it_declares_them) {
    assert_ok(davit_action_define(
        fx.game,
        (davit_action_desc){.name = "bill",
                            .activating = check_params,
                            DAVIT_PARAMS(DAVIT_PARAM("debt", I64, 0), DAVIT_PARAM("tint", VEC4, 0),
                                         DAVIT_PARAM("any", ANY, 0))}));
    manifest_write("bills", "'actions': [{'type': 'bill', 'debt': -9007199254740993, 'tint': [1, "
                            "2, 3, 4], 'any': -9007199254740993}]");
    assert_ok(activate("bills"));
    assert_recorded("checked");

    davit_value guessed;
    assert_ok(davit_inspect_parse(fx.world, "1,2,3,4", DAVIT_KIND_ANY, &guessed));
    ck_assert_int_eq(guessed.kind, DAVIT_KIND_TEXT);
}
