/* The component types, classes, events and settings that a manifest declares: reading them, and
 * defining them. */
#include "base/map.h"
#include "base/names.h"
#include "base/order.h"
#include "manifest/manifest.h"
#include "schema/class.h"
#include "schema/event_type.h"
#include "schema/setting_type.h"
#include "json/components.h"

struct declared_class {
    const struct node *node;
    const char *name;                        /* NULL if it is no name */
    const struct node *extends, *components; /* or NULL */
    struct declared_class *parent;           /* if that is declared here too */
    bool replicated;
    struct order_node in_order;
};

static bool is_field_kind(davit_kind kind) {
    return kinds[kind].width;
}

static davit_kind read_kind(struct reader *reader, const struct node *node, const char *what,
                            bool (*is_allowed)(davit_kind kind)) {
    const char *names[KIND_COUNT + 1] = {0};
    davit_kind listed[KIND_COUNT];
    size_t count = 0;
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        listed[count] = kind;
        if (is_allowed(kind)) names[count++] = kinds[kind].name;
    }
    int index = read_choice(reader, node, what, names);
    return index < 0 ? DAVIT_KIND_NONE : listed[index];
}

static bool read_type(struct reader *reader, const struct node *node, struct arena *arena,
                      davit_field_desc *field);

/* A member is a kind, or is written as a field is. */
static bool read_member(struct reader *reader, const struct node *node, struct arena *arena,
                        const char *const *keys, davit_field_desc *member) {
    if (node->type == NODE_OBJECT)
        return read_object(reader, node, keys) && read_type(reader, node, arena, member);
    member->kind = read_kind(reader, node, "field type", is_field_kind);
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
    field->kind =
        read_kind(reader, read_required(reader, node, "type"), "field type", is_field_kind);
    struct shape shape = {.kind = field->kind};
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
                         struct declared *type) {
    type->as.type = (davit_component_desc){.size = sizeof type->as.type};
    type->as.type.name = read_key_name(reader, node, NOT_IN_DEFINED_NAME);
    type->can_define = type->as.type.name != NULL;
    if (node->type != NODE_NULL && !read_object(reader, node, NULL)) return;
    davit_field_desc *next = reader_alloc(reader, arena, node->count + 1, sizeof *next);
    type->as.type.fields = next;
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
    type->as.type.struct_size = round_up(size, widest);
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
    reader_check(
        reader, class_of(last)->extends,
        cycle_fail(reader->base, "classes", cycle_length(first, last), class_name_at, first));
    class_of(last)->extends = NULL;
}

static void declare_classes(struct reader *reader, const struct node *classes,
                            struct manifest *manifest) {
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
                          struct declared *event) {
    event->as.event = (davit_event_desc){.size = sizeof event->as.event};
    event->as.event.name = read_key_name(reader, node, NOT_IN_EVENT_NAME);
    event->can_define = event->as.event.name != NULL;
    if (node->type == NODE_NULL || !read_object(reader, node, DAVIT_NAMES("fields", "from")))
        return;
    int from = read_choice(reader, node_get(node, "from"), "role", DAVIT_NAMES("server", "client"));
    if (from >= 0) event->as.event.from = from ? DAVIT_CLIENT : DAVIT_SERVER;
    event->as.event.fields = read_payload(reader, node_get(node, "fields"), arena);
}

static const char *const *read_choices(struct reader *reader, const struct node *list,
                                       struct arena *arena) {
    uint32_t count = node_list_count(list);
    const char **choices = list ? reader_alloc(reader, arena, count + 1, sizeof *choices) : NULL;
    for (uint32_t i = 0; choices && i < count && !reader_is_spent(reader); i++)
        choices[i] = read_name(reader, node_list_at(list, i), "");
    return choices;
}

/* Of no kind if it is absent. */
static davit_value read_given(struct reader *reader, const struct node *node, davit_kind kind) {
    davit_value value;
    return read_value(reader, node, kind, NULL, &value) ? value : (davit_value){0};
}

