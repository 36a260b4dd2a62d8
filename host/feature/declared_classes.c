/* A manifest's "classes". */
#include "base/names.h"
#include "document/components.h"
#include "feature/cycle.h"
#include "feature/manifest.h"
#include "world/class.h"

#include <string.h>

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

/* A class with a fault in its parts is still defined, without them, so that its subclasses are
 * checked and are not blamed for it. */
static void define_class(const struct lookup *lookup, const struct declared_class *class,
                         struct scope *scope) {
    davit_class_desc desc = {.size = sizeof desc, .name = class->name};
    if (class->replicated) desc.flags = DAVIT_CLASS_REPLICATED;
    const struct definition *parent = read_definition(lookup, class->extends, SYMBOL_CLASS);
    if (parent) desc.extends = name_text(lookup->reader->base, parent->qualified);
    desc.components = read_components(lookup, class->components);
    if (!class->name) return;
    reader_check_key(lookup->reader, class->node,
                     class_define(lookup->registry, scope, &desc, false, NULL));
}

davit_status manifest_define_classes(struct report *report, const struct manifest *manifest,
                                     struct registry *registry, struct scope *scope) {
    struct reader reader;
    reader_init(&reader, report, manifest->document);
    struct viewer viewer = {.code = scope->origin->code, .holder = scope->origin->holder};
    struct arena arena = {0};
    struct lookup lookup = {
        .reader = &reader, .registry = registry, .viewer = &viewer, .arena = &arena};
    for (uint32_t i = 0; i < manifest->declared.class_count && !reader_is_spent(&reader); i++) {
        define_class(&lookup, manifest->declared.classes[i], scope);
        arena_free(reader.base, &arena);
    }
    return reader_finish(&reader);
}
