#include "manifest/declarations.h"

#include "base/map.h"
#include "base/names.h"
#include "base/order.h"
#include "base/values.h"

#include <string.h>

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

#define UNORDERED UINT32_MAX

static void read_class(struct reader *reader, const struct node *node, struct map *by_name,
                       struct declared_class *class) {
    *class = (struct declared_class){.node = node, .position = UNORDERED};
    davit_name name;
    class->name = read_key_name(reader, node, NOT_IN_DEFINED_NAME);
    if (class->name && reader_check(reader, node, name_intern(reader->base, node->key, &name)))
        reader_check(reader, node, map_put(reader->base, by_name, name.key, class));
    if (node->type == NODE_NULL ||
        !read_object(reader, node, DAVIT_NAMES("extends", "components", "replicated")))
        return;
    const struct node *extends = node_get(node, "extends");
    if (read_text(reader, extends, NULL)) class->extends = extends;
    class->replicated = read_bool(reader, node_get(node, "replicated"), false);
    const struct node *components = node_get(node, "components");
    if (read_object(reader, components, NULL)) class->components = components;
}

static struct declared_class *find_own(const struct base *base, const struct map *by_name,
                                       davit_name feature, const char *name) {
    const char *colon = strchr(name, ':');
    if (colon && name_lookup_part(base, name, (size_t)(colon - name)).key != feature.key)
        return NULL;
    return map_get(by_name, name_lookup(base, colon ? colon + 1 : name).key);
}

static const char *class_name_at(const void *line, uint32_t index) {
    return ((struct declared_class *const *)line)[index]->node->key;
}

/* Appends `class` and its ancestors that have no place yet, and then turns them round. */
static void order_line(struct reader *reader, struct declared_class *class,
                       struct declarations *declared) {
    struct declared_class **order = declared->classes;
    uint32_t first = declared->class_count;
    uint32_t end = first;
    for (; class && class->position == UNORDERED; class = class->parent) {
        class->position = end;
        order[end++] = class;
    }
    if (class && class->position >= first) {
        reader_check(reader, order[end - 1]->extends,
                     cycle_fail(reader->base, "classes", end - class->position, class_name_at,
                                order + class->position));
        order[end - 1]->extends = NULL;
    }
    for (uint32_t i = 0; i < (end - first) / 2; i++) {
        struct declared_class *swapped = order[first + i];
        order[first + i] = order[end - 1 - i];
        order[end - 1 - i] = swapped;
    }
    for (uint32_t i = first; i < end; i++) order[i]->position = i;
    declared->class_count = end;
}

void declare_classes(struct reader *reader, const struct node *classes, davit_name feature,
                     struct arena *arena, struct declarations *declared) {
    if (!read_object(reader, classes, NULL)) return;
    struct declared_class *listed = reader_alloc(reader, arena, classes->count, sizeof *listed);
    declared->classes = reader_alloc(reader, arena, classes->count, sizeof *declared->classes);
    if (!listed || !declared->classes) return;
    struct map by_name = {0};
    for (uint32_t i = 0; i < classes->count; i++)
        read_class(reader, &classes->items[i], &by_name, &listed[i]);
    for (uint32_t i = 0; i < classes->count; i++) {
        if (listed[i].extends)
            listed[i].parent = find_own(reader->base, &by_name, feature, listed[i].extends->text);
    }
    for (uint32_t i = 0; i < classes->count; i++) order_line(reader, &listed[i], declared);
    map_free(reader->base, &by_name);
}
