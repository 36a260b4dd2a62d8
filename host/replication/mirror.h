/* Making a client world match the snapshot that it has received. Each frame compares the two, so
 * whatever could not be done before (a class or a component was absent, memory ran out) is done as
 * soon as it can be. The snapshot must not change while any of this runs. */
#ifndef DAVIT_REPLICATION_MIRROR_H
#define DAVIT_REPLICATION_MIRROR_H

#include "replication/replicator.h"

struct mirror {
    struct replicator replicator;
    struct map by_mirror; /* actor snapshots, by the handle that each last had here */
    uint64_t pass;
};

/* Ends the mirrors of the actors that are gone, and removes those from the snapshot. */
void mirror_remove_gone(struct mirror *mirror, davit_end_reason reason);
/* Without `admits`, actors that have no mirror are held back. */
void mirror_update(struct mirror *mirror, bool admits);

/* The living actor here that a server's number stands for, or none. */
struct row mirror_row(const struct mirror *mirror, uint64_t id);

/* Each works on the fields of one version of a type or, with NULL, of all current types. Writing
 * runs no callback, so that the notifications that follow see all the new values. */
void values_write(const struct mirror *mirror, struct actor_snapshot *actor,
                  const struct type *only);
void values_notify(const struct mirror *mirror, struct actor_snapshot *actor,
                   const struct type *only);

#endif
