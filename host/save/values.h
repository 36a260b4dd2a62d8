/* Giving components their saved values, and features and actions their saved states. */
#ifndef DAVIT_SAVE_VALUES_H
#define DAVIT_SAVE_VALUES_H

#include "save/restoration.h"

/* Records whose components the world has made for itself meanwhile are not to be used any more. */
void values_begin(struct restoration *restoration);
void values_end(struct restoration *restoration);

void values_fill(struct restorer *restorer, struct row row, const struct column *column);
/* The same for all the components of new actors. */
void values_fill_stretch(struct restoration *restoration, struct stretch stretch);
davit_status values_restore_script(struct restorer *restorer, const struct scope *scope);
davit_status values_restore_state(struct restorer *restorer, const struct scope *scope,
                                  const davit_state_desc *desc, void *state);
/* Writes them all once more, over whatever start code wrote. */
void values_rewrite(struct restoration *restoration);

/* The type that a column's name stands for in the world, or NULL. */
const struct type *restored_type(const struct restoration *restoration,
                                 const struct saved_column *column);

#endif
