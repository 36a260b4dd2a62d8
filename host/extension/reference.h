/* The calls that look for a reference that a scope holds to a request, to keep it or to drop it. */
#ifndef DAVIT_EXTENSION_REFERENCE_H
#define DAVIT_EXTENSION_REFERENCE_H

#include "extension/records.h"

/* As davit_component_add() and davit_component_remove(). The second takes a `scope` of NULL too. */
davit_status request_add_type(struct scope *scope, struct row row, const struct type *type);
davit_status request_remove_type(const struct scope *scope, struct row row,
                                 const struct symbol *type);
/* `scope` may be NULL. */
davit_status request_release(struct world *world, const struct scope *scope, davit_request handle);

#endif
