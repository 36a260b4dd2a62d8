/* Numbers, booleans and vectors, as files and the console spell them. */
#include "desk.h"

#include "base/kind.h"
#include "base/values.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#define VALUE(KIND, member, ...)                                                                   \
    { .kind = DAVIT_KIND_##KIND, .as.member = __VA_ARGS__ }

static const struct {
    const char *word;
    davit_value value;
} good[] = {
    {"TRUE", VALUE(BOOL, boolean, true)},
    {"false", VALUE(BOOL, boolean, false)},
    {"-2147483648", VALUE(I32, i32, INT32_MIN)},
    {" +2147483647 ", VALUE(I32, i32, INT32_MAX)},
    {"5.000", VALUE(I32, i32, 5)},
    {"2500e-2", VALUE(I32, i32, 25)},
    {"0e99999999999999999999", VALUE(I32, i32, 0)},
    {"9007199254740993", VALUE(U64, u64, 9007199254740993U)},
    {"18446744073709551615", VALUE(U64, u64, UINT64_MAX)},
    {"1.8446744073709551615E19", VALUE(U64, u64, UINT64_MAX)},
    {"-0", VALUE(U64, u64, 0)},
    {"3.4028235e38", VALUE(F32, f32, FLT_MAX)},
    {".5", VALUE(F32, f32, 0.5F)},
    {"0.1", VALUE(F64, f64, 0.1)},
    {"-0.0", VALUE(F64, f64, 0)},
    {"inf", VALUE(F32, f32, INFINITY)},
    {"-Infinity", VALUE(F64, f64, -HUGE_VAL)},
    {"[+INF, -inf]", VALUE(VEC2, vec2, {INFINITY, -INFINITY})},
    {"1.5,-2", VALUE(VEC2, vec2, {1.5F, -2})},
    {"[ 1, 2 ]", VALUE(VEC2, vec2, {1, 2})},
    {"(1,2,3e1)", VALUE(VEC3, vec3, {1, 2, 30})},
    {"None", VALUE(ACTOR, actor, {0})},
    {"", VALUE(NAME, name, {0})},
};

static void assert_words_are_read(void) {
    for (int i = 0; i < LENGTH(good); i++) {
        davit_value value;
        assert_good(literal_parse(BASE, good[i].word, good[i].value.kind, &value));
        ck_assert_msg(values_equal(DAVIT_VALUES(value), DAVIT_VALUES(good[i].value)), "%s",
                      good[i].word);
    }
}

DESK_TEST(words_are_read_exactly) {
    assert_words_are_read();
}

/* Few machines have such a locale installed, so this compiles one. */
static void use_decimal_comma(void) {
    file_write("charmap",
               "<code_set_name> MARKS\nCHARMAP\n<U002C> \\x2c\n<U002E> \\x2e\nEND CHARMAP\n");
    file_write("source", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"<U002E>\"\n"
                         "grouping 3\nEND LC_NUMERIC\n");
    RUN("/usr/bin/localedef", "--force", "-f", "./charmap", "-i", "./source", "./comma");
    setenv("LOCPATH", temp_folder(), true);
    assert_that(setlocale(LC_NUMERIC, "comma"));
    ck_assert_str_eq(text_of("%.1f", 1.5), "1,5");
}

DESK_TEST(a_locale_with_a_decimal_comma_changes_nothing) {
    use_decimal_comma();
    assert_words_are_read();
    struct manifest *manifest = NULL;
    assert_good(manifest_of("{'name':'x','components':{'T':{'f':{'type':'f64','default':2.5}}}}",
                            &manifest));
    assert_that(manifest->declared.types.items[0].as.type.fields[0].initial == 2.5);
    assert_that(setlocale(LC_NUMERIC, "C"));
}

static const struct {
    const char *word;
    davit_kind kind;
    davit_status status;
} bad[] = {
    {"1", DAVIT_KIND_BOOL, DAVIT_WRONG_TYPE},
    {"2147483648", DAVIT_KIND_I32, DAVIT_OUT_OF_RANGE},
    {"-2147483649", DAVIT_KIND_I32, DAVIT_OUT_OF_RANGE},
    {"1e99999999999999999999", DAVIT_KIND_I32, DAVIT_OUT_OF_RANGE},
    {"2.5", DAVIT_KIND_I32, DAVIT_WRONG_TYPE},
    {"1.00000000000000000001", DAVIT_KIND_I32, DAVIT_WRONG_TYPE},
    {"1e-999", DAVIT_KIND_I32, DAVIT_WRONG_TYPE},
    {"", DAVIT_KIND_I32, DAVIT_WRONG_TYPE},
    {"5 kg", DAVIT_KIND_I32, DAVIT_WRONG_TYPE},
    {"-1", DAVIT_KIND_U64, DAVIT_OUT_OF_RANGE},
    {"18446744073709551616", DAVIT_KIND_U64, DAVIT_OUT_OF_RANGE},
    {"1e39", DAVIT_KIND_F32, DAVIT_OUT_OF_RANGE},
    {"1e999", DAVIT_KIND_F64, DAVIT_OUT_OF_RANGE},
    {"1,5", DAVIT_KIND_F64, DAVIT_WRONG_TYPE},
    {"nan", DAVIT_KIND_F64, DAVIT_WRONG_TYPE},
    {"infinite", DAVIT_KIND_F64, DAVIT_WRONG_TYPE},
    {"inf", DAVIT_KIND_I32, DAVIT_WRONG_TYPE},
    {"0x10", DAVIT_KIND_F64, DAVIT_WRONG_TYPE},
    {"1,2,3", DAVIT_KIND_VEC2, DAVIT_WRONG_TYPE},
    {"[1,2", DAVIT_KIND_VEC2, DAVIT_WRONG_TYPE},
    {"1,2,3,4", DAVIT_KIND_VEC3, DAVIT_WRONG_TYPE},
    {"cart", DAVIT_KIND_ACTOR, DAVIT_WRONG_TYPE},
};

DESK_TEST(a_word_that_does_not_fit_its_kind_is_quoted_back) {
    davit_value value;
    for (int i = 0; i < LENGTH(bad); i++)
        assert_refused(literal_parse(BASE, bad[i].word, bad[i].kind, &value), bad[i].status,
                       bad[i].word);
}

static davit_kind guessed(const char *word) {
    davit_value value;
    assert_good(literal_parse(BASE, word, DAVIT_KIND_ANY, &value));
    return value.kind;
}

DESK_TEST(a_word_of_any_kind_loses_nothing) {
    ck_assert_int_eq(guessed("true"), DAVIT_KIND_BOOL);
    ck_assert_int_eq(guessed("9007199254740992"), DAVIT_KIND_F64);
    ck_assert_int_eq(guessed("9007199254740993"), DAVIT_KIND_U64);
    ck_assert_int_eq(guessed("1,2"), DAVIT_KIND_VEC2);
    ck_assert_int_eq(guessed("[1,2,3]"), DAVIT_KIND_VEC3);
    ck_assert_int_eq(guessed("1st"), DAVIT_KIND_TEXT);
    ck_assert_int_eq(guessed("inf"), DAVIT_KIND_TEXT);
    ck_assert_int_eq(guessed("inf,1"), DAVIT_KIND_TEXT);
}

DESK_TEST(a_written_list_converts_to_a_vector_of_its_length) {
    davit_value list =
        davit_value_list(NULL, DAVIT_VALUES(davit_value_f64(NULL, 1), davit_value_text(NULL, "2")));
    davit_value value;
    assert_good(literal_convert(BASE, &list, DAVIT_KIND_VEC2, &value));
    assert_that(value.as.vec2.x == 1 && value.as.vec2.y == 2);
    assert_refused(literal_convert(BASE, &list, DAVIT_KIND_VEC3, &value), DAVIT_WRONG_TYPE,
                   "takes 3 numbers, not 2");
}
