#include "scope/journal.h"
#include "world/actor/actor.h"
#include "world/event.h"
#include "world/stream.h"
#include "world/world.h"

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
    TRY(class_define(registry, root, &(davit_class_desc){.name = "Actor"}, false, NULL));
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
    map_free_blocks(runtime->base, &runtime->services);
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

void world_join_change(struct world *world) {
    if (world->before.in_changing.next) return;
    list_append(&world->runtime->changing, &world->before.in_changing);
    world->before.table_count = world->tables.count;
}

static bool is_empty(const struct table *table) {
    PAGES_EACH(page, table) {
        if (page->used_count) return false;
    }
    return true;
}

/* Actors tick and are found in the order of their tables, so even an empty one would show. */
void world_take_back(struct world *world, bool is_as_it_was) {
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
    if ((entry->flags & ENTRY_CLOSING) || !entry_can_be_released(ledger, entry))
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
