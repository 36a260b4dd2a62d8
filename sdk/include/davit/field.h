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
    const char *initial_name;
    uint64_t flags;
    uint64_t initial_u64; /* all the bits of a U64's default, which `initial` has rounded */
} davit_field_desc;

/* Each takes the struct, the member and its default, and then optionally `.flags = ...`.
 * An actor field starts as none, so DAVIT_ACTOR takes its flags in place of a default. DAVIT_U64
 * evaluates its default twice. */
#define DAVIT_FIELD(KIND, T, member, ...)                                                          \
    {                                                                                              \
        .size = sizeof(davit_field_desc), .kind = (KIND), .name = #member,                         \
        .offset = offsetof(T, member), .width = sizeof(((T *)0)->member), __VA_ARGS__              \
    }
#define DAVIT_BOOL(T, member, ...) DAVIT_FIELD(DAVIT_KIND_BOOL, T, member, .initial = __VA_ARGS__)
#define DAVIT_I32(T, member, ...) DAVIT_FIELD(DAVIT_KIND_I32, T, member, .initial = __VA_ARGS__)
#define DAVIT_U64(T, member, ...) DAVIT_U64_EXACT(T, member, __VA_ARGS__, )
#define DAVIT_U64_EXACT(T, member, value, ...)                                                     \
    DAVIT_FIELD(DAVIT_KIND_U64, T, member, .initial = (double)(value),                             \
                __VA_ARGS__.initial_u64 = (uint64_t)(value))
#define DAVIT_F32(T, member, ...) DAVIT_FIELD(DAVIT_KIND_F32, T, member, .initial = __VA_ARGS__)
#define DAVIT_F64(T, member, ...) DAVIT_FIELD(DAVIT_KIND_F64, T, member, .initial = __VA_ARGS__)
#define DAVIT_VEC2(T, member, x, ...)                                                              \
    DAVIT_FIELD(DAVIT_KIND_VEC2, T, member, .initial = (x), .initial_y = __VA_ARGS__)
#define DAVIT_VEC3(T, member, x, y, ...)                                                           \
    DAVIT_FIELD(DAVIT_KIND_VEC3, T, member, .initial = (x), .initial_y = (y),                      \
                .initial_z = __VA_ARGS__)
#define DAVIT_NAME(T, member, ...)                                                                 \
    DAVIT_FIELD(DAVIT_KIND_NAME, T, member, .initial_name = __VA_ARGS__)
#define DAVIT_ACTOR(T, member, FLAGS) DAVIT_FIELD(DAVIT_KIND_ACTOR, T, member, .flags = (FLAGS))
#define DAVIT_FIELDS(...) .fields = DAVIT_LIST(davit_field_desc, __VA_ARGS__)

/* Finds "Type.field", the type being named as for davit_type_find(). */
static inline davit_status davit_field_find(davit_scope scope, const char *path,
                                            davit_field *field) {
    return scope.table->field_find(scope, path, field);
}

/* Reads a field, overrides included. DAVIT_ABSENT if the actor lacks the component. */
static inline davit_status davit_field_get(davit_scope scope, davit_actor actor, davit_field field,
                                           davit_value *value) {
    return scope.table->field_get(scope, actor, field, value);
}

/* Sets the base under any overrides, and calls the type's `changed` if the result differs. Unlike
 * a raw write, it is taken back if the change that made it fails. A client may not set what is
 * replicated to it. */
static inline davit_status davit_field_set(davit_scope scope, davit_actor actor, davit_field field,
                                           davit_value value) {
    return scope.table->field_set(scope, actor, field, &value);
}

#endif
