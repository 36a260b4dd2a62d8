/* Making an actor: its row, its hierarchy and its first components. */
#include "base/names.h"
#include "scope/start.h"
#include "world/actor/actor.h"
#include "world/actor/group.h"
#include "world/actor/hierarchy.h"
#include "world/component/lifecycle.h"
#include "world/component/override.h"
#include "world/storage/spawn_cache.h"

static davit_status take_row(struct world *world, struct class *class, struct type *carried,
                             struct making making, uint16_t flags, struct row *row) {
    struct table *table =
        carried ? NULL : map_get(&world->table_by_key, class->definition.symbol->id);
    if (UNLIKELY(!table)) TRY(table_open(world, class, carried, &table));
    if (UNLIKELY(table->closing))
        return fail(world->base, DAVIT_WRONG_STAGE,
                    "cannot spawn a %s while its feature is leaving the world",
                    name_text(world->base, class->definition.name));
    if (UNLIKELY(class != table->class) && !table->has_successor && !table->spawns_successor &&
        class->definition.contributor->reload_phase == RELOAD_ARRIVING)
        TRY(world->runtime->hooks->class_arrived(table, class));
    if (UNLIKELY(world->restorer)) {
        making.table = table;
        TRY(world->restorer->take_row(world->restorer, &making, row, &flags));
    } else {
        struct page *page;
        TRY(table_find_room(table, &page));
        *row = page_take_row(page);
    }
    *row_state(*row) = (struct row_state){.stage = STAGE_CONSTRUCT, .flags = flags};

    world->actor_count += class->receiver;
    return DAVIT_OK;
}

davit_status carrier_allocate(struct row parent, struct type *type, struct row *carrier) {
    struct world *world = row_world(parent);
    TRY(take_row(world, world->runtime->carrier_class, type, (struct making){.owner = parent}, 0,
                 carrier));
    davit_status status = actor_adopt(parent, *carrier);
    if (status) actor_end(*carrier, DAVIT_END_DESTROYED);
    return status;
}

davit_status world_anchor(struct world *world, struct row *anchor) {
    *anchor = directory_find(&world->runtime->directory, world->anchor);
    if (anchor->page) return DAVIT_OK;
    if (world->ending) return fail(world->base, DAVIT_WRONG_STAGE, "the world is ending");
    TRY(take_row(world, world->runtime->anchor_class, NULL, (struct making){0}, 0, anchor));
    row_state(*anchor)->stage = STAGE_PLAYING;
    world->anchor = row_actor(*anchor);
    return DAVIT_OK;
}

static davit_status check_spawn(struct world *world, const struct spawn *spawn) {
    struct base *base = world->base;
    const struct definition *class = &spawn->class->definition;
    if (UNLIKELY(world->ending))
        return fail(base, DAVIT_WRONG_STAGE, "cannot spawn into a world that is ending");
    if (UNLIKELY(!contributor_is_in(class->contributor, world->index)))
        return registry_refuse_inactive(
            &world->runtime->registry, SYMBOL_CLASS, name_text(base, class->name),
            name_text(base, class->contributor->name), " in this world");
    if (UNLIKELY(world->actor_count >= world->runtime->max_actors))
        return fail(base, DAVIT_LIMIT, "the world has reached its limit of %u actors",
                    world->runtime->max_actors);
    if (UNLIKELY(world->runtime->constructing))
        TRY(actor_check_constructing(world->runtime, "spawn another"));
    if (UNLIKELY(spawn->class->replicated) && !(spawn->flags & ROW_MIRRORED)) {
        if (world->role == DAVIT_CLIENT)
            return fail(base, DAVIT_WRONG_ROLE, "%s is replicated: only the server may spawn one",
                        name_text(base, class->name));
        TRY(hierarchy_check_replication(spawn->class, spawn->owner));
    }
    return dispatch_check(world->ledger);
}

static davit_status set_hierarchy(struct world *world, const struct spawn *spawn, struct row row) {
    struct row owner = spawn->owner;
    struct row root = spawn->root;
    if (!root.page && owner.page && !spawn->own_root && row_actor(owner).id != world->anchor.id)
        root = actor_root(owner);
    if (!owner.page && spawn->class->replicated) TRY(world_anchor(world, &owner));
    if (owner.page) TRY(actor_adopt(owner, row));
    return root.page ? actor_place_root(row, root) : DAVIT_OK;
}

static davit_status place_components(struct row row) {
    VEC_EACH(column, &row.page->table->columns) {
        if ((*column)->standing) TRY(component_place(*column, row, (*column)->standing));
    }
    return DAVIT_OK;
}

static davit_status give_values(const struct scope *scope, struct row row,
                                const davit_value *components) {
    struct viewer viewer = origin_viewer(scope->origin);
    return components_write(row, &viewer, components);
}

