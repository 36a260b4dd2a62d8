/* Joining and leaving the ledger entry that holds a run of spawned actors, for each spawn and end.
 * Its actors are in a list, through their memberships. */
#ifndef DAVIT_WORLD_ACTOR_GROUP_H
#define DAVIT_WORLD_ACTOR_GROUP_H

#include "scope/start.h"
#include "world/actor/hierarchy.h"

struct group {
    struct entry entry;
    struct world *world;
    uint32_t newest; /* slot */
    uint32_t count;
};

/* For a row that has the side. */
static inline struct membership *membership_of(struct row row) {
    return (struct membership *)row.page->sides[SIDE_MEMBERSHIP] + row.index;
}

/* The entry that a new row of the page could join without memory, or NULL. */
static inline struct entry *group_to_extend(const struct scope *scope, const struct page *page) {
    struct entry *newest = LIST_LAST(struct entry, &scope->entries, in_scope);
    const struct ledger *ledger = page->world->ledger;
    bool suits = newest && newest->kind == &group_kind && newest->epoch == ledger->recording &&
                 (newest->flags & ENTRY_STARTED) == ledger->start.flags;
    return suits && page->sides[SIDE_MEMBERSHIP] ? newest : NULL;
}

/* Adds `count` rows, at least one, from `first` on. */
static inline void group_extend(struct entry *entry, struct row first, uint32_t count) {
    struct group *group = (struct group *)entry;
    struct membership *members = membership_of(first);
    uint32_t slot = (uint32_t)first.page->actors[first.index].id;
    for (uint32_t i = 0, id = (uint32_t)entry->id; i < count; i++)
        members[i] = (struct membership){id, slot + i - 1, slot + i + 1, 0};
    members[0].older = group->newest;
    members[count - 1].newer = 0;
    if (group->newest) membership_of(row_at(first, group->newest))->newer = slot;
    group->newest = slot + count - 1;
    group->count += count;
}

/* For a row that has the side. */
ALWAYS_INLINE void group_leave(struct row row) {
    struct world *world = row_world(row);
    struct membership was = *membership_of(row);
    struct group *group = was.group ? (struct group *)ledger_slot(world->ledger, was.group) : NULL;
    *membership_of(row) = (struct membership){0};
    if (UNLIKELY(was.stamp))
        scope_note_loss(world->ledger, group ? group->entry.scope : world->origin.home,
                        ENTRY_LOST_ACTOR);
    if (!group) return;
    if (was.older) membership_of(row_at(row, was.older))->newer = was.newer;
    if (was.newer)
        membership_of(row_at(row, was.newer))->older = was.older;
    else
        group->newest = was.older;
    if (--group->count == 0 && !(group->entry.flags & ENTRY_CLOSING))
        entry_discard(world->ledger, &group->entry);
}

#endif
