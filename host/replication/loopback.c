#include "replication/loopback.h"

#include "base/hash.h"
#include "replication/server.h"
#include "replication/uplink.h"

struct loopback {
    struct base *base;
    struct connection *connection;
    struct client *client;
    uint64_t random;
    uint32_t min_delay, spread;
};

static bool pass_on(void *user, const void *packet, size_t size) {
    struct loopback *loopback = user;
    uint64_t extra = random_next(&loopback->random) % ((uint64_t)loopback->spread + 1);
    return !client_receive(loopback->client, packet, size, loopback->min_delay + (uint32_t)extra);
}

static bool pass_back(void *user, const void *packet, size_t size) {
    return !uplink_receive(((struct loopback *)user)->connection, packet, size);
}

static void cut(void *user, davit_status status, const char *cause) {
    struct loopback *loopback = user;
    (void)status, (void)cause;
    client_lose_entry(loopback->client);
    mem_free(loopback->base, loopback);
}

davit_status loopback_connect(struct scope *server, struct client *client,
                              const davit_loopback_desc *desc, davit_entry *handle) {
    const struct replicator *replicator = &client->mirror.replicator;
    struct base *base = replicator->world->base;
    if (desc->max_delay && desc->max_delay < desc->min_delay)
        return fail(base, DAVIT_INVALID, "max_delay, %u, is less than min_delay, %u",
                    desc->max_delay, desc->min_delay);
    TRY(client_check_free(client));
    struct loopback *loopback = mem_alloc(base, sizeof *loopback);
    if (!loopback) return DAVIT_NO_MEMORY;
    *loopback =
        (struct loopback){.base = base,
                          .client = client,
                          .random = desc->seed,
                          .min_delay = desc->min_delay,
                          .spread = desc->max_delay ? desc->max_delay - desc->min_delay : 0};
    const davit_connection_desc line = {
        .send = pass_on, .user = loopback, .flags = desc->flags, .ended = cut};
    const davit_status status =
        server_connect(server, replicator->host, &loopback_kind, &line, &loopback->connection);
    if (status) {
        mem_free(base, loopback);
        return status;
    }
    client->following.loopback = client->entry = &loopback->connection->entry;
    client->following.is_strict = desc->flags & DAVIT_CONNECTION_STRICT;
    client->uplink = (davit_connection_desc){.send = pass_back, .user = loopback};
    entry_give(client->entry, handle);
    return DAVIT_OK;
}
