/* The records of classes, component types and declared events. */
#include "base/names.h"
#include "inspect/answer.h"
#include "schema/event_type.h"

typedef const davit_value *describer(struct answer *answer, const struct definition *definition);

static davit_value name_value(const struct answer *answer, const char *key, davit_name name) {
    return davit_value_text(key, name_text(answer->base, name));
}

/* The keys that a class and a type start with. */
#define IDENTITY(answer, definition)                                                               \
    davit_value_text("name", answer_display(answer, definition)),                                  \
        name_value(answer, "qualified", (definition)->qualified),                                  \
        name_value(answer, "feature", (definition)->contributor->name),                            \
        davit_value_u64("id", (definition)->symbol->id)
#define KIND(kind)                                                                                 \
    davit_value_text("kind", kind_name(kind)), davit_value_i32("kind_id", (int)(kind))

static const davit_value *describe_class(struct answer *answer,
                                         const struct definition *definition) {
    const struct class *class = (const struct class *)definition;
    davit_value *components = answer_list(answer, class->components.count);
    for (uint32_t i = 0; components && i < class->components.count; i++) {
        const struct class_component *own = &class->components.items[i];
        components[i] = list_value(answer_display(answer, &own->type->definition), own->values);
    }
    const char *parent = class->parent ? answer_display(answer, &class->parent->definition) : NULL;
    return RECORD(answer, IDENTITY(answer, definition), davit_value_text("extends", parent),
                  davit_value_bool("replicated", class->replicated),
                  list_value("components", components));
}

static davit_value describe_items(struct answer *answer, const struct shape *item);

/* NOLINTNEXTLINE(misc-no-recursion): lists nest only so deep. */
static davit_value describe_members(struct answer *answer, const struct shape *record) {
    davit_value *list = answer_list(answer, record->member_count);
    for (uint32_t i = 0; list && i < record->member_count; i++) {
        const struct shape *member = &record->members[i];
        list[i] = list_value(NULL, RECORD(answer, davit_value_text("name", member->initial.key),
                                          KIND(member->kind), describe_items(answer, member->item),
                                          value_keyed("default", member->initial)));
    }
    return list_value("fields", list);
}

/* `item` is NULL for what is no list. */
/* NOLINTNEXTLINE(misc-no-recursion): lists nest only so deep. */
static davit_value describe_items(struct answer *answer, const struct shape *item) {
    if (!item) return (davit_value){0};
    davit_value inside = item->kind == DAVIT_KIND_RECORD ? describe_members(answer, item)
                                                         : describe_items(answer, item->item);
    return list_value("of", RECORD(answer, KIND(item->kind), inside));
}

static const davit_value *describe_field(struct answer *answer, const struct type *type,
                                         const struct field *field) {
    return RECORD(
        answer, name_value(answer, "name", field->name), KIND(field->kind),
        describe_items(answer, field->item), davit_value_u64("id", field_handle(type, field).id),
        value_keyed("default", field_load(answer->base, field, type->defaults + field->offset)),
        davit_value_bool("transient", field->transient),
        davit_value_bool("replicated", field->replicated),
        davit_value_u64("offset", field->offset));
}

static const davit_value *describe_type(struct answer *answer,
                                        const struct definition *definition) {
    const struct type *type = (const struct type *)definition;
    davit_value *fields = answer_list(answer, type->fields.count);
    for (uint32_t i = 0; fields && i < type->fields.count; i++)
        fields[i] = list_value(NULL, describe_field(answer, type, &type->fields.items[i]));
    return RECORD(answer, IDENTITY(answer, definition), davit_value_u64("size", type->size),
                  davit_value_bool("manual", type->desc.flags & DAVIT_COMPONENT_MANUAL),
                  davit_value_bool("reroots", type->reroots), list_value("fields", fields));
}