static void read_setting(struct reader *reader, const struct node *node, struct arena *arena,
                         davit_setting_desc *desc) {
    desc->name = read_key_name(reader, node, NOT_IN_SETTING_NAME);
    if (!read_object(reader, node,
                     DAVIT_NAMES("type", "default", "min", "max", "choices", "description")))
        return;
    desc->description = read_text(reader, node_get(node, "description"), NULL);
    desc->choices = read_choices(reader, node_get(node, "choices"), arena);
    desc->kind = read_kind(reader, read_required(reader, node, "type"), "setting type",
                           setting_kind_is_value);
    if (!desc->kind) return;
    davit_kind bound = kind_is_number(desc->kind) ? desc->kind : DAVIT_KIND_F64;
    desc->min = read_given(reader, node_get(node, "min"), bound);
    desc->max = read_given(reader, node_get(node, "max"), bound);
    desc->initial = read_given(reader, node_get(node, "default"), desc->kind);
}

static void declare_setting(struct reader *reader, const struct node *node, struct arena *arena,
                            struct declared *setting) {
    uint32_t faults = reader->faults;
    read_setting(reader, node, arena, &setting->as.setting);
    setting->can_define = setting->as.setting.name && reader->faults == faults;
}

static struct declared_list
declare_each(struct reader *reader, const struct node *object, struct arena *arena,
             void (*declare)(struct reader *reader, const struct node *node, struct arena *arena,
                             struct declared *declared)) {
    struct declared_list list = {0};
    if (!read_object(reader, object, NULL)) return list;
    list.items = reader_alloc(reader, arena, object->count, sizeof *list.items);
    for (; list.items && list.count < object->count && !reader_is_spent(reader); list.count++) {
        list.items[list.count].node = &object->items[list.count];
        declare(reader, &object->items[list.count], arena, &list.items[list.count]);
    }
    return list;
}

void declare_definitions(struct reader *reader, struct manifest *manifest) {
    const struct node *root = &manifest->document->root;
    struct arena *arena = &manifest->document->arena;
    struct declarations *declared = &manifest->declared;
    declared->types = declare_each(reader, node_get(root, "components"), arena, declare_type);
    declare_classes(reader, node_get(root, "classes"), manifest);
    declared->events = declare_each(reader, node_get(root, "events"), arena, declare_event);
    declared->settings = declare_each(reader, node_get(root, "settings"), arena, declare_setting);
}

static davit_status define(struct registry *registry, struct scope *scope, enum symbol_kind kind,
                           const struct declared *declared) {
    if (kind == SYMBOL_TYPE) return type_define(registry, scope, &declared->as.type);
    if (kind == SYMBOL_EVENT) return event_type_define(registry, scope, &declared->as.event);
    return setting_type_define(registry, scope, &declared->as.setting, NULL);
}

static davit_status define_each(struct report *report, const struct manifest *manifest,
                                struct registry *registry, struct scope *scope,
                                enum symbol_kind kind, const struct declared_list *list) {
    struct reader reader;
    reader_init(&reader, report, manifest->document);
    VEC_EACH(declared, list) {
        if (declared->can_define && !reader_is_spent(&reader))
            reader_check_key(&reader, declared->node, define(registry, scope, kind, declared));
    }
    return reader_finish(&reader);
}

davit_status manifest_define_types(struct report *report, const struct manifest *manifest,
                                   struct registry *registry, struct scope *scope) {
    return define_each(report, manifest, registry, scope, SYMBOL_TYPE, &manifest->declared.types);
}

davit_status manifest_define_events(struct report *report, const struct manifest *manifest,
                                    struct registry *registry, struct scope *scope) {
    return define_each(report, manifest, registry, scope, SYMBOL_EVENT, &manifest->declared.events);
}

davit_status manifest_define_settings(struct report *report, const struct manifest *manifest,
                                      struct registry *registry, struct scope *scope) {
    return define_each(report, manifest, registry, scope, SYMBOL_SETTING,
                       &manifest->declared.settings);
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
