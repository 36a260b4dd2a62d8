#include "schema/type.h"

#include "base/hash.h"
#include "base/names.h"
#include "base/values.h"

#include <string.h>

enum { FEW_FIELDS = 8 };

static void type_clear(struct base *base, struct definition *definition) {
    struct type *type = (struct type *)definition;
    VEC_FREE(base, &type->fields);
    VEC_FREE(base, &type->tick_with);
    map_free(base, &type->by_name);
    mem_free(base, type->defaults);
}

const struct field *type_renamed_field(const struct type *type, davit_name old_type,
                                       davit_name old_field) {
    const struct renames *renames = old_field.key ? type->definition.contributor->renames : NULL;
    const struct rename *rename = renames_find(renames, type->definition.qualified, old_field);
    if (!rename) rename = renames_find(renames, old_type, old_field);
    return rename ? type_field(type, rename->to_field.key) : NULL;
}

bool type_converts(const struct type *type) {
    const struct definition *twin = definition_twin(&type->definition);
    const struct contributor *own = type->definition.contributor;
    return (twin && own->reload_phase == RELOAD_LEAVING ? twin->contributor : own)->is_saveable;
}

static davit_status write_initial(struct base *base, struct type *type, const struct field *field,
                                  const davit_field_desc *desc) {
    davit_value given = desc_initial(desc);
    uint64_t bytes[2];
    TRY(field_store(base, field, &given, CONVERT_GIVEN, bytes));
    memcpy(type->defaults + field->offset, bytes, field->width);
    return DAVIT_OK;
}

davit_status field_place(struct base *base, const davit_field_desc *desc, uint32_t size,
                         struct field *field) {
    *field = (struct field){
        .kind = desc->kind, .offset = desc->offset, .width = kind_of(desc->kind)->width};
    TRY(name_intern(base, desc->name, &field->name));
    if (strpbrk(name_text(base, field->name), ":."))
        return fail(base, DAVIT_INVALID, "its name has a ':' or a '.'");
    if (!field->width)
        return fail(base, DAVIT_WRONG_TYPE, "a field cannot be of kind %s", kind_name(desc->kind));
    if (desc->width && desc->width != field->width)
        return fail(base, DAVIT_SIZE_MISMATCH, "the member has %u bytes, but %s takes %u",
                    desc->width, kind_name(desc->kind), field->width);
    if ((uint64_t)field->offset + field->width > size)
        return fail(base, DAVIT_INVALID, "it lies outside the struct's %u bytes", size);
    return DAVIT_OK;
}

static davit_status add_field(struct base *base, struct type *type, const davit_field_desc *desc) {
    struct field field;
    TRY(field_place(base, desc, type->size, &field));
    if (type_field(type, field.name.key))
        return fail(base, DAVIT_DUPLICATE, "it is declared twice");

    field.transient = desc->flags & DAVIT_FIELD_TRANSIENT;
    field.replicated = !field.transient && ((desc->flags & DAVIT_FIELD_REPLICATED) ||
                                            (type->desc.flags & DAVIT_COMPONENT_REPLICATED));
    type->replicated = type->replicated || field.replicated;
    type->has_stored = type->has_stored || field_is_stored(&field);
    if (field.kind == DAVIT_KIND_LIST)
        TRY(shape_make(base, &type->definition.arena, desc->of, &field.item));
    TRY(write_initial(base, type, &field, desc));
    struct field *added = &type->fields.items[type->fields.count++];
    *added = field;
    return type->fields.capacity > FEW_FIELDS ? map_put(base, &type->by_name, field.name.key, added)
                                              : DAVIT_OK;
}

static davit_status add_fields(struct base *base, struct type *type, const davit_field_desc *list) {
    uint32_t count = field_descs_count(list);
    TRY(VEC_RESERVE(base, &type->fields, count));
    FIELD_DESCS_EACH(desc, list) {
        davit_status status = add_field(base, type, desc);
        if (status) return fail_within(base, status, "field '%s'", desc->name ? desc->name : "");
    }
    return DAVIT_OK;
}

