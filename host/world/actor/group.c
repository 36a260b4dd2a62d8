#include "world/actor/group.h"

#include "world/actor/actor.h"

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

davit_status group_join(struct scope *scope, struct row row) {
    TRY(row_need_side(row, SIDE_MEMBERSHIP));
    struct group *group = (struct group *)group_to_extend(scope, row.page);
    if (!group) {
        TRY(ENTRY_ADD(row_world(row)->ledger, scope, &group_kind, &group));
        group->world = row_world(row);
    }
    group_extend(&group->entry, row, 1);
    return DAVIT_OK;
}

struct entry *group_of(struct row row) {
    const struct membership *membership = ROW_SIDE(struct membership, row, SIDE_MEMBERSHIP);
    return membership && membership->group ? ledger_slot(row_world(row)->ledger, membership->group)
                                           : NULL;
}
