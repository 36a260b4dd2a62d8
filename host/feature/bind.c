#include "feature/bind.h"

#include "base/kind.h"
#include "base/names.h"
#include "base/values.h"
#include "schema/migration.h"
#include "json/components.h"

#include <stdlib.h>

struct mentioned {
    struct base *base;
    struct binding *binding;
};

static davit_status mention(void *user, struct definition *definition) {
    const struct mentioned *mentioned = user;
    VEC_EACH(contributor, &mentioned->binding->mentions) {
        if (*contributor == definition->contributor) return DAVIT_OK;
    }
    return VEC_PUSH(mentioned->base, &mentioned->binding->mentions, definition->contributor);
}

static const davit_value *bind_record(const struct lookup *lookup, const struct node *node,
                                      const davit_param_desc *params, bool is_action);

static const char *bind_name(const struct lookup *lookup, const struct node *node,
                             enum symbol_kind kind) {
    const struct definition *found = read_definition(lookup, node, kind);
    return found ? name_text(lookup->reader->base, found->qualified) : NULL;
}

/* After a fault the value is of no use, and nothing reads it. */
static davit_value bind_value(const struct lookup *lookup, const struct node *node,
                              const davit_param_desc *param) {
    struct reader *reader = lookup->reader;
    davit_value value = {0};
    switch (param->kind) {
    case DAVIT_KIND_CLASS: return davit_value_text(NULL, bind_name(lookup, node, SYMBOL_CLASS));
    case DAVIT_KIND_TYPE: return davit_value_text(NULL, bind_name(lookup, node, SYMBOL_TYPE));
    case DAVIT_KIND_FIELD: return davit_value_text(NULL, read_field(lookup, node));
    case DAVIT_KIND_PATH: return davit_value_text(NULL, read_path(reader, node, lookup->arena));
    case DAVIT_KIND_COMPONENTS: return davit_value_list(NULL, read_components(lookup, node));
    case DAVIT_KIND_RECORD:
        return davit_value_list(NULL, bind_record(lookup, node, param->members, false));
    case DAVIT_KIND_ANY:
        read_value(reader, node, lookup->is_exact ? KIND_ANY_EXACT : DAVIT_KIND_ANY, lookup->arena,
                   &value);
        return value;
    default:
        if (param->kind != DAVIT_KIND_NAME || read_name(reader, node, ""))
            read_value(reader, node, param->kind, lookup->arena, &value);
        return value;
    }
}

static davit_value bind_list(const struct lookup *lookup, const struct node *node,
                             const davit_param_desc *param) {
    bool is_lone = node_is_lone_vector(node, param->kind);
    uint32_t count = is_lone ? 1 : node_list_count(node);
    davit_value *items = reader_alloc(lookup->reader, lookup->arena, count + 1, sizeof *items);
    for (uint32_t i = 0; items && i < count && !reader_is_spent(lookup->reader); i++)
        items[i] = bind_value(lookup, is_lone ? node : node_list_at(node, i), param);
    return davit_value_list(NULL, items);
}

static const davit_value *bind_record(const struct lookup *lookup, const struct node *node,
                                      const davit_param_desc *params, bool is_action) {
    static const char *const common_keys[] = {"type", "phase", "roles", "with"};
    struct reader *reader = lookup->reader;
    size_t count = 0;
    while (params[count].size) count++;
    const char **keys =
        reader_alloc(reader, lookup->arena, count + COUNT_OF(common_keys) + 1, sizeof *keys);
    davit_value *values = reader_alloc(reader, lookup->arena, count + 1, sizeof *values);
    if (!keys || !values) return NULL;
    for (size_t i = 0; i < count; i++) keys[i] = params[i].name;
    for (size_t i = 0; is_action && i < COUNT_OF(common_keys); i++)
        keys[count + i] = common_keys[i];
    if (!read_object(reader, node, keys)) return NULL;

    davit_value *value = values;
    for (const davit_param_desc *param = params; param->size; param++) {
        const struct node *member = param->flags & DAVIT_PARAM_REQUIRED
                                        ? read_required(reader, node, param->name)
                                        : node_get(node, param->name);
        if (!member) continue;
        *value = param->flags & DAVIT_PARAM_LIST ? bind_list(lookup, member, param)
                                                 : bind_value(lookup, member, param);
        value++->key = param->name;
    }
    return values;
}

static void bind_action(struct lookup *lookup, const struct node *node, struct binding *binding) {
    struct reader *reader = lookup->reader;
    struct definition *found = read_definition(lookup, node_get(node, "type"), SYMBOL_ACTION);
    if (!found) return;
    struct action_type *type = binding->type = CONTAINER_OF(found, struct action_type, definition);
    lookup->is_exact = type->is_exact;
    const davit_value *params = bind_record(lookup, node, type->desc.params, true);
    if (reader->faults) return;
    if (reader_check(reader, node, values_copy(reader->base, params, &binding->params)) &&
        type->check)
        reader_check(reader, node, type->check(lookup->registry, lookup->viewer, binding->params));
}

