/* Connection handlers, and the scope that each gets for each client that plays. */
#ifndef DAVIT_REPLICATION_JOINING_H
#define DAVIT_REPLICATION_JOINING_H

#include "replication/connection.h"

extern const struct entry_kind connection_scope_kind;

davit_status joining_add_handler(struct scope *scope, davit_join_callback join, void *user,
                                 davit_entry *handle);
/* Calls the handlers that have not met it, if it is ready. */
void joining_catch_up(struct connection *connection);

/* A save has these scopes with all that is in them, since other things refer to those. A load opens
 * them again, for no client, and closes them when all is in place. */
davit_status joining_open_vacant(struct scope *parent, struct scope **opened);
void joining_close_vacant(struct world *world);

#endif
