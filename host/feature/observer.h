/* Lifecycle observers. */
#ifndef DAVIT_FEATURE_OBSERVER_H
#define DAVIT_FEATURE_OBSERVER_H

#include "feature/module_instance.h"

/* An observer is a scope, with an observation for each instance that it has heard of. */
extern const struct entry_kind observer_kind, observation_kind;

davit_status observer_add(struct features *features, struct scope *scope, davit_observer observe,
                          void *user, davit_entry *handle);

void observers_tell_state(struct module *module, davit_feature_state from);
void observers_tell_instance(struct module_instance *instance, bool is_active);
void observers_tell_failure(struct features *features, davit_name name, const char *error);

#endif
