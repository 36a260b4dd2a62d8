/* Action types, with their declared parameters. */
#ifndef DAVIT_SCHEMA_ACTION_TYPE_H
#define DAVIT_SCHEMA_ACTION_TYPE_H

#include "base/memory.h"
#include "schema/registry.h"

struct action_type {
    struct definition definition;
    davit_action_desc desc; /* `params` is a deep copy, of today's size */

    /* For built-in types. */
    bool keeps_actors; /* if it is unchanged in a reload, it is kept with what it spawned */
    bool is_exact;     /* its ANY parameters are read as KIND_ANY_EXACT */
    /* Checks what the declaration cannot express. Optional. */
    davit_status (*check)(struct registry *registry, const struct viewer *viewer,
                          const davit_value *params);
};

davit_status action_type_define(struct registry *registry, struct scope *scope,
                                const davit_action_desc *desc, struct action_type **defined);

#endif
