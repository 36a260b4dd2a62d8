#include "replication/client.h"

#include "base/names.h"
#include "replication/transmission.h"
#include "scope/journal.h"
#include "world/event.h"

#include <string.h>

/* While a client is behind, no more events than this wait. The oldest are lost. */
enum { WAITING_EVENTS = 4096 };

struct received {
    struct link in_inbox;
    uint64_t due; /* the count of the world's frames */
    size_t size;
    uint8_t bytes[];
};

static struct received *oldest_packet(const struct client *client) {
    return LIST_FIRST(struct received, &client->inbox, in_inbox);
}

static void drop_packet(struct base *base, struct received *packet) {
    list_remove(&packet->in_inbox);
    mem_free(base, packet);
}

/* With the latest error as the cause. */
static void client_end(struct client *client, davit_status status) {
    struct base *base = client->mirror.replicator.world->base;
    if (!client->uplink.ended) base_log(base, DAVIT_LOG_ERROR, status, NULL, "%s", base->error);
    client->ending = status;
    client_disconnect(client);
}

davit_status client_receive(struct client *client, const void *bytes, size_t size, uint32_t delay) {
    struct world *world = client->mirror.replicator.world;
    struct packet_turn turn = client->turn;
    char cause[MESSAGE_SIZE];
    if (packet_read_farewell(bytes, size, cause, sizeof cause)) {
        client_end(client, fail(world->base, DAVIT_REFUSED,
                                "the server has dropped this client: %s", cause));
        return DAVIT_OK;
    }
    TRY(packet_check(world->base, bytes, size, &turn));
    struct received *packet = mem_resize(world->base, NULL, sizeof *packet + size);
    if (!packet) return DAVIT_NO_MEMORY;
    packet->due = world->frame + delay;
    packet->size = size;
    memcpy(packet->bytes, bytes, size);
    list_append(&client->inbox, &packet->in_inbox);
    client->turn = turn;
    return DAVIT_OK;
}

/* Callbacks of the mirror may be running, so the snapshot is left for the next frame. */
void client_disconnect(struct client *client) {
    struct world *world = client->mirror.replicator.world;
    const davit_connection_desc uplink = client->uplink;
    const davit_status status = client->ending;
    struct entry *entry = client->entry;
    char cause[MESSAGE_SIZE];
    memcpy(cause, world->base->error, sizeof cause);
    while (oldest_packet(client)) drop_packet(world->base, oldest_packet(client));
    client->turn = (struct packet_turn){0};
    client->reader.at = 0;
    client->disconnected = true;
    client->uplink = (davit_connection_desc){0};
    client->following.loopback = client->entry = NULL;
    client->following.is_strict = client->has_joined = false;
    client->ending = DAVIT_OK;

    dispatch_enter(world->ledger, "replication", world->name);
    if (entry) entry_release(world->ledger, entry);
    transmissions_take(world, NULL, NULL);
    if (uplink.ended) uplink.ended(uplink.user, status, status ? cause : NULL);
    dispatch_leave(world->ledger);
}

static void forget_server(struct client *client) {
    struct replicator *replicator = &client->mirror.replicator;
    client->disconnected = client->has_heard = false;
    ACTORS_EACH(actor, &replicator->snapshot) {
        actor->gone = true;
        snapshot_make_due(&replicator->snapshot, actor, DUE_ALL);
    }
    mirror_remove_gone(&client->mirror, DAVIT_END_REMOVED_FROM_WORLD);
    shadow_clear(replicator->world->base, &replicator->shadow);
    replicator->snapshot.events.count = 0;
    terms_clear(replicator->world->base, &replicator->snapshot);
    following_forget(&client->following, replicator);
}

static davit_status read_inbox(struct client *client) {
    struct snapshot *snapshot = &client->mirror.replicator.snapshot;
    struct world *world = client->mirror.replicator.world;
    for (struct received *packet;
         (packet = oldest_packet(client)) && packet->due <= world->frame;) {
        char before[sizeof snapshot->experience];
        memcpy(before, snapshot->experience, sizeof before);
        davit_status status =
            packet_apply(world->base, &client->reader, packet->bytes, packet->size, snapshot);
        if (strcmp(before, snapshot->experience) != 0) client->following.switches = 0;
        TRY(status);
        client->has_heard = true;
        drop_packet(world->base, packet);
    }
    return DAVIT_OK;
}

