/* The sending side; davit/replication.h has the contracts. */
#ifndef DAVIT_REPLICATION_SERVER_H
#define DAVIT_REPLICATION_SERVER_H

#include "replication/connection.h"

/* Adds a connection. Its `ended` is not called if that fails. */
davit_status server_connect(struct scope *scope, const struct host_questions *host,
                            const struct entry_kind *kind, const davit_connection_desc *desc,
                            struct connection **connection);

/* For a world that a load replaces. The connections that have moved to scopes of the replacement
 * are handed over, and get its whole state next. */
davit_status server_prepare_replacement(const struct world *world);
void server_hand_over(const struct world *world);

#endif
