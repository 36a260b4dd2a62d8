/* Making a client world match the snapshot that it has received. Each frame compares the two for
 * the actors that are due: those that a packet has changed, that the shadow finds changed here, or
 * that name one whose mirror has come or gone. One stays due for as long as something cannot be
 * done (its class is absent, memory ran out). No packet may be applied while any of this runs. */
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
/* The same, for values_map_actors(). */
davit_actor mirror_actor(void *mirror, davit_actor sent);

/* Each works on the fields of one version of a type or, with NULL, of all current types. Writing
 * runs no callback, so that the notifications that follow see all the new values. */
void mirror_write_values(struct mirror *mirror, struct actor_snapshot *actor,
                         const struct type *only);
void mirror_tell_changes(const struct mirror *mirror, struct actor_snapshot *actor,
                         const struct type *only);

#endif
