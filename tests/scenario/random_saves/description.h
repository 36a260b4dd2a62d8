/* All the state of fx.world, as lines that are the same in any host that is in that state. */
#ifndef TESTS_RANDOM_SAVES_DESCRIPTION_H
#define TESTS_RANDOM_SAVES_DESCRIPTION_H

#include "game.h"

enum view {
    AS_IT_IS, /* actors go by their places in queries */
    /* They go by their Ids. It leaves out order, the clock and who holds which feature, and shows a
     * reference to an actor that was parked as none. */
    BY_NUMBER,
    WHAT_WAS_PARKED /* the same, without the components that were not */
};

/* The text lasts until the next description. */
const char *world_describe(enum view view);
/* Gives each actor a number in its Id. */
void actors_number(void);
/* Whichever of those actors, and of the features, is not here now counts as parked. */
void world_note_parked(void);

/* One of the actors that queries cannot find, or none. */
davit_actor actor_unfinished(int which);

#endif
