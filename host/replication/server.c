/* A server's frame. As it begins, clients join and their events are delivered. As it ends, each
 * gets a packet. */
#include "replication/server.h"

#include "replication/joining.h"
#include "replication/terms.h"
#include "replication/transmission.h"
#include "replication/uplink.h"
#include "replication/view.h"

static void put_part(struct packet_writer *writer, struct part part) {
    packet_repeat(writer, part.start, part.end);
}

static bool wants_terms(const struct peer *peer, enum term_group group) {
    static const uint64_t flags[TERM_GROUPS] = {
        [TERMS_HOLDS] = DAVIT_CONNECTION_FEATURES, [TERMS_SETTINGS] = DAVIT_CONNECTION_SETTINGS};
    return (peer->desc.flags & flags[group]) == flags[group];
}

static void put_whole(struct server *server, const struct peer *peer) {
    const struct snapshot *snapshot = &server->capture.replicator.snapshot;
    struct packet_writer *writer = &server->capture.writer;
    packet_put_text(writer, RECORD_EXPERIENCE, snapshot->experience);
    for (enum term_group group = 0; group < TERM_GROUPS; group++) {
        if (wants_terms(peer, group)) terms_put_all(snapshot, group, writer);
    }
    ACTORS_EACH(actor, snapshot) {
        if (!view_hides(peer, actor->id)) packet_put_whole_actor(writer, actor);
    }
}

static void put_changes(struct server *server, const struct peer *peer) {
    struct frame_records *capture = &server->capture;
    for (enum term_group group = 0; group < TERM_GROUPS; group++) {
        if (wants_terms(peer, group)) put_part(&capture->writer, capture->terms[group]);
    }
    struct part run = capture->actors;
    for (uint32_t i = 0; peer->hidden.count && i < capture->by_actor.count; i++) {
        const struct actor_part *actor = &capture->by_actor.items[i];
        if (!map_get(&peer->hidden, actor->id)) continue;
        put_part(&capture->writer, (struct part){run.start, actor->start});
        run.start = i + 1 < capture->by_actor.count ? actor[1].start : run.end;
    }
    put_part(&capture->writer, run);
}

static void put_events(struct frame_records *capture, const struct peer *peer) {
    VEC_EACH(event, &capture->events) {
        if ((!event->connection || event->connection == peer->number) &&
            !view_hides(peer, event->actor))
            put_part(&capture->writer, event->part);
    }
}

/* It is written after the records that all share, and then cut off again. */
static void send_packet(struct server *server, struct connection *connection) {
    struct packet_writer *writer = &server->capture.writer;
    struct peer *peer = connection->peer;
    const uint64_t id = connection->entry.id;
    const uint32_t start = packet_begin(writer);
    (peer->sequence ? put_changes : put_whole)(server, peer);
    view_put_changes(server, peer);
    put_events(&server->capture, peer);
    if (peer->sequence && !writer->status && writer->bytes.count == start + PACKET_HEADER) {
        packet_writer_cut(writer, start);
        return;
    }
    packet_finish(writer, start, peer->sequence, peer->sequence ? peer->word_count : 0);
    peer->word_count = writer->words.count;
    const bool is_taken =
        !writer->status &&
        peer->desc.send(peer->desc.user, writer->bytes.items + start, writer->bytes.count - start);
    if (connection->entry.id == id) peer->sequence = is_taken ? peer->sequence + 1 : 0;
    packet_writer_cut(writer, start);
}

static void send_frame(struct server *server) {
    const bool is_viewed = views_update(server) == DAVIT_OK;
    const uint64_t features_before = server->capture.revisions[TERMS_FEATURES];
    uint64_t flags = 0;
    CONNECTIONS_EACH(connection, server) flags |= connection->peer->desc.flags;
    capture_frame(&server->capture, flags);
    if (server->capture.revisions[TERMS_FEATURES] != features_before && uplink_learn_events(server))
        server->capture.revisions[TERMS_FEATURES] = 0;

    const bool is_sound = is_viewed && !server->capture.writer.status;
    CONNECTIONS_EACH(connection, server) {
        struct peer *peer = connection->peer;
        if (is_sound && peer->pass == server->pass && !peer->ending && !peer->has_gone &&
            !(connection->entry.flags & ENTRY_HELD))
            send_packet(server, connection);
        else
            peer->sequence = 0;
    }
}

