#include "replication/server.h"

#include "base/names.h"
#include "base/store.h"
#include "replication/packet.h"
#include "snapshot/visitor.h"

#include <string.h>

/* Ticks write raw, so each frame compares all with the snapshot, brings that up to date, and writes
 * the differences. A property is flagged once it has been seen to be still true. All clients share
 * one snapshot and one packet of changes, so that is done once. */
struct server {
    struct replicator replicator;
    struct link connections;
    struct packet_writer writer;
    struct actor_snapshot *actor; /* being captured; NULL for want of memory */
    bool announced;
};

static void announce(struct server *server) {
    if (!server->announced) packet_put_actor(&server->writer, server->actor);
    server->announced = true;
}

static void observe(struct server *server, struct property property) {
    if (!server->actor) return;
    struct property *known = property_find(server->actor, &property);
    if (known && known->kind == property.kind && known->value.raw[0] == property.value.raw[0] &&
        known->value.raw[1] == property.value.raw[1]) {
        known->flagged = true;
        return;
    }
    property.flagged = true;
    announce(server);
    packet_put_property(&server->writer, RECORD_SET, &property);
    if (known)
        *known = property;
    else if (VEC_PUSH(server->writer.base, &server->actor->properties, property))
        server->writer.status = DAVIT_NO_MEMORY;
}

/* What clients know the actor by, or 0 if they cannot know it. */
static uint64_t id_of(const struct world *world, struct row row) {
    if (!row.page || row_world(row) != world || row_has(row, ROW_DEAD) ||
        !row.page->table->class->replicated)
        return 0;
    return row_actor(row).id == world->anchor.id ? ANCHOR_ID : row_actor(row).id;
}

static void capture_actor(void *user, struct row row, struct row owner, struct row root) {
    struct server *server = user;
    const struct definition *class = &row.page->table->class->definition;
    server->announced = false;
    if (snapshot_need(server->writer.base, &server->replicator.snapshot, row_actor(row).id,
                      &server->actor)) {
        server->writer.status = DAVIT_NO_MEMORY;
        return;
    }
    server->actor->gone = false;
    if (server->actor->class.key != class->name.key ||
        server->actor->feature.key != class->contributor->name.key) {
        server->actor->class = class->name;
        server->actor->feature = class->contributor->name;
        announce(server);
    }
    struct property property = {.sort = PROPERTY_OWNER, .kind = DAVIT_KIND_ACTOR};
    if ((property.value.id = id_of(row_world(row), owner)) > ANCHOR_ID) observe(server, property);
    property.sort = PROPERTY_ROOT;
    if ((property.value.id = id_of(row_world(row), root)) != 0) observe(server, property);
}

static davit_actor sent_actor(void *user, davit_actor actor) {
    const struct world *world = user;
    return (davit_actor){id_of(world, directory_find_living(&world->runtime->directory, actor))};
}

/* Who is alive may change while a list does not, so one that has actors is gone over each frame. */
static void capture_stored(struct server *server, struct property *property) {
    struct world *world = server->replicator.world;
    const struct stored *stored = store_find_in(world->base, property->kind, &property->value);
    if (!stored) property->value.id = 0;
    if (stored && stored->has_actors &&
        value_store_mapped(world->base, stored->value, sent_actor, world, &property->value.id))
        server->writer.status = DAVIT_NO_MEMORY;
}

static void capture_field(void *user, const struct field_state *state) {
    struct server *server = user;
    const struct world *world = server->replicator.world;
    struct property property = {.sort = PROPERTY_FIELD,
                                .kind = state->field->kind,
                                .name = state->field->name,
                                .type = state->type->definition.name,
                                .feature = state->type->definition.contributor->name};
    copy_small(&property.value, state->value, state->field->width);
    if (property.kind == DAVIT_KIND_ACTOR) property.value.id = id_of(world, state->target);
    if (field_is_stored(state->field)) capture_stored(server, &property);
    observe(server, property);
}

static void capture_label(void *user, const struct label *label) {
    enum property_sort sort = label->entry.kind == &fact_kind ? PROPERTY_FACT : PROPERTY_TAG;
    observe(user, (struct property){.sort = sort, .name = label->name});
}

