/* Events on their way to the other side. Until the frame ends each is an entry, so that a failed
 * change takes it back. */
#ifndef DAVIT_REPLICATION_TRANSMISSION_H
#define DAVIT_REPLICATION_TRANSMISSION_H

#include "schema/event_type.h"
#include "world/world.h"

struct transmission {
    struct entry entry;
    uint64_t connection;
    davit_actor actor;
    davit_name name;
    davit_value *payload;
};

/* The declaration that a world has for an event from a client, or for one to a client; or NULL. Of
 * several, it is that of the first feature by name that has all the fields of the payload. */
const struct event_type *transmission_find_type(const struct world *world, davit_name name,
                                                bool is_from_client, const davit_value *payload,
                                                enum reload_phase reload_phase);

/* Makes a payload suit its declaration, in one allocation for mem_free(). With `sender`, that is
 * among its values too. */
davit_status transmission_shape(struct base *base, const struct event_type *type,
                                const davit_value *payload, enum conversion how,
                                const uint64_t *sender, davit_value **shaped);

/* Takes over the payload, whether it succeeds or not. */
davit_status transmission_add(struct scope *scope, struct transmission like);
/* Visits and ends each, oldest first. `visit` may be NULL, and may change the payload. */
void transmissions_take(struct world *world, void (*visit)(void *user, struct transmission *sent),
                        void *user);

#endif
