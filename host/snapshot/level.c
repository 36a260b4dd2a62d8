#include "snapshot/level.h"

#include "base/hash.h"
#include "base/names.h"
#include "base/order.h"
#include "os/path.h"
#include "scope/journal.h"
#include "scope/start.h"
#include "world/actor/actor.h"
#include "world/actor/hierarchy.h"
#include "world/actor/label.h"
#include "world/component/override.h"
#include "json/components.h"

#include <stdlib.h>

struct placement {
    const struct node *node;
    const char *name; /* or NULL */
    struct class *class;
    davit_value *components; /* see note_name() */
    struct placement *owner, *root;
    bool skipped; /* the server will send it */

    struct order_node in_order;
    struct row row; /* for the caller; none until it is spawned */
};

struct level_file {
    struct reader reader;
    struct document *document;
    struct lookup lookup;
    davit_role role;
    davit_name name;
    uint32_t hash;      /* of the name of the file */
    struct order order; /* of its placements: as listed, but each after its owner */
    uint32_t count;
    struct placement **named; /* sorted by name */
    uint32_t named_count;
};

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

static void read_actors(struct level_file *file, const struct node *list) {
    struct reader *reader = &file->reader;
    uint32_t count = file->count = node_list_count(list);
    struct placement *all = reader_alloc(reader, file->lookup.arena, count + 1, sizeof *all);
    file->named = reader_alloc(reader, file->lookup.arena, count + 1, sizeof *file->named);
    if (!all || !file->named) return;
    for (uint32_t i = 0; i < count && !reader_is_spent(reader); i++) {
        all[i].node = node_list_at(list, i);
        read_placement(file, &all[i]);
    }
    index_names(file);
    for (uint32_t i = 0; i < count && !reader_is_spent(reader); i++) link_placement(file, &all[i]);
    file->order =
        (struct order){.pass = 1, .next_parent = owner_of, .cycle = refuse_cycle, .user = reader};
    for (uint32_t i = 0; i < count; i++) order_add(&file->order, &all[i].in_order);
}

/* Faults go to `report`. Free its document whatever the result. */
static davit_status read_level(struct level_file *file, struct report *report,
                               struct registry *registry, const struct viewer *viewer,
                               const char *path, davit_role role) {
    struct reader *reader = &file->reader;
    *file = (struct level_file){.role = role, .hash = file_name_hash(path)};
    file->document = reader_open(reader, report, path);
    if (!file->document) return reader_finish(reader);

    const struct node *root = &file->document->root;
    read_object(reader, root, level_keys);
    const char *name = read_name(reader, node_get(root, "name"), "");
    if (name) reader_check(reader, root, name_intern(reader->base, name, &file->name));
    read_text(reader, node_get(root, "description"), NULL);
    file->lookup = (struct lookup){.reader = reader,
                                   .registry = registry,
                                   .viewer = viewer,
                                   .arena = &file->document->arena,
                                   .find_actor = note_name};
    read_actors(file, read_required(reader, root, "actors"));
    return reader_finish(reader);
}

struct level {
    struct scope scope;
    uint32_t file_hash;
    bool travelled_from;
};

/* The actors of a level that have been made, and have run no callback. Releasing it starts them,
 * which lets a travel wait for an unlock or a commit like any other release. */
struct arrival {
    struct entry entry;
    uint64_t level_id;
    davit_actor *actors;
    uint32_t count;
    bool travels;
};

/* Whether all that ends now has this cause, as against one actor or another level. */
static bool is_sweeping(davit_end_reason reason) {
    return reason == DAVIT_END_QUIT || reason == DAVIT_END_PREVIEW_ENDED ||
           reason == DAVIT_END_FEATURE_REMOVED || reason == DAVIT_END_RELOADED;
}

static void stream_out(struct ledger *ledger, struct entry *entry) {
    struct level *level = (struct level *)entry;
    struct world *world = level->scope.origin->world;
    davit_end_reason outer = world->reason;
    if (level->travelled_from)
        world->reason = DAVIT_END_LEVEL_TRANSITION;
    else if (!is_sweeping(outer))
        world->reason = DAVIT_END_REMOVED_FROM_WORLD;
    scope_empty(ledger, &level->scope);
    world->reason = outer;
}

static void undo_level(struct ledger *ledger, struct entry *entry) {
    mem_free(ledger->base, entry_as_scope(entry)->subject);
    scope_note_closed(ledger, entry);
}

