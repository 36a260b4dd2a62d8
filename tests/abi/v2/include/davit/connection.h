/* Players at other worlds: what a feature does for each client of a server, and events between the
 * two. A connection goes by a number from 1, which its server never uses again. The game makes
 * connections with davit/replication.h or davit/net.h. */
#ifndef DAVIT_CONNECTION_H
#define DAVIT_CONNECTION_H

#include "table.h"

/* A fact that a mirror has on the client that controls it. */
#define DAVIT_CONTROLLED "locally_controlled"
/* The key under which an event from a client has its connection, as a u64. */
#define DAVIT_SENDER "connection"

/* Calls `join` for each client that plays, present or future, as a frame begins. It gets a scope
 * that closes when that client leaves, and when this entry ends. If `join` fails, the scope is
 * closed and the failure logged. Nothing in such a scope outlasts a load, after which each client
 * joins anew. In a world that has no clients it is never called. */
static inline davit_status davit_connection_on_join(davit_scope scope, davit_join_callback join,
                                                    void *user, davit_entry *entry) {
    return scope.table->connection_on_join(scope, join, user, entry);
}

/* Lets a client send events to a replicated actor, until the entry or either of them ends. */
static inline davit_status davit_connection_control(davit_scope scope, uint64_t connection,
                                                    davit_actor actor, davit_entry *entry) {
    return scope.table->connection_control(scope, connection, actor, entry);
}

/* Has `sees` asked about each replicated actor of a class or its subclasses, for each client, as
 * each frame ends. A client sees an actor only if all such callbacks agree, and if it sees that
 * actor's owner. */
static inline davit_status davit_connection_view(davit_scope scope, const char *class_name,
                                                 davit_view_callback sees, void *user,
                                                 davit_entry *entry) {
    return scope.table->connection_view(scope, class_name, sees, user, entry);
}

/* Sends a declared event to the other side when the frame ends. It is for the world or for a
 * replicated actor. The payload has to suit the declaration, and gets its defaults.
 *
 * One that is declared as from the client goes to the server, and its actor has to be one that the
 * client controls. DAVIT_ABSENT says that the client has not joined a server. Any other event goes
 * to the client of `connection`, or with 0 to all.
 *
 * A world that is the other side itself, as a standalone one is, queues the event. */
static inline davit_status davit_event_transmit(davit_scope scope, uint64_t connection,
                                                davit_actor actor, davit_name name,
                                                const davit_value *payload) {
    return scope.table->event_transmit(scope, connection, actor, name, payload);
}

#endif
