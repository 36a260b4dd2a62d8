#include "base/kind.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/store.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

static const char *skip_spaces(const char *text) {
    while (*text == ' ' || *text == '\t') text++;
    return text;
}

/* How long the number is that starts a text, or 0. */
typedef size_t number_length(const char *text);

static bool is_number(const char *text, number_length *length_of) {
    size_t length = length_of(text);
    return length && !*skip_spaces(text + length);
}

static bool is_bool(const char *word) {
    return davit_text_equal(word, "true") || davit_text_equal(word, "false");
}

static davit_status refuse_word(struct base *base, const char *word, const char *expected) {
    return fail(base, DAVIT_WRONG_TYPE, "expected %s, not '%s'", expected, EXCERPT(word));
}

/* Finds the numbers of 1,2 or [1, 2] or (1, 2, 3), and gives how many; 0 if it is no vector. */
static uint32_t vector_split(const char *word, number_length *length_of,
                             const char *parts[KIND_PARTS_LIMIT]) {
    const char *closer = *word == '[' ? "]" : *word == '(' ? ")" : "";
    const char *at = word + strlen(closer);
    uint32_t count = 0;
    for (;; at++) {
        at = skip_spaces(at);
        size_t length = length_of(at);
        if (!length || count == KIND_PARTS_LIMIT) return 0;
        parts[count++] = at;
        at = skip_spaces(at + length);
        if (*at != ',') break;
    }
    if (*closer && *at++ != *closer) return 0;
    return *skip_spaces(at) ? 0 : count;
}

/* The bits of one part of a number, whatever the machine's byte order. */
static uint64_t bits_load(const struct kind *kind, const void *bytes, uint32_t part) {
    davit_value value = {0};
    uint32_t width = kind->width / kind->parts;
    memcpy(&value.as, (const char *)bytes + (size_t)part * width, width);
    return width == sizeof(uint64_t) ? value.as.u64 : (uint32_t)value.as.i32;
}

static void bits_store(const struct kind *kind, void *bytes, uint32_t part, uint64_t bits) {
    uint32_t width = kind->width / kind->parts;
    uint32_t half = (uint32_t)bits;
    memcpy((char *)bytes + (size_t)part * width, width == sizeof bits ? (void *)&bits : &half,
           width);
}

static davit_status read_bool(struct base *base, const struct kind *kind, const char *word,
                              void *bytes) {
    memcpy(bytes, &(bool){davit_text_equal(skip_spaces(word), "true")}, kind->width);
    return is_bool(skip_spaces(word)) ? DAVIT_OK : refuse_word(base, word, "true or false");
}

static davit_status read_whole(struct base *base, const struct kind *kind, const char *word,
                               void *bytes) {
    word = skip_spaces(word);
    if (!is_number(word, literal_number_length)) return refuse_word(base, word, "a whole number");
    struct integer integer = integer_read(word);
    if (integer.overflows ||
        integer.magnitude > (integer.negative ? -(uint64_t)kind->least : kind->most))
        return fail(base, DAVIT_OUT_OF_RANGE,
                    "%s is out of range for %s (%" PRId64 " to %" PRIu64 ")", EXCERPT(word),
                    kind->name, kind->least, kind->most);
    if (integer.has_fraction)
        return fail(base, DAVIT_WRONG_TYPE, "%s is a fraction, and %s takes a whole number",
                    EXCERPT(word), kind->name);
    bits_store(kind, bytes, 0, integer.negative ? -integer.magnitude : integer.magnitude);
    return DAVIT_OK;
}

static bool is_single(const struct kind *kind) {
    return kind->width == kind->parts * sizeof(float);
}

static davit_status read_part(struct base *base, const struct kind *kind, const char *number,
                              void *bytes, uint32_t part) {
    double real = real_read(number, is_single(kind));
    kind->store(bytes, part, real);
    if (!isinf(real) || !literal_number_length(number)) return DAVIT_OK;
    return fail(base, DAVIT_OUT_OF_RANGE, "%s is out of range for %s", EXCERPT(number),
                is_single(kind) ? "f32" : "f64");
}

