/* The ledger entry that holds a run of spawned actors. */
#include "scope/start.h"
#include "world/actor/actor.h"
#include "world/actor/hierarchy.h"

struct group {
    struct entry entry;
    struct world *world;
    uint32_t newest; /* slot */
    uint32_t count;
};

static struct membership *membership_at(const struct world *world, uint32_t slot) {
    struct row row = directory_row(&world->runtime->directory, slot);
    return (struct membership *)row.page->sides[SIDE_MEMBERSHIP] + row.index;
}

static void end_group(struct ledger *ledger, struct entry *entry) {
    struct group *group = (struct group *)entry;
    davit_end_reason reason = group->world->reason ? group->world->reason : DAVIT_END_DESTROYED;
    while (group->newest)
        actor_end(directory_row(&runtime_of(ledger)->directory, group->newest), reason);
}

static uint64_t group_weight(const struct entry *entry) {
    return ((const struct group *)entry)->count;
}

const struct entry_kind group_kind = {.name = "actors", .undo = end_group, .weight = group_weight};

struct entry *group_to_extend(const struct scope *scope, const struct page *page) {
    struct entry *newest = LIST_LAST(struct entry, &scope->entries, in_scope);
    const struct ledger *ledger = page->world->ledger;
    bool suits = newest && newest->kind == &group_kind && newest->epoch == ledger->recording &&
                 (newest->flags & ENTRY_STARTED) == ledger->start.flags;
    return suits && page->sides[SIDE_MEMBERSHIP] ? newest : NULL;
}

void group_extend(struct entry *entry, struct row row) {
    struct group *group = (struct group *)entry;
    uint32_t slot = (uint32_t)row.page->actors[row.index].id;
    ((struct membership *)row.page->sides[SIDE_MEMBERSHIP])[row.index] =
        (struct membership){.group = (uint32_t)entry->id, .older = group->newest};
    if (group->newest) membership_at(group->world, group->newest)->newer = slot;
    group->newest = slot;
    group->count++;
}

davit_status group_join(struct scope *scope, struct row row) {
    TRY(row_need_side(row, SIDE_MEMBERSHIP));
    struct group *group = (struct group *)group_to_extend(scope, row.page);
    if (!group) {
        TRY(ENTRY_ADD(row_world(row)->ledger, scope, &group_kind, &group));
        group->world = row_world(row);
    }
    group_extend(&group->entry, row);
    return DAVIT_OK;
}

struct entry *group_of(struct row row) {
    const struct membership *membership = ROW_SIDE(struct membership, row, SIDE_MEMBERSHIP);
    return membership && membership->group ? ledger_slot(row_world(row)->ledger, membership->group)
                                           : NULL;
}

void group_leave(struct row row) {
    struct group *group = (struct group *)group_of(row);
    struct membership *membership =
        (struct membership *)row.page->sides[SIDE_MEMBERSHIP] + row.index;
    if (membership->stamp)
        scope_note_loss(row_world(row)->ledger,
                        group ? group->entry.scope : row_world(row)->origin.home, ENTRY_LOST_ACTOR);
    membership->stamp = 0;
    if (!group) return;
    if (membership->older)
        membership_at(group->world, membership->older)->newer = membership->newer;
    if (membership->newer)
        membership_at(group->world, membership->newer)->older = membership->older;
    else
        group->newest = membership->older;
    *membership = (struct membership){0};
    if (--group->count == 0 && !(group->entry.flags & ENTRY_CLOSING))
        entry_discard(group->world->ledger, &group->entry);
}
