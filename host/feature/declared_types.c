/* A manifest's "components". */
#include "base/names.h"
#include "base/values.h"
#include "feature/manifest.h"
#include "world/type.h"

static davit_kind read_kind(struct reader *reader, const struct node *node) {
    const char *names[DAVIT_KIND_ACTOR + 1] = {0};
    for (unsigned kind = DAVIT_KIND_BOOL; kind <= DAVIT_KIND_ACTOR; kind++)
        names[kind - DAVIT_KIND_BOOL] = kind_name((davit_kind)kind);
    int index = read_choice(reader, node, "field type", names);
    return index < 0 ? DAVIT_KIND_NONE : (davit_kind)(DAVIT_KIND_BOOL + index);
}

static void set_initial(const struct base *base, davit_field_desc *field,
                        const davit_value *value) {
    if (field->kind == DAVIT_KIND_VEC2 || field->kind == DAVIT_KIND_VEC3) {
        field->initial = value->as.vec3.x;
        field->initial_y = value->as.vec3.y;
        field->initial_z = value->as.vec3.z;
    } else if (field->kind == DAVIT_KIND_NAME) {
        field->initial_name = value->as.name.key ? name_text(base, value->as.name) : NULL;
    } else if (field->kind != DAVIT_KIND_U64) {
        field->initial = davit_value_number(value, 0);
    }
}

static bool read_field_desc(struct reader *reader, const struct node *node, davit_field_desc *field,
                            davit_value *initial) {
    *field = (davit_field_desc){.size = sizeof *field};
    field->name = read_key_name(reader, node, NOT_IN_DEFINED_NAME);
    if (!read_object(reader, node, DAVIT_NAMES("type", "default", "transient", "replicated")))
        return false;
    if (read_bool(reader, node_get(node, "transient"), false))
        field->flags |= DAVIT_FIELD_TRANSIENT;
    if (read_bool(reader, node_get(node, "replicated"), false))
        field->flags |= DAVIT_FIELD_REPLICATED;
    field->kind = read_kind(reader, read_required(reader, node, "type"));
    field->width = kind_width(field->kind);
    if (field->kind == DAVIT_KIND_NONE || !field->name) return false;
    if (read_value(reader, node_get(node, "default"), field->kind, NULL, initial))
        set_initial(reader->base, field, initial);
    initial->key = field->name;
    return true;
}

static uint32_t kind_alignment(davit_kind kind) {
    bool has_parts = kind == DAVIT_KIND_VEC2 || kind == DAVIT_KIND_VEC3 || kind == DAVIT_KIND_NAME;
    return has_parts ? (uint32_t)sizeof(uint32_t) : kind_width(kind);
}

static uint32_t round_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

/* The fields lie as a C struct's would, so that a plugin can read the component as one. */
static void declare_type(struct reader *reader, const struct node *node, struct arena *arena,
                         struct declared_type *type) {
    *type = (struct declared_type){.node = node, .desc.size = sizeof type->desc};
    type->desc.name = read_key_name(reader, node, NOT_IN_DEFINED_NAME);
    if (node->type != NODE_NULL && !read_object(reader, node, NULL)) return;
    davit_field_desc *next = reader_alloc(reader, arena, node->count + 1, sizeof *next);
    type->desc.fields = next;
    uint32_t size = 0;
    uint32_t widest = 1;
    uint32_t exact_count = 0;
    for (uint32_t i = 0; next && i < node->count && !reader_is_spent(reader); i++) {
        davit_field_desc field;
        davit_value initial;
        if (!read_field_desc(reader, &node->items[i], &field, &initial)) continue;
        uint32_t alignment = kind_alignment(field.kind);
        if (alignment > widest) widest = alignment;
        field.offset = round_up(size, alignment);
        size = field.offset + field.width;
        *next++ = field;

        if (field.kind != DAVIT_KIND_U64 || !initial.as.u64) continue;
        if (!type->exact)
            type->exact = reader_alloc(reader, arena, node->count + 1, sizeof initial);
        if (type->exact) type->exact[exact_count++] = initial;
    }
    type->desc.struct_size = round_up(size, widest);
}

void declare_types(struct reader *reader, const struct node *components, struct arena *arena,
                   struct declarations *declared) {
    if (!read_object(reader, components, NULL)) return;
    declared->types = reader_alloc(reader, arena, components->count, sizeof *declared->types);
    if (!declared->types) return;
    for (uint32_t i = 0; i < components->count && !reader_is_spent(reader); i++)
        declare_type(reader, &components->items[i], arena,
                     &declared->types[declared->type_count++]);
}

static davit_status define_type(const struct declared_type *declared, struct registry *registry,
                                struct scope *scope) {
    TRY(type_define(registry, scope, &declared->desc));
    if (!declared->exact) return DAVIT_OK;
    struct viewer viewer = {.code = scope->origin->code, .holder = scope->origin->holder};
    struct type *type = NULL;
    TRY(type_find(registry, &viewer, declared->desc.name, &type));
    type_write_values(registry->ledger->base, type, declared->exact, type->defaults);
    return DAVIT_OK;
}

davit_status manifest_define_types(struct report *report, const struct manifest *manifest,
                                   struct registry *registry, struct scope *scope) {
    struct reader reader;
    reader_init(&reader, report, manifest->document);
    for (uint32_t i = 0; i < manifest->declared.type_count && !reader_is_spent(&reader); i++) {
        const struct declared_type *type = &manifest->declared.types[i];
        if (type->desc.name)
            reader_check_key(&reader, type->node, define_type(type, registry, scope));
    }
    return reader_finish(&reader);
}
