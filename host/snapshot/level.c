#include "snapshot/level.h"

#include "base/names.h"
#include "scope/journal.h"
#include "snapshot/level_file.h"
#include "world/actor/actor.h"
#include "world/actor/hierarchy.h"
#include "world/actor/label.h"
#include "world/component/override.h"

struct level {
    struct scope scope;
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

static const struct entry_kind level_kind = {
    .name = "level", .flags = KIND_SCOPE, .closing = stream_out};
static const struct entry_kind tags_kind = {.name = "tags", .flags = KIND_SCOPE | KIND_WEIGHTLESS};

/* NULL once it has begun to close. */
static struct entry *arriving_level(const struct ledger *ledger, const struct arrival *arrival) {
    struct entry *level = entry_find(ledger, arrival->level_id);
    return level && !(level->flags & ENTRY_CLOSING) ? level : NULL;
}

static void end_older_levels(struct world *world, const struct arrival *arrival) {
    for (const struct entry *level; (level = arriving_level(world->ledger, arrival)) != NULL;) {
        if (level->in_subject.previous == &world->levels) return;
        struct level *older =
            CONTAINER_OF(level->in_subject.previous, struct level, scope.entry.in_subject);
        older->travelled_from = true;
        entry_release(world->ledger, &older->scope.entry);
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
        if (arrival->travels) end_older_levels(world, arrival);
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
static void resolve_actors(const struct level_file *file, const struct placement *placement) {
    DAVIT_VALUE_EACH(component, placement->components) {
        DAVIT_VALUE_EACH(value, component->as.items) {
            if (value->kind == DAVIT_KIND_TEXT)
                *(davit_value *)value = davit_value_actor(
                    value->key, row_actor(row_of(level_file_find(file, value->as.text))));
        }
    }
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

static davit_status furnish(const struct level_file *file, const struct viewer *viewer,
                            const struct placement *placement, struct scope *tags) {
    TRY(set_root(placement));
    resolve_actors(file, placement);
    TRY(components_write(placement->row, viewer, placement->components));
    return add_tags(tags, placement);
}

/* Runs no callback. The tags' scope is the oldest entry, so ending actors still have their tags. */
static davit_status place_actors(struct level_file *file, const struct viewer *viewer,
                                 struct scope *level) {
    struct scope *tags;
    TRY(scope_open(level->origin->world->ledger, level, &tags_kind, &tags));
    ORDER_EACH(struct placement, at, &file->order, in_order) {
        struct spawn spawn = {
            .class = at->class, .owner = row_of(at->owner), .flags = ROW_PLACED, .own_root = true};
        if (!at->skipped &&
            !reader_check(&file->reader, at->node, actor_allocate(level, &spawn, &at->row)))
            return reader_finish(&file->reader);
    }
    ORDER_EACH(const struct placement, at, &file->order, in_order) {
        if (!at->skipped && !reader_check(&file->reader, at->node, furnish(file, viewer, at, tags)))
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

static davit_status open_level(struct level_file *file, struct scope *scope,
                               const struct viewer *viewer, bool travels, davit_entry *handle) {
    _Static_assert(sizeof(struct level) <= ENTRY_SIZE, "a level is an entry");
    struct world *world = scope->origin->world;
    struct scope *level;
    TRY(scope_open(world->ledger, scope, &level_kind, &level));
    level->label = file->name;
    list_append(&world->levels, &level->entry.in_subject);
    davit_entry opened = {level->entry.id};

    davit_status status = place_actors(file, viewer, level);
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
        level_file_read(&file, &report, &world->runtime->registry, viewer, path, world->role);
    if (!status) status = open_level(&file, scope, viewer, travels, handle);
    level_file_free(&file);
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
    davit_status status = level_file_read(&file, report, registry, viewer, path, DAVIT_STANDALONE);
    level_file_free(&file);
    return status;
}