const struct entry_kind level_kind = {
    .name = "level", .flags = KIND_SCOPE, .closing = stream_out, .undo = undo_level};
const struct entry_kind tags_kind = {.name = "tags", .flags = KIND_SCOPE | KIND_WEIGHTLESS};

/* NULL once it has begun to close. */
static struct entry *arriving_level(const struct ledger *ledger, const struct arrival *arrival) {
    struct entry *level = entry_find(ledger, arrival->level_id);
    return level && !(level->flags & ENTRY_CLOSING) ? level : NULL;
}

static struct level *level_at(struct link *link) {
    return CONTAINER_OF(link, struct level, scope.entry.in_subject);
}

/* They all go, even if the new one ends with one of them. */
static void end_older_levels(struct world *world, const struct entry *level) {
    for (struct link *at = level->in_subject.previous; at != &world->levels; at = at->previous)
        level_at(at)->travelled_from = true;
    for (struct link *at = world->levels.previous; at != &world->levels; at = at->previous) {
        struct level *older = level_at(at);
        if (!older->travelled_from || (older->scope.entry.flags & ENTRY_CLOSING)) continue;
        entry_release(world->ledger, &older->scope.entry);
        at = &world->levels;
    }
}

static void advance_all(struct world *world, const struct arrival *arrival, enum stage last) {
    for (uint32_t i = 0; i < arrival->count; i++) {
        struct row row = directory_find(&world->runtime->directory, arrival->actors[i]);
        if (row.page) actor_advance(row, last);
    }
}

static void arrive(struct ledger *ledger, struct entry *entry) {
    const struct arrival *arrival = (struct arrival *)entry;
    const struct entry *level = arriving_level(ledger, arrival);
    struct world *world = level ? level->scope->origin->world : NULL;
    if (world && !world->ending) {
        if (arrival->travels) end_older_levels(world, level);
        advance_all(world, arrival, STAGE_POST_INITIALIZE);
        advance_all(world, arrival, STAGE_PLAYING);
    }
    mem_free(ledger->base, arrival->actors);
}

static const struct entry_kind arrival_kind = {
    .name = "arrival", .flags = KIND_WEIGHTLESS, .undo = arrive};

static struct row row_of(const struct placement *placement) {
    return placement ? placement->row : (struct row){0};
}

/* The file is read for this one load, so its names of actors become handles in place. */
static davit_actor find_named(void *file, davit_actor actor) {
    return actor.id ? row_actor(row_of(find_placement(file, noted_name(actor)->text))) : actor;
}

static davit_status add_tags(struct scope *scope, const struct placement *placement) {
    const struct node *tags = node_get(placement->node, "tags");
    for (uint32_t i = 0; i < node_list_count(tags); i++) {
        davit_name tag;
        TRY(name_intern(scope->origin->world->base, node_list_at(tags, i)->text, &tag));
        TRY(label_add(scope, &tag_kind, placement->row, tag, NULL));
    }
    return DAVIT_OK;
}

/* Its owner has its root by now. */
static davit_status set_root(const struct placement *placement) {
    struct row root = row_of(placement->root);
    struct row owner = row_of(placement->owner);
    if (!root.page && owner.page) root = actor_root(owner);
    return actor_place_root(placement->row, root);
}

static davit_status furnish(struct level_file *file, const struct placement *placement,
                            struct scope *tags) {
    TRY(set_root(placement));
    values_map_actors(placement->components, find_named, file);
    TRY(components_write(placement->row, file->lookup.viewer, placement->components));
    return add_tags(tags, placement);
}

static uint32_t stamp_of_name(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++) hash = hash_pair(hash, fold_case(*name));
    return (uint32_t)(hash & STAMP_NUMBER) | STAMP_NAMED;
}

