/* The receiving side; davit/replication.h has the contracts. */
#ifndef DAVIT_REPLICATION_CLIENT_H
#define DAVIT_REPLICATION_CLIENT_H

#include "replication/following.h"
#include "replication/mirror.h"
#include "replication/packet.h"

#include <davit/replication.h>

struct client {
    struct mirror mirror;
    struct following following;
    struct link inbox; /* packets that have been checked, oldest first */
    struct packet_turn turn;
    struct packet_reader reader;
    bool disconnected; /* since its last frame began */
    bool has_heard;    /* its snapshot is of a server */

    struct entry *entry;          /* of its connection or its loopback, or NULL */
    davit_connection_desc uplink; /* zeroed if it cannot send */
    bool has_joined;              /* it has told the server that it is ready */
    davit_status ending;          /* why it is being disconnected */
};

/* Refuses a world that is no client. */
davit_status client_need(struct world *world, const struct host_questions *host,
                         struct client **client);
/* NULL if the world has not received anything, or is no client. */
struct client *client_of(const struct world *world);

davit_status client_check_free(const struct client *client);
davit_status client_add_uplink(struct client *client, struct scope *scope,
                               const davit_connection_desc *desc, davit_entry *handle);
/* The packet is applied once `delay` frames have begun without it, and after all before it. */
davit_status client_receive(struct client *client, const void *bytes, size_t size, uint32_t delay);
void client_disconnect(struct client *client);
/* For the undo of its `entry`. */
void client_lose_entry(struct client *client);

/* Refuses what its server would not take. Otherwise it gives the event the server's actors. */
struct transmission;
davit_status client_check_event(struct world *world, struct transmission *sent);

#endif
