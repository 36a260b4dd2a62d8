#include "replication/loopback.h"

#include "base/hash.h"
#include "replication/server.h"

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
    .name = "loopback", .flags = KIND_WEIGHTLESS, .undo = cut};

davit_status loopback_connect(struct scope *server, struct client *client,
                              const davit_loopback_desc *desc, davit_entry *handle) {
    _Static_assert(sizeof(struct loopback) <= ENTRY_SIZE, "a loopback is an entry");
    const struct replicator *replicator = &client->mirror.replicator;
    struct base *base = replicator->world->base;
    if (desc->max_delay && desc->max_delay < desc->min_delay)
        return fail(base, DAVIT_INVALID, "max_delay, %u, is less than min_delay, %u",
                    desc->max_delay, desc->min_delay);
    if (client->loopback || client->turn.sequence)
        return fail(base, DAVIT_BUSY, "the client has a server already");

    struct connection *connection;
    TRY(server_connect(server, &loopback_kind, replicator->experiences, &connection));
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
