#include "replication/uplink.h"

#include "os/system.h"
#include "replication/terms.h"
#include "replication/transmission.h"
#include "replication/view.h"
#include "scope/journal.h"
#include "world/event.h"

#include <math.h>

/* While a server runs no frames, no more than this waits for each client. The rest is lost. */
enum { INBOX_LIMIT = 1 << 20 };

struct letter {
    struct link in_inbox;
    davit_name name;
    davit_actor actor;
    davit_value payload[];
};

/* Nothing is converted, since a text that became a name would be kept for ever. */
davit_status uplink_check_value(struct base *base, const struct shape *shape,
                                const davit_value *value) {
    const struct kind *kind = kind_of(value->kind);
    const char *what = value->key ? value->key : "an item";
    if (value->kind != (shape->kind == DAVIT_KIND_RECORD ? DAVIT_KIND_LIST : shape->kind))
        return fail(base, DAVIT_WRONG_TYPE, "%s is not of its declared kind", what);
    for (uint32_t part = 0; kind->load && part < kind->parts; part++) {
        if (!isfinite(kind->load(&value->as, part)))
            return fail(base, DAVIT_OUT_OF_RANGE, "%s is not a finite number", what);
    }
    if (value->kind != DAVIT_KIND_LIST) return DAVIT_OK;
    DAVIT_VALUE_EACH(item, value->as.items) {
        const struct shape *inner = shape->item;
        if (!inner && item->key) inner = shape_member(shape, item->key, 0);
        if (!inner)
            return fail(base, DAVIT_UNKNOWN_NAME, "'%s' is no declared field",
                        item->key ? item->key : "");
        TRY(uplink_check_value(base, inner, item));
    }
    return DAVIT_OK;
}

/* In known_events an event has a hash of its declaration, or this if it has had several. */
enum { REDECLARED = 2 };

static uint32_t likeness_of(const struct base *base, const struct definition *event) {
    return (uint32_t)terms_hash_definition(base, event) | 1;
}

struct learning {
    struct server *server;
    davit_status status;
};

static void learn_from(void *user, const struct shared_feature *feature) {
    struct learning *learning = user;
    struct base *base = learning->server->capture.writer.base;
    struct map *events = &learning->server->known_events;
    LIST_EACH(const struct definition, definition, &feature->contributor->definitions,
              in_contributor) {
        if (learning->status || definition->symbol->kind != SYMBOL_EVENT ||
            ((const struct event_type *)definition)->from != DAVIT_CLIENT)
            continue;
        const uint32_t known = map_get_number(events, definition->name.key);
        const uint32_t likeness = likeness_of(base, definition);
        learning->status = map_put_number(base, events, definition->name.key,
                                          known && known != likeness ? REDECLARED : likeness);
    }
}

davit_status uplink_learn_events(struct server *server) {
    const struct replicator *replicator = &server->capture.replicator;
    struct learning learning = {server, DAVIT_OK};
    replicator->host->visit_features(replicator->world, learn_from, &learning);
    return learning.status;
}

static uint64_t passed_since(uint64_t *then, uint64_t now) {
    const uint64_t passed = now > *then ? now - *then : 0;
    *then = now;
    return passed;
}

/* Time counts by the clock or by the world, whichever has gone further. So a server that has
 * stalled takes what piled up, and one that runs faster than real time takes what its frames
 * caused. */
static davit_status charge(const struct world *world, struct peer *peer, size_t size) {
    const bool is_first = !peer->allowed_at_clock;
    const uint64_t by_clock = passed_since(&peer->allowed_at_clock, clock_now(world->base) | 1);
    const uint64_t by_world = passed_since(&peer->allowed_at_time, world->now);
    const double seconds =
        is_first ? SAVED_SECONDS : (double)(by_clock > by_world ? by_clock : by_world) * 1e-9;
    peer->events_allowed =
        fmin(peer->events_allowed + seconds * EVENTS_A_SECOND, SAVED_SECONDS * EVENTS_A_SECOND) - 1;
    peer->bytes_allowed =
        fmin(peer->bytes_allowed + seconds * BYTES_A_SECOND, SAVED_SECONDS * BYTES_A_SECOND) -
        (double)size;
    if (size > MESSAGE_LIMIT)
        return fail(world->base, DAVIT_LIMIT, "it sent a packet of %zu bytes, and the limit is %d",
                    size, MESSAGE_LIMIT);
    if (peer->events_allowed < 0)
        return fail(world->base, DAVIT_LIMIT, "it sent more than %d events a second",
                    EVENTS_A_SECOND);
    if (peer->bytes_allowed < 0)
        return fail(world->base, DAVIT_LIMIT, "it sent more than %d KiB a second",
                    BYTES_A_SECOND >> 10);
    return DAVIT_OK;
}

