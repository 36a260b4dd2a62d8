/* Component types, and their fields. */
#ifndef DAVIT_SCHEMA_TYPE_H
#define DAVIT_SCHEMA_TYPE_H

#include "base/names.h"
#include "schema/field.h"
#include "schema/registry.h"

/* The stages that a component goes through, in order, and back in reverse. */
enum step { STEP_CREATE, STEP_REGISTER, STEP_INITIALIZE, STEP_ACTIVATE, STEP_PLAY, STEP_COUNT };

enum { STRUCT_LIMIT = 1 << 20 };

struct type {
    struct definition definition;
    davit_component_desc desc; /* with its strings and lists cleared */
    uint32_t size;
    VEC(struct field) fields;
    struct map by_name; /* of its fields, if it has many */
    unsigned char *defaults;

    davit_lifecycle_callback start[STEP_COUNT], stop[STEP_COUNT];
    uint32_t steps; /* a bit for each step that has to be tracked */
    bool reroots, replicated, is_batched;
    bool has_stored; /* a text or a list field */

    VEC(davit_name) tick_with;
    davit_name tick_after;
};

/* Checks and takes the name, kind and place of a field in a struct of `size` bytes. */
davit_status field_place(struct base *base, const davit_field_desc *desc, uint32_t size,
                         struct field *field);

davit_status type_define(struct registry *registry, struct scope *scope,
                         const davit_component_desc *desc);

static inline davit_status type_find(struct registry *registry, const struct viewer *viewer,
                                     const char *name, struct type **type) {
    struct definition *found;
    davit_status status = registry_find(registry, viewer, SYMBOL_TYPE, name, &found);
    *type = (struct type *)found;
    return status;
}

/* Refuses a caller that was built with a struct of another size. */
davit_status type_check_size(struct base *base, const struct type *type, size_t size);

static inline bool type_starts_active(const struct type *type) {
    return !(type->desc.flags & DAVIT_COMPONENT_MANUAL);
}

/* NULL if it has no field of that name. */
static inline const struct field *type_field(const struct type *type, uint32_t key) {
    if (type->by_name.count) return key ? map_get(&type->by_name, key) : NULL;
    VEC_EACH(field, &type->fields) {
        if (field->name.key == key) return field;
    }
    return NULL;
}

/* The field that its feature's renames lead to from an old one, or NULL; see migrate_field(). */
const struct field *type_renamed_field(const struct type *type, davit_name old_type,
                                       davit_name old_field);
/* The field that a handle stands for in this version, or NULL. */
static inline const struct field *type_field_of(const struct type *type, davit_field handle) {
    const struct field *field = type_field(type, (uint32_t)handle.id);
    return field ? field
                 : type_renamed_field(type, type->definition.qualified,
                                      (davit_name){.key = (uint32_t)handle.id});
}

/* Whether values of other kinds are converted for it. In a reload, the arriving version decides. */
bool type_converts(const struct type *type);
COLD void type_refuse_field(struct base *base, const struct type *type, const char *name);

/* The error names the nearest field. */
static inline davit_status type_find_field(struct base *base, const struct type *type,
                                           const char *name, const struct field **field) {
    *field = type_field(type, name_lookup(base, name).key);
    if (*field) return DAVIT_OK;
    type_refuse_field(base, type, name);
    return DAVIT_UNKNOWN_NAME;
}

/* Resolves "Type.field". */
davit_status field_find(struct registry *registry, const struct viewer *viewer, const char *path,
                        struct type **type, const struct field **field);

static inline davit_field field_handle(const struct type *type, const struct field *field) {
    return (davit_field){(uint64_t)type->definition.symbol->id << 32 | field->name.key};
}

/* Checks keyed values against the type, and gives a converted copy for mem_free(). */
davit_status type_check_values(struct base *base, const struct type *type,
                               const davit_value *values, davit_value **checked);
/* Gives the field that a checked value is for, and its bytes; or NULL if the value does not suit
 * this version of the type. It may have been checked against another, so renames and conversions
 * apply. It fails only for memory. */
davit_status type_take_value(struct base *base, const struct type *type, const davit_value *value,
                             const struct field **field, uint64_t bytes[2]);
/* Writes those that suit into bytes that are on no actor. */
davit_status type_write_values(struct base *base, const struct type *type,
                               const davit_value *values, void *component);
/* Equal for components whose fields are equal. */
uint64_t type_fingerprint(const struct base *base, const struct type *type, const void *component);

#endif