/* Runs no callback. The tags' scope is the oldest entry, so ending actors still have their tags. */
static davit_status place_actors(struct level_file *file, struct scope *level) {
    struct scope *tags;
    struct named_actors *named = level->subject =
        mem_alloc(file->reader.base, sizeof *named + file->named_count * sizeof *named->items);
    if (!named) return DAVIT_NO_MEMORY;
    TRY(scope_open(level->origin->world->ledger, level, &tags_kind, &tags));
    ORDER_EACH(struct placement, at, &file->order, in_order) {
        struct spawn spawn = {
            .class = at->class, .owner = row_of(at->owner), .flags = ROW_PLACED, .own_root = true};
        if (at->name) spawn.stamp = stamp_of_name(at->name);
        if (!at->skipped &&
            !reader_check(&file->reader, at->node, actor_allocate(level, &spawn, &at->row)))
            return reader_finish(&file->reader);
        if (at->name)
            named->items[named->count++] = (struct named_actor){row_actor(at->row), spawn.stamp};
    }
    ORDER_EACH(const struct placement, at, &file->order, in_order) {
        if (!at->skipped && !reader_check(&file->reader, at->node, furnish(file, at, tags)))
            return reader_finish(&file->reader);
    }
    return DAVIT_OK;
}

static davit_status start_level(const struct level_file *file, struct scope *level, bool travels) {
    struct ledger *ledger = level->origin->world->ledger;
    struct arrival *arrival;
    TRY(ENTRY_ADD(ledger, level, &arrival_kind, &arrival));
    arrival->actors = mem_alloc(ledger->base, (file->count + 1) * sizeof *arrival->actors);
    if (!arrival->actors) return DAVIT_NO_MEMORY;
    ORDER_EACH(const struct placement, at, &file->order, in_order)
        arrival->actors[arrival->count++] = row_actor(at->row);
    arrival->level_id = level->entry.id;
    arrival->travels = travels;

    if (travels && ledger->recording)
        return journal_note(ledger,
                            (struct note){.commit = entry_release_noted, .id = arrival->entry.id});
    if (travels) return world_release(ledger, &arrival->entry);
    entry_release(ledger, &arrival->entry);
    return DAVIT_OK;
}

uint32_t file_name_hash(const char *path) {
    return (uint32_t)hash_bytes(0, path_leaf(path), strlen(path_leaf(path)));
}

uint32_t level_file_hash(const struct scope *level) {
    return ((const struct level *)level)->file_hash;
}

davit_status level_open_empty(struct scope *scope, davit_name name, uint32_t file_hash,
                              struct scope **level) {
    _Static_assert(sizeof(struct level) <= ENTRY_SIZE, "a level is an entry");
    struct world *world = scope->origin->world;
    TRY(scope_open(world->ledger, scope, &level_kind, level));
    (*level)->label = name;
    ((struct level *)*level)->file_hash = file_hash;
    list_append(&world->levels, &(*level)->entry.in_subject);
    return DAVIT_OK;
}

static davit_status open_level(struct level_file *file, struct scope *scope, bool travels,
                               davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct scope *level;
    TRY(level_open_empty(scope, file->name, file->hash, &level));
    davit_entry opened = {level->entry.id};

    davit_status status = place_actors(file, level);
    if (!status) status = start_level(file, level, travels);
    if (status)
        entry_release(world->ledger, &level->entry);
    else if (handle)
        *handle = opened;
    return status;
}

static davit_status stream_in(struct scope *scope, const struct viewer *viewer, const char *path,
                              bool travels, davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct report report = {.base = world->base};
    struct level_file file;
    TRY(dispatch_check(world->ledger));
    dispatch_enter(world->ledger, "level", (davit_name){0});
    davit_status status =
        read_level(&file, &report, &world->runtime->registry, viewer, path, world->role);
    if (!status) status = open_level(&file, scope, travels, handle);
    document_free(file.reader.base, file.document);
    dispatch_leave(world->ledger);
    return status;
}

davit_status level_load(struct scope *scope, const struct viewer *viewer, const char *path,
                        davit_entry *handle) {
    return stream_in(scope, viewer, path, false, handle);
}

davit_status level_travel(struct scope *scope, const struct viewer *viewer, const char *path) {
    struct world *world = scope->origin->world;
    struct row row = directory_find(&world->runtime->directory, scope->actor);
    while (row.page && !row_has(row, ROW_PLACED)) row = actor_owner(row);
    if (row.page)
        return fail(world->base, DAVIT_INVALID,
                    "this scope ends with a placed actor, and the new level would end with it: "
                    "travel with davit_feature_scope()");
    return stream_in(scope, viewer, path, true, NULL);
}

davit_status level_check(struct report *report, struct registry *registry,
                         const struct viewer *viewer, const char *path) {
    struct level_file file;
    davit_status status = read_level(&file, report, registry, viewer, path, DAVIT_STANDALONE);
    document_free(file.reader.base, file.document);
    return status;
}
