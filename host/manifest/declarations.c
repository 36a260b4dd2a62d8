/* The component types, classes and events that a manifest declares: reading them, and defining
 * them. */
#include "base/map.h"
#include "base/names.h"
#include "base/order.h"
#include "manifest/manifest.h"
#include "schema/class.h"
#include "schema/event_type.h"
#include "json/components.h"

struct declared_class {
    const struct node *node;
    const char *name;                        /* NULL if it is no name */
    const struct node *extends, *components; /* or NULL */
    struct declared_class *parent;           /* if that is declared here too */
    bool replicated;
    struct order_node in_order;
};

static davit_kind read_kind(struct reader *reader, const struct node *node) {
    const char *names[KIND_COUNT + 1] = {0};
    davit_kind listed[KIND_COUNT];
    size_t count = 0;
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        listed[count] = kind;
        if (kinds[kind].width) names[count++] = kinds[kind].name;
    }
    int index = read_choice(reader, node, "field type", names);
    return index < 0 ? DAVIT_KIND_NONE : listed[index];
}

static bool read_type(struct reader *reader, const struct node *node, struct arena *arena,
                      davit_field_desc *field);

/* A member is a kind, or is written as a field is. */
static bool read_member(struct reader *reader, const struct node *node, struct arena *arena,
                        const char *const *keys, davit_field_desc *member) {
    if (node->type == NODE_OBJECT)
        return read_object(reader, node, keys) && read_type(reader, node, arena, member);
    member->kind = read_kind(reader, node);
    if (member->kind != DAVIT_KIND_LIST) return member->kind != DAVIT_KIND_NONE;
    reader_fail(
        reader, node, DAVIT_MISSING_KEY,
        "a list has to say what its items are, as in {\"type\": \"list\", \"of\": \"i32\"}");
    return false;
}

/* No member can be just "list", so {"type": "list"} is no record. */
static bool is_record(const struct node *of) {
    const struct node *type = node_get(of, "type");
    return of->type == NODE_OBJECT && !(type && type->text && davit_text_equal(type->text, "list"));
}

static const davit_field_desc *read_items(struct reader *reader, const struct node *of,
                                          struct arena *arena) {
    if (!of) return NULL;
    uint32_t count = is_record(of) ? of->count : 1;
    davit_field_desc *descs = reader_alloc(reader, arena, count + 1, sizeof *descs);
    bool good = descs;
    for (uint32_t i = 0; descs && i < count && !reader_is_spent(reader); i++) {
        descs[i].size = sizeof *descs;
        if (!is_record(of))
            return read_member(reader, of, arena, DAVIT_NAMES("type", "of"), descs) ? descs : NULL;
        descs[i].name = read_key_name(reader, &of->items[i], NOT_IN_DEFINED_NAME);
        if (!read_member(reader, &of->items[i], arena, DAVIT_NAMES("type", "of", "default"),
                         &descs[i]) ||
            !descs[i].name)
            good = false;
    }
    return good && !reader_is_spent(reader) ? descs : NULL;
}

/* Reads "type", "of" and "default". */
static bool read_type(struct reader *reader, const struct node *node, struct arena *arena,
                      davit_field_desc *field) {
    const struct node *of = node_get(node, "of");
    struct shape shape = {.kind = read_kind(reader, read_required(reader, node, "type"))};
    field->kind = shape.kind;
    if (shape.kind == DAVIT_KIND_NONE) return false;
    if (shape.kind == DAVIT_KIND_LIST) {
        field->of = read_items(reader, read_required(reader, node, "of"), arena);
        if (!field->of ||
            !reader_check(reader, of, shape_make(reader->base, arena, field->of, &shape.item)))
            return false;
    } else if (of) {
        reader_check_key(reader, of,
                         fail(reader->base, DAVIT_UNKNOWN_KEY, "only a list has \"of\""));
    }
    davit_value initial;
    if (read_shaped(&(struct value_reader){.reader = reader, .arena = arena},
                    node_get(node, "default"), &shape, &initial))
        desc_set_initial(reader->base, field, &initial);
    return true;
}

static bool read_field_desc(struct reader *reader, const struct node *node, struct arena *arena,
                            davit_field_desc *field) {
    *field = (davit_field_desc){.size = sizeof *field};
    field->name = read_key_name(reader, node, NOT_IN_DEFINED_NAME);
    if (!read_object(reader, node, DAVIT_NAMES("type", "of", "default", "transient", "replicated")))
        return false;
    if (read_bool(reader, node_get(node, "transient"), false))
        field->flags |= DAVIT_FIELD_TRANSIENT;
    if (read_bool(reader, node_get(node, "replicated"), false))
        field->flags |= DAVIT_FIELD_REPLICATED;
    bool good = read_type(reader, node, arena, field);
    field->width = kind_of(field->kind)->width;
    return good && field->name;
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
    for (uint32_t i = 0; next && i < node->count && !reader_is_spent(reader); i++) {
        davit_field_desc field;
        if (!read_field_desc(reader, &node->items[i], arena, &field)) continue;
        uint32_t alignment = kind_of(field.kind)->alignment;
        if (alignment > widest) widest = alignment;
        field.offset = round_up(size, alignment);
        size = field.offset + field.width;
        *next++ = field;
    }
    type->desc.struct_size = round_up(size, widest);
}

void declare_types(struct reader *reader, const struct node *components,
                   struct manifest *manifest) {
    struct arena *arena = &manifest->document->arena;
    struct declarations *declared = &manifest->declared;
    if (!read_object(reader, components, NULL)) return;
    declared->types = reader_alloc(reader, arena, components->count, sizeof *declared->types);
    if (!declared->types) return;
    for (uint32_t i = 0; i < components->count && !reader_is_spent(reader); i++)
        declare_type(reader, &components->items[i], arena,
                     &declared->types[declared->type_count++]);
}