/* From the server */

/* It hears only what is declared here too, so a server cannot press its keys. */
static davit_status deliver(struct client *client, const struct arrived_event *event) {
    struct world *world = client->mirror.replicator.world;
    const davit_value *items = value_load(world->base, DAVIT_KIND_LIST, &event->payload).as.items;
    const struct event_type *type =
        transmission_find_type(world, event->name, false, items, RELOAD_STEADY);
    const struct row row =
        event->actor ? mirror_row(&client->mirror, event->actor) : (struct row){0};
    if (!type || (event->actor && !row.page)) return DAVIT_OK;
    davit_value *payload;
    TRY(transmission_shape(world->base, type, items, CONVERT_CARRIED, NULL, &payload));
    values_map_actors(payload, mirror_actor, &client->mirror);
    const davit_status status = event_emit(world, row, event->name, payload);
    mem_free(world->base, payload);
    return status;
}

static void deliver_events(struct client *client, bool is_ready) {
    struct replicator *replicator = &client->mirror.replicator;
    struct arrived_event *events = replicator->snapshot.events.items;
    const uint32_t count = replicator->snapshot.events.count;
    const uint32_t kept = is_ready ? 0 : count < WAITING_EVENTS ? count : WAITING_EVENTS;
    for (uint32_t i = 0; is_ready && i < count && !client->disconnected; i++)
        journal_fault(replicator->world->ledger, deliver(client, &events[i]), (davit_name){0});
    if (kept && kept < count) memmove(events, events + count - kept, kept * sizeof *events);
    replicator->snapshot.events.count = kept;
}

/* To the server */

static davit_actor original_of(void *user, davit_actor actor) {
    const struct client *client = user;
    const struct actor_snapshot *known =
        actor.id ? map_get(&client->mirror.by_mirror, actor.id) : NULL;
    if (actor.id && actor.id == client->mirror.replicator.world->anchor.id)
        return (davit_actor){ANCHOR_ID};
    return known ? (davit_actor){known->id} : DAVIT_NO_ACTOR;
}

/* Its own writer, since `send` may transmit another. */
static davit_status send_message(struct client *client, const struct message *message,
                                 bool is_trial) {
    struct packet_writer writer = {.base = client->mirror.replicator.world->base};
    davit_status status = message_write(&writer, message);
    if (!status && !is_trial &&
        !(client->uplink.send &&
          client->uplink.send(client->uplink.user, writer.bytes.items, writer.bytes.count)))
        status = DAVIT_IO;
    packet_writer_free(&writer);
    return status;
}

static struct message message_of(const struct transmission *sent) {
    return (struct message){MESSAGE_EVENT, sent->name, sent->actor.id,
                            davit_value_list(NULL, sent->payload)};
}

davit_status client_check_event(struct world *world, struct transmission *sent) {
    struct client *client = client_of(world);
    if (!client || !client->has_joined)
        return fail(world->base, DAVIT_ABSENT, "the client has not joined a server");
    struct actor_snapshot *target =
        sent->actor.id ? map_get(&client->mirror.by_mirror, sent->actor.id) : NULL;
    const struct property fact = {.sort = PROPERTY_FACT,
                                  .name = client->mirror.replicator.controlled};
    if (sent->actor.id && !(target && property_find(target, &fact)))
        return fail(world->base, DAVIT_REFUSED, "the client does not control that actor");
    sent->actor.id = target ? target->id : 0;
    values_map_actors(sent->payload, original_of, client);
    const struct message message = message_of(sent);
    return send_message(client, &message, true);
}

static void send_event(void *client, struct transmission *sent) {
    const struct message message = message_of(sent);
    (void)send_message(client, &message, false);
}

static void end_frame(struct world *world) {
    if (list_is_empty(&world->transmissions)) return;
    dispatch_enter(world->ledger, "replication", world->name);
    transmissions_take(world, send_event, client_of(world));
    dispatch_leave(world->ledger);
}

