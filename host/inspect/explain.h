/* Who is behind what an actor has. */
#ifndef DAVIT_INSPECT_EXPLAIN_H
#define DAVIT_INSPECT_EXPLAIN_H

#include "world/component/component.h"

/* The name of whoever gives a field the base that it has: the holder of the winning request, a
 * class's feature or, for a default, the type's. NULL if something has written another value. */
const char *explain_base(struct component component, const struct field *field);

#endif
