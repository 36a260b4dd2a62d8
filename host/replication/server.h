/* The sending side; davit/replication.h has the contracts. */
#ifndef DAVIT_REPLICATION_SERVER_H
#define DAVIT_REPLICATION_SERVER_H

#include "replication/replicator.h"

/* An entry of this kind, or the first member of a larger one. */
struct connection {
    struct entry entry;
    bool (*send)(void *user, const void *packet, size_t size);
    void *user;
    uint32_t sequence; /* of its next packet; 0 if that is to be the whole state */
    bool wants_whole;  /* in this frame */
};

extern const struct entry_kind connection_kind;

/* Adds a connection, whose `send` the caller then sets. */
davit_status server_connect(struct scope *scope, const struct entry_kind *kind,
                            struct connection **connection);

/* For a world that a load replaces. The connections that have moved to scopes of the replacement
 * are handed over, and get its whole state next. */
davit_status server_prepare_replacement(const struct world *world);
void server_hand_over(const struct world *world);

#endif
