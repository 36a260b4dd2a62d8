/* What differs between one client's packets and another's: which actors it sees, and which it
 * controls. Each is a map by actor, of the latest pass that found it so. A pass stamps what holds
 * now, and writing a packet then tells the client of the stamps that are new, and of those that are
 * stale.
 */
#ifndef DAVIT_REPLICATION_VIEW_H
#define DAVIT_REPLICATION_VIEW_H

#include "replication/connection.h"

davit_status view_filter_add(struct scope *scope, const char *class_name, davit_view_callback sees,
                             void *user, davit_entry *handle);
davit_status view_control_add(struct scope *scope, uint64_t connection, struct row row,
                              davit_entry *handle);

/* Makes a pass, which calls the filters. After a failure, no packet may be sent for it. */
davit_status views_update(struct server *server);
/* After the frame's records of actors. */
void view_put_changes(struct server *server, struct peer *peer);

/* As of its latest pass. `id` may be 0. */
bool view_hides(const struct peer *peer, uint64_t id);
bool view_controls(const struct peer *peer, davit_actor actor);

#endif
