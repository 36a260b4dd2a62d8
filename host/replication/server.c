#include "replication/server.h"

#include "base/names.h"
#include "base/store.h"
#include "replication/packet.h"
#include "snapshot/visitor.h"
#include "world/actor/hierarchy.h"

#include <string.h>

/* In each frame the shadow finds the actors that may have changed. Each is compared with the
 * snapshot, which is brought up to date, and the differences are written. A property is flagged
 * once it has been seen to be still true. All clients share one snapshot and one packet of changes,
 * so that is done once. */
struct server {
    struct replicator replicator;
    struct link connections;
    struct packet_writer writer;
    struct row batch[SNAPSHOT_BATCH]; /* to be captured */
    size_t batch_count;
    uint64_t root_revision; /* the world's, at the last capture */

    struct actor_snapshot *actor; /* being captured */
    struct restating named;       /* the actors that it names */
    bool announced;
};

/* An actor whose root has died goes by its owners' roots, so it names this in place of them all. */
enum { ANY_OWNER = ANCHOR_ID };

static void announce(struct server *server) {
    if (!server->announced) packet_put_actor(&server->writer, server->actor);
    server->announced = true;
}

static void put_change(struct server *server, struct property *known,
                       const struct property *property) {
    announce(server);
    packet_put_property(&server->writer, RECORD_SET, property);
    if (known)
        *known = *property;
    else if (VEC_PUSH(server->writer.base, &server->actor->properties, *property))
        server->writer.status = DAVIT_NO_MEMORY;
}

ALWAYS_INLINE void observe(struct server *server, struct property *property) {
    struct property *known = property_find(server->actor, property);
    property->flagged = true;
    if (known && known->kind == property->kind && known->value.raw[0] == property->value.raw[0] &&
        known->value.raw[1] == property->value.raw[1])
        known->flagged = true;
    else
        put_change(server, known, property);
}

/* For what can change with no sign in the shadow. */
static void capture_again(struct server *server) {
    snapshot_make_due(&server->replicator.snapshot, server->actor, DUE_ALL);
}

/* What clients know an actor by, or 0 if they cannot know it. The one being captured names it. */
static davit_actor sent_actor(void *user, davit_actor actor) {
    struct server *server = user;
    const struct world *world = server->replicator.world;
    if (actor.id <= ANCHOR_ID) return DAVIT_NO_ACTOR;
    if (actor.id == world->anchor.id) return (davit_actor){ANCHOR_ID};
    restating_add(&server->named, actor.id);
    struct row row = directory_find_living(&world->runtime->directory, actor);
    bool is_known = row.page && row_world(row) == world && row.page->table->class->replicated;
    return is_known ? actor : DAVIT_NO_ACTOR;
}

static void capture_actor(void *user, struct row row, struct row owner, struct row root) {
    struct server *server = user;
    const struct definition *class = &row.page->table->class->definition;
    if (server->actor->class.key != class->name.key ||
        server->actor->feature.key != class->contributor->name.key) {
        server->actor->class = class->name;
        server->actor->feature = class->contributor->name;
        announce(server);
    }
    struct property property = {.sort = PROPERTY_OWNER, .kind = DAVIT_KIND_ACTOR};
    property.value.id = sent_actor(server, row_actor(owner)).id;
    if (property.value.id > ANCHOR_ID) observe(server, &property);
    property.sort = PROPERTY_ROOT;
    property.value.id = sent_actor(server, row_actor(root)).id;
    if (property.value.id)
        observe(server, &property);
    else if (root.page)
        capture_again(server); /* its end will show in no shadow, and give this another root */
    if (actor_root_has_ended(row)) restating_add(&server->named, ANY_OWNER);
}

static void capture_stored(struct server *server, struct property *property) {
    struct base *base = server->writer.base;
    const struct stored *stored = store_find_in(base, property->kind, &property->value);
    if (!stored) property->value.id = 0;
    if (stored && stored->has_actors &&
        value_store_mapped(base, stored->value, sent_actor, server, &property->value.id))
        server->writer.status = DAVIT_NO_MEMORY;
}

static void capture_field(void *user, const struct field_state *state) {
    struct server *server = user;
    struct property property = {.sort = PROPERTY_FIELD,
                                .kind = state->field->kind,
                                .name = state->field->name,
                                .type = state->type->definition.name,
                                .feature = state->type->definition.contributor->name};
    property_load(&property, state->value, state->field->width);
    if (property.kind == DAVIT_KIND_ACTOR)
        property.value.id = sent_actor(server, (davit_actor){property.value.id}).id;
    if (field_is_stored(state->field)) capture_stored(server, &property);
    observe(server, &property);
}