static void drop_unseen(void *user) {
    struct server *server = user;
    struct actor_snapshot *actor = server->actor;
    if (!actor) return;
    uint32_t kept = 0;
    VEC_EACH(property, &actor->properties) {
        if (property->flagged) {
            property->flagged = false;
            actor->properties.items[kept++] = *property;
        } else {
            announce(server);
            packet_put_property(&server->writer, RECORD_DROP, property);
        }
    }
    actor->properties.count = kept;
}

static void capture_experience(struct replicator *replicator, struct packet_writer *writer) {
    char title[NAME_LIMIT + 1];
    experience_title(experience_path_in(replicator->world), title);
    if (strcmp(title, replicator->snapshot.experience) == 0) return;
    memcpy(replicator->snapshot.experience, title, strlen(title) + 1);
    packet_put_text(writer, RECORD_EXPERIENCE, title);
}

/* Those that stay are marked as gone, until the next capture finds them. */
static void remove_unseen(struct snapshot *snapshot, struct packet_writer *writer) {
    for (struct actor_snapshot *at = snapshot_next(snapshot, NULL), *next; at; at = next) {
        next = snapshot_next(snapshot, at);
        if (at->gone) {
            packet_put_gone(writer, at->id);
            snapshot_remove(writer->base, snapshot, at);
        } else {
            at->gone = true;
        }
    }
}

/* After a failure, which the writer keeps, the snapshot may have changes that were not written. */
static void capture_changes(struct server *server) {
    capture_experience(&server->replicator, &server->writer);
    visit_world(server->replicator.world, &(struct visitor){.user = server,
                                                            .only_replicated = true,
                                                            .actor = capture_actor,
                                                            .field = capture_field,
                                                            .label = capture_label,
                                                            .actor_done = drop_unseen});
    remove_unseen(&server->replicator.snapshot, &server->writer);
}

static void capture_whole(const struct snapshot *snapshot, struct packet_writer *writer) {
    packet_put_text(writer, RECORD_EXPERIENCE, snapshot->experience);
    ACTORS_EACH(actor, snapshot) {
        packet_put_actor(writer, actor);
        VEC_EACH(property, &actor->properties) packet_put_property(writer, RECORD_SET, property);
    }
}

const struct entry_kind connection_kind = {.name = "connection",
                                           .flags = KIND_WEIGHTLESS | KIND_PORTABLE};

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
    capture_changes(server);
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
    capture_whole(&server->replicator.snapshot, writer);
    WALK_EACH(ledger, struct connection, connection, &server->connections) {
        if (connection->wants_whole && !writer->status) send_packet(server, connection);
    }
}

static void end_frame(struct world *world) {
    struct server *server = (struct server *)world->replicator;
    if (list_is_empty(&server->connections)) {
        snapshot_clear(world->base, &server->replicator.snapshot);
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

static davit_status server_need(struct world *world) {
    if (world->role == DAVIT_CLIENT)
        return fail(world->base, DAVIT_WRONG_ROLE, "the world '%s' is a client, and cannot serve",
                    name_text(world->base, world->name));
    TRY(replicator_need(world, sizeof(struct server), clear_server));
    ((struct server *)world->replicator)->writer.base = world->base;
    world->frame_ends = end_frame;
    return DAVIT_OK;
}

davit_status server_connect(struct scope *scope, const struct entry_kind *kind,
                            struct connection **connection) {
    struct world *world = scope->origin->world;
    TRY(server_need(world));
    TRY(ENTRY_ADD(world->ledger, scope, kind, connection));
    list_append(&((struct server *)world->replicator)->connections,
                &(*connection)->entry.in_subject);
    return DAVIT_OK;
}

davit_status server_prepare_replacement(const struct world *world) {
    return world->replicator ? server_need(world->replacement) : DAVIT_OK;
}

void server_hand_over(const struct world *world) {
    struct server *from = (struct server *)world->replicator;
    struct server *to = (struct server *)world->replacement->replicator;
    if (!from || !to) return;
    WALK_EACH(world->ledger, struct connection, connection, &from->connections) {
        if (connection->entry.scope->origin->world == world) continue;
        entry_leave_subject(world->ledger, &connection->entry);
        list_append(&to->connections, &connection->entry.in_subject);
        connection->sequence = 0;
    }
}
