#include "base/kind.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "base/values.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Beyond the digits that any file can hold. */
enum { EXPONENT_LIMIT = 100000000 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *skip_digits(const char *text) {
    while (is_digit(*text)) text++;
    return text;
}

static const char *skip_sign(const char *text) {
    return text + (*text == '-' || *text == '+');
}

static const char *skip_spaces(const char *text) {
    while (*text == ' ' || *text == '\t') text++;
    return text;
}

size_t literal_number_length(const char *text) {
    const char *digits = skip_sign(text);
    const char *end = skip_digits(digits);
    if (end == digits && !(end[0] == '.' && is_digit(end[1]))) return 0;
    if (*end == '.') end = skip_digits(end + 1);
    if ((*end == 'e' || *end == 'E') && is_digit(*skip_sign(end + 1)))
        end = skip_digits(skip_sign(end + 1));
    return (size_t)(end - text);
}

static bool is_number(const char *text) {
    size_t length = literal_number_length(text);
    return length && !*skip_spaces(text + length);
}

static davit_status refuse_word(struct base *base, const char *word, const char *expected) {
    return fail(base, DAVIT_WRONG_TYPE, "expected %s, not '%s'", expected, EXCERPT(word));
}

static davit_status refuse_range(struct base *base, const char *word, davit_kind kind) {
    const char *range = kind == DAVIT_KIND_I32   ? " (-2147483648 to 2147483647)"
                        : kind == DAVIT_KIND_U64 ? " (0 to 18446744073709551615)"
                                                 : "";
    return fail(base, DAVIT_OUT_OF_RANGE, "%s is out of range for %s%s", EXCERPT(word),
                kind_name(kind), range);
}

struct integer {
    uint64_t magnitude;
    bool negative, overflows, has_fraction;
};

static int64_t exponent_read(const char *text) {
    if (*text != 'e' && *text != 'E') return 0;
    int64_t exponent = 0;
    for (const char *at = skip_sign(text + 1); is_digit(*at) && exponent < EXPONENT_LIMIT; at++)
        exponent = 10 * exponent + (*at - '0');
    return text[1] == '-' ? -exponent : exponent;
}

static void integer_append(struct integer *integer, unsigned digit) {
    if (integer->magnitude > (UINT64_MAX - digit) / 10)
        integer->overflows = true;
    else
        integer->magnitude = 10 * integer->magnitude + digit;
}

/* Works on the digits, since a double has only 53 bits. */
static struct integer integer_read(const char *number) {
    struct integer integer = {.negative = *number == '-'};
    const char *digits = skip_sign(number);
    const char *point = skip_digits(digits);
    const char *end = *point == '.' ? skip_digits(point + 1) : point;
    int64_t whole = (point - digits) + exponent_read(end);
    for (const char *at = digits; at < end; at++) {
        if (*at == '.') continue;
        if (whole-- > 0)
            integer_append(&integer, (unsigned)(*at - '0'));
        else if (*at != '0')
            integer.has_fraction = true;
    }
    for (; whole > 0 && integer.magnitude && !integer.overflows; whole--)
        integer_append(&integer, 0);
    return integer;
}

static davit_status parse_integer(struct base *base, const char *word, davit_value *value) {
    if (!is_number(word)) return refuse_word(base, word, "a whole number");
    struct integer integer = integer_read(word);
    uint64_t limit = value->kind == DAVIT_KIND_I32 ? (uint64_t)INT32_MAX + integer.negative
                     : integer.negative            ? 0
                                                   : UINT64_MAX;
    if (integer.overflows || integer.magnitude > limit)
        return refuse_range(base, word, value->kind);
    if (integer.has_fraction)
        return fail(base, DAVIT_WRONG_TYPE, "%s is a fraction, and %s takes a whole number",
                    EXCERPT(word), kind_name(value->kind));
    if (value->kind == DAVIT_KIND_U64)
        value->as.u64 = integer.magnitude;
    else
        value->as.i32 = (int32_t)((int64_t)integer.magnitude * (integer.negative ? -1 : 1));
    return DAVIT_OK;
}

/* Reads the number that `text` starts with. Adding zero makes -0 equal to 0, bit for bit. */
static davit_status real_read(struct base *base, const char *text, davit_value *value) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return fail(base, DAVIT_NO_MEMORY, "out of memory for a locale");
    if (value->kind == DAVIT_KIND_F32)
        value->as.f32 = strtof_l(text, NULL, plain) + 0.0F;
    else
        value->as.f64 = strtod_l(text, NULL, plain) + 0.0;
    freelocale(plain);
    return isinf(davit_value_number(value, 0)) ? refuse_range(base, text, value->kind) : DAVIT_OK;
}

static davit_status parse_real(struct base *base, const char *word, davit_value *value) {
    if (is_number(word)) return real_read(base, word, value);
    return refuse_word(base, word, strchr(word, ',') ? "a number such as 1234.5" : "a number");
}

