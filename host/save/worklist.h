/* The order in which the host makes a save's items. An item waits until its scope and its actors
 * are there, so each is looked at only a few times however they depend on each other. */
#ifndef DAVIT_SAVE_WORKLIST_H
#define DAVIT_SAVE_WORKLIST_H

#include "save/restoration.h"

/* What start code made comes last, so that it has every chance to be made that way again. */
enum turn { TURN_FIRST, TURN_PLAY, TURN_STARTED, TURN_COUNT };

/* Lists every item that the host can make and that is not there, afresh. */
davit_status worklist_fill(struct restoration *restoration);
void worklist_free(struct restoration *restoration);
/* How many actors from this one on are made along with it: those of play that are not there, and
 * have its table, scope, owner and flags. Only the first is listed. */
uint32_t actors_alike(const struct restoration *restoration, uint32_t first);
/* The next item of that turn that has all it needs, or 0. */
uint32_t worklist_take(struct restoration *restoration, enum turn turn);
/* Those of the last turn that have all they need now go in TURN_PLAY. False if there are none. */
bool worklist_promote(struct restoration *restoration);
/* Whether anything that was made has ended since. */
bool worklist_has_lost(const struct restoration *restoration);
/* Counts such items as never made, so that they stay parked. Says whether there were any. */
bool worklist_forget_lost(struct restoration *restoration);

/* An actor or a scope is there. */
void item_made(struct restoration *restoration, uint32_t item, uint64_t id);
/* The same for actors with numbers in a row. */
void actors_made(struct restoration *restoration, uint32_t first, const davit_actor *actors,
                 uint32_t count);

/* When all has stopped: an actor can be in the scope of one that it owns, so that each waits for
 * the other. Lists such actors again, to be made before their owners, and says if there were any.
 */
davit_status worklist_break_rings(struct restoration *restoration, bool *has_any);
/* `is_lost` is by item. Adds all that needs a lost one, however indirectly, but no actor that
 * has been brought back. */
davit_status items_spread(const struct restoration *restoration, bool *is_lost);

#endif