/* The server hears only of which feature it was, and does not keep a stranger's words. */
static void refuse_server(struct client *client, davit_status status) {
    struct base *base = client->mirror.replicator.world->base;
    struct fault fault = {0};
    fault_keep(&fault, base, status);
    (void)send_message(
        client, &(struct message){MESSAGE_REFUSAL, .name = client->following.culprit}, false);
    client_end(client, fault_raise(&fault, base));
}

/* A frame */

static void show_snapshot(struct client *client) {
    enum standing standing;
    mirror_remove_gone(&client->mirror, DAVIT_END_DESTROYED);
    if (client->disconnected) return;
    const davit_status status =
        following_update(&client->following, &client->mirror.replicator, &standing);
    if (status) {
        refuse_server(client, status);
        return;
    }
    const bool admits =
        standing >= (client->following.is_strict ? STANDING_IN_STEP : STANDING_UNCHECKED);
    mirror_update(&client->mirror, admits);
    if (admits && client->uplink.send && !client->has_joined && !client->disconnected)
        client->has_joined =
            !send_message(client, &(struct message){.code = MESSAGE_READY}, false) &&
            !client->disconnected;
    deliver_events(client, admits);
}

/* A snapshot that a packet has only half changed is never shown. */
static void begin_frame(struct world *world) {
    struct client *client = client_of(world);
    base_trace(world->base, true, "replication", "receive", NULL);
    dispatch_enter(world->ledger, "replication", world->name);
    if (client->disconnected) forget_server(client);
    if (!read_inbox(client) && client->has_heard) show_snapshot(client);
    dispatch_leave(world->ledger);
    base_trace(world->base, false, "replication", "receive", NULL);
}

static void give_waiting_values(struct row row, const struct type *type) {
    struct mirror *mirror = &client_of(row_world(row))->mirror;
    struct actor_snapshot *actor = map_get(&mirror->by_mirror, row_actor(row).id);
    if (!actor || !type->replicated) return;
    mirror_write_values(mirror, actor, type);
    mirror_tell_changes(mirror, actor, type);
}

static void clear_client(struct replicator *replicator) {
    struct client *client = (struct client *)replicator;
    client_disconnect(client);
    following_free(replicator->world->base, &client->following);
    VEC_FREE(replicator->world->base, &client->reader.words);
    map_free(replicator->world->base, &client->mirror.by_mirror);
}

struct client *client_of(const struct world *world) {
    return world->role == DAVIT_CLIENT ? (struct client *)world->replicator : NULL;
}

davit_status client_need(struct world *world, const struct host_questions *host,
                         struct client **client) {
    if (world->role != DAVIT_CLIENT)
        return fail(world->base, DAVIT_WRONG_ROLE, "the world '%s' is not a client",
                    name_text(world->base, world->name));
    TRY(replicator_need(world, host, sizeof **client, clear_client));
    world->frame_begins = begin_frame;
    world->frame_ends = end_frame;
    world->mirror_component = give_waiting_values;
    *client = client_of(world);
    return DAVIT_OK;
}

davit_status client_check_free(const struct client *client) {
    return client->entry || client->turn.sequence
               ? fail(client->mirror.replicator.world->base, DAVIT_BUSY,
                      "the client has a server already")
               : DAVIT_OK;
}

void client_lose_entry(struct client *client) {
    if (!client->entry) return;
    client->entry = NULL;
    client_disconnect(client);
}

struct uplink_entry {
    struct entry entry;
    struct client *client;
};

static void end_uplink(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    client_lose_entry(((struct uplink_entry *)entry)->client);
}

static const struct entry_kind uplink_kind = {
    .name = "connection", .flags = KIND_WEIGHTLESS, .undo = end_uplink};

davit_status client_add_uplink(struct client *client, struct scope *scope,
                               const davit_connection_desc *desc, davit_entry *handle) {
    struct uplink_entry *uplink;
    TRY(client_check_free(client));
    TRY(ENTRY_ADD(client->mirror.replicator.world->ledger, scope, &uplink_kind, &uplink));
    uplink->client = client;
    client->entry = &uplink->entry;
    client->uplink = *desc;
    client->following.is_strict = desc->flags & DAVIT_CONNECTION_STRICT;
    entry_give(&uplink->entry, handle);
    return DAVIT_OK;
}