static davit_status read_real(struct base *base, const struct kind *kind, const char *word,
                              void *bytes) {
    word = skip_spaces(word);
    if (is_number(word, literal_real_length)) return read_part(base, kind, word, bytes, 0);
    return refuse_word(base, word, strchr(word, ',') ? "a number such as 1234.5" : "a number");
}

static davit_status read_vector(struct base *base, const struct kind *kind, const char *word,
                                void *bytes) {
    const char *parts[KIND_PARTS_LIMIT];
    word = skip_spaces(word);
    uint32_t count = vector_split(word, literal_real_length, parts);
    if (count != kind->parts)
        return fail(base, DAVIT_WRONG_TYPE, "expected a %s, as [%.*s], not '%s'", kind->name,
                    (int)(3 * kind->parts - 2), "x, y, z, w", EXCERPT(word));
    for (uint32_t i = 0; i < count; i++) TRY(read_part(base, kind, parts[i], bytes, i));
    return DAVIT_OK;
}

static davit_status read_name(struct base *base, const struct kind *kind, const char *word,
                              void *bytes) {
    davit_name name = {0};
    if (*word) TRY(name_intern(base, word, &name));
    memcpy(bytes, &name, kind->width);
    return DAVIT_OK;
}

static davit_status read_text(struct base *base, const struct kind *kind, const char *word,
                              void *bytes) {
    (void)base;
    (void)kind;
    memcpy(bytes, (const void *)&word, sizeof word);
    return DAVIT_OK;
}

static davit_status read_actor(struct base *base, const struct kind *kind, const char *word,
                               void *bytes) {
    memset(bytes, 0, kind->width);
    if (!*word || davit_text_equal(word, "none")) return DAVIT_OK;
    return refuse_word(base, word, "'none', the only actor that can be named here");
}

static davit_name name_load(const void *bytes) {
    davit_name name;
    memcpy(&name, bytes, sizeof name);
    return name;
}

static const char *print_bool(struct printing *printing) {
    return *(const unsigned char *)printing->bytes ? "true" : "false";
}

/* A reader that keeps numbers as doubles would round one beyond 53 bits. */
static const char *print_whole(struct printing *printing) {
    const struct kind *kind = printing->kind;
    uint64_t bits = bits_load(kind, printing->bytes, 0);
    bool negative = bits > kind->most;
    uint64_t magnitude = negative ? 2 * (kind->most + 1) - bits : bits;
    printing->is_text = magnitude > UINT64_C(1) << DBL_MANT_DIG;
    (void)snprintf(printing->buffer, NUMBER_SIZE, "%s%" PRIu64, negative ? "-" : "", magnitude);
    return printing->buffer;
}

static const char *print_real(struct printing *printing) {
    double real = printing->kind->load(printing->bytes, printing->part);
    printing->is_text = !isfinite(real);
    real_print(printing->buffer, real, is_single(printing->kind));
    return printing->buffer;
}

static const char *print_name(struct printing *printing) {
    printing->is_text = true;
    return name_text(printing->base, name_load(printing->bytes));
}

static const char *print_text(struct printing *printing) {
    const char *text;
    memcpy((void *)&text, printing->bytes, sizeof text);
    printing->is_text = true;
    return text ? text : "";
}

static bool equal_bytes(const davit_value *a, const davit_value *b) {
    return memcmp(&a->as, &b->as, kind_of(a->kind)->width) == 0;
}

static bool equal_names(const davit_value *a, const davit_value *b) {
    return davit_name_equal(a->as.name, b->as.name);
}

static bool equal_texts(const davit_value *a, const davit_value *b) {
    return strcmp(a->as.text, b->as.text) == 0;
}

static bool equal_lists(const davit_value *a, const davit_value *b) {
    return values_equal(a->as.items, b->as.items);
}

static uint64_t hash_plain(const struct base *base, const struct kind *kind, const void *bytes) {
    (void)base;
    uint64_t words[2] = {0, 0};
    memcpy(words, bytes, kind->width);
    return hash_pair(hash_mix(words[0]), words[1]);
}

