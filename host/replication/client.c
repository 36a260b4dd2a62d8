#include "replication/client.h"

#include "base/hash.h"
#include "base/names.h"
#include "replication/server.h"

#include <string.h>

/* A switch that succeeds and yet leaves another experience running is tried this often. */
enum { SWITCH_LIMIT = 3 };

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

davit_status client_receive(struct client *client, const void *bytes, size_t size, uint32_t delay) {
    struct world *world = client->mirror.replicator.world;
    struct packet_turn turn = client->turn;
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
    if (client->loopback) entry_release(world->ledger, client->loopback);
    while (oldest_packet(client)) drop_packet(world->base, oldest_packet(client));
    client->turn = (struct packet_turn){0};
    client->reader.at = 0;
    client->disconnected = true;
}

static void forget_server(struct client *client) {
    struct replicator *replicator = &client->mirror.replicator;
    client->disconnected = client->has_heard = false;
    client->switches = 0;
    ACTORS_EACH(actor, &replicator->snapshot) {
        actor->gone = true;
        snapshot_make_due(&replicator->snapshot, actor, DUE_ALL);
    }
    mirror_remove_gone(&client->mirror, DAVIT_END_REMOVED_FROM_WORLD);
    shadow_clear(replicator->world->base, &replicator->shadow);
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
        if (strcmp(before, snapshot->experience) != 0) client->switches = 0;
        TRY(status);
        client->has_heard = true;
        drop_packet(world->base, packet);
    }
    return DAVIT_OK;
}

static bool has_title(const char *path, const char *wanted) {
    char title[NAME_LIMIT + 1];
    experience_title(path, title);
    return davit_text_equal(title, wanted);
}

/* Whether the server's experience has loaded here. A packet names it, and never gives a path; but
 * over a loopback the server's own file can be used, wherever it is. */
static bool follow_experience(struct client *client) {
    struct replicator *replicator = &client->mirror.replicator;
    const char *title = replicator->snapshot.experience;
    const char *wanted = *title ? title : NULL;
    davit_scope scope = game_scope(replicator->world);
    davit_experience_info own;
    bool is_busy = davit_experience_describe(scope, &own) || client->host_is_busy(scope);
    bool is_switching = own.state != DAVIT_EXPERIENCE_UNLOADED &&
                        own.state != DAVIT_EXPERIENCE_LOADED &&
                        own.state != DAVIT_EXPERIENCE_FAILED;
    bool matches = has_title(own.path, title);
    if (client->loopback && wanted) {
        wanted = experience_path_in(client->loopback->scope->origin->world);
        if (!has_title(wanted, title)) return matches && !is_switching; /* news is on its way */
        matches = matches && strcmp(own.path, wanted) == 0;
    }
    if (matches) {
        client->switches = 0;
        return !is_switching;
    }
    bool gave_up = client->switches >= (own.error ? 1 : SWITCH_LIMIT);
    if (!is_busy && !gave_up && !davit_experience_switch(scope, wanted)) client->switches++;
    return false;
}

/* A snapshot that a packet has only half changed is never shown. */
static void begin_frame(struct world *world) {
    struct client *client = client_of(world);
    base_trace(world->base, true, "replication", "receive", NULL);
    dispatch_enter(world->ledger, "replication", world->name);
    if (client->disconnected) forget_server(client);
    if (!read_inbox(client) && client->has_heard) {
        mirror_remove_gone(&client->mirror, DAVIT_END_DESTROYED);
        mirror_update(&client->mirror, follow_experience(client));
    }
    dispatch_leave(world->ledger);
    base_trace(world->base, false, "replication", "receive", NULL);
}

static void give_waiting_values(struct row row, const struct type *type) {
    struct mirror *mirror = &client_of(row_world(row))->mirror;
    struct actor_snapshot *actor = map_get(&mirror->by_mirror, row_actor(row).id);
    if (!actor || !type->replicated) return;
    values_write(mirror, actor, type);
    values_notify(mirror, actor, type);
}

static void clear_client(struct replicator *replicator) {
    struct client *client = (struct client *)replicator;
    client_disconnect(client);
    VEC_FREE(replicator->world->base, &client->reader.words);
    map_free(replicator->world->base, &client->mirror.by_mirror);
}

struct client *client_of(const struct world *world) {
    return world->role == DAVIT_CLIENT ? (struct client *)world->replicator : NULL;
}

davit_status client_need(struct world *world, bool (*host_is_busy)(davit_scope scope),
                         struct client **client) {
    if (world->role != DAVIT_CLIENT)
        return fail(world->base, DAVIT_WRONG_ROLE, "the world '%s' is not a client",
                    name_text(world->base, world->name));
    TRY(replicator_need(world, sizeof **client, clear_client));
    world->frame_begins = begin_frame;
    world->mirror_component = give_waiting_values;
    *client = client_of(world);
    (*client)->host_is_busy = host_is_busy;
    return DAVIT_OK;
}

struct loopback {
    struct connection connection;
    struct client *client;
    uint64_t random;
    uint32_t min_delay, spread;
};

static bool pass_on(void *user, const void *packet, size_t size) {
    struct loopback *loopback = user;
    uint64_t extra = random_next(&loopback->random) % ((uint64_t)loopback->spread + 1);
    return !client_receive(loopback->client, packet, size, loopback->min_delay + (uint32_t)extra);
}

static void cut(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    struct client *client = ((struct loopback *)entry)->client;
    client->loopback = NULL;
    client_disconnect(client);
}

static const struct entry_kind loopback_kind = {
    .name = "loopback", .flags = KIND_WEIGHTLESS | KIND_PORTABLE, .undo = cut};

davit_status loopback_connect(struct scope *server, struct client *client,
                              const davit_loopback_desc *desc, davit_entry *handle) {
    _Static_assert(sizeof(struct loopback) <= ENTRY_SIZE, "a loopback is an entry");
    struct base *base = client->mirror.replicator.world->base;
    if (desc->max_delay && desc->max_delay < desc->min_delay)
        return fail(base, DAVIT_INVALID, "max_delay, %u, is less than min_delay, %u",
                    desc->max_delay, desc->min_delay);
    if (client->loopback || client->turn.sequence)
        return fail(base, DAVIT_BUSY, "the client has a server already");

    struct connection *connection;
    TRY(server_connect(server, &loopback_kind, &connection));
    struct loopback *loopback = (struct loopback *)connection;
    connection->send = pass_on;
    connection->user = loopback;
    loopback->client = client;
    loopback->random = desc->seed;
    loopback->min_delay = desc->min_delay;
    loopback->spread = desc->max_delay ? desc->max_delay - desc->min_delay : 0;
    client->loopback = &connection->entry;
    entry_give(&connection->entry, handle);
    return DAVIT_OK;
}
