#include "base/hash.h"
#include "base/names.h"
#include "scope/journal.h"
#include "world/actor/actor.h"
#include "world/event.h"
#include "world/setting.h"
#include "world/stream.h"
#include "world/tick/tick.h"
#include "world/world.h"

static const struct entry_kind world_kind = {.name = "world", .flags = KIND_SCOPE};

static void take_up_held(struct world *world) {
    world_end_doomed(world);
    while (!world->locks && world->held.first) held_release_oldest(world->ledger, &world->held);
}

static void clean_up(struct ledger *ledger) {
    struct runtime *runtime = runtime_of(ledger);
    while (UNLIKELY(!list_is_empty(&runtime->holding_back))) {
        struct world *world = LIST_FIRST(struct world, &runtime->holding_back, in_holding_back);
        list_remove(&world->in_holding_back);
        if (!world->locks) take_up_held(world);
    }
    while (runtime->held.first) held_release_oldest(ledger, &runtime->held);
    directory_reclaim(&runtime->directory);
    directory_spare_freed(&runtime->directory);
}

davit_status runtime_init(struct runtime *runtime, struct base *base, const davit_table *table,
                          const struct world_hooks *hooks, uint32_t max_actors) {
    *runtime = (struct runtime){.base = base,
                                .hooks = hooks,
                                .max_actors = max_actors,
                                .game = {.is_game = true, .is_saveable = true}};
    runtime->origin = (struct origin){.holder = &runtime->game, .code = &runtime->game};
    runtime->registry.ledger = &runtime->ledger;
    runtime->mailbox_lock = (struct mutex){MUTEX_UNLOCKED};
    TRY(ledger_init(&runtime->ledger, base, table, &runtime->origin));
    runtime->ledger.clean_up = clean_up;
    TRY(VEC_EXTEND(base, &runtime->directory.pages, 1)); /* page 0 stands for none */
    TRY(name_intern(base, "host", &runtime->game.name));
    TRY(name_intern(base, DAVIT_ACTOR_READY, &runtime->actor_ready));

    struct registry *registry = &runtime->registry;
    struct scope *root = runtime->ledger.root;
    TRY(class_define(registry, root, &(davit_class_desc){.name = "Actor"}, false,
                     &runtime->actor_class));
    TRY(class_define(registry, root,
                     &(davit_class_desc){.name = "(anchor)", .flags = DAVIT_CLASS_REPLICATED}, true,
                     &runtime->anchor_class));
    return class_define(registry, root, &(davit_class_desc){.name = "(carrier)"}, true,
                        &runtime->carrier_class);
}

void runtime_free(struct runtime *runtime) {
    ledger_free(&runtime->ledger);
    events_free(runtime);
    registry_free(&runtime->registry);
    directory_free(runtime->base, &runtime->directory);
    contributor_free(runtime->base, &runtime->game);
    map_free(runtime->base, &runtime->worlds_by_name);
    VEC_FREE(runtime->base, &runtime->free_indices);
    map_lists_free(runtime->base, &runtime->services);
    map_free(runtime->base, &runtime->publications);
    map_free(runtime->base, &runtime->retained_requests);
}

static void quit(struct ledger *ledger, const struct note *note) {
    (void)note;
    runtime_of(ledger)->should_quit = true;
}

davit_status runtime_quit(struct runtime *runtime) {
    if (!runtime->ledger.recording) runtime->should_quit = true;
    return journal_note(&runtime->ledger, (struct note){.commit = quit});
}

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
                       .random = hash_mix(desc->seed),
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
    TRY(map_put(base, &runtime->worlds_by_name, name.key, NULL));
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

void world_join_change(struct world *world) {
    if (world->before.in_changing.next) return;
    list_append(&world->runtime->changing, &world->before.in_changing);
    world->before.random = world->random;
    world->before.has_play_drawn = false;
    world->before.table_count = world->tables.count;
}

uint64_t world_draw(struct world *world) {
    if (world_touch(world) && !world->ledger->recording) world->before.has_play_drawn = true;
    return random_next(&world->random);
}

static bool is_empty(const struct table *table) {
    VEC_EACH(page, &table->pages) {
        if (*page && (*page)->used_count) return false;
    }
    return true;
}

/* Actors tick and are found in the order of their tables, so even an empty one would show. */
void world_take_back(struct world *world, bool is_as_it_was) {
    if (!world->before.has_play_drawn) world->random = world->before.random;
    streams_take_back(world);
    for (uint32_t i = world->tables.count; is_as_it_was && i-- > world->before.table_count;) {
        if (is_empty(world->tables.items[i])) table_close(world->tables.items[i]);
    }
}

void world_unlock(struct world *world) {
    if (--world->locks == 0) take_up_held(world);
}

void world_unlock_in_callback(struct world *world) {
    if (world->pins || dispatch_is_too_deep(world->ledger))
        world->locks--;
    else
        world_unlock(world);
}

void world_ask_clean_up(struct world *world) {
    if (!world->in_holding_back.next)
        list_append(&world->runtime->holding_back, &world->in_holding_back);
    world->ledger->needs_cleanup = true;
}

void world_hold_back(struct world *world, struct entry *entry) {
    held_add(world->ledger, &world->held, entry);
    world_ask_clean_up(world);
}

davit_status world_release(struct ledger *ledger, struct entry *entry) {
    if ((entry->flags & (ENTRY_CLOSING | ENTRY_HELD)) ||
        (ledger->recording && (entry->flags & ENTRY_NOTED)))
        return fail(ledger->base, DAVIT_STALE, "the %s has been released already",
                    entry->kind->name);
    struct world *world = entry->scope->origin->world;
    if (entry_is_older(ledger, entry)) {
        journal_note_release(ledger, entry);
    } else if (world && (world->locks || dispatch_is_too_deep(ledger))) {
        world_hold_back(world, entry);
    } else if (dispatch_is_too_deep(ledger)) {
        held_add(ledger, &runtime_of(ledger)->held, entry);
        ledger->needs_cleanup = true;
    } else {
        entry_release(ledger, entry);
    }
    return DAVIT_OK;
}

davit_status world_note_copy(struct world *world, uint64_t id, uint64_t copy) {
    TRY(VEC_PUSH(world->base, &world->copies, copy));
    return map_put_number(world->base, &world->copy_numbers, id, world->copies.count);
}

uint64_t world_find_copy(const struct world *world, uint64_t id) {
    uint32_t number = id ? map_get_number(&world->copy_numbers, id) : 0;
    return number ? world->copies.items[number - 1] : 0;
}

struct entry *runtime_find_entry(struct runtime *runtime, const struct world *world, uint64_t id) {
    uint64_t copy = world ? world_find_copy(world, id) : 0;
    struct entry *entry = entry_find(&runtime->ledger, copy ? copy : id);
    if (entry || world) return entry;
    WORLDS_EACH(each, runtime) {
        if (!entry) entry = runtime_find_entry(runtime, each, id);
    }
    return entry;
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
