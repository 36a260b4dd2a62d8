/* The callbacks of a type that takes batches, when a whole page gains or loses it.
 *
 * A plugin sees where batches are cut. So that goes by the state of the rows before each call, and
 * by nothing that depends on what has been, such as the world's `departures`. */
#ifndef DAVIT_WORLD_COMPONENT_BATCH_H
#define DAVIT_WORLD_COMPONENT_BATCH_H

#include "world/component/component.h"

/* Starts the new components of the actors that are playing. */
void batches_start(struct column *column, struct chunk *chunk, struct page *page);
/* Ends and removes components until none is left, a handler needs them, or a request has come. */
void batches_stop(struct column *column, struct chunk *chunk, struct page *page);

#endif