davit_status action_bind(struct report *report, struct registry *registry,
                         const struct viewer *viewer, const struct action_source *source,
                         struct binding *binding) {
    struct reader reader;
    reader_init(&reader, report, source->document);
    struct arena arena = {0};
    struct lookup lookup = {.reader = &reader,
                            .registry = registry,
                            .viewer = viewer,
                            .arena = &arena,
                            .found = mention,
                            .user = &(struct mentioned){reader.base, binding}};
    bind_action(&lookup, source->node, binding);
    arena_free(reader.base, &arena);
    if (reader.faults) binding_free(reader.base, binding);
    return reader_finish(&reader);
}

struct partners *partners_create(struct base *base, uint32_t count) {
    return mem_alloc(base, sizeof(struct partners) + count * sizeof(davit_name));
}

davit_status partners_add(struct base *base, struct partners *partners, const char *name) {
    TRY(name_check(base, name, NOT_IN_FEATURE_NAME));
    return davit_text_equal(name, HOST_FEATURE)
               ? DAVIT_OK
               : name_intern(base, name, &partners->names[partners->count++]);
}

static bool takes_with(struct registry *registry, const struct viewer *viewer, const char *type) {
    const struct definition *found = registry_search(registry, viewer, SYMBOL_ACTION, type);
    if (!found) return false;
    for (const davit_param_desc *param = ((const struct action_type *)found)->desc.params;
         param->size; param++) {
        if (davit_text_equal(param->name, "with")) return true;
    }
    return false;
}

davit_status action_read_partners(struct report *report, struct registry *registry,
                                  const struct viewer *viewer, const struct action_source *source,
                                  struct partners **partners) {
    const struct node *list = node_get(source->node, "with");
    uint32_t count = node_list_count(list);
    struct reader reader;
    *partners = NULL;
    if (!count || takes_with(registry, viewer, source->type)) return DAVIT_OK;
    reader_init(&reader, report, source->document);
    *partners = partners_create(reader.base, count);
    if (!*partners) reader_check(&reader, list, DAVIT_NO_MEMORY);
    for (uint32_t i = 0; *partners && i < count; i++) {
        const char *name = read_text(&reader, node_list_at(list, i), NULL);
        if (name)
            reader_check(&reader, node_list_at(list, i),
                         partners_add(reader.base, *partners, name));
    }
    if (reader.faults) {
        mem_free(reader.base, *partners);
        *partners = NULL;
    }
    return reader_finish(&reader);
}

static const struct definition *migrate_text(const struct registry *registry, enum symbol_kind kind,
                                             const char **name) {
    const struct base *base = registry->ledger->base;
    const struct definition *found =
        migrate_name(registry, ANY_WORLD, kind, name_lookup(base, *name));
    if (found && *name && !davit_text_equal(*name, name_text(base, found->qualified)))
        *name = name_text(base, found->qualified);
    return found;
}

static int compare_keys(const void *a, const void *b) {
    return text_compare(((const davit_value *)a)->key, ((const davit_value *)b)->key);
}

static davit_status migrate_values(struct base *base, const struct type *type,
                                   davit_value *values) {
    for (davit_value *value = values; value && value->kind != DAVIT_KIND_NONE; value++) {
        const struct field *field;
        uint64_t bytes[2];
        TRY(type_take_value(base, type, value, &field, bytes));
        if (field && type_converts(type)) *value = field_load(base, field, bytes);
        if (field) value->key = name_text(base, field->name);
    }
    return DAVIT_OK;
}

static davit_status migrate_components(const struct registry *registry, davit_value *components) {
    davit_value *item = components;
    for (; item->kind != DAVIT_KIND_NONE; item++) {
        const struct type *type =
            (const struct type *)migrate_text(registry, SYMBOL_TYPE, &item->key);
        if (type) TRY(migrate_values(registry->ledger->base, type, (davit_value *)item->as.items));
    }
    qsort(components, (size_t)(item - components), sizeof *components, compare_keys);
    return DAVIT_OK;
}

davit_status binding_migrate(const struct registry *registry, struct arena *arena,
                             const struct binding *old, const struct binding **migrated) {
    struct binding *binding =
        arena_alloc(registry->ledger->base, arena, sizeof *binding + values_measure(old->params));
    if (!binding) return DAVIT_NO_MEMORY;
    *binding = (struct binding){.type = old->type, .params = values_pack(old->params, binding + 1)};
    for (const davit_param_desc *param = old->type->desc.params; param->size; param++) {
        davit_value *value = (davit_value *)davit_values_find(binding->params, param->name);
        if (!value || (param->flags & DAVIT_PARAM_LIST)) continue;
        if (param->kind == DAVIT_KIND_CLASS) migrate_text(registry, SYMBOL_CLASS, &value->as.text);
        if (param->kind == DAVIT_KIND_COMPONENTS && value->as.items)
            TRY(migrate_components(registry, (davit_value *)value->as.items));
    }
    *migrated = binding;
    return DAVIT_OK;
}

void binding_free(struct base *base, struct binding *binding) {
    mem_free(base, binding->params);
    VEC_FREE(base, &binding->mentions);
    *binding = (struct binding){0};
}