static const davit_value *describe_event(struct answer *answer,
                                         const struct definition *definition) {
    static const char *const senders[] = {[DAVIT_SERVER] = "server", [DAVIT_CLIENT] = "client"};
    const struct event_type *event = (const struct event_type *)definition;
    return RECORD(answer, name_value(answer, "name", definition->name),
                  name_value(answer, "qualified", definition->qualified),
                  name_value(answer, "feature", definition->contributor->name),
                  davit_value_text("from", senders[event->from]),
                  describe_members(answer, event->payload));
}

struct definitions {
    VEC(const struct definition *) found;
};

static bool is_present(const struct answer *answer, const struct contributor *contributor) {
    return !answer->world || contributor_is_in(contributor, answer->world->index);
}

static davit_status gather_from(const struct answer *answer, const struct contributor *contributor,
                                enum symbol_kind kind, struct definitions *all) {
    if (!is_present(answer, contributor)) return DAVIT_OK;
    LIST_EACH(const struct definition, definition, &contributor->definitions, in_contributor) {
        if (definition->symbol->kind == kind && answer_sees(answer, definition))
            TRY(VEC_PUSH(answer->base, &all->found, definition));
    }
    return DAVIT_OK;
}

/* Each feature's that has the desc's name, which is no fault if there is none. */
static davit_status gather_namesakes(const struct answer *answer, enum symbol_kind kind,
                                     struct definitions *all) {
    davit_name name = name_lookup(answer->base, answer->desc->name);
    const struct symbol *symbol = registry_first_named(&answer->host->runtime.registry, kind, name);
    for (; symbol && symbol->name.key == name.key; symbol = symbol->namesake) {
        const struct definition *seen = symbol_view(symbol, answer->viewer.holder->reload_phase);
        if (seen && is_present(answer, seen->contributor))
            TRY(VEC_PUSH(answer->base, &all->found, seen));
    }
    return DAVIT_OK;
}

static davit_status gather(const struct answer *answer, enum symbol_kind kind,
                           struct definitions *all) {
    struct runtime *runtime = &answer->host->runtime;
    if (answer->desc->name && kind == SYMBOL_EVENT) return gather_namesakes(answer, kind, all);
    if (answer->desc->name) {
        struct definition *named;
        TRY(registry_find(&runtime->registry, &answer->viewer, kind, answer->desc->name, &named));
        return VEC_PUSH(answer->base, &all->found, named);
    }
    TRY(gather_from(answer, &runtime->game, kind, all));
    MODULES_EACH(module, &answer->host->features) {
        TRY(gather_from(answer, &module->contributor, kind, all));
    }
    return DAVIT_OK;
}

static bool sorts_before(const void *first, const void *second, const void *base) {
    const struct definition *a = first;
    const struct definition *b = second;
    int order = name_compare(base, a->name, b->name);
    return (order ? order : name_compare(base, a->contributor->name, b->contributor->name)) < 0;
}

static davit_status reflect_all(struct answer *answer, enum symbol_kind kind, describer *describe) {
    struct definitions all = {0};
    davit_status status = gather(answer, kind, &all);
    sort_pointers((void *)all.found.items, all.found.count, sorts_before, answer->base);
    for (uint32_t i = 0; !status && i < all.found.count; i++)
        answer_add(answer, describe(answer, all.found.items[i]));
    VEC_FREE(answer->base, &all.found);
    return status;
}

davit_status reflect_classes(struct answer *answer) {
    if (!answer->row.page) return reflect_all(answer, SYMBOL_CLASS, describe_class);
    const struct class *class = answer->row.page->table->class;
    if (class->receiver) answer_add(answer, describe_class(answer, &class->definition));
    return DAVIT_OK;
}

davit_status reflect_types(struct answer *answer) {
    return reflect_all(answer, SYMBOL_TYPE, describe_type);
}

davit_status reflect_events(struct answer *answer) {
    return reflect_all(answer, SYMBOL_EVENT, describe_event);
}
