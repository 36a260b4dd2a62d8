/* Matching a world's scopes with a save's, and making those that no plugin will. */
#ifndef DAVIT_SAVE_SCOPES_H
#define DAVIT_SAVE_SCOPES_H

#include "save/restoration.h"

static const uint32_t no_scope = UINT32_MAX;

/* Matches the scopes that the world has, and listens for more. */
davit_status scopes_begin(struct restoration *restoration);
void scopes_end(struct restoration *restoration);
/* Matches those that have been opened since. */
void scopes_catch_up(struct restoration *restoration);
/* The saved scope that it has been matched with, or `no_scope`. */
uint32_t saved_scope_of(const struct restoration *restoration, const struct scope *scope);

davit_status scopes_make(struct restoration *restoration, uint32_t number);
struct scope *scopes_hand_back(struct restorer *restorer, const struct scope *parent,
                               const char *label, davit_actor first, davit_actor second);

/* Whether something that matches nothing in the save is new, and not one that had ended before the
 * save. `lost` is its sort's ENTRY_LOST flag, or 0 if only a new feature can have made a new one.
 */
bool is_new_in(const struct restoration *restoration, const struct scope *scope, uint32_t lost);
/* Gives the scopes their saved ENTRY_LOST flags, for the next save. */
void scopes_restore_losses(const struct restoration *restoration);

#endif
