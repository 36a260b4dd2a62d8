/* Mirroring a server world into client worlds, as packets of bytes.
 *
 * The game supplies the transport. It must deliver each packet that it accepts whole, once and in
 * order. The client may be in another host, process or machine. The conventions of host.h hold,
 * and these calls may also be made from inside a callback. */
#ifndef DAVIT_REPLICATION_H
#define DAVIT_REPLICATION_H

#include <davit/host.h>

enum {
    /* On a server. Its client joins, as davit/connection.h has it, and may send events. */
    DAVIT_CONNECTION_PLAYS = 1,
    /* On a server. Its client gets the settings too; and the features that are held by hand. */
    DAVIT_CONNECTION_SETTINGS = 2,
    DAVIT_CONNECTION_FEATURES = 4,
    /* On a client. It disconnects if it cannot run what the server does, or if the release or a
     * feature that both have differs. Otherwise it logs that, and goes on. */
    DAVIT_CONNECTION_STRICT = 8,
    /* Those four, for either side: what `davit run` uses to play together. */
    DAVIT_CONNECTION_ALL = 15
};

typedef struct davit_connection_desc {
    uint32_t size;
    uint32_t reserved;
    /* Called when there is anything to say, mostly as a frame ends. Returns whether it took the
     * packet. After a false, a server's next frame offers the whole state in its place. Events in
     * that packet are lost. */
    bool (*send)(void *user, const void *packet, size_t size);
    void *user;
    uint64_t flags; /* DAVIT_CONNECTION_... */
    /* Called once, when the connection has ended: close the line, once what was sent has gone. If
     * the host ended it, this gets the status and the cause, and otherwise DAVIT_OK and NULL.
     * Optional. */
    void (*ended)(void *user, davit_status status, const char *cause);
} davit_connection_desc;

/* Starts sending a server world to one client: first its whole state, then what changes. Releasing
 * the entry disconnects, as does closing `server`. `connection` may be NULL. */
DAVIT_EXPORT davit_status davit_server_connect(davit_scope server,
                                               const davit_connection_desc *desc,
                                               davit_entry *connection);

/* Hands a server a packet from that client. Its event is delivered as the next frame begins. If the
 * client has broken a rule, it is told why and the connection ends, and this gives the cause. Only
 * after DAVIT_NO_MEMORY, which loses the packet, does the connection go on. */
DAVIT_EXPORT davit_status davit_server_receive(davit_scope server, davit_entry connection,
                                               const void *packet, size_t size);

/* Says that the client has gone. The events that it had sent are still delivered as the next frame
 * begins, and then the connection ends; with none, it ends now. Releasing the entry loses them. */
DAVIT_EXPORT davit_status davit_server_disconnect(davit_scope server, davit_entry connection);

/* What features know a connection by; 0 if it has ended. */
DAVIT_EXPORT uint64_t davit_server_number(davit_scope server, davit_entry connection);

/* Gives a client world a way back to its server, before the first packet from there. One that only
 * watches can do without. Releasing the entry disconnects, as does closing `client`. `connection`
 * may be NULL. */
DAVIT_EXPORT davit_status davit_client_connect(davit_scope client,
                                               const davit_connection_desc *desc,
                                               davit_entry *connection);

/* Whether a client that has a way back has loaded what its server runs, and told it so. */
DAVIT_EXPORT bool davit_client_has_joined(davit_scope client);

/* Hands a packet to a client world, which applies a copy when its next frame begins. One that is
 * malformed or out of turn is refused whole, with DAVIT_BAD_PACKET. After any failure the client
 * still waits for the packet that was due, or for the first of a new connection. */
DAVIT_EXPORT davit_status davit_client_receive(davit_scope client, const void *packet, size_t size);

/* Forgets the server. When the client's next frame begins, its mirrored actors end as
 * REMOVED_FROM_WORLD, and it lets go of the server's settings and holds. Its experience stays. */
DAVIT_EXPORT davit_status davit_client_disconnect(davit_scope client);

/* The client's living mirror of a server's actor, and the way back; or none. A game needs these for
 * messages of its own. The server's handle means nothing else to the client's host. */
DAVIT_EXPORT davit_actor davit_client_mirror(davit_scope client, davit_actor original);
DAVIT_EXPORT davit_actor davit_client_original(davit_scope client, davit_actor mirror);

/* Each packet is held for a number of the client's frames in this range, drawn from `seed`, and
 * never overtakes another. With no delay it arrives as the client's next frame begins. Those from
 * the client are never held. */
typedef struct davit_loopback_desc {
    uint32_t size;
    uint32_t min_delay;
    uint32_t max_delay; /* `min_delay` by default */
    uint32_t reserved;
    uint64_t seed;
    uint64_t flags; /* DAVIT_CONNECTION_..., for both sides */
} davit_loopback_desc;

/* Connects two worlds of one host; a client has one server at a time. The entry belongs to
 * `server`, and also ends with the client's world. Its end disconnects both sides. `desc` and
 * `connection` may be NULL. */
DAVIT_EXPORT davit_status davit_loopback_connect(davit_scope server, davit_scope client,
                                                 const davit_loopback_desc *desc,
                                                 davit_entry *connection);

#endif
