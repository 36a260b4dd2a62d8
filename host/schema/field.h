/* A field of a component type, and the way between its bytes and a davit_value. */
#ifndef DAVIT_SCHEMA_FIELD_H
#define DAVIT_SCHEMA_FIELD_H

#include "schema/shape.h"

#include <float.h>
#include <math.h>

struct field {
    davit_name name;
    davit_kind kind;
    uint32_t offset, width;
    bool transient, replicated;
    bool has_lost_values;     /* a reload could not convert some, and has said so */
    davit_name twin;          /* during a reload: its name in the type's other version, or zero */
    const struct shape *item; /* of a list; it lasts as long as the type */
};

static inline struct shape field_shape(const struct field *field) {
    return (struct shape){.kind = field->kind, .item = field->item};
}

/* Whether its bytes are the id of a stored value. */
static inline bool field_is_stored(const struct field *field) {
    return kinds[field->kind].is_stored;
}

/* The value in a field's bytes, with no key. A text or a list is borrowed until the next
 * collection, and is never NULL. The items of a list have no keys, and the members of a record do.
 */
static inline davit_value field_load(const struct base *base, const struct field *field,
                                     const void *bytes) {
    return value_load(base, field->kind, bytes);
}

davit_status field_store_any(struct base *base, const struct field *field, const davit_value *given,
                             enum conversion how, uint64_t bytes[2]);

/* Converts a value as shape_convert() does, and gives the field's bytes for it, with zeroes after
 * them. The id of a text or a list has to be in a field before the next collection. For
 * CONVERT_EXACT, `bytes` start as the field's default. */
static inline davit_status field_store(struct base *base, const struct field *field,
                                       const davit_value *given, enum conversion how,
                                       uint64_t bytes[2]) {
    /* The SDK makes no F32, so most values are these. */
    if (how != CONVERT_GIVEN || given->kind != DAVIT_KIND_F64 || field->kind != DAVIT_KIND_F32 ||
        !(fabs(given->as.f64) <= (double)FLT_MAX))
        return field_store_any(base, field, given, how, bytes);
    float single = (float)given->as.f64;
    bytes[0] = bytes[1] = 0;
    memcpy(bytes, &single, sizeof single);
    return DAVIT_OK;
}

/* Whether every value of an older version of the field suits this one, with no change of kind. */
bool field_is_like(const struct field *field, const struct field *before);
/* Gives the field's bytes for those of another version of it. If they are alike, it can fail only
 * for memory or a limit. */
davit_status field_carry(struct base *base, const struct field *field, const struct field *before,
                         const void *old_bytes, uint64_t bytes[2]);

static inline uint64_t field_hash(const struct base *base, const struct field *field,
                                  const void *bytes) {
    return kinds[field->kind].hash(base, &kinds[field->kind], bytes);
}

#endif
