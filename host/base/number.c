#include "base/number.h"

#include "base/error.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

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

size_t literal_number_length(const char *text) {
    const char *digits = skip_sign(text);
    const char *end = skip_digits(digits);
    if (end == digits && !(end[0] == '.' && is_digit(end[1]))) return 0;
    if (*end == '.') end = skip_digits(end + 1);
    if ((*end == 'e' || *end == 'E') && is_digit(*skip_sign(end + 1)))
        end = skip_digits(skip_sign(end + 1));
    return (size_t)(end - text);
}

static size_t word_length(const char *text, const char *lower) {
    size_t length = 0;
    while (lower[length] && (text[length] | 0x20) == lower[length]) length++;
    return lower[length] ? 0 : length;
}

size_t literal_real_length(const char *text) {
    const char *word = skip_sign(text);
    size_t length = word_length(word, "infinity");
    if (!length) length = word_length(word, "inf");
    return length ? (size_t)(word - text) + length : literal_number_length(text);
}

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
struct integer integer_read(const char *number) {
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

/* A game may have chosen a locale with a decimal comma. This built-in one takes no memory. */
static locale_t use_plain_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

/* Adding zero makes -0 equal to 0, bit for bit. */
double real_read(const char *number, bool single) {
    locale_t chosen = use_plain_locale();
    double real = single ? (double)strtof(number, NULL) : strtod(number, NULL);
    freelocale(uselocale(chosen));
    return real + 0.0;
}

/* Finds the fewest digits in exponent form, then spells moderate numbers out. */
static void format_finite(char text[NUMBER_SIZE], double number, bool single) {
    int decimals = 0;
    for (;; decimals++) {
        snprintf(text, NUMBER_SIZE, "%.*e", decimals, number);
        double read = single ? (double)strtof(text, NULL) : strtod(text, NULL);
        if (read == number || decimals == DBL_DECIMAL_DIG - 1) break;
    }
    int exponent = (int)strtol(strchr(text, 'e') + 1, NULL, 10);
    if (exponent < -5 || exponent >= DBL_DIG) return;
    snprintf(text, NUMBER_SIZE, "%.*f", decimals > exponent ? decimals - exponent : 0,
             strtod(text, NULL));
}

void real_print(char text[NUMBER_SIZE], double number, bool single) {
    locale_t chosen = use_plain_locale();
    if (isfinite(number))
        format_finite(text, number, single);
    else
        snprintf(text, NUMBER_SIZE, "%s", isnan(number) ? "nan" : number < 0 ? "-inf" : "inf");
    freelocale(uselocale(chosen));
}

davit_status seconds_to_time(struct base *base, const char *what, double seconds, uint64_t *time) {
    const double century = 100 * 365.25 * 24 * 3600;
    if (!(seconds >= 0 && seconds <= century))
        return fail(base, DAVIT_OUT_OF_RANGE, "%s must be from 0 to a century of seconds, not %g",
                    what, seconds);
    *time = (uint64_t)llround(seconds * 1e9);
    return DAVIT_OK;
}
