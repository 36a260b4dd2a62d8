/* Finding what has changed on a server, and writing the records of that. All clients share one
 * snapshot and one set of records, so it is done once, and each client's packet is put together
 * from parts of those. */
#ifndef DAVIT_REPLICATION_CAPTURE_H
#define DAVIT_REPLICATION_CAPTURE_H

#include "replication/packet.h"
#include "replication/replicator.h"

/* Some records among the writer's bytes. */
struct part {
    uint32_t start, end;
};

struct actor_part {
    uint64_t id;
    uint32_t start; /* it ends where the next starts */
};

struct event_part {
    uint64_t connection, actor; /* either may be 0 */
    struct part part;
};

struct frame_records {
    struct replicator replicator;
    struct packet_writer writer;

    /* Of this frame. The first part has the experience too. */
    struct part terms[TERM_GROUPS], actors;
    VEC(struct actor_part) by_actor;
    VEC(struct event_part) events;
    uint64_t known_serial; /* an actor snapshot with a higher one is new */

    /* What the terms were last taken at; 0 if they have to be taken again. */
    uint64_t revisions[TERM_GROUPS];
    uint64_t root_revision; /* the world's, at the last capture */

    struct row batch[SNAPSHOT_BATCH]; /* to be captured */
    size_t batch_count;
    struct actor_snapshot *actor; /* being captured */
    struct restating named;       /* the actors that it names */
    bool announced;
};

/* `flags` are those of all connections together. After a failure, which the writer keeps, the
 * snapshot may have changes that were not written. */
void capture_frame(struct frame_records *capture, uint64_t flags);
/* Forgets all that it has sent. */
void capture_clear(struct frame_records *capture);

#endif
