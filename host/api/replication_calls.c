#include "api/checks.h"
#include "replication/client.h"
#include "replication/server.h"

#include <davit/replication.h>

static bool host_is_busy(davit_scope scope) {
    return davit_host_is_busy(host_of(scope));
}

davit_status davit_server_connect(davit_scope server, const davit_connection_desc *wanted,
                                  davit_entry *connection) {
    struct scope *scope;
    struct connection *added;
    if (connection) *connection = (davit_entry){0};
    TRY(refuse_in_parallel(host_of(server), __func__));
    TRY(take_in_world(server, connection, &scope));
    READ_DESC(davit_connection_desc, wanted);
    NEED(server, wanted->send);
    TRY(server_connect(scope, &connection_kind, &added));
    added->send = wanted->send;
    added->user = wanted->user;
    entry_give(&added->entry, connection);
    return DAVIT_OK;
}

static davit_status need_client(davit_scope scope, struct client **client) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    return client_need(origin->world, host_is_busy, client);
}

static struct client *find_client(davit_scope scope) {
    const struct origin *origin = scope_origin(scope);
    return origin && origin->world ? client_of(origin->world) : NULL;
}

davit_status davit_client_receive(davit_scope client, const void *packet, size_t size) {
    struct client *found;
    TRY(refuse_in_parallel(host_of(client), __func__));
    TRY(need_client(client, &found));
    if (size) NEED(client, packet);
    if (found->loopback) return fail(base_of(client), DAVIT_BUSY, "the client has a loopback");
    return client_receive(found, packet, size, 0);
}

davit_status davit_client_disconnect(davit_scope client) {
    struct client *found;
    TRY(refuse_in_parallel(host_of(client), __func__));
    TRY(need_client(client, &found));
    client_disconnect(found);
    return DAVIT_OK;
}

davit_actor davit_client_mirror(davit_scope client, davit_actor original) {
    if (refuse_in_parallel(host_of(client), __func__)) return DAVIT_NO_ACTOR;
    const struct client *found = find_client(client);
    return found && original.id > ANCHOR_ID ? row_actor(mirror_row(&found->mirror, original.id))
                                            : DAVIT_NO_ACTOR;
}

davit_actor davit_client_original(davit_scope client, davit_actor mirror) {
    if (refuse_in_parallel(host_of(client), __func__)) return DAVIT_NO_ACTOR;
    const struct client *found = find_client(client);
    const struct actor_snapshot *actor =
        found && mirror.id ? map_get(&found->mirror.by_mirror, mirror.id) : NULL;
    return actor ? (davit_actor){actor->id} : DAVIT_NO_ACTOR;
}

davit_status davit_loopback_connect(davit_scope server, davit_scope client,
                                    const davit_loopback_desc *wanted, davit_entry *connection) {
    struct scope *scope;
    struct client *found;
    if (connection) *connection = (davit_entry){0};
    TRY(refuse_in_parallel(host_of(server), __func__));
    TRY(take_in_world(server, connection, &scope));
    if (!client.table || host_of(client) != host_of(server))
        return fail(base_of(server), DAVIT_INVALID, "a loopback joins two worlds of one host");
    TRY(need_client(client, &found));
    READ_DESC(davit_loopback_desc, wanted);
    return loopback_connect(scope, found, wanted, connection);
}
