/* What the sending and the receiving side of a world have in common. A world has only one side. */
#ifndef DAVIT_REPLICATION_REPLICATOR_H
#define DAVIT_REPLICATION_REPLICATOR_H

#include "replication/snapshot.h"
#include "world/world.h"

struct experience_view {
    const char *path; /* of the running experience, or NULL */
    bool switching;   /* this world is between two */
    bool busy;        /* the host has changes to make */
    bool failed;      /* this world's latest switch did */
};

/* Experiences belong to a higher layer, which is reached through these. */
struct experience_calls {
    struct experience_view (*view)(struct world *world);
    /* Asks for a switch, by path or by name; with NULL, to none. */
    davit_status (*ask)(struct world *world, const char *experience);
};

/* The first member of either side. */
struct replicator {
    struct world *world;
    struct scope *scope; /* in the world's; its end frees the side */
    const struct experience_calls *experiences;
    struct snapshot snapshot;
    /* Frees what the side owns, but not itself. */
    void (*clear)(struct replicator *replicator);
};

/* Makes world->replicator, as the start of `size` zeroed bytes, unless it is there. */
davit_status replicator_need(struct world *world, size_t size,
                             void (*clear)(struct replicator *replicator),
                             const struct experience_calls *experiences);

#endif