static void read_class(struct reader *reader, const struct node *node, struct map *by_name,
                       struct declared_class *class) {
    *class = (struct declared_class){.node = node};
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

static struct declared_class *class_of(const struct order_node *node) {
    return CONTAINER_OF(node, struct declared_class, in_order);
}

static struct order_node *parent_class(const struct order *order, const struct order_node *node) {
    (void)order;
    return node->parent || !class_of(node)->parent ? NULL : &class_of(node)->parent->in_order;
}

static const char *class_name_at(const void *first, uint32_t index) {
    const struct order_node *at = first;
    while (index--) at = at->parent;
    return class_of(at)->node->key;
}

static void refuse_cycle(const struct order *order, struct order_node *first,
                         struct order_node *last) {
    struct reader *reader = order->user;
    uint32_t length = 1;
    for (const struct order_node *at = first; at != last; at = at->parent) length++;
    reader_check(reader, class_of(last)->extends,
                 cycle_fail(reader->base, "classes", length, class_name_at, first));
    class_of(last)->extends = NULL;
}

void declare_classes(struct reader *reader, const struct node *classes, struct manifest *manifest) {
    struct arena *arena = &manifest->document->arena;
    struct declarations *declared = &manifest->declared;
    if (!read_object(reader, classes, NULL)) return;
    struct declared_class *listed = reader_alloc(reader, arena, classes->count, sizeof *listed);
    declared->classes = reader_alloc(reader, arena, classes->count, sizeof *declared->classes);
    if (!listed || !declared->classes) return;
    struct map by_name = {0};
    for (uint32_t i = 0; i < classes->count; i++)
        read_class(reader, &classes->items[i], &by_name, &listed[i]);
    for (uint32_t i = 0; i < classes->count; i++) {
        if (listed[i].extends)
            listed[i].parent =
                find_own(reader->base, &by_name, manifest->name, listed[i].extends->text);
    }
    struct order order = {
        .pass = 1, .next_parent = parent_class, .cycle = refuse_cycle, .user = reader};
    for (uint32_t i = 0; i < classes->count; i++) order_add(&order, &listed[i].in_order);
    ORDER_EACH(struct declared_class, class, &order, in_order)
        declared->classes[declared->class_count++] = class;
    map_free(reader->base, &by_name);
}

davit_status manifest_define_types(struct report *report, const struct manifest *manifest,
                                   struct registry *registry, struct scope *scope) {
    struct reader reader;
    reader_init(&reader, report, manifest->document);
    for (uint32_t i = 0; i < manifest->declared.type_count && !reader_is_spent(&reader); i++) {
        const struct declared_type *type = &manifest->declared.types[i];
        if (type->desc.name)
            reader_check_key(&reader, type->node, type_define(registry, scope, &type->desc));
    }
    return reader_finish(&reader);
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

struct declared_event {
    const struct node *node;
    davit_event_desc desc;
};

static const davit_field_desc *read_payload(struct reader *reader, const struct node *node,
                                            struct arena *arena) {
    if (!read_object(reader, node, NULL)) return NULL;
    davit_field_desc *fields = reader_alloc(reader, arena, node->count + 1, sizeof *fields);
    davit_field_desc *next = fields;
    for (uint32_t i = 0; fields && i < node->count && !reader_is_spent(reader); i++) {
        davit_field_desc field = {.size = sizeof field};
        field.name = read_key_name(reader, &node->items[i], NOT_IN_EVENT_FIELD);
        if (read_member(reader, &node->items[i], arena, DAVIT_NAMES("type", "of", "default"),
                        &field) &&
            field.name)
            *next++ = field;
    }
    return fields;
}

static void declare_event(struct reader *reader, const struct node *node, struct arena *arena,
                          struct declared_event *event) {
    *event = (struct declared_event){.node = node, .desc.size = sizeof event->desc};
    event->desc.name = read_key_name(reader, node, NOT_IN_EVENT_NAME);
    if (node->type == NODE_NULL || !read_object(reader, node, DAVIT_NAMES("fields", "from")))
        return;
    int from = read_choice(reader, node_get(node, "from"), "role", DAVIT_NAMES("server", "client"));
    if (from >= 0) event->desc.from = from ? DAVIT_CLIENT : DAVIT_SERVER;
    event->desc.fields = read_payload(reader, node_get(node, "fields"), arena);
}

void declare_events(struct reader *reader, const struct node *events, struct manifest *manifest) {
    struct arena *arena = &manifest->document->arena;
    struct declarations *declared = &manifest->declared;
    if (!read_object(reader, events, NULL)) return;
    declared->events = reader_alloc(reader, arena, events->count, sizeof *declared->events);
    for (uint32_t i = 0; declared->events && i < events->count && !reader_is_spent(reader); i++)
        declare_event(reader, &events->items[i], arena, &declared->events[declared->event_count++]);
}

davit_status manifest_define_events(struct report *report, const struct manifest *manifest,
                                    struct registry *registry, struct scope *scope) {
    struct reader reader;
    reader_init(&reader, report, manifest->document);
    for (uint32_t i = 0; i < manifest->declared.event_count && !reader_is_spent(&reader); i++) {
        const struct declared_event *event = &manifest->declared.events[i];
        if (event->desc.name)
            reader_check_key(&reader, event->node,
                             event_type_define(registry, scope, &event->desc));
    }
    return reader_finish(&reader);
}
