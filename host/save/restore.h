/* The course of a restoration; see restoration.h. */
#ifndef DAVIT_SAVE_RESTORE_H
#define DAVIT_SAVE_RESTORE_H

#include "save/restoration.h"

/* Makes it the world's `restorer`, before any feature starts. End it whatever the result. */
davit_status restore_begin(struct restoration *restoration);
/* Once the features have started: brings back all else, and runs their `on_restore` hooks. */
davit_status restore_finish(struct restoration *restoration);
/* Fails if anything has since the beginning. That includes a callback that ran out of memory, which
 * has nobody to tell and leaves its part undone. */
davit_status restore_check(struct restoration *restoration);
/* With `stands`, what it has brought back is the world's own from now on. It needs no memory. */
void restore_end(struct restoration *restoration, bool stands);

/* After it has ended: whether it has anything to park. */
bool restore_has_leftovers(const struct restoration *restoration);
/* Gives it to its world, which frees it. It has to own its bytes. */
void restore_park(struct restoration *restoration);
/* Whether the data of a feature is parked in the world. */
bool restore_has_parked(const struct world *world, davit_name feature);
/* Hands over the notes that were parked with actors which have come back. */
void restore_take_notes(struct world *world, void (*visit)(void *user, const davit_value *note),
                        void *user);

#endif
