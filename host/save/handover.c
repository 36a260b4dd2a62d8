#include "save/handover.h"

#include "base/names.h"

static struct scope *find_scope(const struct handover *handover, uint64_t id) {
    return entry_as_scope(entry_find(handover->old->ledger, id));
}

static davit_status add_twins(struct handover *handover, const struct scope *game,
                              const struct scope *spare) {
    struct base *base = handover->old->base;
    TRY(VEC_PUSH(base, &handover->twins, (struct twins){game->entry.id, spare->entry.id}));
    return map_put_number(base, &handover->twin_numbers, game->entry.id, handover->twins.count);
}

davit_status handover_prepare(struct handover *handover, struct world *old) {
    handover->old = old;
    TRY(add_twins(handover, old->origin.home, old->replacement->origin.home));
    for (uint32_t i = 0; i < handover->twins.count; i++) {
        const struct scope *game = find_scope(handover, handover->twins.items[i].game);
        struct scope *spare = find_scope(handover, handover->twins.items[i].spare);
        LIST_EACH(const struct entry, entry, &game->entries, in_scope) {
            struct scope *twin;
            if (!entry_as_scope(entry) || !(entry->kind->flags & KIND_PORTABLE)) continue;
            TRY(scope_open(old->ledger, spare, entry->kind, &twin));
            twin->label = entry_as_scope(entry)->label;
            TRY(add_twins(handover, entry_as_scope(entry), twin));
        }
    }
    return DAVIT_OK;
}

void handover_free(struct handover *handover, struct base *base) {
    VEC_FREE(base, &handover->twins);
    map_free(base, &handover->twin_numbers);
    map_free(base, &handover->copied);
}

void handover_exchange(const struct handover *handover) {
    VEC_EACH(twins, &handover->twins) {
        struct scope *game = find_scope(handover, twins->game);
        struct scope *spare = find_scope(handover, twins->spare);
        if (!game || !spare) continue; /* a callback has closed it */
        scope_exchange(game, spare);
        if (twins != handover->twins.items) continue;
        game->origin->home = game;
        spare->origin->home = spare;
    }
}

/* What start code made, or a plugin's code stands behind, is made again as that starts. */
static davit_status copy_entry(struct handover *handover, const struct entry *entry,
                               struct scope *to, bool is_last) {
    struct world *world = to->origin->world;
    uint64_t id = entry->id;
    davit_entry copy = {0};
    if (!entry->kind->copy || (entry->flags & (ENTRY_STARTED | ENTRY_BOUND)) ||
        map_get(&handover->copied, id))
        return DAVIT_OK;
    const char *what = entry->kind->name;
    davit_status status = entry->kind->copy(entry, to, &copy);
    if (status && is_last) return fail_within(world->base, status, "the game's %s", what);
    if (status) return status == DAVIT_NO_MEMORY ? status : DAVIT_OK;
    if (copy.id) TRY(world_note_copy(world, id, copy.id));
    return map_put(world->base, &handover->copied, id, handover);
}

/* A handle from before an earlier load stands for the copy of its copy. */
static davit_status follow_older_copies(const struct world *old) {
    for (uint32_t i = 0; i < old->copy_numbers.capacity; i++) {
        uint64_t first = old->copy_numbers.slots[i].key;
        uint64_t copy = world_find_copy(old->replacement, world_find_copy(old, first));
        if (copy) TRY(world_note_copy(old->replacement, first, copy));
    }
    return DAVIT_OK;
}

davit_status handover_copy(struct handover *handover, bool is_last) {
    VEC_EACH(twins, &handover->twins) {
        const struct scope *from = find_scope(handover, twins->spare);
        LIST_EACH(const struct entry, entry, from ? &from->entries : NULL, in_scope) {
            struct scope *to = find_scope(handover, twins->game);
            if (to) TRY(copy_entry(handover, entry, to, is_last));
        }
    }
    return is_last ? follow_older_copies(handover->old) : DAVIT_OK;
}

/* What stands for an old entry in the replacement, or NULL. */
static struct entry *heir_of(const struct handover *handover, struct entry *entry) {
    const struct world *old = handover->old;
    uint32_t twins = map_get_number(&handover->twin_numbers, entry->id);
    if (twins) return entry_find(old->ledger, handover->twins.items[twins - 1].spare);
    if (entry->kind->flags & KIND_PORTABLE) return entry_as_scope(entry) ? NULL : entry;
    return entry_find(old->ledger, world_find_copy(old->replacement, entry->id));
}

/* They keep their order, and are older than all that the load has added. */
void handover_move(const struct handover *handover) {
    VEC_EACH(twins, &handover->twins) {
        struct scope *from = find_scope(handover, twins->game);
        struct scope *to = find_scope(handover, twins->spare);
        if (!from || !to) continue;
        for (struct entry *entry = LIST_LAST(struct entry, &from->entries, in_scope), *older; entry;
             entry = older) {
            older =
                list_step_back(&from->entries, &entry->in_scope, offsetof(struct entry, in_scope));
            struct entry *heir = heir_of(handover, entry);
            if (heir) entry_move_first(heir, to);
        }
    }
    /* Nobody has a handle to a copy. */
    VEC_EACH(id, &handover->old->copies) map_remove(&handover->old->replacement->copy_numbers, *id);
}
