/* What a server's socket and a client's have in common. Each packet of davit's is one reliable
 * packet of ENet's, on its only channel. */
#ifndef DAVIT_NET_SOCKET_H
#define DAVIT_NET_SOCKET_H

#include <davit/net.h>
#include <enet/enet.h>

/* As davit_fail(), with another status than DAVIT_FAILED. */
#define REFUSE(scope, status, ...) ((void)davit_fail(scope, __VA_ARGS__), (davit_status)(status))

/* A client's greeting: "dav", and the version of these rules. */
enum { GREETING = 0x64617601 };
enum { PACKET_LIMIT = 32 << 20 };

/* What a disconnection carries. ENet gives 0 to one that it makes itself. */
enum parting {
    PARTING_SILENT,
    PARTING_CLOSED,
    PARTING_FULL,
    PARTING_FOREIGN,
    PARTING_BEHIND,
    PARTING_TOO_LARGE
};

#define CAUSE_BEHIND "it is more than 8 MiB behind"
#define CAUSE_TOO_LARGE "what it is to see takes more than 32 MiB"

/* The first member of either side. */
struct davit_net {
    davit_scope scope; /* of its connections; its end frees it */
    ENetHost *host;
    ENetAddress address; /* of the server */
    uint64_t flags;
    uint32_t timeout; /* in milliseconds, as all of ENet's times */
    bool is_polling, has_ended;

    void (*hear)(davit_net *net, const ENetEvent *event);
    /* After the events of a poll; it gives the poll's status. */
    davit_status (*review)(davit_net *net);
};

/* Fills in the defaults. */
davit_status socket_read_desc(davit_scope scope, const davit_net_desc *given, davit_net **result,
                              davit_net_desc *desc);
/* Makes one, as the start of `size` zeroed bytes. It listens if it has room for several peers. */
davit_status socket_open(davit_scope scope, const davit_net_desc *desc, size_t size, size_t peers,
                         davit_net **opened);
/* Closes it, and gives `status`. */
davit_status socket_abandon(davit_net *net, davit_status status);

/* For a peer that has just connected. */
void socket_tune(const davit_net *net, ENetPeer *peer);
/* `since` stands in for its last answer until there is one. */
bool socket_is_silent(const davit_net *net, const ENetPeer *peer, uint32_t since);
/* Queues a copy, and gives that; or NULL. */
ENetPacket *socket_send(ENetPeer *peer, const void *bytes, size_t size);

struct address_text {
    char text[sizeof "255.255.255.255:65535"];
};
struct address_text address_text(const ENetAddress *address);

#endif