static uint64_t hash_name(const struct base *base, const struct kind *kind, const void *bytes) {
    (void)kind;
    return name_hash(base, name_load(bytes));
}

static uint64_t hash_stored(const struct base *base, const struct kind *kind, const void *bytes) {
    const struct stored *stored = store_find_in(base, (davit_kind)(kind - kinds), bytes);
    return stored ? stored->hash : 0;
}

/* Defines load_NAME and store_NAME. `fitted` is `number` as a T. */
#define CONVERSIONS(NAME, T, fitted)                                                               \
    static double load_##NAME(const void *bytes, uint32_t part) {                                  \
        T number;                                                                                  \
        memcpy(&number, (const char *)bytes + part * sizeof number, sizeof number);                \
        return (double)number;                                                                     \
    }                                                                                              \
    static void store_##NAME(void *bytes, uint32_t part, double number) {                          \
        memcpy((char *)bytes + part * sizeof(T), &(T){fitted}, sizeof(T));                         \
    }
CONVERSIONS(i32, int32_t, (int32_t)fmax(INT32_MIN, fmin(INT32_MAX, round(number))))
CONVERSIONS(i64, int64_t, number >= 0x1p63 ? INT64_MAX : (int64_t)fmax(-0x1p63, round(number)))
CONVERSIONS(u64, uint64_t, number >= 0x1p64 ? UINT64_MAX : (uint64_t)fmax(0, round(number)))
CONVERSIONS(f32, float, (float)number)
CONVERSIONS(f64, double, number)

/* A raw write can leave any byte in a bool. */
static void encode_bool(const struct kind *kind, const void *bytes, uint8_t *encoded) {
    (void)kind;
    *encoded = *(const unsigned char *)bytes != 0;
}

static const char *decode_bool(const struct kind *kind, const uint8_t *encoded, void *bytes) {
    memcpy(bytes, &(bool){*encoded}, kind->width);
    return *encoded > 1 ? "a bool is neither true nor false" : NULL;
}

/* A part has 4 or 8 bytes. With a loop for each size, it is moved by one instruction. */
static void encode_parts(const struct kind *kind, const void *bytes, uint8_t *encoded) {
    const char *parts = bytes;
    uint32_t narrow;
    uint64_t wide;
    if (kind->width == kind->parts * sizeof wide) {
        for (size_t at = 0; at < kind->width; at += sizeof wide) {
            memcpy(&wide, parts + at, sizeof wide);
            little_endian_store(encoded + at, wide, sizeof wide);
        }
        return;
    }
    for (size_t at = 0; at < kind->width; at += sizeof narrow) {
        memcpy(&narrow, parts + at, sizeof narrow);
        little_endian_store(encoded + at, narrow, sizeof narrow);
    }
}

static const char *decode_parts(const struct kind *kind, const uint8_t *encoded, void *bytes) {
    char *parts = bytes;
    if (kind->width == kind->parts * sizeof(uint64_t)) {
        for (size_t at = 0; at < kind->width; at += sizeof(uint64_t))
            memcpy(parts + at, &(uint64_t){little_endian_load(encoded + at, 8)}, 8);
        return NULL;
    }
    for (size_t at = 0; at < kind->width; at += sizeof(uint32_t))
        memcpy(parts + at, &(uint32_t){(uint32_t)little_endian_load(encoded + at, 4)}, 4);
    return NULL;
}

#define FIELD(T, count) .width = (count) * sizeof(T), .alignment = _Alignof(T), .parts = (count)
#define NUMBERS(NAME, T, count)                                                                    \
    FIELD(T, count), .equal = equal_bytes, .hash = hash_plain, .load = load_##NAME,                \
                     .store = store_##NAME, .encode = encode_parts, .decode = decode_parts
#define WHOLE(NAME, T, LEAST, MOST)                                                                \
    NUMBERS(NAME, T, 1), .read = read_whole, .print = print_whole, .least = (LEAST), .most = (MOST)
