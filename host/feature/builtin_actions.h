/* The action types that every host has. */
#ifndef DAVIT_FEATURE_BUILTIN_ACTIONS_H
#define DAVIT_FEATURE_BUILTIN_ACTIONS_H

#include "schema/action_type.h"
#include "world/world.h"

davit_status builtin_actions_define(struct runtime *runtime);

/* Whether the action reads names from a file of its own, which may be any that its lister sees. */
bool builtin_reads_names(const struct action_type *type);
/* Whether the action holds a value made for one version of a field, and so cannot outlive it. */
bool builtin_depends_on_layout(const struct action_type *type);
/* Whether a running action has read its value for a kind of setting that `viewer` no longer sees.
 */
bool builtin_is_outdated(const struct world *world, const struct viewer *viewer,
                         const struct action_type *type, const davit_value *params);

#endif
