/* Replication over UDP, for a game that links davit::net. docs/replication.md is the manual.
 *
 * It is IPv4 only, and the line is not encrypted. It has no thread: all happens in these calls, and
 * its memory comes from malloc(). The conventions of host.h hold. */
#ifndef DAVIT_NET_H
#define DAVIT_NET_H

#include <davit/replication.h>

/* A socket, with its connections. It ends with the scope that it was opened in. */
typedef struct davit_net davit_net;

typedef struct davit_net_desc {
    uint32_t size;
    uint16_t port;        /* of the server; one that listens on 0 gets a free one */
    uint16_t max_clients; /* 64 by default, and at most 4000 */
    const char *address;  /* of the server, as a name or in numbers; the loopback by default */
    uint64_t flags;       /* DAVIT_CONNECTION_ALL, or fewer; with none, a client only watches */
    double timeout;       /* seconds that the other side may go without answering; 6 by default */
} davit_net_desc;

/* Takes clients for a server world. It logs each that comes or goes, with the cause. */
DAVIT_EXPORT davit_status davit_net_listen(davit_scope server, const davit_net_desc *desc,
                                           davit_net **net);

/* Starts to connect a client world, and waits only to look up the address. It takes some polls and
 * frames until davit_client_has_joined(). */
DAVIT_EXPORT davit_status davit_net_connect(davit_scope client, const davit_net_desc *desc,
                                            davit_net **net);

/* Receives and sends, without waiting. Call it before and after each frame, and while no frames
 * run. Once a client's connection has ended, each call fails with the cause. */
DAVIT_EXPORT davit_status davit_net_poll(davit_net *net);

/* The port that the server has. */
DAVIT_EXPORT uint16_t davit_net_port(const davit_net *net);

/* Tells the other sides, and disconnects at once. NULL is fine. For its last events to arrive, a
 * client first ends a frame, then calls davit_client_disconnect(), and polls until that fails,
 * within a second. */
DAVIT_EXPORT davit_status davit_net_close(davit_net *net);

#endif