#define REAL(NAME, T) NUMBERS(NAME, T, 1), .read = read_real, .print = print_real
#define VECTOR(count) NUMBERS(f32, float, count), .read = read_vector, .print = print_real
#define STORED(T) FIELD(T, 1), .is_stored = true, .hash = hash_stored

const struct kind kinds[KIND_COUNT + 1] = {
    [DAVIT_KIND_NONE] = {.name = "nothing"},
    [DAVIT_KIND_BOOL] = {"bool", FIELD(bool, 1), .read = read_bool, .print = print_bool,
                         .equal = equal_bytes, .hash = hash_plain, .encode = encode_bool,
                         .decode = decode_bool},
    [DAVIT_KIND_I32] = {"i32", WHOLE(i32, int32_t, INT32_MIN, INT32_MAX)},
    [DAVIT_KIND_I64] = {"i64", WHOLE(i64, int64_t, INT64_MIN, INT64_MAX)},
    [DAVIT_KIND_U64] = {"u64", WHOLE(u64, uint64_t, 0, UINT64_MAX)},
    [DAVIT_KIND_F32] = {"f32", REAL(f32, float)},
    [DAVIT_KIND_F64] = {"f64", REAL(f64, double)},
    [DAVIT_KIND_VEC2] = {"vec2", VECTOR(2)},
    [DAVIT_KIND_VEC3] = {"vec3", VECTOR(3)},
    [DAVIT_KIND_VEC4] = {"vec4", VECTOR(4)},
    [DAVIT_KIND_NAME] = {"name", FIELD(davit_name, 1), .read = read_name, .print = print_name,
                         .equal = equal_names, .hash = hash_name},
    [DAVIT_KIND_ACTOR] = {"actor", FIELD(davit_actor, 1), .read = read_actor, .equal = equal_bytes,
                          .hash = hash_plain},
    [DAVIT_KIND_TEXT] = {"text", STORED(davit_text), .read = read_text, .print = print_text,
                         .equal = equal_texts},
    [DAVIT_KIND_LIST] = {"list", STORED(davit_list), .equal = equal_lists},
    [DAVIT_KIND_CLASS] = {.name = "class"},
    [DAVIT_KIND_TYPE] = {.name = "component type"},
    [DAVIT_KIND_FIELD] = {.name = "field"},
    [DAVIT_KIND_PATH] = {.name = "path"},
    [DAVIT_KIND_RECORD] = {.name = "record"},
    [DAVIT_KIND_COMPONENTS] = {.name = "components"},
    [DAVIT_KIND_ANY] = {.name = "any"},
    [KIND_COUNT] = {.name = "unknown kind"},
};

static davit_kind guess_number(const char *number, bool takes_i64) {
    struct integer integer = integer_read(number);
    double rounded = (double)integer.magnitude;
    if (integer.overflows || integer.has_fraction ||
        (rounded < 0x1p64 && (uint64_t)rounded == integer.magnitude))
        return DAVIT_KIND_F64;
    if (!integer.negative) return DAVIT_KIND_U64;
    return takes_i64 && integer.magnitude <= INT64_MAX ? DAVIT_KIND_I64 : DAVIT_KIND_F64;
}

static davit_kind guess_kind(const char *word, bool takes_i64) {
    const char *parts[KIND_PARTS_LIMIT];
    if (is_bool(word)) return DAVIT_KIND_BOOL;
    if (is_number(word, literal_number_length)) return guess_number(word, takes_i64);
    uint32_t count = vector_split(word, literal_number_length, parts);
    return count == 2 ? DAVIT_KIND_VEC2 : count == 3 ? DAVIT_KIND_VEC3 : DAVIT_KIND_TEXT;
}

davit_status literal_parse(struct base *base, const char *word, davit_kind kind,
                           davit_value *value) {
    if (kind == DAVIT_KIND_ANY || kind == KIND_ANY_EXACT)
        kind = guess_kind(skip_spaces(word), kind == KIND_ANY_EXACT);
    *value = (davit_value){.kind = kind};
    const struct kind *row = kind_of(kind);
    return row->read ? row->read(base, row, word, &value->as)
                     : fail(base, DAVIT_WRONG_TYPE, "a %s cannot be one word", row->name);
}

