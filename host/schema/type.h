/* Component types, and their fields. */
#ifndef DAVIT_SCHEMA_TYPE_H
#define DAVIT_SCHEMA_TYPE_H

#include "base/kind.h"
#include "schema/registry.h"

/* The stages that a component goes through, in order, and back in reverse. */
enum step { STEP_CREATE, STEP_REGISTER, STEP_INITIALIZE, STEP_ACTIVATE, STEP_PLAY, STEP_COUNT };

struct field {
    davit_name name;
    davit_kind kind;
    uint32_t offset, width;
    bool transient, replicated;
};

struct type {
    struct definition definition;
    davit_component_desc desc; /* with its strings and lists cleared */
    uint32_t size;
    VEC(struct field) fields;
    struct map by_name; /* of its fields, if it has many */
    unsigned char *defaults;

    davit_lifecycle_callback start[STEP_COUNT], stop[STEP_COUNT];
    uint32_t steps; /* a bit for each step that has to be tracked */
    bool reroots, replicated;

    VEC(davit_name) tick_with;
    davit_name tick_after;
};

/* `defaults`, which may be NULL, are checked values that replace those of `desc`. */
davit_status type_define(struct registry *registry, struct scope *scope,
                         const davit_component_desc *desc, const davit_value *defaults);
davit_status type_find(struct registry *registry, const struct viewer *viewer, const char *name,
                       struct type **type);

/* NULL if it has no field of that name. */
const struct field *type_field(const struct type *type, uint32_t key);
/* The error names the nearest field. */
davit_status type_find_field(struct base *base, const struct type *type, const char *name,
                             const struct field **field);
/* Resolves "Type.field". */
davit_status field_find(struct registry *registry, const struct viewer *viewer, const char *path,
                        struct type **type, const struct field **field);

static inline davit_field field_handle(const struct type *type, const struct field *field) {
    return (davit_field){(uint64_t)type->definition.symbol->id << 32 | field->name.key};
}

davit_value field_read(const struct field *field, const void *component);

static inline uint64_t field_hash(const struct base *base, const struct field *field,
                                  const void *bytes) {
    return kinds[field->kind].hash(base, &kinds[field->kind], bytes);
}

/* Checks keyed values against the type, and gives a converted copy for mem_free(). */
davit_status type_check_values(struct base *base, const struct type *type,
                               const davit_value *values, davit_value **checked);
/* The field that a checked value is for; NULL if it does not suit this version of the type. */
const struct field *type_take_value(struct base *base, const struct type *type,
                                    const davit_value *value, davit_value *converted);
/* Writes those that suit into bytes that are on no actor. */
void type_write_values(struct base *base, const struct type *type, const davit_value *values,
                       void *component);
/* Equal for components whose fields are equal. */
uint64_t type_fingerprint(const struct base *base, const struct type *type, const void *component);

#endif
