/* What a server keeps, for all its clients and for each. */
#ifndef DAVIT_REPLICATION_CONNECTION_H
#define DAVIT_REPLICATION_CONNECTION_H

#include "replication/capture.h"

#include <davit/replication.h>

struct server {
    struct frame_records capture; /* which starts with the replicator */
    struct link connections;
    uint64_t connection_count;
    uint32_t pass;           /* counts its frames, from 1 and round again; see view.h */
    struct map known_events; /* by name: those that clients have ever been allowed to send */
    VEC(davit_actor) asked;  /* for view.c */
};

enum { CAUSE_SIZE = 256 };

/* One client. Any callback may end it, so check its connection's id after one. */
struct peer {
    davit_connection_desc desc;
    uint64_t number;
    uint32_t sequence;   /* of its next packet; 0 if that is to be the whole state */
    uint32_t word_count; /* that it has been sent */

    /* See view.h. */
    uint32_t pass; /* the latest that it was there for the start of */
    struct map hidden, controlled;
    struct link controls;

    /* See joining.h. */
    bool is_ready;
    uint64_t handled; /* the serial of the newest handler that has met it */
    struct link scopes;

    /* See uplink.h. */
    struct link inbox;
    size_t inbox_size;
    bool has_gone; /* so the connection ends once the inbox is empty */
    double events_allowed, bytes_allowed;
    uint64_t allowed_at_clock, allowed_at_time;

    davit_status ending; /* why it is being dropped, with the cause */
    char cause[CAUSE_SIZE];
};

struct connection {
    struct entry entry;
    struct peer *peer;
};

extern const struct entry_kind connection_kind, loopback_kind;

/* NULL if it has never had a connection. */
static inline struct server *server_of(const struct world *world) {
    return world->role == DAVIT_CLIENT ? NULL : (struct server *)world->replicator;
}

#define CONNECTIONS_EACH(item, server)                                                             \
    WALK_EACH((server)->capture.replicator.world->ledger, struct connection, item,                 \
              &(server)->connections)

/* Fails with DAVIT_STALE if no client has that number. */
davit_status connection_find(const struct world *world, uint64_t number, struct peer **peer);
/* Tells the client the latest error as the cause, and ends the connection. It gives `status`. */
davit_status connection_drop(struct connection *connection, davit_status status);

#endif
