/* What a server hears from a client, of which it trusts nothing.
 *
 * A client is dropped for what no honest one sends. An honest one may well send what has since
 * become wrong, such as an event for an actor that has ended, and that is passed over. */
#ifndef DAVIT_REPLICATION_UPLINK_H
#define DAVIT_REPLICATION_UPLINK_H

#include "replication/connection.h"

/* The limits on a client, beside MESSAGE_LIMIT. It may save up each rate for longer than a server
 * can stall without timing out. */
enum { EVENTS_A_SECOND = 1000, BYTES_A_SECOND = 256 << 10, SAVED_SECONDS = 8 };

davit_status uplink_receive(struct connection *connection, const void *bytes, size_t size);
/* The client has gone: the connection ends once what it sent has been delivered. */
davit_status uplink_close(struct connection *connection);
/* Delivers what has been received. */
void uplink_deliver(struct connection *connection);
/* Notes the events that clients may send now. */
davit_status uplink_learn_events(struct server *server);

/* Refuses a value that is not exactly of its declared kind, or has a number that is not finite. */
davit_status uplink_check_value(struct base *base, const struct shape *shape,
                                const davit_value *value);

#endif