static void set_steps(struct type *type) {
    const davit_component_desc *desc = &type->desc;
    const davit_lifecycle_callback start[STEP_COUNT] = {
        desc->created, desc->registered, desc->initialized, desc->activated, desc->begin_play};
    const davit_lifecycle_callback stop[STEP_COUNT] = {desc->destroyed, desc->unregistered,
                                                       desc->uninitialized, desc->deactivated,
                                                       desc->end_play};
    for (unsigned step = 0; step < STEP_COUNT; step++) {
        type->start[step] = start[step];
        type->stop[step] = stop[step];
        if (start[step] || stop[step]) type->steps |= 1U << step;
    }
    if (desc->post_load) type->steps |= 1U << STEP_CREATE;
    if (desc->flags & DAVIT_COMPONENT_MANUAL) type->steps |= 1U << STEP_ACTIVATE;
}

static davit_status type_fill(struct base *base, struct type *type,
                              const davit_component_desc *desc) {
    if (desc->struct_size > STRUCT_LIMIT)
        return fail(base, DAVIT_LIMIT, "it has %u bytes; the limit is %d", desc->struct_size,
                    STRUCT_LIMIT);
    if ((unsigned)desc->tick_group > DAVIT_POST_UPDATE)
        return fail(base, DAVIT_INVALID, "there is no tick group %u", (unsigned)desc->tick_group);
    TRY(seconds_to_time(base, "its tick's interval", desc->tick_interval, &(uint64_t){0}));
    type->desc = *desc;
    type->desc.name = type->desc.tick_after = NULL;
    type->desc.tick_with = NULL;
    type->desc.fields = NULL;
    type->size = desc->struct_size;
    type->reroots = desc->flags & DAVIT_COMPONENT_REROOTS;
    type->is_batched = desc->flags & DAVIT_COMPONENT_BATCHED;
    set_steps(type);
    type->definition.has_callbacks = type->steps || desc->changed;
    type->defaults = mem_alloc(base, type->size);
    if (!type->defaults) return DAVIT_NO_MEMORY;
    for (const char *const *with = desc->tick_with; with && *with; with++) {
        davit_name name;
        TRY(name_intern(base, *with, &name));
        TRY(VEC_PUSH(base, &type->tick_with, name));
    }
    if (type->tick_with.count >= DAVIT_TICK_COLUMNS)
        return fail(base, DAVIT_LIMIT, "a tick has at most %d columns", DAVIT_TICK_COLUMNS);
    if (desc->tick_after) TRY(name_intern(base, desc->tick_after, &type->tick_after));
    return add_fields(base, type, desc->fields);
}

/* A field that kept its name comes before one that is renamed to it. */
static void pair_fields(struct type *type, struct type *old) {
    VEC_EACH(field, &type->fields) {
        if (type_field(old, field->name.key)) field->twin = field->name;
    }
    VEC_EACH(before, &old->fields) {
        before->twin = type_field(type, before->name.key) ? before->name : (davit_name){0};
        struct field *renamed =
            (struct field *)type_renamed_field(type, old->definition.qualified, before->name);
        if (before->twin.key || !renamed || renamed->twin.key) continue;
        renamed->twin = before->name;
        before->twin = renamed->name;
    }
}

static void report_changed_kinds(struct base *base, const struct type *type,
                                 const struct type *old) {
    VEC_EACH(field, &type->fields) {
        const struct field *before = type_field(old, field->twin.key);
        if (!before || field_is_like(field, before)) continue;
        base_log(base, DAVIT_LOG_WARNING, DAVIT_WRONG_TYPE,
                 name_text(base, type->definition.contributor->name),
                 "%s.%s changed from %s to %s, so its values are not carried over",
                 name_text(base, type->definition.name), name_text(base, field->name),
                 kind_name(before->kind),
                 before->kind == field->kind ? "a list of another kind" : kind_name(field->kind));
    }
}

davit_status type_define(struct registry *registry, struct scope *scope,
                         const davit_component_desc *desc) {
    struct base *base = registry->ledger->base;
    struct type *type = mem_alloc(base, sizeof *type);
    if (!type) return DAVIT_NO_MEMORY;
    type->definition.clear = type_clear;
    davit_status status = type_fill(base, type, desc);
    if (status) {
        definition_free(base, &type->definition);
        return fail_within(base, status, "component type '%s'", desc->name ? desc->name : "");
    }
    TRY(registry_define(registry, scope, SYMBOL_TYPE, desc->name, &type->definition));
    struct type *old = (struct type *)definition_twin(&type->definition);
    if (old) pair_fields(type, old);
    if (old && !type_converts(type)) report_changed_kinds(base, type, old);
    return DAVIT_OK;
}

