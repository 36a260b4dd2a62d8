/* Reflected fields: the members of a component that files, the console, overrides, the state
 * hash, reload and replication know by name. */
#ifndef DAVIT_FIELD_H
#define DAVIT_FIELD_H

#include "value.h"

enum {
    DAVIT_FIELD_TRANSIENT = 1, /* never carried over a reload, hashed or replicated */
    DAVIT_FIELD_REPLICATED = 2 /* mirrored to clients, on actors of a replicated class */
};

typedef struct davit_field_desc {
    uint32_t size;
    davit_kind kind;
    const char *name;
    uint32_t offset;
    uint32_t width; /* of the member, which must suit `kind` */
    double initial, initial_y, initial_z;
    const char *initial_name; /* of a NAME or a TEXT */
    uint64_t flags;
    uint64_t initial_u64; /* all the bits of a U64's or I64's default, which `initial` rounds */
    double initial_w;
    /* A LIST's items: one desc with no name, or the members of a record. See DAVIT_OF(). */
    const struct davit_field_desc *of;
    const davit_value *initial_items;
} davit_field_desc;

/* Each takes the struct, the member and its default, and then optionally `.flags = ...`.
 * An actor field starts as none, so DAVIT_ACTOR takes its flags in place of a default. DAVIT_U64
 * and DAVIT_I64 evaluate their default twice. */
#define DAVIT_FIELD(KIND, T, member, ...)                                                          \
    {                                                                                              \
        .size = sizeof(davit_field_desc), .kind = (KIND), .name = #member,                         \
        .offset = offsetof(T, member), .width = sizeof(((T *)0)->member), __VA_ARGS__              \
    }
#define DAVIT_BOOL(T, member, ...) DAVIT_FIELD(DAVIT_KIND_BOOL, T, member, .initial = __VA_ARGS__)
#define DAVIT_I32(T, member, ...) DAVIT_FIELD(DAVIT_KIND_I32, T, member, .initial = __VA_ARGS__)
#define DAVIT_U64(T, member, ...) DAVIT_DETAIL_U64_EXACT(T, member, __VA_ARGS__, )
#define DAVIT_DETAIL_U64_EXACT(T, member, value, ...)                                              \
    DAVIT_FIELD(DAVIT_KIND_U64, T, member, .initial = (double)(value),                             \
                __VA_ARGS__.initial_u64 = (uint64_t)(value))
#define DAVIT_I64(T, member, ...) DAVIT_DETAIL_I64_EXACT(T, member, __VA_ARGS__, )
#define DAVIT_DETAIL_I64_EXACT(T, member, value, ...)                                              \
    DAVIT_FIELD(DAVIT_KIND_I64, T, member, .initial = (double)(value),                             \
                __VA_ARGS__.initial_u64 = (uint64_t)(int64_t)(value))
#define DAVIT_F32(T, member, ...) DAVIT_FIELD(DAVIT_KIND_F32, T, member, .initial = __VA_ARGS__)
#define DAVIT_F64(T, member, ...) DAVIT_FIELD(DAVIT_KIND_F64, T, member, .initial = __VA_ARGS__)
#define DAVIT_VEC2(T, member, x, ...)                                                              \
    DAVIT_FIELD(DAVIT_KIND_VEC2, T, member, .initial = (x), .initial_y = __VA_ARGS__)
#define DAVIT_VEC3(T, member, x, y, ...)                                                           \
    DAVIT_FIELD(DAVIT_KIND_VEC3, T, member, .initial = (x), .initial_y = (y),                      \
                .initial_z = __VA_ARGS__)
#define DAVIT_VEC4(T, member, x, y, z, ...)                                                        \
    DAVIT_DETAIL_VEC4_PARTS(T, member, x, y, z, __VA_ARGS__, )
#define DAVIT_DETAIL_VEC4_PARTS(T, member, x, y, z, w, ...)                                        \
    DAVIT_FIELD(DAVIT_KIND_VEC4, T, member, .initial = (x), .initial_y = (y), .initial_z = (z),    \
                __VA_ARGS__.initial_w = (w))
#define DAVIT_TEXT(T, member, ...)                                                                 \
    DAVIT_FIELD(DAVIT_KIND_TEXT, T, member, .initial_name = __VA_ARGS__)