static void capture_label(void *user, const struct label *label) {
    enum property_sort sort = label->entry.kind == &fact_kind ? PROPERTY_FACT : PROPERTY_TAG;
    observe(user, &(struct property){.sort = sort, .name = label->name});
}

static void drop_unseen(void *user) {
    struct server *server = user;
    struct actor_snapshot *actor = server->actor;
    uint32_t kept = 0;
    VEC_EACH(property, &actor->properties) {
        if (property->flagged) {
            struct property *place = &actor->properties.items[kept++];
            if (place != property) *place = *property;
            place->flagged = false;
        } else {
            announce(server);
            packet_put_property(&server->writer, RECORD_DROP, property);
        }
    }
    actor->properties.count = kept;
}

static void capture_row(struct server *server, struct row row, const struct visitor *visitor) {
    struct snapshot *snapshot = &server->replicator.snapshot;
    struct base *base = server->writer.base;
    if (snapshot_need(base, snapshot, row_actor(row).id, &server->actor)) {
        server->writer.status = DAVIT_NO_MEMORY;
        shadow_touch(&server->replicator.shadow, row);
        return;
    }
    server->announced = false;
    server->named = restating_begin(base, &snapshot->references, &server->actor->referrer);
    visit_actor(row, visitor);
    if (restating_end(&server->named) || server->writer.status) capture_again(server);
}

static void capture_batch(struct server *server) {
    const struct visitor visitor = {.user = server,
                                    .only_replicated = true,
                                    .actor = capture_actor,
                                    .field = capture_field,
                                    .label = capture_label,
                                    .actor_done = drop_unseen};
    uint64_t ids[SNAPSHOT_BATCH];
    size_t count = server->batch_count;
    for (size_t i = 0; i < count; i++) {
        struct row row = server->batch[i];
        ids[i] = row_actor(row).id;
        if (!row.page->sides[SIDE_HIERARCHY]) continue;
        __builtin_prefetch(&hierarchy_of(row)->owner);
        __builtin_prefetch(&hierarchy_of(row)->root);
    }
    if (count) snapshot_prefetch(&server->replicator.snapshot, ids, count);
    for (size_t i = 0; i < count; i++) capture_row(server, server->batch[i], &visitor);
    server->batch_count = 0;
}

static void add_to_batch(void *user, struct row row) {
    struct server *server = user;
    if (mask_has(&row.page->playing, row.index)) server->batch[server->batch_count++] = row;
    if (server->batch_count == SNAPSHOT_BATCH) capture_batch(server);
}

static void capture_experience(struct replicator *replicator, struct packet_writer *writer) {
    char title[NAME_LIMIT + 1];
    experience_title(experience_path_in(replicator->world), title);
    if (strcmp(title, replicator->snapshot.experience) == 0) return;
    memcpy(replicator->snapshot.experience, title, strlen(title) + 1);
    packet_put_text(writer, RECORD_EXPERIENCE, title);
}

static void note_move(void *user, davit_actor actor) {
    struct snapshot *snapshot = user;
    snapshot_make_due(snapshot, map_get(&snapshot->by_id, actor.id), DUE_ALL);
    snapshot_make_referrers_due(snapshot, actor.id);
}

/* Leaves due only those that are gone. */
static enum fate touch_if_there(void *user, struct actor_snapshot *actor) {
    struct replicator *replicator = user;
    struct row row =
        directory_find_living(&replicator->world->runtime->directory, (davit_actor){actor->id});
    actor->gone = !row.page || !shadow_touch(&replicator->shadow, row);
    return actor->gone ? FATE_DUE : FATE_SETTLED;
}

static enum fate remove_if_gone(void *writer, struct actor_snapshot *actor) {
    if (!actor->gone) return FATE_DUE;
    packet_put_gone(writer, actor->id);
    return FATE_REMOVED;
}

/* After a failure, which the writer keeps, the snapshot may have changes that were not written. */
static void capture_changes(struct server *server) {
    struct replicator *replicator = &server->replicator;
    struct snapshot *snapshot = &replicator->snapshot;
    const struct world *world = replicator->world;
    capture_experience(replicator, &server->writer);
    if (shadow_compare(&replicator->shadow, world, note_move, snapshot)) {
        server->writer.status = DAVIT_NO_MEMORY;
        return;
    }
    if (server->root_revision != world->root_revision)
        snapshot_make_referrers_due(snapshot, ANY_OWNER);
    server->root_revision = world->root_revision;
    snapshot_sift(world->base, snapshot, touch_if_there, replicator);
    snapshot_sort_due(snapshot);
    shadow_take_touched(&replicator->shadow, add_to_batch, server);
    capture_batch(server);
    snapshot_sift(world->base, snapshot, remove_if_gone, &server->writer);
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
        shadow_clear(world->base, &server->replicator.shadow);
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
