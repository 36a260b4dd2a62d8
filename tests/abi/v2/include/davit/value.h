/* Keyed values: event payloads, action parameters, and the first values of components.
 * A `const davit_value *` list ends with a value of kind NONE; NULL is the empty list. Nothing
 * here calls the host, so it is safe on any thread. */
#ifndef DAVIT_VALUE_H
#define DAVIT_VALUE_H

#include "table.h"

typedef enum davit_kind {
    DAVIT_KIND_NONE,
    DAVIT_KIND_BOOL,
    DAVIT_KIND_I32,
    DAVIT_KIND_U64,
    DAVIT_KIND_F32,
    DAVIT_KIND_F64,
    DAVIT_KIND_VEC2,
    DAVIT_KIND_VEC3,
    DAVIT_KIND_NAME,
    DAVIT_KIND_ACTOR,
    DAVIT_KIND_TEXT,
    DAVIT_KIND_LIST,
    /* These only declare an action's parameters; the comment says what the hook receives. */
    DAVIT_KIND_CLASS,      /* TEXT: the qualified name, "yard:Cart" */
    DAVIT_KIND_TYPE,       /* TEXT: the qualified name, "armour:Plating" */
    DAVIT_KIND_FIELD,      /* TEXT: the qualified name, "armour:Plating.thickness" */
    DAVIT_KIND_PATH,       /* TEXT: absolute, resolved against the file that it was written in */
    DAVIT_KIND_RECORD,     /* LIST of its members, keyed */
    DAVIT_KIND_COMPONENTS, /* LIST of LISTs of field values, each keyed by its qualified type */
    DAVIT_KIND_ANY,        /* as written: BOOL, F64, TEXT, LIST, or U64 if an F64 would round it */
    /* These are for values and fields again. */
    DAVIT_KIND_I64,
    DAVIT_KIND_VEC4
} davit_kind;

/* This struct never grows. Where a field is written, a value is converted if nothing is lost but
 * float precision: any number to any number in range, and between TEXT and NAME. */
struct davit_value {
    const char *key;
    davit_kind kind;
    uint32_t count; /* of a LIST's items; the host fills it in and never reads it */
    union {
        uint64_t raw[2];
        bool boolean;
        int32_t i32;
        uint64_t u64;
        float f32;
        double f64;
        davit_vec2 vec2;
        davit_vec3 vec3;
        davit_name name;
        davit_actor actor;
        const char *text;
        const davit_value *items;
        int64_t i64;
        davit_vec4 vec4;
    } as;
};

#define DAVIT_VALUES(...) DAVIT_LIST(davit_value, __VA_ARGS__)
#define DAVIT_VALUE_EACH(item, list)                                                               \
    for (const davit_value *item = (list); (item) && (item)->kind != DAVIT_KIND_NONE; (item)++)

/* Each makes a value of one kind, such as davit_value_f64("amount", 5). `key` may be NULL where
 * no key is read. The value borrows its pointers. */
#define DAVIT_VALUE_MAKER(suffix, T, KIND, member)                                                 \
    static inline davit_value davit_value_##suffix(const char *key, T content) {                   \
        davit_value value = {key, KIND, 0, {{0, 0}}};                                              \
        value.as.member = content;                                                                 \
        return value;                                                                              \
    }
DAVIT_VALUE_MAKER(bool, bool, DAVIT_KIND_BOOL, boolean)
DAVIT_VALUE_MAKER(i32, int32_t, DAVIT_KIND_I32, i32)
DAVIT_VALUE_MAKER(i64, int64_t, DAVIT_KIND_I64, i64)
DAVIT_VALUE_MAKER(u64, uint64_t, DAVIT_KIND_U64, u64)
DAVIT_VALUE_MAKER(f32, float, DAVIT_KIND_F32, f32)
DAVIT_VALUE_MAKER(f64, double, DAVIT_KIND_F64, f64)
DAVIT_VALUE_MAKER(vec2, davit_vec2, DAVIT_KIND_VEC2, vec2)
DAVIT_VALUE_MAKER(vec3, davit_vec3, DAVIT_KIND_VEC3, vec3)
DAVIT_VALUE_MAKER(vec4, davit_vec4, DAVIT_KIND_VEC4, vec4)
DAVIT_VALUE_MAKER(name, davit_name, DAVIT_KIND_NAME, name)
DAVIT_VALUE_MAKER(actor, davit_actor, DAVIT_KIND_ACTOR, actor)
DAVIT_VALUE_MAKER(text, const char *, DAVIT_KIND_TEXT, text)
DAVIT_VALUE_MAKER(list, const davit_value *, DAVIT_KIND_LIST, items)
#undef DAVIT_VALUE_MAKER

