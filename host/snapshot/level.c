#include "snapshot/level.h"

#include "base/names.h"
#include "os/path.h"
#include "scope/journal.h"
#include "scope/start.h"
#include "world/actor/actor.h"
#include "world/actor/hierarchy.h"
#include "world/actor/label.h"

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
    struct row root = placement_row(placement->root);
    struct row owner = placement_row(placement->owner);
    if (!root.page && owner.page) root = actor_root(owner);
    return actor_place_root(placement->row, root);
}

static davit_status furnish(struct level_file *file, const struct placement *placement,
                            struct scope *tags) {
    TRY(set_root(placement));
    TRY(level_file_write(file, placement));
    return add_tags(tags, placement);
}

/* Runs no callback. The tags' scope is the oldest entry, so ending actors still have their tags. */
static davit_status place_actors(struct level_file *file, struct scope *level) {
    struct scope *tags;
    struct named_actors *named = level->subject =
        mem_alloc(file->reader.base, sizeof *named + file->named_count * sizeof *named->items);
    if (!named) return DAVIT_NO_MEMORY;
    TRY(scope_open(level->origin->world->ledger, level, &tags_kind, &tags));
    ORDER_EACH(struct placement, at, &file->order, in_order) {
        struct spawn spawn = {.class = at->class,
                              .owner = placement_row(at->owner),
                              .flags = ROW_PLACED,
                              .own_root = true};
        if (at->name) spawn.stamp = (uint32_t)(text_hash(at->name) & STAMP_NUMBER) | STAMP_NAMED;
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

static davit_status read_all(struct level_file *file, struct report *report,
                             struct registry *registry, const struct viewer *viewer,
                             const char *path, davit_role role) {
    level_file_open(file, report, registry, path, role);
    while (level_file_advance(file, viewer)) continue;
    return reader_finish(&file->reader);
}

static struct level_file *find_early(const struct world *world, const struct viewer *viewer,
                                     const char *path) {
    struct early_level *early = map_get(&world->early_levels, (uintptr_t)path);
    bool is_good = early && early->file.stage == LEVEL_READ &&
                   meanings_hold(&early->file.meanings, &world->runtime->registry, viewer) &&
                   path_stamp(path) == early->stamp;
    return is_good ? &early->file : NULL;
}

static davit_status stream_in(struct scope *scope, const struct viewer *viewer, const char *path,
                              bool travels, davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct report report = {.base = world->base};
    struct level_file own;
    struct level_file *read = find_early(world, viewer, path);
    struct level_file *file = read ? read : &own;
    TRY(dispatch_check(world->ledger));
    dispatch_enter(world->ledger, "level", (davit_name){0});
    davit_status status =
        read ? DAVIT_OK
             : read_all(file, &report, &world->runtime->registry, viewer, path, world->role);
    file->stage = LEVEL_SPENT;
    file->lookup.viewer = viewer;
    if (!status) status = open_level(file, scope, travels, handle);
    if (!read) level_file_close(file);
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
    davit_status status = read_all(&file, report, registry, viewer, path, DAVIT_STANDALONE);
    level_file_close(&file);
    return status;
}
