/* A server's socket. */
#include "net/socket.h"

#include <inttypes.h>

/* Of a client's packets, ENet holds no more than this: one of them, and all that wait for an
 * earlier one. The first is well over the host's own limit, whose refusal has a cause. */
enum { RECEIVING_LIMIT = 64 << 10, WAITING_LIMIT = 256 << 10 };
/* What may wait to be sent to a client, beside its largest packet. Each costs some more. */
enum { BACKLOG_LIMIT = 8 << 20, PACKET_COST = 256 };
/* Peers beyond max_clients, for those who are to be told that it is full, or are on their way out.
 */
enum { SPARE_PEERS = 16 };

/* The line to a client. The connection may outlast the client, until its last events have been
 * delivered, and packets may outlast the connection. */
struct line {
    struct listener *listener;
    ENetPeer *peer; /* NULL once the client has gone */
    davit_entry connection;
    uint64_t number;
    uint32_t since;
    size_t backlog, largest;
    enum parting trouble; /* why it is to be dropped in the next poll, or 0 */
};

struct listener {
    davit_net net;
    size_t count, limit; /* of connections */
    struct line lines[];
};

static void note_sent(ENetPacket *packet) {
    ((struct line *)packet->userData)->backlog -= packet->dataLength + PACKET_COST;
}

/* It takes even what it cannot send, or the server would write its whole state in every frame. */
static bool send_packet(void *user, const void *bytes, size_t size) {
    struct line *line = user;
    if (size > line->largest) line->largest = size;
    if (size > PACKET_LIMIT)
        line->trouble = PARTING_TOO_LARGE;
    else if (line->backlog + size > BACKLOG_LIMIT + line->largest)
        line->trouble = PARTING_BEHIND;
    if (!line->peer || line->trouble) return true;
    ENetPacket *packet = socket_send(line->peer, bytes, size);
    if (!packet) return false;
    line->backlog += size + PACKET_COST;
    packet->userData = line;
    packet->freeCallback = note_sent;
    return true;
}

static void log_dropped(const struct line *line, const char *cause) {
    davit_log(line->listener->net.scope, DAVIT_LOG_WARNING, "client %" PRIu64 " is dropped: %s",
              line->number, cause);
}

static void end_line(void *user, davit_status status, const char *cause) {
    struct line *line = user;
    if (line->peer) enet_peer_disconnect_later(line->peer, PARTING_CLOSED);
    line->peer = NULL;
    line->connection = (davit_entry){0};
    line->listener->count--;
    if (status) log_dropped(line, cause); /* last, since the log may close the socket */
}

/* The log may have closed the socket. */
static void lose_client(struct line *line) {
    if (!line->listener->net.has_ended)
        (void)davit_server_disconnect(line->listener->net.scope, line->connection);
}

static struct line *find_free_line(struct listener *listener) {
    for (size_t i = 0; listener->count < listener->limit && i < listener->net.host->peerCount;
         i++) {
        if (!listener->lines[i].connection.id && !listener->lines[i].backlog)
            return &listener->lines[i];
    }
    return NULL;
}

static void admit(struct listener *listener, const ENetEvent *event) {
    davit_net *net = &listener->net;
    struct line *line = find_free_line(listener);
    socket_tune(net, event->peer);
    if (event->data != GREETING || !line) {
        enet_peer_disconnect(event->peer, event->data == GREETING ? PARTING_FULL : PARTING_FOREIGN);
        return;
    }
    *line = (struct line){.listener = listener, .since = net->host->serviceTime};
    const davit_connection_desc *desc =
        DAVIT_DESC(davit_connection_desc, .send = send_packet, .user = line, .flags = net->flags,
                   .ended = end_line);
    if (davit_server_connect(net->scope, desc, &line->connection)) {
        davit_log(net->scope, DAVIT_LOG_WARNING, "cannot take a client: %s",
                  davit_error(net->scope));
        enet_peer_disconnect(event->peer, PARTING_CLOSED);
        return;
    }
    listener->count++;
    line->peer = event->peer;
    event->peer->data = line;
    line->number = davit_server_number(net->scope, line->connection);
    davit_log(net->scope, DAVIT_LOG_INFO, "client %" PRIu64 " has connected from %s", line->number,
              address_text(&event->peer->address).text);
}

static void log_gone(const struct line *line, bool is_silent) {
    davit_log(line->listener->net.scope, DAVIT_LOG_INFO, "client %" PRIu64 " has %s", line->number,
              is_silent ? "timed out" : "left");
}

/* If a packet breaks a rule, the host ends the connection. */
static void hear(davit_net *net, const ENetEvent *event) {
    struct line *line = event->peer->data;
    const bool is_up = line && line->peer == event->peer;
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        admit((struct listener *)net, event);
    } else if (is_up && event->type == ENET_EVENT_TYPE_RECEIVE) {
        (void)davit_server_receive(net->scope, line->connection, event->packet->data,
                                   event->packet->dataLength);
    } else if (is_up) {
        line->peer = NULL;
        log_gone(line, event->data == PARTING_SILENT);
        lose_client(line);
    }
}

static davit_status review(davit_net *net) {
    struct listener *listener = (struct listener *)net;
    for (size_t i = 0; i < net->host->peerCount && !net->has_ended; i++) {
        struct line *line = &listener->lines[i];
        if (!line->peer || !(line->trouble || socket_is_silent(net, line->peer, line->since)))
            continue;
        enet_peer_disconnect_now(line->peer, line->trouble ? line->trouble : PARTING_SILENT);
        line->peer = NULL;
        if (line->trouble)
            log_dropped(line, line->trouble == PARTING_BEHIND ? CAUSE_BEHIND : CAUSE_TOO_LARGE);
        else
            log_gone(line, true);
        lose_client(line);
    }
    return DAVIT_OK;
}

davit_status davit_net_listen(davit_scope server, const davit_net_desc *given, davit_net **result) {
    davit_net_desc desc;
    davit_world_info world = {0};
    davit_net *net;
    DAVIT_TRY(socket_read_desc(server, given, result, &desc));
    DAVIT_TRY(davit_world_describe(server, &world));
    if (world.role == DAVIT_CLIENT)
        return REFUSE(server, DAVIT_WRONG_ROLE, "the world '%s' is a client, and cannot serve",
                      world.name);
    const size_t peers = (size_t)desc.max_clients + SPARE_PEERS;
    DAVIT_TRY(socket_open(server, &desc, sizeof(struct listener) + peers * sizeof(struct line),
                          peers, &net));
    ((struct listener *)net)->limit = desc.max_clients;
    net->host->maximumPacketSize = RECEIVING_LIMIT;
    net->host->maximumWaitingData = WAITING_LIMIT;
    net->hear = hear;
    net->review = review;
    *result = net;
    return DAVIT_OK;
}