static void run_traced(struct world *world, const char *name, void (*run)(struct server *server)) {
    base_trace(world->base, true, "replication", name, NULL);
    dispatch_enter(world->ledger, "replication", world->name);
    run(server_of(world));
    dispatch_leave(world->ledger);
    base_trace(world->base, false, "replication", name, NULL);
}

static void end_frame(struct world *world) {
    struct server *server = server_of(world);
    if (!list_is_empty(&server->connections)) {
        run_traced(world, "send", send_frame);
        return;
    }
    transmissions_take(world, NULL, NULL);
    capture_clear(&server->capture);
}

static void receive_frame(struct server *server) {
    CONNECTIONS_EACH(connection, server) {
        const uint64_t id = connection->entry.id;
        joining_catch_up(connection);
        if (connection->entry.id == id) uplink_deliver(connection);
    }
}

static void begin_frame(struct world *world) {
    bool has_players = false;
    LIST_EACH(const struct connection, connection, &server_of(world)->connections, entry.in_subject)
        has_players = has_players || connection->peer->is_ready || connection->peer->has_gone;
    if (has_players) run_traced(world, "receive", receive_frame);
}

static void clear_server(struct replicator *replicator) {
    struct server *server = (struct server *)replicator;
    struct world *world = replicator->world;
    CONNECTIONS_EACH(connection, server) entry_release(world->ledger, &connection->entry);
    capture_clear(&server->capture);
    map_free(world->base, &server->known_events);
    VEC_FREE(world->base, &server->asked);
}

static davit_status server_need(struct world *world, const struct host_questions *host) {
    if (world->role == DAVIT_CLIENT)
        return fail(world->base, DAVIT_WRONG_ROLE, "the world '%s' is a client, and cannot serve",
                    name_text(world->base, world->name));
    TRY(replicator_need(world, host, sizeof(struct server), clear_server));
    server_of(world)->capture.writer.base = world->base;
    world->frame_begins = begin_frame;
    world->frame_ends = end_frame;
    return DAVIT_OK;
}

davit_status server_connect(struct scope *scope, const struct host_questions *host,
                            const struct entry_kind *kind, const davit_connection_desc *desc,
                            struct connection **connection) {
    struct world *world = scope->origin->world;
    TRY(server_need(world, host));
    struct server *server = server_of(world);
    struct peer *peer = mem_alloc(world->base, sizeof *peer);
    davit_status status =
        peer ? ENTRY_ADD(world->ledger, scope, kind, connection) : DAVIT_NO_MEMORY;
    if (status) {
        mem_free(world->base, peer);
        return status;
    }
    *peer = (struct peer){.desc = *desc, .number = ++server->connection_count};
    (*connection)->peer = peer;
    list_append(&server->connections, &(*connection)->entry.in_subject);
    return DAVIT_OK;
}

davit_status server_prepare_replacement(const struct world *world) {
    return world->replicator ? server_need(world->replacement, world->replicator->host) : DAVIT_OK;
}

void server_hand_over(const struct world *world) {
    struct server *from = server_of(world), *to = server_of(world->replacement);
    if (!from || !to) return;
    const struct map known_events = to->known_events;
    to->known_events = from->known_events;
    from->known_events = known_events;
    to->connection_count += from->connection_count;
    to->pass = from->pass;
    CONNECTIONS_EACH(connection, from) {
        if (connection->entry.scope->origin->world == world) continue;
        entry_leave_subject(world->ledger, &connection->entry);
        list_append(&to->connections, &connection->entry.in_subject);
        connection->peer->sequence = 0;
        connection->peer->handled = 0;
    }
}
