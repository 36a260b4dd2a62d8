/* The state hash. It does not depend on handles, addresses or the order of arrival. */
#ifndef DAVIT_SNAPSHOT_HASH_H
#define DAVIT_SNAPSHOT_HASH_H

#include "world/world.h"

/* It takes memory only if some actor has an owner, a root or a field that names another. */
davit_status world_hash(const struct world *world, uint64_t *hash);
/* Of one actor, with the others that it refers to known only by their class. */
uint64_t actor_hash(struct row row);

#endif
