/* A component that a new request outranks is made afresh only when the change is over. What is set
 * on it meanwhile was meant for the fresh one, so it is remembered and set again. */
#ifndef DAVIT_EXTENSION_LATE_SET_H
#define DAVIT_EXTENSION_LATE_SET_H

#include "extension/records.h"

/* The world's hook `setting_component`. */
davit_status late_set_remember(struct row row, const struct type *type, const struct field *field,
                               const void *value);
/* After the components have been made afresh. If the change has failed, only play's count. */
void late_sets_repeat(struct world *world, bool has_failed);

#endif
