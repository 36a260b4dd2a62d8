/* All clients share one picture and one packet of changes, so a frame's capture is done once. */
#include "replication/server.h"

#include "base/names.h"
#include "replication/capture.h"
#include "scope/dispatch.h"

struct server {
    struct replicator replicator;
    struct link connections;
    struct packet_writer writer;
};

const struct entry_kind connection_kind = {.name = "connection", .flags = KIND_WEIGHTLESS};

static void send_packet(struct server *server, struct connection *connection) {
    uint64_t id = connection->entry.id;
    if (connection->entry.flags & ENTRY_HELD) return;
    packet_seal(&server->writer, connection->sequence);
    bool taken =
        connection->send(connection->user, server->writer.bytes.items, server->writer.bytes.count);
    if (connection->entry.id == id) connection->sequence = taken ? connection->sequence + 1 : 0;
}

static void send_frame(struct server *server, struct ledger *ledger) {
    struct packet_writer *writer = &server->writer;
    bool any_behind = false;
    packet_begin(writer, false);
    capture_changes(&server->replicator, writer);
    WALK_EACH(ledger, struct connection, connection, &server->connections) {
        if (writer->status) connection->sequence = 0;
        connection->wants_whole = !connection->sequence;
        if (connection->wants_whole)
            any_behind = true;
        else if (writer->bytes.count > PACKET_HEADER)
            send_packet(server, connection);
    }
    if (!any_behind || writer->status) return;

    packet_begin(writer, true);
    capture_whole(&server->replicator.picture, writer);
    WALK_EACH(ledger, struct connection, connection, &server->connections) {
        if (connection->wants_whole && !writer->status) send_packet(server, connection);
    }
}

static void end_frame(struct world *world) {
    struct server *server = (struct server *)world->replicator;
    if (list_is_empty(&server->connections)) {
        picture_clear(world->base, &server->replicator.picture);
        packet_writer_free(&server->writer);
        return;
    }
    base_trace(world->base, true, "replication", "send", NULL);
    dispatch_enter(world->ledger, "replication", world->name);
    send_frame(server, world->ledger);
    dispatch_leave(world->ledger);
    base_trace(world->base, false, "replication", "send", NULL);
}

static void clear_server(struct replicator *replicator) {
    struct server *server = (struct server *)replicator;
    WALK_EACH(replicator->world->ledger, struct entry, connection, &server->connections) {
        entry_release(replicator->world->ledger, connection);
    }
    packet_writer_free(&server->writer);
}

davit_status server_connect(struct scope *scope, const struct entry_kind *kind,
                            const struct experience_calls *experiences,
                            struct connection **connection) {
    struct world *world = scope->origin->world;
    if (world->role == DAVIT_CLIENT)
        return fail(world->base, DAVIT_WRONG_ROLE, "the world '%s' is a client, and cannot serve",
                    name_text(world->base, world->name));
    TRY(replicator_need(world, sizeof(struct server), clear_server, experiences));
    struct server *server = (struct server *)world->replicator;
    server->writer.base = world->base;
    world->frame_ends = end_frame;
    TRY(ENTRY_ADD(world->ledger, scope, kind, connection));
    list_append(&server->connections, &(*connection)->entry.tie);
    return DAVIT_OK;
}
