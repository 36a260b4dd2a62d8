#include "snapshot/level_file.h"

#include "base/names.h"

#include <stdlib.h>

static const char *const level_keys[] = {"name", "description", "actors", NULL};
static const char *const actor_keys[] = {"name", "class", "components", "owner",
                                         "root", "tags",  NULL};

static bool is_none(const char *name) {
    return davit_text_equal(name, "none");
}

static void read_placement(struct level_file *file, const struct lookup *lookup,
                           struct placement *placement, davit_role role) {
    struct reader *reader = &file->reader;
    const struct node *node = placement->node;
    if (!read_object(reader, node, actor_keys)) return;
    placement->name = read_name(reader, node_get(node, "name"), "");
    if (placement->name && is_none(placement->name))
        reader_fail(reader, node_get(node, "name"), DAVIT_INVALID,
                    "'none' stands for no actor, so none can have that name");
    else if (placement->name)
        file->named[file->named_count++] = placement;

    placement->class =
        (struct class *)read_definition(lookup, read_required(reader, node, "class"), SYMBOL_CLASS);
    placement->skipped = role == DAVIT_CLIENT && placement->class && placement->class->replicated;
    if (!placement->skipped)
        placement->components = read_components(lookup, node_get(node, "components"));
    const struct node *tags = node_get(node, "tags");
    for (uint32_t i = 0; i < node_list_count(tags); i++)
        read_name(reader, node_list_at(tags, i), "");
}

static int compare_named(const void *left, const void *right) {
    const struct placement *a = *(struct placement *const *)left;
    const struct placement *b = *(struct placement *const *)right;
    int order = text_compare(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

static int compare_name(const void *name, const void *named) {
    return text_compare(name, (*(struct placement *const *)named)->name);
}

struct placement *level_file_find(const struct level_file *file, const char *name) {
    struct placement **found =
        bsearch(name, file->named, file->named_count, sizeof *file->named, compare_name);
    return found ? *found : NULL;
}

static void index_names(struct level_file *file) {
    qsort(file->named, file->named_count, sizeof *file->named, compare_named);
    for (uint32_t i = 1; i < file->named_count; i++) {
        const struct placement *placement = file->named[i];
        if (davit_text_equal(placement->name, file->named[i - 1]->name))
            reader_fail(&file->reader, node_get(placement->node, "name"), DAVIT_DUPLICATE,
                        "another actor is named '%s' too", placement->name);
    }
}

static struct placement *resolve(struct level_file *file, const struct node *node,
                                 const char *name) {
    /* Only the first faults get a hint, as each hint costs a pass over all the names. */
    enum { HINTED_FAULTS = 32 };
    if (!name || is_none(name)) return NULL;
    struct placement *found = level_file_find(file, name);
    if (found) return found;
    struct nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < file->named_count && file->reader.faults < HINTED_FAULTS; i++)
        nearest_offer(&nearest, file->named[i]->name);
    reader_fail(&file->reader, node, DAVIT_UNKNOWN_NAME, "no actor of this level is named '%s'%s",
                name, nearest_hint(&nearest));
    return NULL;
}

static struct placement *read_reference(struct level_file *file, const struct node *node) {
    return resolve(file, node, read_text(&file->reader, node, NULL));
}

/* Where a field was written. Its type may have been spelled bare or qualified. */
static const struct node *field_node(const struct placement *placement, const davit_value *value) {
    const struct node *types = node_get(placement->node, "components");
    const struct node *type;
    for (uint32_t i = 0; (type = node_member_at(types, i)) != NULL; i++) {
        const struct node *field = node_get(type, value->key);
        if (field && field->text && davit_text_equal(field->text, value->as.text)) return field;
    }
    return types;
}

static void link_placement(struct level_file *file, struct placement *placement) {
    const struct node *owner_node = node_get(placement->node, "owner");
    placement->owner = read_reference(file, owner_node);
    placement->root = read_reference(file, node_get(placement->node, "root"));
    DAVIT_VALUE_EACH(component, placement->components) {
        DAVIT_VALUE_EACH(value, component->as.items) {
            if (value->kind == DAVIT_KIND_TEXT)
                resolve(file, field_node(placement, value), value->as.text);
        }
    }
    const struct class *class = placement->class;
    const struct class *owner_class = placement->owner ? placement->owner->class : NULL;
    if (class && owner_class && class->replicated && !owner_class->replicated)
        reader_fail(&file->reader, owner_node, DAVIT_INVALID,
                    "%s is replicated, so it needs a replicated owner or none, and '%s' is not",
                    name_text(file->reader.base, class->definition.name), placement->owner->name);
}

static struct order_node *owner_of(const struct order *order, const struct order_node *node) {
    (void)order;
    struct placement *owner = CONTAINER_OF(node, struct placement, in_order)->owner;
    return node->parent || !owner ? NULL : &owner->in_order;
}

static void refuse_cycle(const struct order *order, struct order_node *first,
                         struct order_node *last) {
    (void)last;
    const struct placement *at = CONTAINER_OF(first, struct placement, in_order);
    reader_fail((struct reader *)order->user, node_get(at->node, "owner"), DAVIT_CYCLE,
                "'%s' would own itself, through '%s'", at->name, at->owner->name);
}

static void read_actors(struct level_file *file, const struct lookup *lookup,
                        const struct node *list, davit_role role) {
    struct reader *reader = &file->reader;
    uint32_t count = file->count = node_list_count(list);
    struct placement *all = reader_alloc(reader, lookup->arena, count + 1, sizeof *all);
    file->named = reader_alloc(reader, lookup->arena, count + 1, sizeof *file->named);
    if (!all || !file->named) return;
    for (uint32_t i = 0; i < count && !reader_is_spent(reader); i++) {
        all[i].node = node_list_at(list, i);
        read_placement(file, lookup, &all[i], role);
    }
    index_names(file);
    for (uint32_t i = 0; i < count && !reader_is_spent(reader); i++) link_placement(file, &all[i]);
    file->order =
        (struct order){.pass = 1, .next_parent = owner_of, .cycle = refuse_cycle, .user = reader};
    for (uint32_t i = 0; i < count; i++) order_add(&file->order, &all[i].in_order);
}

davit_status level_file_read(struct level_file *file, struct report *report,
                             struct registry *registry, const struct viewer *viewer,
                             const char *path, davit_role role) {
    struct reader *reader = &file->reader;
    *file = (struct level_file){0};
    file->document = reader_open(reader, report, path);
    if (!file->document) return reader_finish(reader);

    const struct node *root = &file->document->root;
    read_object(reader, root, level_keys);
    const char *name = read_name(reader, node_get(root, "name"), "");
    if (name) reader_check(reader, root, name_intern(reader->base, name, &file->name));
    read_text(reader, node_get(root, "description"), NULL);
    struct lookup lookup = {.reader = reader,
                            .registry = registry,
                            .viewer = viewer,
                            .arena = &file->document->arena,
                            .actors_by_name = true};
    read_actors(file, &lookup, read_required(reader, root, "actors"), role);
    return reader_finish(reader);
}

void level_file_free(struct level_file *file) {
    document_free(file->reader.base, file->document);
}
