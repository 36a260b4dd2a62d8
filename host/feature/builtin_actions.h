/* The action types that every host has. */
#ifndef DAVIT_FEATURE_BUILTIN_ACTIONS_H
#define DAVIT_FEATURE_BUILTIN_ACTIONS_H

#include "feature/bind.h"
#include "world/world.h"

davit_status builtin_actions_define(struct runtime *runtime);

/* The file that a load_level reads, whose names may be any that its lister sees; or NULL. */
const char *builtin_level_path(const struct binding *binding);
bool builtin_adds_components(const struct binding *binding);
bool builtin_overrides(const struct binding *binding);
/* Whether a running override was read for a kind of setting that `viewer` no longer sees. */
bool builtin_is_outdated(const struct world *world, const struct viewer *viewer,
                         const struct binding *binding);

#endif