/* Whether two texts are equal but for ASCII case, in any locale. */
static inline bool davit_text_equal(const char *a, const char *b) {
    for (; *a && *b; a++, b++) {
        int lower = *a | 0x20;
        if (*a != *b && (lower != (*b | 0x20) || lower < 'a' || lower > 'z')) return false;
    }
    return *a == *b;
}

/* Not for direct use. Keys are nearly always literals, and where the compiler can see that, each
 * character costs one comparison with a constant. It reads no further than the first difference,
 * which is how `davit soak` learns a key. */
#if ((defined(__GNUC__) && __GNUC__ >= 8) || (defined(__clang__) && __clang_major__ >= 13)) &&     \
    defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
static inline __attribute__((always_inline)) bool davit_detail_is_key(const char *text,
                                                                      const char *key) {
    if (!__builtin_constant_p(__builtin_strlen(key)) || __builtin_strlen(key) > 23)
        return davit_text_equal(text, key);
#pragma GCC unroll 24
    for (size_t i = 0; i <= __builtin_strlen(key); i++) {
        if (__builtin_expect(text[i] != key[i], 0))
            return (text[i] ^ key[i]) == 0x20 && davit_text_equal(text, key);
    }
    return true;
}
#else
#define davit_detail_is_key davit_text_equal
#endif

/* The value with this key, or NULL. */
static inline const davit_value *davit_values_find(const davit_value *list, const char *key) {
    DAVIT_VALUE_EACH(item, list) {
        if (item->key && davit_detail_is_key(item->key, key)) return item;
    }
    return NULL;
}

/* A number of any kind, or a bool, as a double; otherwise (NULL too) `fallback`. */
static inline double davit_value_number(const davit_value *value, double fallback) {
    /* A jump through the table of the switch would cost as much as finding the value. */
    if (value && value->kind == DAVIT_KIND_F64) return value->as.f64;
    if (value && value->kind == DAVIT_KIND_I32) return value->as.i32;
    if (value && value->kind == DAVIT_KIND_F32) return (double)value->as.f32;
    switch (value ? value->kind : DAVIT_KIND_NONE) {
    case DAVIT_KIND_BOOL: return value->as.boolean ? 1 : 0;
    case DAVIT_KIND_I64: return (double)value->as.i64;
    case DAVIT_KIND_U64: return (double)value->as.u64;
    default: return fallback;
    }
}

/* These read one key of a list, and give `fallback`, or none, if it is absent or of another kind.
 */
static inline double davit_values_number(const davit_value *list, const char *key,
                                         double fallback) {
    return davit_value_number(davit_values_find(list, key), fallback);
}

static inline const char *davit_values_text(const davit_value *list, const char *key,
                                            const char *fallback) {
    const davit_value *value = davit_values_find(list, key);
    return value && value->kind == DAVIT_KIND_TEXT ? value->as.text : fallback;
}

static inline davit_vec2 davit_values_vec2(const davit_value *list, const char *key) {
    const davit_value *value = davit_values_find(list, key);
    return value && value->kind == DAVIT_KIND_VEC2 ? value->as.vec2
                                                   : DAVIT_LITERAL(davit_vec2, 0, 0);
}

static inline davit_name davit_values_name(const davit_value *list, const char *key) {
    const davit_value *value = davit_values_find(list, key);
    return value && value->kind == DAVIT_KIND_NAME ? value->as.name
                                                   : DAVIT_LITERAL(davit_name, 0, 0);
}
static inline davit_actor davit_values_actor(const davit_value *list, const char *key) {
    const davit_value *value = davit_values_find(list, key);
    return value && value->kind == DAVIT_KIND_ACTOR ? value->as.actor : DAVIT_NO_ACTOR;
}

static inline const davit_value *davit_values_list(const davit_value *list, const char *key) {
    const davit_value *value = davit_values_find(list, key);
    return value && value->kind == DAVIT_KIND_LIST ? value->as.items : NULL;
}

#endif