static davit_status convert_number(struct base *base, double number, const struct kind *to,
                                   void *bytes) {
    bool fits = to->most ? number >= (double)to->least && ceil(number) < (double)to->most + 1
                         : !is_single(to) || fabs(number) <= (double)FLT_MAX || isinf(number);
    if (!fits)
        return fail(base, DAVIT_OUT_OF_RANGE, "%.17g is out of range for %s", number, to->name);
    if (to->most && number != floor(number))
        return fail(base, DAVIT_WRONG_TYPE, "%g is a fraction, and %s takes a whole number", number,
                    to->name);
    to->store(bytes, 0, number);
    return DAVIT_OK;
}

/* Not through a double, which would round 64 bits. */
static davit_status convert_whole(struct base *base, const davit_value *from, const struct kind *to,
                                  void *bytes) {
    const struct kind *given = kind_of(from->kind);
    uint64_t bits = kind_is_wide(given) ? from->as.u64 : (uint64_t)(int64_t)from->as.i32;
    bool is_negative = given->least && (int64_t)bits < 0;
    if (is_negative ? (int64_t)bits < to->least : bits > to->most)
        return fail(base, DAVIT_OUT_OF_RANGE, "%s%" PRIu64 " is out of range for %s",
                    is_negative ? "-" : "", is_negative ? -bits : bits, to->name);
    bits_store(to, bytes, 0, bits);
    return DAVIT_OK;
}

davit_status value_convert(struct base *base, const davit_value *from, davit_kind kind,
                           davit_value *to) {
    const struct kind *given = kind_of(from->kind);
    const struct kind *wanted = kind_of(kind);
    *to = (davit_value){.kind = kind};
    if (from->kind == kind) {
        copy_small(&to->as, &from->as, wanted->width);
        return DAVIT_OK;
    }
    if (given->most && wanted->most) return convert_whole(base, from, wanted, &to->as);
    if (given->load && wanted->store && given->parts + wanted->parts == 2)
        return convert_number(base, given->load(&from->as, 0), wanted, &to->as);
    if (from->kind == DAVIT_KIND_TEXT && kind == DAVIT_KIND_NAME)
        return read_name(base, wanted, from->as.text ? from->as.text : "", &to->as);
    if (from->kind == DAVIT_KIND_NAME && kind == DAVIT_KIND_TEXT)
        return read_text(base, wanted, name_text(base, from->as.name), &to->as);
    return fail(base, DAVIT_WRONG_TYPE, "expected %s, not %s", wanted->name, given->name);
}

davit_status literal_convert(struct base *base, const davit_value *written, davit_kind kind,
                             davit_value *value) {
    const struct kind *vector = kind_of(kind);
    if (written->kind == DAVIT_KIND_TEXT) return literal_parse(base, written->as.text, kind, value);
    if (written->kind != DAVIT_KIND_LIST || vector->parts < 2)
        return value_convert(base, written, kind, value);
    *value = (davit_value){.kind = kind};
    uint32_t count = 0;
    DAVIT_VALUE_EACH(item, written->as.items) {
        if (count++ >= vector->parts) continue;
        davit_value part;
        TRY(literal_convert(base, item, DAVIT_KIND_F32, &part));
        vector->store(&value->as, count - 1, (double)part.as.f32);
    }
    if (count == vector->parts) return DAVIT_OK;
    return fail(base, DAVIT_WRONG_TYPE, "a %s takes %u numbers, not %u", vector->name,
                vector->parts, count);
}

bool values_equal(const davit_value *a, const davit_value *b) {
    DAVIT_VALUE_EACH(item, a) {
        const struct kind *kind = kind_of(item->kind);
        if (!b || item->kind != b->kind || (kind->equal && !kind->equal(item, b)) ||
            !davit_text_equal(item->key ? item->key : "", b->key ? b->key : ""))
            return false;
        b++;
    }
    return !b || b->kind == DAVIT_KIND_NONE;
}