#define DAVIT_NAME(T, member, ...)                                                                 \
    DAVIT_FIELD(DAVIT_KIND_NAME, T, member, .initial_name = __VA_ARGS__)
#define DAVIT_ACTOR(T, member, FLAGS) DAVIT_FIELD(DAVIT_KIND_ACTOR, T, member, .flags = (FLAGS))
#define DAVIT_FIELDS(...) .fields = DAVIT_LIST(davit_field_desc, __VA_ARGS__)

/* A list takes optionally `.flags = ...`, then what its items are, and then optionally a default:
 *
 *     DAVIT_LIST_FIELD(sign, marks, DAVIT_OF(DAVIT_KIND_I32),
 *                      .initial_items = DAVIT_VALUES(davit_value_i32(NULL, 7)))
 *     DAVIT_LIST_FIELD(sign, rows, DAVIT_OF(DAVIT_KIND_LIST, DAVIT_OF(DAVIT_KIND_TEXT)))
 *     DAVIT_LIST_FIELD(sign, stock,
 *                      DAVIT_OF_RECORDS(DAVIT_MEMBER(DAVIT_KIND_NAME, "item"),
 *                                       DAVIT_MEMBER(DAVIT_KIND_I32, "count", .initial = 1)))
 */
#define DAVIT_LIST_FIELD(T, member, ...) DAVIT_FIELD(DAVIT_KIND_LIST, T, member, __VA_ARGS__)
#define DAVIT_OF(...)                                                                              \
    .of = DAVIT_LIST(davit_field_desc, {.size = sizeof(davit_field_desc), .kind = __VA_ARGS__})
#define DAVIT_OF_RECORDS(...) .of = DAVIT_LIST(davit_field_desc, __VA_ARGS__)
#define DAVIT_MEMBER(KIND, ...)                                                                    \
    { .size = sizeof(davit_field_desc), .kind = (KIND), .name = __VA_ARGS__ }

/* A field that starts as zero, and whose name need not be its member's. It borrows `name`.
 * With no name, it is the end of a list of fields. */
static inline davit_field_desc davit_field_at(const char *name, davit_kind kind, size_t offset) {
    davit_field_desc desc = {sizeof desc, kind, name, (uint32_t)offset, 0, 0, 0, 0, NULL, 0, 0,
                             0,           NULL, NULL};
    if (!name) desc.size = 0;
    return desc;
}

/* These read a text field and a list field; to change one, give davit_field_set() a whole new
 * value. They never give NULL. The items end with one of kind NONE, and a record is a LIST of its
 * members, keyed and as declared. `count` may be NULL.
 *
 * A value lasts while a declared field holds it, and at least until the outermost callback returns.
 * Outside callbacks, one that no field holds lasts until the next call that runs a frame or a
 * change, or takes values for fields; that call may still be given it. Afterwards its pointers
 * dangle, and its handle reads as empty. */
static inline const char *davit_text_get(davit_scope scope, davit_text text) {
    return scope.table->text_get(scope, text);
}

static inline const davit_value *davit_list_get(davit_scope scope, davit_list list, size_t *count) {
    return scope.table->list_get(scope, list, count);
}

/* Finds "Type.field", the type being named as for davit_type_find(). */
static inline davit_status davit_field_find(davit_scope scope, const char *path,
                                            davit_field *field) {
    return scope.table->field_find(scope, path, field);
}

/* Reads a field, overrides included. DAVIT_ABSENT if the actor lacks the component. A text or a
 * list comes as a TEXT or a LIST, and lasts as said above. */
static inline davit_status davit_field_get(davit_scope scope, davit_actor actor, davit_field field,
                                           davit_value *value) {
    return scope.table->field_get(scope, actor, field, value);
}

/* Sets the base under any overrides, and calls the type's `changed` if the result differs. Unlike
 * a raw write, it is taken back if the change that made it fails. A client may not set what is
 * replicated to it. Text has to be UTF-8. A record may leave members out, for their defaults. */
static inline davit_status davit_field_set(davit_scope scope, davit_actor actor, davit_field field,
                                           davit_value value) {
    return scope.table->field_set(scope, actor, field, &value);
}

#endif
