#include "json/components.h"

#include "base/hash.h"
#include "base/names.h"

#include <stdlib.h>
#include <string.h>

/* A value, with what it takes to sort it and to say where it was written. */
struct written {
    davit_value value;
    const struct node *node;
    size_t rank;
};

static davit_status note_found(const struct lookup *lookup, struct definition *definition) {
    return lookup->found ? lookup->found(lookup->user, definition) : DAVIT_OK;
}

struct meaning {
    struct meaning *older;
    const char *name; /* in the document */
    enum symbol_kind kind;
    struct definition *definition;
    uint64_t entry; /* the id of its entry, since another definition may get its address */
};

bool meanings_hold(const struct meanings *meanings, const struct registry *registry,
                   const struct viewer *viewer) {
    for (const struct meaning *at = meanings->newest; at; at = at->older) {
        const struct definition *now = registry_search(registry, viewer, at->kind, at->name);
        if (!now || now->entry->id != at->entry) return false;
    }
    return true;
}

static davit_status find_once(const struct lookup *lookup, const char *name, enum symbol_kind kind,
                              struct definition **found) {
    struct base *base = lookup->reader->base;
    struct meanings *meanings = lookup->meanings;
    uint64_t key = hash_bytes(kind, name, strlen(name)) | 1;
    struct meaning *meaning = map_get(&meanings->by_name, key);
    if (meaning && meaning->kind == kind && strcmp(meaning->name, name) == 0) {
        *found = meaning->definition;
        return DAVIT_OK;
    }
    TRY(registry_find(lookup->registry, lookup->viewer, kind, name, found));
    meaning = arena_alloc(base, lookup->arena, sizeof *meaning);
    if (!meaning) return DAVIT_NO_MEMORY;
    *meaning = (struct meaning){meanings->newest, name, kind, *found, (*found)->entry->id};
    meanings->newest = meaning;
    return map_put(base, &meanings->by_name, key, meaning);
}

static davit_status find(const struct lookup *lookup, const char *name, enum symbol_kind kind,
                         struct definition **found) {
    TRY(lookup->meanings ? find_once(lookup, name, kind, found)
                         : registry_find(lookup->registry, lookup->viewer, kind, name, found));
    return note_found(lookup, *found);
}

static const char *qualified_name(const struct lookup *lookup, const struct type *type) {
    return name_text(lookup->reader->base, type->definition.qualified);
}

struct definition *read_definition(const struct lookup *lookup, const struct node *node,
                                   enum symbol_kind kind) {
    const char *name = read_text(lookup->reader, node, NULL);
    struct definition *found = NULL;
    if (!name || reader_is_spent(lookup->reader)) return NULL;
    return reader_check(lookup->reader, node, find(lookup, name, kind, &found)) ? found : NULL;
}

const char *read_field(const struct lookup *lookup, const struct node *node) {
    struct reader *reader = lookup->reader;
    const char *path = read_text(reader, node, NULL);
    struct type *type = NULL;
    const struct field *field = NULL;
    if (!path || reader_is_spent(reader) ||
        !reader_check(reader, node,
                      field_find(lookup->registry, lookup->viewer, path, &type, &field)) ||
        !reader_check(reader, node, note_found(lookup, &type->definition)))
        return NULL;
    const char *type_name = qualified_name(lookup, type);
    const char *field_name = name_text(reader->base, field->name);
    size_t size = strlen(type_name) + strlen(field_name) + sizeof ".";
    char *text = reader_alloc(reader, lookup->arena, size, 1);
    if (text) (void)snprintf(text, size, "%s.%s", type_name, field_name);
    return text;
}

static int compare_written(const void *left, const void *right) {
    const struct written *a = left;
    const struct written *b = right;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    int order = text_compare(a->value.key, b->value.key);
    return order ? order : (a->node > b->node) - (a->node < b->node);
}

/* One order for all, so that equal meanings give equal lists. */
static davit_value *sorted_values(const struct lookup *lookup, struct written *items,
                                  uint32_t count) {
    struct reader *reader = lookup->reader;
    davit_value *values = reader_alloc(reader, lookup->arena, count + 1, sizeof *values);
    if (!values) return NULL;
    if (count > 1) qsort(items, count, sizeof *items, compare_written);
    for (uint32_t i = 0; i < count; i++) {
        values[i] = items[i].value;
        /* Keys that are equal as they stand were refused when the file was opened. */
        if (!i || values[i].key != values[i - 1].key ||
            davit_text_equal(items[i].node->key, items[i - 1].node->key))
            continue;
        error_set(reader->base, "duplicate key; '%s' also names %s", items[i - 1].node->key,
                  values[i].key);
        reader_check_key(reader, items[i].node, DAVIT_DUPLICATE);
    }
    return values;
}

static bool read_field_value(const struct lookup *lookup, const struct type *type,
                             const struct node *node, struct written *written) {
    struct reader *reader = lookup->reader;
    const struct field *field = NULL;
    if (!reader_check_key(reader, node, type_find_field(reader->base, type, node->key, &field)) ||
        node->type == NODE_NULL)
        return false;
    struct value_reader from = {reader, lookup->arena, lookup->find_actor, lookup->user};
    struct shape shape = field_shape(field);
    if (!read_shaped(&from, node, &shape, &written->value)) return false;
    written->value.key = name_text(reader->base, field->name);
    written->node = node;
    written->rank = (size_t)(field - type->fields.items);
    return true;
}

static bool read_component(const struct lookup *lookup, const struct node *node,
                           struct written *written) {
    struct reader *reader = lookup->reader;
    struct definition *found = NULL;
    if (!reader_check_key(reader, node, find(lookup, node->key, SYMBOL_TYPE, &found))) return false;
    if (node->type != NODE_NULL && !read_object(reader, node, NULL)) return false;
    const struct type *type = CONTAINER_OF(found, struct type, definition);
    struct written *fields = reader_alloc(reader, lookup->arena, node->count, sizeof *fields);
    if (!fields) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->count && !reader_is_spent(reader); i++)
        count += read_field_value(lookup, type, &node->items[i], &fields[count]);
    written->value =
        davit_value_list(qualified_name(lookup, type), sorted_values(lookup, fields, count));
    written->value.count = count;
    written->node = node;
    return true;
}

davit_value *read_components(const struct lookup *lookup, const struct node *node) {
    struct reader *reader = lookup->reader;
    uint32_t faults = reader->faults;
    if (!read_object(reader, node, NULL) || reader_is_spent(reader)) return NULL;
    struct written *types = reader_alloc(reader, lookup->arena, node->count, sizeof *types);
    if (!types) return NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->count && !reader_is_spent(reader); i++)
        count += read_component(lookup, &node->items[i], &types[count]);
    davit_value *values = sorted_values(lookup, types, count);
    return reader->faults == faults ? values : NULL;
}
