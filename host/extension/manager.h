/* The component manager of one world: it decides which actors have which components and handlers.
 *
 * That depends only on the requests and facts there are now. Each event works out again what it
 * may have changed, so order has no part in the result. What cannot be added for want of memory
 * is tried again at the next frame; removing needs none. */
#ifndef DAVIT_EXTENSION_MANAGER_H
#define DAVIT_EXTENSION_MANAGER_H

#include "world/storage/table.h"

extern const struct world_hooks manager_hooks;

davit_status manager_create(struct world *world);
/* After the world's scope has closed. */
void manager_free(struct world *world);

/* The world has left a change: what waited for that is done. */
void manager_resume(struct world *world, bool has_failed);

/* A feature has entered the world: requests for its types take effect. */
davit_status manager_enter(struct world *world, const struct contributor *contributor);
/* A feature is leaving: its requests end, and then the components of its types. */
void manager_leave(struct world *world, const struct contributor *contributor);
/* A reload has committed, and the tables that it touches have their new classes. From here
 * to manager_resume(), the world `has_reloaded`. */
void manager_rebind(struct world *world, struct table *chosen);
/* The name or the place of a holder has changed, and with it the rank of its requests. */
void manager_rerank(const struct origin *origin);

#endif
