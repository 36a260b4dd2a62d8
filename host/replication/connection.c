#include "replication/connection.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

static void release_all(struct ledger *ledger, const struct link *list) {
    for (struct entry *entry; (entry = LIST_LAST(struct entry, list, in_subject)) != NULL;) {
        entry_leave_subject(ledger, entry); /* one that is closing would stay */
        entry_release(ledger, entry);
    }
}

static void end_connection(struct ledger *ledger, struct entry *entry) {
    struct peer *peer = ((struct connection *)entry)->peer;
    release_all(ledger, &peer->scopes);
    release_all(ledger, &peer->controls);
    for (struct link *letter; !list_is_empty(&peer->inbox); mem_free(ledger->base, letter))
        list_remove(letter = peer->inbox.next);
    map_free(ledger->base, &peer->hidden);
    map_free(ledger->base, &peer->controlled);
    if (peer->desc.ended)
        peer->desc.ended(peer->desc.user, peer->ending, peer->ending ? peer->cause : NULL);
    mem_free(ledger->base, peer);
}

#define CONNECTION_KIND(NAME)                                                                      \
    { .name = (NAME), .flags = KIND_WEIGHTLESS | KIND_PORTABLE, .undo = end_connection }
const struct entry_kind connection_kind = CONNECTION_KIND("connection");
const struct entry_kind loopback_kind = CONNECTION_KIND("loopback");

davit_status connection_find(const struct world *world, uint64_t number, struct peer **peer) {
    const struct server *server = server_of(world);
    LIST_EACH(const struct connection, connection, server ? &server->connections : NULL,
              entry.in_subject) {
        *peer = connection->peer;
        if ((*peer)->number == number) return DAVIT_OK;
    }
    return fail(world->base, DAVIT_STALE, "no client has the connection %" PRIu64, number);
}

davit_status connection_drop(struct connection *connection, davit_status status) {
    struct world *world = connection->entry.scope->origin->world;
    struct peer *peer = connection->peer;
    const uint64_t id = connection->entry.id;
    char cause[CAUSE_SIZE];
    uint8_t farewell[FAREWELL_HEADER + CAUSE_SIZE];
    (void)snprintf(cause, sizeof cause, "%.*s",
                   (int)utf8_span(world->base->error, strnlen(world->base->error, CAUSE_SIZE - 1)),
                   world->base->error);
    memcpy(peer->cause, cause, sizeof cause);
    peer->ending = status;
    dispatch_enter(world->ledger, "replication", world->name);
    if (status != DAVIT_WRONG_VERSION) /* that is the client's own word */
        (void)peer->desc.send(peer->desc.user, farewell, packet_write_farewell(cause, farewell));
    if (connection->entry.id == id) (void)world_release(world->ledger, &connection->entry);
    dispatch_leave(world->ledger);
    return fail(world->base, status, "%s", cause);
}
