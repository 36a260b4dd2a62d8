#include "world/world.h"

#include "base/hash.h"
#include "base/names.h"
#include "scope/dispatch.h"
#include "scope/journal.h"
#include "world/actor.h"
#include "world/event.h"
#include "world/override.h"

static const struct entry_kind world_kind = {.name = "world", .flags = KIND_SCOPE};
static const struct entry_kind limbo_kind = {.name = "held by a lock",
                                             .flags = KIND_SCOPE | KIND_WEIGHTLESS};

static void take_up_held(struct world *world) {
    world_end_doomed(world);
    for (struct entry *held;
         !world->locks &&
         (held = LIST_FIRST(struct entry, &world->limbo->entries, in_scope)) != NULL;) {
        if (held->flags & ENTRY_CLOSING) break;
        entry_release(world->ledger, held);
    }
}

static void sweep(struct ledger *ledger) {
    struct realm *realm = realm_of(ledger);
    if (UNLIKELY(realm->has_doomed)) {
        realm->has_doomed = false;
        VEC_EACH(world, &realm->worlds) {
            if (*world && !(*world)->locks) take_up_held(*world);
        }
    }
    directory_sweep(&realm->directory);
    directory_spare_freed(&realm->directory);
}

davit_status realm_init(struct realm *realm, struct base *base, const davit_table *table,
                        const struct world_hooks *hooks, uint32_t max_actors) {
    *realm = (struct realm){
        .base = base, .hooks = hooks, .max_actors = max_actors, .game.is_game = true};
    realm->origin = (struct origin){.holder = &realm->game, .code = &realm->game};
    realm->registry.ledger = &realm->ledger;
    mutex_init(&realm->mailbox_lock);
    TRY(ledger_init(&realm->ledger, base, table, &realm->origin));
    realm->ledger.sweep = sweep;
    TRY(VEC_EXTEND(base, &realm->directory.pages, 1)); /* page 0 stands for none */
    TRY(name_intern(base, "host", &realm->game.name));
    TRY(name_intern(base, DAVIT_ACTOR_READY, &realm->actor_ready));

    struct registry *registry = &realm->registry;
    struct scope *root = realm->ledger.root;
    TRY(class_define(registry, root, &(davit_class_desc){.name = "Actor"}, false,
                     &realm->actor_class));
    TRY(class_define(registry, root,
                     &(davit_class_desc){.name = "(anchor)", .flags = DAVIT_CLASS_REPLICATED}, true,
                     &realm->anchor_class));
    return class_define(registry, root, &(davit_class_desc){.name = "(carrier)"}, true,
                        &realm->carrier_class);
}

void realm_free(struct realm *realm) {
    ledger_free(&realm->ledger);
    events_free(realm);
    mutex_free(&realm->mailbox_lock);
    registry_free(&realm->registry);
    directory_free(realm->base, &realm->directory);
    owner_free(realm->base, &realm->game);
    VEC_FREE(realm->base, &realm->worlds);
}

static davit_status open_scopes(struct world *world) {
    TRY(scope_open(world->ledger, world->ledger->root, &world_kind, &world->origin.home));
    world->origin.home->origin = &world->origin;
    world->origin.home->label = world->name;
    davit_status status = scope_open(world->ledger, world->origin.home, &limbo_kind, &world->limbo);
    if (status) entry_release(world->ledger, &world->origin.home->entry);
    return status;
}

