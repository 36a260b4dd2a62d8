/* Random streams: one for the game in each world, and one for each feature there. A stream's Nth
 * number follows from the world's seed, its name and N, so its count of draws is all its state. */
#ifndef DAVIT_WORLD_STREAM_H
#define DAVIT_WORLD_STREAM_H

#include "world/world.h"

/* Gives a feature that is entering a world its stream. With `shared`, it has that one's: its old
 * version's in a reload, or for a joint its owner's. */
davit_status stream_open(struct origin *origin, const struct origin *shared);
/* Harmless if it has none. */
void stream_close(struct origin *origin);

/* The next number for whoever holds the scopes of this origin, which is in a world. */
uint64_t stream_draw(const struct origin *origin);
/* The next number of the one sequence that all in a world share, which is no stream. */
uint64_t world_draw(struct world *world);
/* What a stream's next numbers follow from. */
uint64_t stream_state(const struct world *world, const struct stream *stream);
/* The change has failed. */
void streams_take_back(struct world *world);

#endif
