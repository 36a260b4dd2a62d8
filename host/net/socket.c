#include "net/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ENet numbers its peers in 12 bits. */
enum { DEFAULT_CLIENTS = 64, CLIENT_LIMIT = 4000, DEFAULT_TIMEOUT = 6, TIMEOUT_LIMIT = 3600 };
/* So that no flood keeps a poll from returning. */
enum { EVENTS_IN_A_POLL = 4096 };

davit_status socket_read_desc(davit_scope scope, const davit_net_desc *given, davit_net **result,
                              davit_net_desc *desc) {
    *desc = (davit_net_desc){0};
    if (result) *result = NULL;
    if (!scope.table) return DAVIT_INVALID;
    if (!result) return REFUSE(scope, DAVIT_INVALID, "there is nowhere to put the socket");
    if (given && !given->size)
        return REFUSE(scope, DAVIT_INVALID, "a davit_net_desc needs its size; use DAVIT_DESC()");
    if (given) memcpy(desc, given, given->size < sizeof *desc ? given->size : sizeof *desc);
    if (desc->max_clients > CLIENT_LIMIT)
        return REFUSE(scope, DAVIT_LIMIT, "max_clients is %d, and the limit is %d",
                      desc->max_clients, CLIENT_LIMIT);
    if (!(desc->timeout >= 0 && desc->timeout <= TIMEOUT_LIMIT))
        return REFUSE(scope, DAVIT_INVALID, "timeout takes 0 to %d seconds", TIMEOUT_LIMIT);
    if (!desc->max_clients) desc->max_clients = DEFAULT_CLIENTS;
    if (desc->timeout == 0) desc->timeout = DEFAULT_TIMEOUT;
    if (!desc->address) desc->address = "127.0.0.1";
    return DAVIT_OK;
}

static void destroy(davit_net *net) {
    if (net->host) {
        enet_host_flush(net->host);
        for (size_t i = 0; i < net->host->peerCount; i++)
            enet_peer_disconnect_now(&net->host->peers[i], PARTING_CLOSED);
        enet_host_destroy(net->host);
    }
    free(net);
}

static void end(void *data) {
    davit_net *net = data;
    net->has_ended = true;
    if (!net->is_polling) destroy(net);
}

static davit_status create_host(davit_net *net, const davit_net_desc *desc, size_t peers) {
    net->address.port = desc->port;
    if (enet_address_set_host(&net->address, desc->address))
        return REFUSE(net->scope, DAVIT_UNKNOWN_NAME, "'%.200s' has no IPv4 address",
                      desc->address);
    net->host = enet_host_create(peers > 1 ? &net->address : NULL, peers, 1, 0, 0);
    if (!net->host)
        return REFUSE(net->scope, DAVIT_IO, "cannot %s %s: %s",
                      peers > 1 ? "listen on" : "connect to", address_text(&net->address).text,
                      strerror(errno));
    if (peers > 1) net->address = net->host->address;
    (void)fcntl(net->host->socket, F_SETFD, FD_CLOEXEC);
    return DAVIT_OK;
}

/* Its undo is the oldest entry of its scope, so the connections end first. */
davit_status socket_open(davit_scope scope, const davit_net_desc *desc, size_t size, size_t peers,
                         davit_net **opened) {
    davit_scope own;
    DAVIT_TRY(davit_scope_open(scope, "network", &own));
    davit_net *net = calloc(1, size);
    const davit_status status = net ? davit_undo_add(own, "socket", end, net, NULL)
                                    : REFUSE(own, DAVIT_NO_MEMORY, "out of memory");
    if (status) {
        (void)davit_scope_close(own);
        return status;
    }
    *net = (davit_net){
        .scope = own, .flags = desc->flags, .timeout = (uint32_t)(desc->timeout * 1000)};
    *opened = net;
    const davit_status created = create_host(net, desc, peers);
    return created ? socket_abandon(net, created) : DAVIT_OK;
}

davit_status socket_abandon(davit_net *net, davit_status status) {
    (void)davit_net_close(net);
    return status;
}

/* ENet would take lost datagrams as a reason to send less. All that it has is to arrive anyway. */
void socket_tune(const davit_net *net, ENetPeer *peer) {
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
    enet_peer_timeout(peer, 0, net->timeout, net->timeout);
    if (net->timeout < 4 * ENET_PEER_PING_INTERVAL)
        enet_peer_ping_interval(peer, net->timeout / 4 + 1);
}

/* ENet itself looks only when it is due to send again, which may be twice as late. */
bool socket_is_silent(const davit_net *net, const ENetPeer *peer, uint32_t since) {
    return net->host->serviceTime - (peer->lastReceiveTime ? peer->lastReceiveTime : since) >
           net->timeout;
}

/* ENet has one limit for both ways, and a server's is small. */
ENetPacket *socket_send(ENetPeer *peer, const void *bytes, size_t size) {
    const size_t receiving_limit = peer->host->maximumPacketSize;
    ENetPacket *packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_RELIABLE);
    peer->host->maximumPacketSize = PACKET_LIMIT;
    const bool is_queued = packet && enet_peer_send(peer, 0, packet) == 0;
    peer->host->maximumPacketSize = receiving_limit;
    if (is_queued) return packet;
    enet_packet_destroy(packet);
    return NULL;
}

struct address_text address_text(const ENetAddress *address) {
    struct address_text result;
    char numbers[sizeof "255.255.255.255"] = "";
    (void)enet_address_get_host_ip(address, numbers, sizeof numbers);
    (void)snprintf(result.text, sizeof result.text, "%s:%u", numbers, address->port);
    return result;
}

/* What ENet calls an error is about one datagram, such as one that is too long. A fault that lasts
 * ends in a time-out. */
davit_status davit_net_poll(davit_net *net) {
    if (!net) return DAVIT_INVALID;
    if (net->is_polling)
        return REFUSE(net->scope, DAVIT_WRONG_STAGE, "davit_net_poll() is under way already");
    net->is_polling = true;
    for (int left = EVENTS_IN_A_POLL; left && !net->has_ended; left--) {
        ENetEvent event;
        const int result = enet_host_service(net->host, &event, 0);
        if (result == 0) break;
        if (result < 0) continue;
        net->hear(net, &event);
        enet_packet_destroy(event.packet);
    }
    const davit_status status = net->has_ended ? DAVIT_OK : net->review(net);
    net->is_polling = false;
    if (net->has_ended) destroy(net);
    return status;
}

uint16_t davit_net_port(const davit_net *net) {
    return net ? net->address.port : 0;
}

davit_status davit_net_close(davit_net *net) {
    return net ? davit_scope_close(net->scope) : DAVIT_OK;
}
