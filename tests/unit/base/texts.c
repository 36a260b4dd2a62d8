#include "bare.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/values.h"

#include <string.h>

static davit_name interned(const char *text) {
    davit_name name;
    assert_ok(name_intern(&base, text, &name));
    return name;
}

BASE_TEST(names_ignore_ascii_case_and_keep_their_spelling) {
    davit_name upper = interned("Cart");
    for (int i = 0; i < 1000; i++) interned(text_of("filler%d", i));
    davit_name lower = interned("cart");

    assert_that(davit_name_equal(upper, lower) && !davit_name_equal(interned("É"), interned("é")));
    ck_assert_str_eq(name_text(&base, upper), "Cart");
    ck_assert_str_eq(name_text(&base, lower), "cart");
    ck_assert_uint_eq(name_hash(&base, upper), name_hash(&base, lower));
    assert_that(name_lookup(&base, "CART").key == upper.key && !name_lookup(&base, "Car").key);
}

BASE_TEST(a_name_has_from_one_to_128_bytes) {
    davit_name name;

    assert_status(name_intern(&base, "", &name), DAVIT_INVALID);
    assert_status(name_intern(&base, text_of("%129d", 1), &name), DAVIT_LIMIT);
    name = interned(text_of("%128d", 1));
    assert_ok(name_qualify(&base, name, name, &name));

    ck_assert_uint_eq(strlen(name_text(&base, name)), 257);
    ck_assert_str_eq(name_text(&base, (davit_name){1000, 1000}), "");
}

static const char *hint_for(const char *wanted) {
    struct nearest nearest = {.wanted = wanted};
    nearest_offer(&nearest, "lamps");
    nearest_offer(&nearest, "armour");
    nearest_offer(&nearest, "clamp");
    return text_of("%s", nearest_hint(&nearest));
}

TEST(the_nearest_name_is_a_question_only_when_it_is_close) {
    ck_assert_str_eq(hint_for("ARMUOR"), "; did you mean 'armour'?");
    ck_assert_str_eq(hint_for("lamp"), "; did you mean 'clamp'?");
    ck_assert_str_eq(hint_for("o"), "; the nearest is 'armour'");
}

BASE_TEST(an_error_gains_context_and_outlasts_later_ones_once_kept) {
    struct fault fault = {0};
    error_set(&base, "cause");
    fault_keep(&fault, &base, fail_within(&base, DAVIT_IO, "file %d", 1));

    fault_keep(&fault, &base, fail(&base, DAVIT_STALE, "later"));

    assert_status(fault_raise(&fault, &base), DAVIT_IO);
    ck_assert_str_eq(base.error, "file 1: cause");
}

BASE_TEST(a_long_error_is_cut_between_characters) {
    error_set(&base, "%*s€€", MESSAGE_SIZE - 5, "");

    ck_assert_str_eq(base.error + MESSAGE_SIZE - 5, "€");
}

BASE_TEST(a_copy_of_values_is_deep_and_equal) {
    char text[] = "coal";
    const davit_value *list =
        DAVIT_VALUES(davit_value_i32("count", 3),
                     davit_value_list("cargo", DAVIT_VALUES(davit_value_text("kind", text))));
    davit_value *copy;

    assert_ok(values_copy(&base, list, &copy));

    assert_that(values_equal(list, copy) && !values_equal(list + 1, copy) && copy[1].count == 1);
    text[0] = 'g';
    assert_that(!values_equal(list, copy));
    mem_free(&base, copy);
}

static davit_status convert(double number, davit_kind kind) {
    davit_value from = davit_value_f64(NULL, number);
    davit_value to;
    DAVIT_TRY(value_convert(&base, &from, kind, &to));
    ck_assert_double_eq(davit_value_number(&to, 0), number);
    return DAVIT_OK;
}

BASE_TEST(a_number_converts_only_if_nothing_is_lost) {
    assert_ok(convert(INT32_MIN, DAVIT_KIND_I32));
    assert_ok(convert(0x1p63, DAVIT_KIND_U64));
    assert_ok(convert(0.5, DAVIT_KIND_F32));

    assert_status(convert(0x1p31, DAVIT_KIND_I32), DAVIT_OUT_OF_RANGE);
    assert_status(convert(-1, DAVIT_KIND_U64), DAVIT_OUT_OF_RANGE);
    assert_status(convert(0x1p64, DAVIT_KIND_U64), DAVIT_OUT_OF_RANGE);
    assert_status(convert(1e39, DAVIT_KIND_F32), DAVIT_OUT_OF_RANGE);
    assert_status(convert(0.5, DAVIT_KIND_I32), DAVIT_WRONG_TYPE);
    assert_status(convert(1, DAVIT_KIND_BOOL), DAVIT_WRONG_TYPE);
}
