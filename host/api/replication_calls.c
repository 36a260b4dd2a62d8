#include "api/checks.h"
#include "replication/loopback.h"
#include "replication/server.h"
#include "replication/uplink.h"

#include <davit/replication.h>

static bool host_is_busy(const struct world *world) {
    return davit_host_is_busy(host_of_world(world));
}

/* The game may define things at any time. */
static uint64_t host_revision(const struct world *world) {
    return host_of_world(world)->queue.ended + world->runtime->registry.symbols.count;
}

static void visit_features(const struct world *world,
                           void (*visit)(void *user, const struct shared_feature *feature),
                           void *user) {
    visit(user, &(struct shared_feature){&world->runtime->game, DAVIT_VERSION, false, false});
    LIST_EACH(const struct module_instance, instance, &world->active_set->present, in_active_set) {
        const struct manifest *manifest = instance->module->manifest;
        if (!manifest || !instance->is_committed) continue;
        visit(user, &(struct shared_feature){
                        &instance->module->contributor, manifest->version,
                        (manifest->roles & role_mask(DAVIT_CLIENT)) &&
                            (instance->is_spared || active_set_is_held(instance, false)),
                        manifest->name_count > 1});
    }
}

static const struct host_questions questions = {host_is_busy, host_revision, visit_features};

davit_status davit_server_connect(davit_scope server, const davit_connection_desc *wanted,
                                  davit_entry *connection) {
    struct scope *scope;
    struct connection *added;
    if (connection) *connection = (davit_entry){0};
    TRY(refuse_in_parallel(host_of(server), __func__));
    TRY(take_in_world(server, connection, &scope));
    READ_DESC(davit_connection_desc, wanted);
    NEED(server, wanted->send);
    TRY(server_connect(scope, &questions, &connection_kind, wanted, &added));
    entry_give(&added->entry, connection);
    return DAVIT_OK;
}

static davit_status need_connection(davit_scope server, davit_entry handle,
                                    struct connection **connection) {
    struct origin *origin;
    TRY(need_world(server, &origin));
    struct entry *entry = runtime_find_entry(runtime_of_scope(server), origin->world, handle.id);
    *connection = (struct connection *)entry;
    if (entry && (entry->kind == &connection_kind || entry->kind == &loopback_kind))
        return DAVIT_OK;
    return fail(base_of(server), entry ? DAVIT_INVALID : DAVIT_STALE,
                entry ? "that entry is no connection to a client" : "the connection has ended");
}

davit_status davit_server_receive(davit_scope server, davit_entry connection, const void *packet,
                                  size_t size) {
    struct connection *found;
    TRY(refuse_in_parallel(host_of(server), __func__));
    TRY(need_connection(server, connection, &found));
    if (size) NEED(server, packet);
    return uplink_receive(found, packet, size);
}

davit_status davit_server_disconnect(davit_scope server, davit_entry connection) {
    struct connection *found;
    TRY(refuse_in_parallel(host_of(server), __func__));
    TRY(need_connection(server, connection, &found));
    return uplink_close(found);
}

uint64_t davit_server_number(davit_scope server, davit_entry connection) {
    struct connection *found;
    return refuse_in_parallel(host_of(server), __func__) ||
                   need_connection(server, connection, &found)
               ? 0
               : found->peer->number;
}

static davit_status need_client(davit_scope scope, struct client **client) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    return client_need(origin->world, &questions, client);
}

static struct client *find_client(davit_scope scope) {
    const struct origin *origin = scope_origin(scope);
    return origin && origin->world ? client_of(origin->world) : NULL;
}

davit_status davit_client_connect(davit_scope client, const davit_connection_desc *wanted,
                                  davit_entry *connection) {
    struct scope *scope;
    struct client *found;
    if (connection) *connection = (davit_entry){0};
    TRY(refuse_in_parallel(host_of(client), __func__));
    TRY(take_in_world(client, connection, &scope));
    READ_DESC(davit_connection_desc, wanted);
    NEED(client, wanted->send);
    TRY(need_client(client, &found));
    return client_add_uplink(found, scope, wanted, connection);
}

bool davit_client_has_joined(davit_scope client) {
    if (refuse_in_parallel(host_of(client), __func__)) return false;
    const struct client *found = find_client(client);
    return found && found->has_joined;
}

davit_status davit_client_receive(davit_scope client, const void *packet, size_t size) {
    struct client *found;
    TRY(refuse_in_parallel(host_of(client), __func__));
    TRY(need_client(client, &found));
    if (size) NEED(client, packet);
    if (found->following.loopback)
        return fail(base_of(client), DAVIT_BUSY, "the client has a loopback");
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