davit_status type_check_size(struct base *base, const struct type *type, size_t size) {
    if (size == type->size) return DAVIT_OK;
    return fail(base, DAVIT_SIZE_MISMATCH,
                "%s has %u bytes, but the caller was built with %zu; rebuild it",
                name_text(base, type->definition.qualified), type->size, size);
}

void type_refuse_field(struct base *base, const struct type *type, const char *name) {
    struct nearest nearest = {.wanted = name ? name : ""};
    VEC_EACH(known, &type->fields) nearest_offer(&nearest, name_text(base, known->name));
    error_set(base, "%s has no field '%s'%s", name_text(base, type->definition.name),
              nearest.wanted, nearest_hint(&nearest));
}

davit_status field_find(struct registry *registry, const struct viewer *viewer, const char *path,
                        struct type **type, const struct field **field) {
    struct base *base = registry->ledger->base;
    char name[2 * NAME_LIMIT + 2];
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (!dot || (size_t)(dot - path) >= sizeof name)
        return fail(base, DAVIT_INVALID, "expected Type.field, not '%s'", path ? path : "");
    memcpy(name, path, (size_t)(dot - path));
    name[dot - path] = '\0';
    TRY(type_find(registry, viewer, name, type));
    return type_find_field(base, *type, dot + 1, field);
}

/* A list is only tried, and stays as it was given. */
static davit_status check_value(struct base *base, const struct type *type, davit_value *value) {
    const struct field *field;
    TRY(type_find_field(base, type, value->key, &field));
    struct arena arena = {0};
    struct shape shape = field_shape(field);
    davit_value converted;
    davit_status status = shape_convert(base, &arena, &shape, value, CONVERT_GIVEN, &converted);
    arena_free(base, &arena);
    if (status)
        return fail_within(base, status, "%s.%s", name_text(base, type->definition.name),
                           value->key);
    converted.key = value->key;
    if (!field->item) *value = converted;
    return DAVIT_OK;
}

davit_status type_check_values(struct base *base, const struct type *type,
                               const davit_value *values, davit_value **checked) {
    davit_value *copy;
    TRY(values_copy(base, values, &copy));
    for (davit_value *value = copy; value->kind != DAVIT_KIND_NONE; value++) {
        davit_status status = check_value(base, type, value);
        if (!status) continue;
        mem_free(base, copy);
        return status;
    }
    *checked = copy;
    return DAVIT_OK;
}

static const struct field *field_now(const struct type *type, davit_name name) {
    return type_field_of(type, (davit_field){name.key});
}

/* By a name from this version, an earlier one or, in a reload, the other one. */
static const struct field *field_for_value(const struct type *type, davit_name name) {
    const struct field *field = field_now(type, name);
    const struct type *twin = (struct type *)definition_twin(&type->definition);
    if (field || !twin) return field;
    field = field_now(twin, name);
    return field ? type_field(type, field->twin.key) : NULL;
}

davit_status type_take_value(struct base *base, const struct type *type, const davit_value *value,
                             const struct field **field, uint64_t bytes[2]) {
    *field = field_for_value(type, name_lookup(base, value->key));
    if (!*field) return DAVIT_OK;
    davit_status status = field_store(base, *field, value, CONVERT_CHECKED, bytes);
    if (status && status != DAVIT_NO_MEMORY && type_converts(type)) {
        memcpy(bytes, type->defaults + (*field)->offset, (*field)->width);
        status = field_store(base, *field, value, CONVERT_EXACT, bytes);
    }
    if (status) *field = NULL;
    return status == DAVIT_NO_MEMORY ? status : DAVIT_OK;
}

davit_status type_write_values(struct base *base, const struct type *type,
                               const davit_value *values, void *component) {
    DAVIT_VALUE_EACH(value, values) {
        const struct field *field;
        uint64_t bytes[2];
        TRY(type_take_value(base, type, value, &field, bytes));
        if (field) memcpy((char *)component + field->offset, bytes, field->width);
    }
    return DAVIT_OK;
}

uint64_t type_fingerprint(const struct base *base, const struct type *type, const void *component) {
    uint64_t hash = 0;
    VEC_EACH(field, &type->fields)
        hash = hash_pair(hash, field_hash(base, field, (const char *)component + field->offset));
    return hash;
}