static davit_status furnish(struct scope *scope, const struct spawn *spawn, uint32_t stamp,
                            struct row row, const struct spawn_cache *cache) {
    struct world *world = row_world(row);
    if (scope != world->origin.home || UNLIKELY(world->ledger->recording))
        TRY(group_join(scope, row));
    if (stamp) {
        TRY(row_need_side(row, SIDE_MEMBERSHIP));
        ((struct membership *)row.page->sides[SIDE_MEMBERSHIP])[row.index].stamp = stamp;
    }
    if (spawn->owner.page || spawn->root.page || spawn->class->replicated)
        TRY(set_hierarchy(world, spawn, row));
    if (spawn->object) {
        TRY(row_need_side(row, SIDE_OBJECT));
        ((void **)row.page->sides[SIDE_OBJECT])[row.index] = spawn->object;
    }
    if (cache && cache->places)
        spawn_cache_place(cache, row.index);
    else
        TRY(place_components(row));
    return spawn->components ? give_values(scope, row, spawn->components) : DAVIT_OK;
}

static davit_status allocate(struct scope *scope, const struct spawn *spawn, struct row *row,
                             bool makes_cache, const struct spawn_cache **cache) {
    struct world *world = scope->origin->world;
    TRY(check_spawn(world, spawn));
    struct making making = {.scope = scope, .owner = spawn->owner, .stamp = spawn->stamp};
    if (UNLIKELY(world->ledger->start.flags) && !making.stamp)
        TRY(start_stamp(world->ledger, scope, spawn->class->definition.symbol->id,
                        spawn->flags & ROW_PLACED ? DAVIT_NO_ACTOR : row_actor(spawn->owner),
                        &making.stamp));
    TRY(take_row(world, spawn->class, NULL, making, spawn->flags, row));
    *cache = spawn_cache_of(row->page, makes_cache && row->page->table->has_spawned);
    row->page->table->has_spawned = true;
    davit_status status = furnish(scope, spawn, making.stamp, *row, *cache);
    if (UNLIKELY(status)) actor_end(*row, DAVIT_END_DESTROYED);
    return status;
}

davit_status actor_allocate(struct scope *scope, const struct spawn *spawn, struct row *row) {
    const struct spawn_cache *cache;
    return allocate(scope, spawn, row, false, &cache);
}

ALWAYS_INLINE void start_from_cache(const struct spawn_cache *cache, struct row row) {
    struct ledger *ledger = row_world(row)->ledger;
    dispatch_enter(ledger, spawn_frame, row.page->table->class->definition.name);
    struct start outer = start_begin(ledger, STAGE_CONSTRUCT);
    if (UNLIKELY(!spawn_cache_start(cache, row)))
        actor_run_stages(row, row_state(row)->stage, STAGE_PLAYING);
    start_end(ledger, outer);
    dispatch_leave(ledger);
}

ALWAYS_INLINE void start_new(const struct spawn_cache *cache, struct row row) {
    if (cache && cache->starts && !row_state(row)->flags && !row_world(row)->restorer)
        start_from_cache(cache, row);
    else
        actor_advance(row, STAGE_PLAYING);
}

void actor_start(const struct spawn_cache *cache, struct row row) {
    start_new(cache, row);
}

davit_status actor_spawn(struct scope *scope, const struct spawn *spawn, davit_actor *actor) {
    struct row row;
    const struct spawn_cache *cache;
    TRY(allocate(scope, spawn, &row, true, &cache));
    if (actor) *actor = row.page->actors[row.index];
    if (!spawn->class->replicated) spawn->class->definition.symbol->open_page = row.page;
    actor_start(cache, row);
    return DAVIT_OK;
}

/* Whether the page's spawn cache still holds, and none of the checks of a spawn could fail. */
ALWAYS_INLINE bool can_spawn_again(const struct world *world, const struct page *page) {
    if (!page || page->world != world || page->used_count == page->rows) return false;
    const struct spawn_cache *cache = page->cache;
    const struct table *table = page->table;
    const struct runtime *runtime = world->runtime;
    const struct contributor *contributor = table->class->definition.contributor;
    if (!cache || cache->revision != table->cache_revision || table->first_open != page->index)
        return false;
    if (!cache->starts &&
        (!cache->places || table->closing || !contributor_is_in(contributor, world->index)))
        return false;
    return contributor->reload_phase == RELOAD_STEADY && !world->ending && !world->restorer &&
           world->actor_count < runtime->max_actors && !runtime->constructing &&
           runtime->ledger.depth < runtime->ledger.depth_limit &&
           !(runtime->ledger.recording | runtime->ledger.start.flags);
}

bool actor_spawn_again(struct scope *scope, const struct symbol *class,
                       const davit_value *components, davit_actor *actor, davit_status *status) {
    struct page *page = class->open_page;
    struct world *world = scope->origin->world;
    struct entry *group = NULL;
    if (!can_spawn_again(world, page) ||
        (scope != world->origin.home && (group = group_to_extend(scope, page)) == NULL))
        return false;

    const struct spawn_cache *cache = page->cache;
    struct row row = page_take_row(page);
    *row_state(row) = (struct row_state){.stage = STAGE_CONSTRUCT};
    world->actor_count++;
    if (group) group_extend(group, row, 1);
    spawn_cache_place(cache, row.index);
    *status = components ? give_values(scope, row, components) : DAVIT_OK;
    if (actor) *actor = *status ? DAVIT_NO_ACTOR : page->actors[row.index];
    if (UNLIKELY(*status))
        actor_end(row, DAVIT_END_DESTROYED);
    else
        start_new(cache, row);
    return true;
}
