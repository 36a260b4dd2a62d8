#include "replication/joining.h"

#include "scope/billing.h"

#include <inttypes.h>

struct handler {
    struct entry entry;
    struct world *world;
    davit_join_callback join;
    void *user;
    uint64_t serial;
};

/* It lies beside its handler, and is in its peer's list. */
struct connection_scope {
    struct scope scope;
    uint64_t handler; /* by serial */
};

const struct entry_kind connection_scope_kind = {.name = "client", .flags = KIND_SCOPE};

static void close_scopes(struct ledger *ledger, struct entry *entry) {
    const struct handler handler = *(struct handler *)entry;
    struct server *server = server_of(handler.world);
    if (!server) return;
    CONNECTIONS_EACH(connection, server) {
        struct entry *found = NULL;
        LIST_EACH(struct connection_scope, at, &connection->peer->scopes, scope.entry.in_subject) {
            if (at->handler == handler.serial) found = &at->scope.entry;
        }
        if (found) entry_release(ledger, found);
    }
}

static davit_status copy_handler(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct handler *handler = (const struct handler *)entry;
    return joining_add_handler(to, handler->join, handler->user, copy);
}

static const struct entry_kind connection_handler_kind = {
    .name = "connection handler", .undo = close_scopes, .copy = copy_handler};

davit_status joining_add_handler(struct scope *scope, davit_join_callback join, void *user,
                                 davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct handler *handler;
    TRY(ENTRY_ADD(world->ledger, scope, &connection_handler_kind, &handler));
    *handler = (struct handler){handler->entry, world, join, user, ++world->runtime->serial};
    list_append(&world->connection_handlers, &handler->entry.in_subject);
    entry_give(&handler->entry, handle);
    return DAVIT_OK;
}

static davit_status join(struct handler *handler, struct peer *peer) {
    _Static_assert(sizeof(struct connection_scope) <= ENTRY_SIZE, "a scope is an entry");
    struct ledger *ledger = handler->world->ledger;
    struct base *base = ledger->base;
    const davit_name holder = handler->entry.scope->origin->holder->name;
    const uint64_t number = peer->number;
    struct scope *scope;
    TRY(scope_open(ledger, handler->entry.scope, &connection_scope_kind, &scope));
    ((struct connection_scope *)scope)->handler = peer->handled = handler->serial;
    list_append(&peer->scopes, &scope->entry.in_subject);

    const davit_scope handle = scope_handle(ledger, scope);
    const struct bill bill = bill_open(base, scope->origin, "join", (davit_name){0});
    handler->entry.flags |= ENTRY_USED;
    WITNESS_RUN(base, handler->join);
    error_set(base, "it gave no reason");
    const davit_status status = handler->join(handle, number, handler->user);
    bill_close(base, bill);
    if (!status) return DAVIT_OK;
    if (status != DAVIT_REPEATED)
        base_log(base, DAVIT_LOG_ERROR, status, name_text(base, holder),
                 "a handler failed for the connection %" PRIu64 ": %s", number, base->error);
    if (entry_find(ledger, handle.id)) entry_release(ledger, &scope->entry);
    return DAVIT_OK;
}

/* Without memory for a scope, the rest wait for the next frame. */
void joining_catch_up(struct connection *connection) {
    struct world *world = connection->entry.scope->origin->world;
    struct peer *peer = connection->peer;
    const struct handler *newest =
        LIST_LAST(struct handler, &world->connection_handlers, entry.in_subject);
    if (!peer->is_ready || !newest || newest->serial <= peer->handled) return;
    const uint64_t id = connection->entry.id;
    davit_status status = DAVIT_OK;
    WALK_EACH(world->ledger, struct handler, handler, &world->connection_handlers) {
        if (!status && connection->entry.id == id && handler->serial > peer->handled &&
            !(handler->entry.flags & ENTRY_HELD))
            status = join(handler, peer);
    }
}

davit_status joining_open_vacant(struct scope *parent, struct scope **opened) {
    struct world *world = parent->origin->world;
    TRY(scope_open(world->ledger, parent, &connection_scope_kind, opened));
    list_append(&world->vacant_scopes, &(*opened)->entry.in_subject);
    return DAVIT_OK;
}

void joining_close_vacant(struct world *world) {
    WALK_EACH(world->ledger, struct entry, scope, &world->vacant_scopes)
        entry_release(world->ledger, scope);
}
