/* A transport between two worlds of one host. */
#ifndef DAVIT_REPLICATION_LOOPBACK_H
#define DAVIT_REPLICATION_LOOPBACK_H

#include "replication/client.h"

davit_status loopback_connect(struct scope *server, struct client *client,
                              const davit_loopback_desc *desc, davit_entry *handle);

#endif
