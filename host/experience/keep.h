/* "keep_actors": in a reload, what play spawned in the scopes of a feature's old version moves to
 * the same scopes of the new one. What start code spawned, the new version has made again. */
#ifndef DAVIT_EXPERIENCE_KEEP_H
#define DAVIT_EXPERIENCE_KEEP_H

#include "world/world.h"

struct kept_group {
    uint64_t group, scope; /* ids: the group, and where it is to go */
};

struct kept_groups {
    struct kept_group *items;
    uint32_t count, capacity;
};

/* Once all the new versions have entered the world. What it adds goes with their scopes. */
davit_status keep_plan(struct kept_groups *kept, const struct world *world);
/* At the commit. It needs no memory. */
void keep_commit(const struct kept_groups *kept, struct ledger *ledger);

#endif
