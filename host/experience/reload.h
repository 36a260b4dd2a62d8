/* What a reload adds to a change. It is a switch in every world at once, from one version of a
 * feature and its dependants to another: the old modules are LEAVING, and the new ones ARRIVING. */
#ifndef DAVIT_EXPERIENCE_RELOAD_H
#define DAVIT_EXPERIENCE_RELOAD_H

#include "experience/job.h"

struct reload {
    VEC(struct module *) leaving;     /* the versions that it replaces; it holds references */
    VEC(struct manifest *) manifests; /* theirs, read again */
};

/* Marks the old versions, reads their manifests again, and makes a job for each world they are in.
 */
davit_status reload_plan(struct reload *reload, struct load_list *list, struct jobs *jobs,
                         davit_name feature);
/* Marks the actions of experiences that are replaced because their type is. */
davit_status reload_retire_actions(struct reload *reload, const struct jobs *jobs);

/* The commit, in order. The actors that the old scopes own end while they are whole, and in the old
 * code alone. Then names mean the new versions, and each world's other actors and requests follow.
 */
void reload_end_actors(struct world *world);
void reload_swap(struct reload *reload, const struct load_list *list);
void reload_rebind(struct world *world);

/* Releases all the modules of a change, of any kind, and leaves the survivors STEADY. */
void reload_finish(struct reload *reload, struct load_list *list, bool failed);

#endif
