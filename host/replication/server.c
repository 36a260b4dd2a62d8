#include "replication/server.h"

#include "base/names.h"
#include "replication/packet.h"
#include "world/actor/hierarchy.h"
#include "world/actor/label.h"
#include "world/component/component.h"

#include <string.h>

/* The capture of one actor. A property is flagged once it has been seen to be still true. */
struct sitting {
    struct world *world;
    struct packet_writer *writer;
    struct actor_snapshot *actor;
    bool announced;
};

static void announce(struct sitting *sitting) {
    if (!sitting->announced) packet_put_actor(sitting->writer, sitting->actor);
    sitting->announced = true;
}

static void observe(struct sitting *sitting, struct property property) {
    struct property *known = actor_snapshot_find(sitting->actor, &property);
    if (known && known->kind == property.kind && known->value.raw[0] == property.value.raw[0] &&
        known->value.raw[1] == property.value.raw[1]) {
        known->flagged = true;
        return;
    }
    property.flagged = true;
    announce(sitting);
    packet_put_property(sitting->writer, RECORD_SET, &property);
    if (known)
        *known = property;
    else if (VEC_PUSH(sitting->world->base, &sitting->actor->properties, property))
        sitting->writer->status = DAVIT_NO_MEMORY;
}

/* What clients know the actor by, or 0 if they cannot know it. */
static uint64_t id_of(const struct world *world, struct row row) {
    if (!row.page || row_world(row) != world || row_has(row, ROW_DEAD) ||
        !row.page->table->class->replicated)
        return 0;
    return row_actor(row).id == world->anchor.id ? ANCHOR_ID : row_actor(row).id;
}

static void observe_hierarchy(struct sitting *sitting, struct row row) {
    uint64_t owner = id_of(sitting->world, actor_owner(row));
    uint64_t root = id_of(sitting->world, actor_root(row));
    if (owner > ANCHOR_ID)
        observe(sitting, (struct property){.sort = PROPERTY_OWNER,
                                           .kind = DAVIT_KIND_ACTOR,
                                           .value.raw = {owner}});
    if (root && root != sitting->actor->id)
        observe(sitting, (struct property){
                             .sort = PROPERTY_ROOT, .kind = DAVIT_KIND_ACTOR, .value.raw = {root}});
}

/* A raw write can leave anything in a name. */
static bool is_word(const struct base *base, davit_name name) {
    return name_is_valid(base, name) && strlen(name_text(base, name)) <= NAME_LIMIT;
}

static void observe_fields(struct sitting *sitting, const struct type *type, const char *bytes) {
    const struct world *world = sitting->world;
    VEC_EACH(field, &type->fields) {
        if (!field->replicated) continue;
        struct property property = {.sort = PROPERTY_FIELD,
                                    .kind = field->kind,
                                    .name = field->name,
                                    .type = type->definition.name,
                                    .feature = type->definition.symbol->feature};
        memcpy(property.value.raw, bytes + field->offset, field->width);
        if (field->kind == DAVIT_KIND_ACTOR)
            property.value.id = id_of(world, directory_find(&world->runtime->directory,
                                                            (davit_actor){property.value.id}));
        if (field->kind == DAVIT_KIND_NAME && !is_word(world->base, property.value.name))
            property.value.name = (davit_name){0};
        observe(sitting, property);
    }
}

static void drop_unseen(struct sitting *sitting) {
    struct actor_snapshot *actor = sitting->actor;
    uint32_t kept = 0;
    VEC_EACH(property, &actor->properties) {
        if (property->flagged) {
            property->flagged = false;
            actor->properties.items[kept++] = *property;
        } else {
            announce(sitting);
            packet_put_property(sitting->writer, RECORD_DROP, property);
        }
    }
    actor->properties.count = kept;
}

static void capture_actor(struct replicator *replicator, struct packet_writer *writer,
                          struct row row) {
    const struct table *table = row.page->table;
    struct sitting sitting = {.world = replicator->world, .writer = writer};
    if (snapshot_need(writer->base, &replicator->snapshot, row_actor(row).id, &sitting.actor)) {
        writer->status = DAVIT_NO_MEMORY;
        return;
    }
    sitting.actor->gone = false;
    if (!sitting.actor->class.key) {
        sitting.actor->class = table->class->definition.name;
        sitting.actor->feature = table->class->definition.symbol->feature;
        announce(&sitting);
    }
    observe_hierarchy(&sitting, row);
    VEC_EACH(column, &table->columns) {
        const struct type *type = (*column)->type;
        bool is_sent = type->replicated && definition_is_current(&type->definition);
        const void *bytes = is_sent ? component_find(row, type).bytes : NULL;
        if (bytes) observe_fields(&sitting, type, bytes);
    }
    LIST_EACH(const struct label, label, row_entries(row, ON_ACTOR_LABELS), entry.in_subject) {
        enum property_sort sort = label->entry.kind == &fact_kind ? PROPERTY_FACT : PROPERTY_TAG;
        observe(&sitting, (struct property){.sort = sort, .name = label->name});
    }
    drop_unseen(&sitting);
}

static void capture_experience(struct replicator *replicator, struct packet_writer *writer) {
    char title[NAME_LIMIT + 1];
    experience_title(replicator->experiences->view(replicator->world).path, title);
    if (strcmp(title, replicator->snapshot.experience) == 0) return;
    memcpy(replicator->snapshot.experience, title, strlen(title) + 1);
    packet_put_experience(writer, title);
}

/* Those that stay are marked as gone, until the next capture finds them. */
static void remove_unseen(struct snapshot *snapshot, struct packet_writer *writer) {
    struct actor_snapshot *next = snapshot_next(snapshot, NULL);
    for (struct actor_snapshot *at; (at = next) != NULL;) {
        next = snapshot_next(snapshot, at);
        if (at->gone) {
            packet_put_gone(writer, at->id);
            snapshot_remove(writer->base, snapshot, at);
        } else {
            at->gone = true;
        }
    }
}

void capture_changes(struct replicator *replicator, struct packet_writer *writer) {
    capture_experience(replicator, writer);
    VEC_EACH(table, &replicator->world->tables) {
        if (!(*table)->class->replicated || !(*table)->class->receiver) continue;
        VEC_EACH(page, &(*table)->pages) {
            if (!*page) continue;
            ROWS_EACH(index, &(*page)->playing) {
                capture_actor(replicator, writer, (struct row){*page, index});
            }
        }
    }
    remove_unseen(&replicator->snapshot, writer);
}

void capture_whole(const struct snapshot *snapshot, struct packet_writer *writer) {
    packet_put_experience(writer, snapshot->experience);
    LIST_EACH(const struct actor_snapshot, actor, &snapshot->actors, in_snapshot) {
        packet_put_actor(writer, actor);
        VEC_EACH(property, &actor->properties) packet_put_property(writer, RECORD_SET, property);
    }
}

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
    list_append(&server->connections, &(*connection)->entry.in_subject);
    return DAVIT_OK;
}
