/* Mirroring a server world into client worlds, as packets of bytes that flow one way.
 *
 * The game supplies the transport. It must deliver each packet that it accepts whole, once and in
 * order. The client may be in another host, process or machine. The conventions of host.h hold,
 * and these calls may also be made from inside a callback. */
#ifndef DAVIT_REPLICATION_H
#define DAVIT_REPLICATION_H

#include <davit/host.h>

typedef struct davit_connection_desc {
    uint32_t size;
    uint32_t reserved;
    /* Called as a frame of the server ends, if there is anything to say. Returns whether it took
     * the packet. After a false, the next frame offers the whole state in its place. */
    bool (*send)(void *user, const void *packet, size_t size);
    void *user;
} davit_connection_desc;

/* Starts sending a server world to one client: first its whole state, then what changes. Releasing
 * the entry disconnects, as does closing `server`. `connection` may be NULL. */
DAVIT_EXPORT davit_status davit_server_connect(davit_scope server,
                                               const davit_connection_desc *desc,
                                               davit_entry *connection);

/* Hands a packet to a client world, which applies a copy when its next frame begins. One that is
 * malformed or out of turn is refused whole, with DAVIT_BAD_PACKET. After any failure the client
 * still waits for the packet that was due, or for the first of a new connection. */
DAVIT_EXPORT davit_status davit_client_receive(davit_scope client, const void *packet, size_t size);

/* Forgets the server. When the client's next frame begins, its mirrored actors end as
 * REMOVED_FROM_WORLD. Its experience stays. */
DAVIT_EXPORT davit_status davit_client_disconnect(davit_scope client);

/* The client's living mirror of a server's actor, and the way back; or none. A game needs these for
 * messages of its own. The server's handle means nothing else to the client's host. */
DAVIT_EXPORT davit_actor davit_client_mirror(davit_scope client, davit_actor original);
DAVIT_EXPORT davit_actor davit_client_original(davit_scope client, davit_actor mirror);

/* Each packet is held for a number of the client's frames in this range, drawn from `seed`, and
 * never overtakes another. With no delay it arrives as the client's next frame begins. */
typedef struct davit_loopback_desc {
    uint32_t size;
    uint32_t min_delay;
    uint32_t max_delay; /* `min_delay` by default */
    uint32_t reserved;
    uint64_t seed;
} davit_loopback_desc;

/* Connects two worlds of one host; a client has one server at a time. The entry belongs to
 * `server`, and also ends with the client's world. Its end disconnects both sides. `desc` and
 * `connection` may be NULL. */
DAVIT_EXPORT davit_status davit_loopback_connect(davit_scope server, davit_scope client,
                                                 const davit_loopback_desc *desc,
                                                 davit_entry *connection);

#endif
