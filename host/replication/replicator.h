/* What the sending and the receiving side of a world have in common. A world has only one side. */
#ifndef DAVIT_REPLICATION_REPLICATOR_H
#define DAVIT_REPLICATION_REPLICATOR_H

#include "replication/shadow.h"
#include "replication/snapshot.h"

/* The first member of either side. */
struct replicator {
    struct world *world;
    struct scope *scope; /* in the world's; its end frees the side */
    struct snapshot snapshot;
    struct shadow shadow;
    /* Frees what the side owns, but not itself. */
    void (*clear)(struct replicator *replicator);
};

/* Makes world->replicator, as the start of `size` zeroed bytes, unless it is there. */
davit_status replicator_need(struct world *world, size_t size,
                             void (*clear)(struct replicator *replicator));

/* Experiences belong to a higher layer, so they are asked about as a game would, with this. */
static inline davit_scope game_scope(const struct world *world) {
    return scope_handle(world->ledger, world->origin.home);
}

/* Of the experience that runs there, or NULL. */
const char *experience_path_in(const struct world *world);

#endif
