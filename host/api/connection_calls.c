/* The calls of connection.h. */
#include "api/checks.h"
#include "replication/client.h"
#include "replication/joining.h"
#include "replication/transmission.h"
#include "replication/uplink.h"
#include "replication/view.h"
#include "world/event.h"

static davit_status call_connection_on_join(davit_scope handle, davit_join_callback join,
                                            void *user, davit_entry *entry) {
    struct scope *scope;
    davit_entry made;
    TRY(take_in_world(handle, entry, &scope));
    NEED(handle, join);
    TRY(joining_add_handler(scope, join, user, &made));
    return hand_over(handle, (uintptr_t)join, made, entry);
}

static davit_status call_connection_control(davit_scope handle, uint64_t connection,
                                            davit_actor actor, davit_entry *entry) {
    struct scope *scope;
    struct row row;
    TRY(take_with_actor(handle, actor, entry, &scope, &row));
    return view_control_add(scope, connection, row, entry);
}

static davit_status call_connection_view(davit_scope handle, const char *class_name,
                                         davit_view_callback sees, void *user, davit_entry *entry) {
    struct scope *scope;
    davit_entry made;
    TRY(take_in_world(handle, entry, &scope));
    NEED(handle, class_name);
    NEED(handle, sees);
    TRY(view_filter_add(scope, class_name, sees, user, &made));
    return hand_over(handle, (uintptr_t)sees, made, entry);
}

static davit_status find_type(const struct origin *origin, uint64_t connection, davit_name name,
                              const davit_value *payload, const struct event_type **type) {
    const struct world *world = origin->world;
    const enum reload_phase phase = origin->holder->reload_phase;
    const struct event_type *up = transmission_find_type(world, name, true, payload, phase);
    const struct event_type *down = transmission_find_type(world, name, false, payload, phase);
    const char *text = name_text(world->base, name);
    *type = world->role == DAVIT_CLIENT || !down ? up : down;
    if (!up && !down)
        return fail(world->base, DAVIT_UNKNOWN_NAME,
                    "no active feature declares the event '%s', so it cannot be transmitted", text);
    if (!*type)
        return fail(world->base, DAVIT_WRONG_ROLE,
                    "a client can transmit '%s' only if it is declared \"from\": \"client\"", text);
    if (*type == up && connection)
        return fail(world->base, DAVIT_INVALID, "'%s' is from a client, and cannot go to one",
                    text);
    return DAVIT_OK;
}

static davit_status queue_here(const struct origin *origin, const struct event_type *type,
                               davit_actor actor, const davit_value *payload) {
    struct world *world = origin->world;
    const uint64_t nobody = 0;
    davit_value *shaped;
    TRY(transmission_shape(world->base, type, payload, CONVERT_GIVEN,
                           type->from == DAVIT_CLIENT ? &nobody : NULL, &shaped));
    const davit_status status = event_queue(scope_handle(world->ledger, origin->home), actor,
                                            type->definition.name, shaped);
    mem_free(world->base, shaped);
    return status;
}

static davit_status check_sent(struct world *world, const struct event_type *type,
                               struct transmission *sent) {
    const davit_value record = davit_value_list(NULL, sent->payload);
    if (world->role != DAVIT_CLIENT)
        return sent->connection ? connection_find(world, sent->connection, &(struct peer *){0})
                                : DAVIT_OK;
    TRY(uplink_check_value(world->base, type->payload, &record));
    return client_check_event(world, sent);
}

static davit_status call_event_transmit(davit_scope scope, uint64_t connection, davit_actor actor,
                                        davit_name name, const davit_value *payload) {
    struct origin *origin;
    const struct event_type *type;
    TRY(need_world(scope, &origin));
    struct world *world = origin->world;
    if (!name_is_valid(world->base, name))
        return fail(world->base, DAVIT_INVALID, "an event needs a name, from davit_name_intern()");
    if (actor.id) TRY(actor_find(world, actor, &(struct row){0}));
    TRY(find_type(origin, connection, name, payload, &type));
    if (actor.id && !replicated_id(world, actor).id)
        return fail(world->base, DAVIT_INVALID, "the event's actor is not replicated");
    if (world->role != DAVIT_CLIENT && type->from == DAVIT_CLIENT)
        return queue_here(origin, type, actor, payload);

    struct transmission sent = {.connection = connection, .actor = actor, .name = name};
    TRY(transmission_shape(world->base, type, payload, CONVERT_GIVEN, NULL, &sent.payload));
    davit_status status = check_sent(world, type, &sent);
    if (!status && world->role == DAVIT_STANDALONE && !connection)
        status = queue_here(origin, type, actor, payload);
    if (!status && world->replicator) return transmission_add(origin->home, sent);
    mem_free(world->base, sent.payload);
    return status;
}

void install_connection_calls(davit_table *table) {
    table->connection_on_join = call_connection_on_join;
    table->connection_control = call_connection_control;
    table->connection_view = call_connection_view;
    table->event_transmit = call_event_transmit;
}
