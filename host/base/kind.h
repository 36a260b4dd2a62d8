/* The one table of what each kind of value can do. Files, the console, overrides, the hash and
 * packets all go through it, so a new kind is a row of it. */
#ifndef DAVIT_BASE_KIND_H
#define DAVIT_BASE_KIND_H

#include "base/number.h"

enum { KIND_COUNT = DAVIT_KIND_VEC4 + 1, KIND_PARTS_LIMIT = 4, KIND_WIDTH_LIMIT = 16 };

/* To be read as ANY is, but with an I64 for a negative integer that an F64 would round. A plugin
 * never gets one for ANY, as it may be older than that kind. */
#define KIND_ANY_EXACT ((davit_kind)KIND_COUNT)

/* One part of a value, on its way to text. */
struct printing {
    const struct base *base;
    const struct kind *kind;
    const void *bytes;
    uint32_t part;
    bool is_text; /* set if JSON has no literal for it, and so quotes it */
    char buffer[NUMBER_SIZE];
};

/* A value is one part or, for a vector, several. `bytes` are those of a field or of davit_value.as,
 * and need not be aligned. What a kind cannot do is NULL. */
struct kind {
    const char *name; /* as files spell it */
    uint32_t width;   /* of a field; 0 if no field can be of this kind */
    uint32_t alignment, parts;
    /* A field has the id of its value; see store.h. `hash` takes that, and the others
     * davit_value.as.
     */
    bool is_stored;

    /* From one word, into zeroed bytes. */
    davit_status (*read)(struct base *base, const struct kind *kind, const char *word, void *bytes);
    /* As `read` takes it. Only the caller knows what an actor is called. */
    const char *(*print)(struct printing *printing);
    bool (*equal)(const davit_value *a, const davit_value *b);
    /* The same on every run, but for an actor, whose handle is not. */
    uint64_t (*hash)(const struct base *base, const struct kind *kind, const void *bytes);
    /* Converting, for numbers and vectors. `store` rounds and clamps what is not a whole number in
     * range, if the kind has a `most`. */
    double (*load)(const void *bytes, uint32_t part);
    void (*store)(void *bytes, uint32_t part, double number);
    /* `width` bytes that are the same on every machine. Names and actors have none: they go by a
     * number that the format gives them. `decode` says what is wrong, or gives NULL. */
    void (*encode)(const struct kind *kind, const void *bytes, uint8_t *encoded);
    const char *(*decode)(const struct kind *kind, const uint8_t *encoded, void *bytes);

    int64_t least; /* these two for whole numbers only */
    uint64_t most;
};

extern const struct kind kinds[KIND_COUNT + 1];

/* One that is unknown gets a row that can do nothing. */
static inline const struct kind *kind_of(davit_kind kind) {
    return &kinds[(unsigned)kind < KIND_COUNT ? (unsigned)kind : KIND_COUNT];
}

static inline const char *kind_name(davit_kind kind) {
    return kind_of(kind)->name;
}

static inline bool kind_is_vector(davit_kind kind) {
    return kind_of(kind)->parts > 1;
}

static inline bool kind_is_number(davit_kind kind) {
    return kind_of(kind)->load && !kind_is_vector(kind);
}

/* Whether it has whole numbers that a double would round. */
static inline bool kind_is_wide(const struct kind *kind) {
    return kind->most >= INT64_MAX;
}

/* Each of these gives a value that has no key, and whose unused bytes are zero. */

/* Reads one word as a value of a field's kind, or as TEXT, which borrows `word`: true, -5, 1e3,
 * 1,2 or [1, 2], a name. Integers are exact. The only ACTOR is "none", so look actors up first.
 * ANY gives a BOOL, F64, VEC2 or VEC3 if the word is one, a U64 for an integer that an F64 would
 * round, and otherwise TEXT. */
davit_status literal_parse(struct base *base, const char *word, davit_kind kind,
                           davit_value *value);
/* Converts to the kind of a field, if nothing is lost but float precision. */
davit_status value_convert(struct base *base, const davit_value *from, davit_kind kind,
                           davit_value *to);
/* The same, for an ANY parameter: it also takes a TEXT that spells the value, and a LIST for a
 * vector. */
davit_status literal_convert(struct base *base, const davit_value *written, davit_kind kind,
                             davit_value *value);

/* Compares lists, keys too. */
bool values_equal(const davit_value *a, const davit_value *b);

#endif