/* Finds the numbers of 1,2 or [1, 2] or (1, 2, 3), and gives how many; 0 if it is no vector. */
static uint32_t vector_split(const char *word, const char *parts[3]) {
    const char *closer = *word == '[' ? "]" : *word == '(' ? ")" : "";
    const char *at = word + strlen(closer);
    uint32_t count = 0;
    for (;; at++) {
        at = skip_spaces(at);
        size_t length = literal_number_length(at);
        if (!length || count == 3) return 0;
        parts[count++] = at;
        at = skip_spaces(at + length);
        if (*at != ',') break;
    }
    if (*closer && *at++ != *closer) return 0;
    return *skip_spaces(at) ? 0 : count;
}

static davit_status refuse_vector(struct base *base, const char *word, davit_kind kind) {
    return refuse_word(base, word,
                       kind == DAVIT_KIND_VEC2 ? "a vec2, as [x, y]" : "a vec3, as [x, y, z]");
}

static davit_status parse_vector(struct base *base, const char *word, davit_value *value) {
    const char *parts[3];
    float numbers[3] = {0};
    uint32_t count = vector_split(word, parts);
    if (count * sizeof(float) != kind_width(value->kind))
        return refuse_vector(base, word, value->kind);
    for (uint32_t i = 0; i < count; i++) {
        davit_value part = {.kind = DAVIT_KIND_F32};
        TRY(real_read(base, parts[i], &part));
        numbers[i] = part.as.f32;
    }
    memcpy(value->as.raw, numbers, sizeof numbers);
    return DAVIT_OK;
}

static bool is_bool(const char *word) {
    return davit_text_equal(word, "true") || davit_text_equal(word, "false");
}

static bool needs_64_bits(const char *number) {
    struct integer integer = integer_read(number);
    if (integer.negative || integer.overflows || integer.has_fraction) return false;
    double rounded = (double)integer.magnitude;
    return rounded >= 0x1p64 || (uint64_t)rounded != integer.magnitude;
}

static davit_kind guess_kind(const char *word) {
    const char *parts[3];
    if (is_bool(word)) return DAVIT_KIND_BOOL;
    if (is_number(word)) return needs_64_bits(word) ? DAVIT_KIND_U64 : DAVIT_KIND_F64;
    uint32_t count = vector_split(word, parts);
    return count == 2 ? DAVIT_KIND_VEC2 : count == 3 ? DAVIT_KIND_VEC3 : DAVIT_KIND_TEXT;
}

davit_status literal_parse(struct base *base, const char *word, davit_kind kind,
                           davit_value *value) {
    const char *bare = skip_spaces(word);
    *value = (davit_value){.kind = kind == DAVIT_KIND_ANY ? guess_kind(bare) : kind};
    switch (value->kind) {
    case DAVIT_KIND_BOOL:
        value->as.boolean = davit_text_equal(bare, "true");
        return is_bool(bare) ? DAVIT_OK : refuse_word(base, word, "true or false");
    case DAVIT_KIND_I32:
    case DAVIT_KIND_U64: return parse_integer(base, bare, value);
    case DAVIT_KIND_F32:
    case DAVIT_KIND_F64: return parse_real(base, bare, value);
    case DAVIT_KIND_VEC2:
    case DAVIT_KIND_VEC3: return parse_vector(base, bare, value);
    case DAVIT_KIND_NAME: return *word ? name_intern(base, word, &value->as.name) : DAVIT_OK;
    case DAVIT_KIND_ACTOR:
        if (!*word || davit_text_equal(word, "none")) return DAVIT_OK;
        return refuse_word(base, word, "'none', the only actor that can be named here");
    case DAVIT_KIND_TEXT: value->as.text = word; return DAVIT_OK;
    default: return fail(base, DAVIT_WRONG_TYPE, "a %s cannot be one word", kind_name(kind));
    }
}

static davit_status convert_vector(struct base *base, const davit_value *list, davit_value *value) {
    float numbers[3] = {0};
    uint32_t wanted = kind_width(value->kind) / sizeof(float);
    uint32_t count = 0;
    DAVIT_VALUE_EACH(item, list) {
        if (count++ >= wanted) continue;
        davit_value part;
        TRY(literal_convert(base, item, DAVIT_KIND_F32, &part));
        numbers[count - 1] = part.as.f32;
    }
    if (count != wanted)
        return fail(base, DAVIT_WRONG_TYPE, "a %s takes %u numbers, not %u", kind_name(value->kind),
                    wanted, count);
    memcpy(value->as.raw, numbers, sizeof numbers);
    return DAVIT_OK;
}

davit_status literal_convert(struct base *base, const davit_value *written, davit_kind kind,
                             davit_value *value) {
    if (written->kind == DAVIT_KIND_TEXT) return literal_parse(base, written->as.text, kind, value);
    if (written->kind != DAVIT_KIND_LIST || (kind != DAVIT_KIND_VEC2 && kind != DAVIT_KIND_VEC3))
        return value_convert(base, written, kind, value);
    *value = (davit_value){.kind = kind};
    return convert_vector(base, written->as.items, value);
}