static davit_status keep_event(const struct world *world, struct peer *peer,
                               const struct message *message) {
    struct base *base = world->base;
    const char *name = name_text(base, message->name);
    const struct event_type *type = transmission_find_type(
        world, message->name, true, message->payload.as.items, RELOAD_STEADY);
    const uint32_t known = map_get_number(&server_of(world)->known_events, message->name.key);
    if (!type && known) return DAVIT_OK;
    if (!type)
        return fail(base, DAVIT_REFUSED,
                    "it sent the event '%s', which is not declared as from a client", name);
    davit_status status = uplink_check_value(base, type->payload, &message->payload);
    if (status && known && known != likeness_of(base, &type->definition)) return DAVIT_OK;
    if (status) return fail_within(base, status, "it sent the event '%s'", name);

    const size_t size = sizeof(struct letter) + values_measure(message->payload.as.items);
    if (!peer->is_ready || peer->inbox_size + size > INBOX_LIMIT) return DAVIT_OK;
    struct letter *letter = mem_alloc(base, size);
    if (!letter) return DAVIT_NO_MEMORY;
    *letter = (struct letter){.name = message->name, .actor = {message->actor}};
    values_pack(message->payload.as.items, letter->payload);
    list_append(&peer->inbox, &letter->in_inbox);
    peer->inbox_size += size;
    return DAVIT_OK;
}

static davit_status take_message(const struct world *world, struct peer *peer,
                                 const struct message *message) {
    if (message->code == MESSAGE_EVENT) return keep_event(world, peer, message);
    if (message->code == MESSAGE_READY) {
        peer->is_ready = peer->desc.flags & DAVIT_CONNECTION_PLAYS;
        return DAVIT_OK;
    }
    return message->name.key
               ? fail(world->base, DAVIT_WRONG_VERSION,
                      "its '%s' does not match the server's, or does not load",
                      name_text(world->base, message->name))
               : fail(world->base, DAVIT_WRONG_VERSION, "it cannot run what the server does");
}

davit_status uplink_receive(struct connection *connection, const void *bytes, size_t size) {
    const struct world *world = connection->entry.scope->origin->world;
    struct peer *peer = connection->peer;
    if (peer->ending) return fail(world->base, peer->ending, "%s", peer->cause);
    if (peer->has_gone) return fail(world->base, DAVIT_STALE, "the client has gone");
    struct arena arena = {0};
    struct message message;
    davit_status status = charge(world, peer, size);
    if (!status) status = message_read(world->base, &arena, bytes, size, &message);
    if (!status) status = take_message(world, peer, &message);
    arena_free(world->base, &arena);
    return status && status != DAVIT_NO_MEMORY ? connection_drop(connection, status) : status;
}

davit_status uplink_close(struct connection *connection) {
    connection->peer->has_gone = true;
    if (!list_is_empty(&connection->peer->inbox)) return DAVIT_OK;
    return world_release(connection->entry.scope->origin->world->ledger, &connection->entry);
}

struct sight {
    const struct world *world;
    const struct peer *peer;
};

/* A client can name only what it has been shown. */
static davit_actor if_seen(void *user, davit_actor actor) {
    const struct sight *sight = user;
    if (actor.id == ANCHOR_ID) return sight->world->anchor;
    const bool is_seen = actor.id && map_get(&sight->world->replicator->snapshot.by_id, actor.id) &&
                         !view_hides(sight->peer, actor.id);
    return is_seen ? actor : DAVIT_NO_ACTOR;
}

/* A change may have come since the letter did. */
static davit_status deliver(struct world *world, const struct peer *peer, struct letter *letter) {
    const struct event_type *type =
        transmission_find_type(world, letter->name, true, letter->payload, RELOAD_STEADY);
    const struct row row = directory_find_living(&world->runtime->directory, letter->actor);
    const davit_value record = davit_value_list(NULL, letter->payload);
    if (!type || uplink_check_value(world->base, type->payload, &record) ||
        (letter->actor.id && (!row.page || !view_controls(peer, letter->actor))) ||
        view_hides(peer, letter->actor.id))
        return DAVIT_OK;
    davit_value *payload;
    values_map_actors(letter->payload, if_seen, &(struct sight){world, peer});
    davit_status status = transmission_shape(world->base, type, letter->payload, CONVERT_GIVEN,
                                             &peer->number, &payload);
    if (status) return status == DAVIT_NO_MEMORY ? status : DAVIT_OK;
    status = event_emit(world, row, letter->name, payload);
    mem_free(world->base, payload);
    return status;
}

/* What a listener receives meanwhile waits for the next frame. */
void uplink_deliver(struct connection *connection) {
    struct world *world = connection->entry.scope->origin->world;
    struct peer *peer = connection->peer;
    const uint64_t id = connection->entry.id;
    const struct link *last = list_is_empty(&peer->inbox) ? NULL : peer->inbox.previous;
    peer->inbox_size = 0;
    while (last && connection->entry.id == id && !peer->ending) {
        struct letter *letter = LIST_FIRST(struct letter, &peer->inbox, in_inbox);
        if (&letter->in_inbox == last) last = NULL;
        list_remove(&letter->in_inbox);
        journal_fault(world->ledger, deliver(world, peer, letter), (davit_name){0});
        mem_free(world->base, letter);
    }
    if (connection->entry.id == id && peer->has_gone) (void)uplink_close(connection);
}
