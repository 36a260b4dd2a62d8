/* An action is matched with the saved one that has the same parameters, wherever it is listed now.
 * If there is none, it may be a saved one that has been edited: the first of its type and class
 * that no action is like any more. */
#ifndef DAVIT_SAVE_EDITS_H
#define DAVIT_SAVE_EDITS_H

#include "save/restoration.h"

/* Gives the saved scope that the scope of an action was, or 0. `parent` is a saved scope. */
davit_status edits_find(struct restoration *restoration, const struct scope *scope,
                        const struct scope_step *step, uint32_t parent, uint32_t *number);
void edits_forget(struct restoration *restoration);

#endif
