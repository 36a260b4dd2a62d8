#include "snapshot/level_file.h"

#include "base/hash.h"
#include "base/names.h"
#include "os/path.h"
#include "world/component/override.h"

#include <stdlib.h>

enum { ACTORS_A_STEP = 64 };

static const char *const level_keys[] = {"name", "description", "actors", NULL};
static const char *const actor_keys[] = {"name", "class", "components", "owner",
                                         "root", "tags",  NULL};

static bool is_none(const char *name) {
    return davit_text_equal(name, "none");
}

static void read_placement(struct level_file *file, struct placement *placement) {
    struct reader *reader = &file->reader;
    const struct node *node = placement->node;
    if (!read_object(reader, node, actor_keys)) return;
    placement->name = read_name(reader, node_get(node, "name"), "");
    if (placement->name && is_none(placement->name))
        reader_fail(reader, node_get(node, "name"), DAVIT_INVALID,
                    "'none' stands for no actor, so none can have that name");
    else if (placement->name)
        file->named[file->named_count++] = placement;

    placement->class = (struct class *)read_definition(
        &file->lookup, read_required(reader, node, "class"), SYMBOL_CLASS);
    placement->skipped =
        file->role == DAVIT_CLIENT && placement->class && placement->class->replicated;
    if (!placement->skipped)
        placement->components = read_components(&file->lookup, node_get(node, "components"));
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

/* NULL if no actor has that name. */
static struct placement *find_placement(const struct level_file *file, const char *name) {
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
    struct placement *found = find_placement(file, name);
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

/* Until the actors have been made, a field that names one has the address of the name. */
static davit_status note_name(void *user, const struct node *name, davit_actor *actor) {
    (void)user;
    actor->id = (uintptr_t)name;
    return DAVIT_OK;
}

static const struct node *noted_name(davit_actor actor) {
    return (const struct node *)(uintptr_t)actor.id;
}

static davit_actor check_name(void *file, davit_actor actor) {
    read_reference(file, noted_name(actor));
    return actor;
}

static void link_placement(struct level_file *file, struct placement *placement) {
    const struct node *owner_node = node_get(placement->node, "owner");
    placement->owner = read_reference(file, owner_node);
    placement->root = read_reference(file, node_get(placement->node, "root"));
    values_map_actors(placement->components, check_name, file);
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

static davit_status note_type(void *user, struct definition *definition) {
    struct level_file *file = user;
    if (definition->symbol->kind != SYMBOL_TYPE) return DAVIT_OK;
    return map_put(file->reader.base, &file->types,
                   (uintptr_t)name_text(file->reader.base, definition->qualified), definition);
}

static void read_head(struct level_file *file) {
    struct reader *reader = &file->reader;
    const struct node *root = &file->document->root;
    struct arena *arena = file->lookup.arena = &file->document->arena;
    read_object(reader, root, level_keys);
    const char *name = read_name(reader, node_get(root, "name"), "");
    if (name) reader_check(reader, root, name_intern(reader->base, name, &file->name));
    read_text(reader, node_get(root, "description"), NULL);
    const struct node *list = read_required(reader, root, "actors");
    file->count = node_list_count(list);
    file->all = reader_alloc(reader, arena, file->count + 1, sizeof *file->all);
    file->named = reader_alloc(reader, arena, file->count + 1, sizeof *file->named);
    for (uint32_t i = 0; file->all && i < file->count; i++)
        file->all[i].node = node_list_at(list, i);
}

static void parse_some(struct level_file *file) {
    if (file->opening.parser && parser_advance(file->opening.parser)) return;
    file->document = reader_end_open(&file->reader, file->opening);
    file->opening = (struct opening_file){0};
    if (file->document) read_head(file);
    file->stage = file->all && file->named ? LEVEL_PLACING : LEVEL_SPENT;
}

/* True once it has been through them all. */
static bool visit_some(struct level_file *file,
                       void (*visit)(struct level_file *file, struct placement *placement)) {
    for (int left = ACTORS_A_STEP; file->next < file->count && !reader_is_spent(&file->reader);
         left--) {
        if (!left) return false;
        visit(file, &file->all[file->next++]);
    }
    file->next = 0;
    return true;
}

static void order_placements(struct level_file *file) {
    file->order = (struct order){
        .pass = 1, .next_parent = owner_of, .cycle = refuse_cycle, .user = &file->reader};
    for (uint32_t i = 0; i < file->count; i++) order_add(&file->order, &file->all[i].in_order);
}

void level_file_open(struct level_file *file, struct report *report, struct registry *registry,
                     const char *path, davit_role role) {
    *file = (struct level_file){.role = role,
                                .hash = file_name_hash(path),
                                .lookup = {.reader = &file->reader,
                                           .registry = registry,
                                           .find_actor = note_name,
                                           .found = note_type,
                                           .user = file,
                                           .meanings = &file->meanings}};
    file->opening = reader_begin_open(&file->reader, report, path);
}

bool level_file_advance(struct level_file *file, const struct viewer *viewer) {
    file->lookup.viewer = viewer;
    if (file->stage == LEVEL_PARSING) {
        parse_some(file);
    } else if (file->stage == LEVEL_PLACING && visit_some(file, read_placement)) {
        index_names(file);
        file->stage = LEVEL_LINKING;
    } else if (file->stage == LEVEL_LINKING && visit_some(file, link_placement)) {
        order_placements(file);
        file->stage = file->reader.faults ? LEVEL_SPENT : LEVEL_READ;
    }
    file->lookup.viewer = NULL;
    return file->stage < LEVEL_READ;
}

void level_file_close(struct level_file *file) {
    struct base *base = file->reader.base;
    parser_free(file->opening.parser);
    document_free(base, file->opening.document);
    document_free(base, file->document);
    map_free(base, &file->types);
    map_free(base, &file->meanings.by_name);
}

static davit_actor find_named(void *file, davit_actor actor) {
    return actor.id ? row_actor(placement_row(find_placement(file, noted_name(actor)->text)))
                    : actor;
}

/* They are of their fields' kinds already, and in the order of the fields. */
static davit_status write_values(struct base *base, struct component component,
                                 const struct type *type, const davit_value *values) {
    const struct field *field = type->fields.items;
    DAVIT_VALUE_EACH(value, values) {
        uint64_t bytes[2];
        while (name_text(base, field->name) != value->key) field++;
        TRY(field_store(base, field, value, CONVERT_CHECKED, bytes));
        field_write(component, field, bytes);
    }
    return DAVIT_OK;
}

davit_status level_file_write(struct level_file *file, const struct placement *placement) {
    values_map_actors(placement->components, find_named, file);
    DAVIT_VALUE_EACH(item, placement->components) {
        const struct type *type = map_get(&file->types, (uintptr_t)item->key);
        struct component component;
        if (definition_twin(&type->definition)) /* in a reload, both versions take the values */
            return components_write(placement->row, file->lookup.viewer, placement->components);
        TRY(component_need(placement->row, type, &component));
        TRY(write_values(file->reader.base, component, type, item->as.items));
    }
    return DAVIT_OK;
}

uint32_t file_name_hash(const char *path) {
    return (uint32_t)hash_bytes(0, path_leaf(path), strlen(path_leaf(path)));
}
