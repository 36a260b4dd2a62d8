/* The receiving side; davit/replication.h has the contracts. */
#ifndef DAVIT_REPLICATION_CLIENT_H
#define DAVIT_REPLICATION_CLIENT_H

#include "replication/mirror.h"
#include "replication/packet.h"

#include <davit/replication.h>

struct client {
    struct mirror mirror;
    struct link inbox; /* packets that have been checked, oldest first */
    struct packet_turn turn;
    struct packet_reader reader;
    bool disconnected;      /* since its last frame began */
    bool has_heard;         /* its snapshot is of a server */
    uint32_t switches;      /* that it has asked for, to get to the snapshot's experience */
    struct entry *loopback; /* that feeds it, or NULL */
    bool (*host_is_busy)(davit_scope scope); /* with changes to make */
};

/* Refuses a world that is no client. */
davit_status client_need(struct world *world, bool (*host_is_busy)(davit_scope scope),
                         struct client **client);
/* NULL if the world has not received anything, or is no client. */
struct client *client_of(const struct world *world);

/* The packet is applied once `delay` frames have begun without it, and after all before it. */
davit_status client_receive(struct client *client, const void *bytes, size_t size, uint32_t delay);
void client_disconnect(struct client *client);

davit_status loopback_connect(struct scope *server, struct client *client,
                              const davit_loopback_desc *desc, davit_entry *handle);

#endif
