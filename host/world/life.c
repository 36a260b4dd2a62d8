/* Making and ending a world, and the tables that leave it with a feature. */
#include "scope/journal.h"
#include "world/actor/actor.h"
#include "world/setting.h"
#include "world/tick/tick.h"
#include "world/world.h"

static const struct entry_kind world_kind = {.name = "world", .flags = KIND_SCOPE};

static davit_status open_scopes(struct world *world) {
    TRY(scope_open(world->ledger, world->ledger->root, &world_kind, &world->origin.home));
    world->origin.home->origin = &world->origin;
    world->origin.home->label = world->name;
    return DAVIT_OK;
}

static davit_status make_world(struct runtime *runtime, const davit_world_desc *desc,
                               davit_name name, struct world **world) {
    struct base *base = runtime->base;
    uint32_t free_count = runtime->free_indices.count;
    uint32_t index =
        free_count ? runtime->free_indices.items[free_count - 1] : runtime->world_count;
    TRY(VEC_RESERVE(base, &runtime->free_indices, index + 1));
    TRY(contributor_reserve_origin(base, &runtime->game, index));
    struct world *made = mem_alloc(base, sizeof *made);
    if (!made) return DAVIT_NO_MEMORY;
    *made =
        (struct world){.runtime = runtime,
                       .ledger = &runtime->ledger,
                       .base = base,
                       .index = index,
                       .name = name,
                       .role = desc->role,
                       .flags = desc->flags,
                       .origin = {.holder = &runtime->game, .code = &runtime->game, .world = made},
                       .seed = desc->seed,
                       .random.at = hash_mix(desc->seed),
                       .game_stream.name = runtime->game.name};
    list_append(&made->streams, &made->game_stream.in_world);
    if (open_scopes(made)) {
        mem_free(base, made);
        return DAVIT_NO_MEMORY;
    }
    if (free_count) runtime->free_indices.count--;
    runtime->world_count++;
    contributor_set_origin(&runtime->game, index, &made->origin);
    list_append(&runtime->worlds, &made->in_runtime);
    *world = made;
    return DAVIT_OK;
}

davit_status world_create(struct runtime *runtime, const davit_world_desc *desc,
                          struct world **world) {
    struct base *base = runtime->base;
    davit_name name;
    TRY(name_intern(base, desc->name ? desc->name : "main", &name));
    if ((unsigned)desc->role > DAVIT_CLIENT)
        return fail(base, DAVIT_INVALID, "there is no role %u", (unsigned)desc->role);
    if (map_get(&runtime->worlds_by_name, name.key))
        return fail(base, DAVIT_DUPLICATE, "there is a world named '%s' already",
                    name_text(base, name));
    TRY(map_reserve(base, &runtime->worlds_by_name, name.key));
    davit_status status = make_world(runtime, desc, name, world);
    if (status)
        map_remove(&runtime->worlds_by_name, name.key);
    else
        *map_place(&runtime->worlds_by_name, name.key) = *world;
    return status;
}

davit_status world_create_replacement(struct world *old, struct world **world) {
    TRY(make_world(old->runtime, &(davit_world_desc){.role = old->role, .flags = old->flags},
                   old->name, world));
    list_remove(&(*world)->in_runtime);
    list_insert_before(old->in_runtime.next, &(*world)->in_runtime);
    old->replacement = *world;
    return DAVIT_OK;
}

void world_end(struct world *world) {
    world->ending = true;
    world->reason = world->replacement                   ? DAVIT_END_LEVEL_TRANSITION
                    : world->flags & DAVIT_WORLD_PREVIEW ? DAVIT_END_PREVIEW_ENDED
                                                         : DAVIT_END_QUIT;

    for (uint32_t i = world->tables.count; i-- > 0;) {
        if (world->tables.items[i]->class->receiver)
            table_end_actors(world->tables.items[i], world->reason);
    }
    struct row anchor = directory_find(&world->runtime->directory, world->anchor);
    if (anchor.page) actor_end(anchor, world->reason);
}

void world_close(struct world *world) {
    while (world->tables.count) table_close(world->tables.items[world->tables.count - 1]);
    entry_release(world->ledger, &world->origin.home->entry);
}

static void give_up_name(const struct world *world) {
    struct map *by_name = &world->runtime->worlds_by_name;
    struct world *holder = map_get(by_name, world->name.key);
    if (holder != world)
        holder->replacement = NULL;
    else if (world->replacement)
        *map_place(by_name, world->name.key) = world->replacement;
    else
        map_remove(by_name, world->name.key);
}

void world_free(struct world *world) {
    struct base *base = world->base;
    struct runtime *runtime = world->runtime;
    list_remove(&world->in_runtime);
    list_remove(&world->in_use);
    list_remove(&world->in_holding_back);
    give_up_name(world);
    runtime->world_count--;
    runtime->free_indices.items[runtime->free_indices.count++] = world->index;
    contributor_set_origin(&runtime->game, world->index, NULL);
    if (world->parked) world->parked->free(world->parked);
    settings_free(world);
    map_free(base, &world->publications);
    map_free(base, &world->copy_numbers);
    VEC_FREE(base, &world->copies);
    map_free(base, &world->table_by_key);
    VEC_FREE(base, &world->tables);
    VEC_FREE(base, &world->found);
    VEC_FREE(base, &world->timers);
    world_free_columns(world);
    ticks_free(world);
    mem_free(base, world);
}

static void remove_tables(struct world *world, const struct contributor *contributor,
                          enum symbol_kind kind) {
    LIST_EACH_BACK(const struct definition, definition, &contributor->definitions, in_contributor) {
        struct table *table = definition->symbol->kind == kind
                                  ? map_get(&world->table_by_key, table_key(definition))
                                  : NULL;
        if (!table || (kind == SYMBOL_CLASS && &table->class->definition != definition)) continue;
        table_end_actors(table, world->reason ? world->reason : DAVIT_END_FEATURE_REMOVED);
        table_close(table);
    }
}

void world_remove_classes(struct world *world, const struct contributor *contributor) {
    remove_tables(world, contributor, SYMBOL_CLASS);
}

void world_remove_carriers(struct world *world, const struct contributor *contributor) {
    remove_tables(world, contributor, SYMBOL_TYPE);
}