davit_status world_create(struct realm *realm, const davit_world_desc *desc, struct world **world) {
    struct base *base = realm->base;
    davit_name name;
    TRY(name_intern(base, desc->name ? desc->name : "main", &name));
    if ((unsigned)desc->role > DAVIT_CLIENT)
        return fail(base, DAVIT_INVALID, "there is no role %u", (unsigned)desc->role);
    uint32_t index = realm->worlds.count;
    for (uint32_t i = index; i-- > 0;) {
        if (!realm->worlds.items[i])
            index = i;
        else if (realm->worlds.items[i]->name.key == name.key)
            return fail(base, DAVIT_DUPLICATE, "there is a world named '%s' already",
                        name_text(base, name));
    }
    TRY(VEC_EXTEND(base, &realm->worlds, index + 1));
    TRY(VEC_EXTEND(base, &realm->game.origins, index + 1));
    struct world *made = mem_alloc(base, sizeof *made);
    if (!made) return DAVIT_NO_MEMORY;
    *made = (struct world){.realm = realm,
                           .ledger = &realm->ledger,
                           .base = base,
                           .index = index,
                           .serial = ++realm->serial,
                           .name = name,
                           .role = desc->role,
                           .flags = desc->flags,
                           .origin = {.holder = &realm->game, .code = &realm->game, .world = made},
                           .random = hash_mix(desc->seed)};
    davit_status status = open_scopes(made);
    if (status) {
        mem_free(base, made);
        return status;
    }
    realm->game.origins.items[index] = &made->origin;
    *world = realm->worlds.items[index] = made;
    return DAVIT_OK;
}

void world_end(struct world *world) {
    world->ending = true;
    world->reason = world->flags & DAVIT_WORLD_PREVIEW ? DAVIT_END_PREVIEW_ENDED : DAVIT_END_QUIT;

    for (uint32_t i = world->tables.count; i-- > 0;) {
        if (world->tables.items[i]->class->receiver)
            table_end_actors(world->tables.items[i], world->reason);
    }
    struct row anchor = directory_find(&world->realm->directory, world->anchor);
    if (anchor.page) actor_end(anchor, world->reason);
}

void world_close(struct world *world) {
    while (world->tables.count) table_close(world->tables.items[world->tables.count - 1]);
    entry_release(world->ledger, &world->origin.home->entry);
}

void world_free(struct world *world) {
    struct base *base = world->base;
    world->realm->worlds.items[world->index] = NULL;
    world->realm->game.origins.items[world->index] = NULL;
    settings_free(world);
    map_free(base, &world->table_by_key);
    VEC_FREE(base, &world->tables);
    VEC_FREE(base, &world->timers);
    VEC_FREE(base, &world->ticks);
    VEC_FREE(base, &world->tick_order);
    mem_free(base, world);
}

void world_unlock(struct world *world) {
    if (--world->locks == 0) take_up_held(world);
}

void world_hold_back(struct world *world, struct entry *entry) {
    entry->flags |= ENTRY_HELD;
    entry_move(entry, world->limbo);
    world->realm->has_doomed = world->ledger->unswept = true;
}

davit_status world_release(struct ledger *ledger, struct entry *entry) {
    if ((entry->flags & (ENTRY_CLOSING | ENTRY_HELD)) ||
        (ledger->recording && (entry->flags & ENTRY_NOTED)))
        return fail(ledger->base, DAVIT_STALE, "the %s has been released already",
                    entry->kind->name);
    struct world *world = entry->scope->origin->world;
    if (journal_is_older(ledger, entry))
        journal_note_release(ledger, entry);
    else if (world && world->locks)
        world_hold_back(world, entry);
    else
        entry_release(ledger, entry);
    return DAVIT_OK;
}

static void remove_tables(struct world *world, const struct owner *owner, enum symbol_kind kind) {
    LIST_EACH_BACK(const struct definition, definition, &owner->definitions, in_owner) {
        struct table *table = definition->symbol->kind == kind
                                  ? map_get(&world->table_by_key, table_key(definition))
                                  : NULL;
        if (!table || (kind == SYMBOL_CLASS && &table->class->definition != definition)) continue;
        table_end_actors(table, world->reason ? world->reason : DAVIT_END_FEATURE_REMOVED);
        table_close(table);
    }
}

void world_remove_classes(struct world *world, const struct owner *owner) {
    remove_tables(world, owner, SYMBOL_CLASS);
}

void world_remove_carriers(struct world *world, const struct owner *owner) {
    remove_tables(world, owner, SYMBOL_TYPE);
}
