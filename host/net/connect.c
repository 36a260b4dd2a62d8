/* A client's socket. */
#include "net/socket.h"

#include <stdarg.h>
#include <stdio.h>

/* How long its last words have to reach the server, before a poll says that it is over. */
enum { PARTING_MILLISECONDS = 1000 };

struct caller {
    davit_net net;
    ENetPeer *peer; /* NULL once the line is down */
    davit_entry connection;
    bool has_answer;
    uint32_t since, ended_at;
    davit_status status; /* of the first failure, with its cause */
    char cause[1024];
};

DAVIT_PRINTF(3, 4)
static void note_failure(struct caller *caller, davit_status status, const char *format, ...) {
    if (caller->status) return;
    caller->status = status;
    caller->ended_at = enet_time_get();
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(caller->cause, sizeof caller->cause, format, arguments);
    va_end(arguments);
}

static bool send_packet(void *user, const void *bytes, size_t size) {
    const struct caller *caller = user;
    return caller->peer && socket_send(caller->peer, bytes, size);
}

static void end_line(void *user, davit_status status, const char *cause) {
    struct caller *caller = user;
    note_failure(caller, status ? status : DAVIT_CANCELLED, "%s",
                 status ? cause : "the client has disconnected");
    caller->connection = (davit_entry){0};
    if (caller->peer) enet_peer_disconnect_later(caller->peer, PARTING_CLOSED);
}

static void disconnect(const struct caller *caller) {
    if (caller->connection.id) (void)davit_entry_release(caller->net.scope, caller->connection);
}

static void lose_server(struct caller *caller, uint32_t parting) {
    static const char *const causes[] = {
        [PARTING_SILENT] = "has stopped answering",
        [PARTING_CLOSED] = "has closed the connection",
        [PARTING_FULL] = "is full",
        [PARTING_FOREIGN] = "has another protocol than this release of davit",
        [PARTING_BEHIND] = "has dropped this client: " CAUSE_BEHIND,
        [PARTING_TOO_LARGE] = "has dropped this client: " CAUSE_TOO_LARGE};
    if (parting >= sizeof causes / sizeof *causes) parting = PARTING_CLOSED;
    const davit_status status = parting == PARTING_SILENT   ? DAVIT_TIMED_OUT
                                : parting == PARTING_CLOSED ? DAVIT_CANCELLED
                                                            : DAVIT_REFUSED;
    note_failure(caller, status, "the server at %s %s", address_text(&caller->net.address).text,
                 parting == PARTING_SILENT && !caller->has_answer ? "does not answer"
                                                                  : causes[parting]);
    caller->peer = NULL;
    disconnect(caller);
}

static void receive(struct caller *caller, const ENetPacket *packet) {
    const davit_scope scope = caller->net.scope;
    const davit_status status = davit_client_receive(scope, packet->data, packet->dataLength);
    if (!status) return;
    note_failure(caller, status, "cannot take a packet from the server at %s: %s",
                 address_text(&caller->net.address).text, davit_error(scope));
    disconnect(caller);
}

static void hear(davit_net *net, const ENetEvent *event) {
    struct caller *caller = (struct caller *)net;
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        caller->has_answer = true;
        caller->since = net->host->serviceTime;
        socket_tune(net, event->peer);
    } else if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
        lose_server(caller, event->data);
    } else if (!caller->status) {
        receive(caller, event->packet);
    }
}

static davit_status review(davit_net *net) {
    struct caller *caller = (struct caller *)net;
    if (caller->peer &&
        (caller->status
             ? !caller->has_answer || enet_time_get() - caller->ended_at > PARTING_MILLISECONDS
             : socket_is_silent(net, caller->peer, caller->since))) {
        enet_peer_disconnect_now(caller->peer, PARTING_SILENT);
        lose_server(caller, PARTING_SILENT);
    }
    return caller->peer ? DAVIT_OK : REFUSE(net->scope, caller->status, "%s", caller->cause);
}

davit_status davit_net_connect(davit_scope client, const davit_net_desc *given,
                               davit_net **result) {
    davit_net_desc desc;
    davit_net *net;
    DAVIT_TRY(socket_read_desc(client, given, result, &desc));
    if (!desc.port) return REFUSE(client, DAVIT_INVALID, "a client needs its server's port");
    DAVIT_TRY(socket_open(client, &desc, sizeof(struct caller), 1, &net));
    struct caller *caller = (struct caller *)net;
    net->host->maximumPacketSize = PACKET_LIMIT;
    net->host->maximumWaitingData = 2 * (size_t)PACKET_LIMIT;
    net->hear = hear;
    net->review = review;
    const davit_status status =
        davit_client_connect(net->scope,
                             DAVIT_DESC(davit_connection_desc, .send = send_packet, .user = caller,
                                        .flags = desc.flags, .ended = end_line),
                             &caller->connection);
    if (status) return socket_abandon(net, status);
    caller->since = enet_time_get();
    caller->peer = enet_host_connect(net->host, &net->address, 1, GREETING);
    if (!caller->peer) return socket_abandon(net, REFUSE(client, DAVIT_NO_MEMORY, "out of memory"));
    enet_peer_timeout(caller->peer, 0, net->timeout, net->timeout);
    *result = net;
    return DAVIT_OK;
}
