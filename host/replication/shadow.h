/* Finding the replicated actors of a world that may have changed. Ticks write components raw, so a
 * shadow keeps a copy of the replicated bytes of each chunk, and of who is in each page. Owners,
 * roots and labels change only through the host, which tells it.
 *
 * It knows classes and types by numbers that are never used again, and keeps no pointer into the
 * world from one frame to the next, so no change, reload or load has to tell it anything. */
#ifndef DAVIT_REPLICATION_SHADOW_H
#define DAVIT_REPLICATION_SHADOW_H

#include "world/storage/table.h"

/* A zeroed one knows of nothing. */
struct shadow {
    struct link pages;    /* in the order of the world's */
    struct map by_number; /* of a page, plus 1 */
    uint32_t departures;  /* the world's, at the last comparison */
};

/* Brings the copies up to date, and touches each row that differed or has begun play. `moved` is
 * told of each actor that has come or gone, and of all of a class that has been reloaded. After a
 * failure, some pages are left for the next comparison. */
davit_status shadow_compare(struct shadow *shadow, const struct world *world,
                            void (*moved)(void *user, davit_actor actor), void *user);
/* Visits the living rows that have been touched, in the order of the world, and forgets that they
 * were. Nothing may change the world from the comparison until this returns. */
void shadow_take_touched(struct shadow *shadow, void (*visit)(void *user, struct row row),
                         void *user);

/* False if it has no copy of the row's page, where every row will count as new anyway. */
bool shadow_touch(struct shadow *shadow, struct row row);
/* Takes the bytes that a field has now as no change. `row` is the actor, never a carrier. */
void shadow_accept(struct shadow *shadow, struct row row, const struct type *type,
                   const struct field *field, const void *component);

void shadow_clear(struct base *base, struct shadow *shadow);

#endif
