/* Matching the actors that start code spawns with a save's, and spawning the others. */
#ifndef DAVIT_SAVE_ACTORS_H
#define DAVIT_SAVE_ACTORS_H

#include "save/restoration.h"

davit_status actors_begin(struct restoration *restoration);
void actors_end(struct restoration *restoration);
davit_status actors_take_row(struct restorer *restorer, const struct making *making,
                             struct row *row, uint16_t *flags);

/* Finds out which of the saved classes are in the world now. */
void actors_find_classes(struct restoration *restoration);
/* Makes actors that are alike, unless only start code can or their class is absent. It runs no
 * callback. */
davit_status actors_make(struct restoration *restoration, struct run actors);
/* Gives those that have been made their roots, values and objects. */
davit_status actors_prepare(struct restoration *restoration, const struct run *runs,
                            uint32_t count);
/* Takes those through their stages, all together as a level does. */
void actors_start(struct restoration *restoration, const struct run *runs, uint32_t count);

/* Gives those that are there their saved owners, roots, siblings and stages. */
davit_status actors_arrange(struct restoration *restoration);
/* Ends those that match none in the save and are not new. */
davit_status actors_end_extras(struct restoration *restoration);
/* Those that no level holds cease to count as placed. */
void actors_unplace(const struct restoration *restoration);
/* Finishes those that start code has deferred and play had finished, and says if there were any. */
bool actors_finish(struct restoration *restoration);

#endif
