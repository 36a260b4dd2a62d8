/* What a reload adds to a change. It is a switch in every world at once, from one version of a
 * feature and its dependants to another: the old modules are LEAVING, and the new ones ARRIVING.
 *
 * A switch or an activation includes a reload if it finds that a loaded feature would now get other
 * optional features. */
#ifndef DAVIT_EXPERIENCE_RELOAD_H
#define DAVIT_EXPERIENCE_RELOAD_H

#include "experience/job.h"
#include "experience/keep.h"

struct reload {
    VEC(struct module *) leaving;     /* the versions that it replaces; it holds references */
    VEC(struct manifest *) manifests; /* theirs, read again */
    uint32_t read;                    /* how many of `leaving` those cover */
    struct kept_groups kept;
};

/* These mark old versions as leaving: a feature's, or those that a job has found outdated. */
davit_status reload_retire_feature(struct reload *reload, struct features *features,
                                   davit_name feature);
davit_status reload_retire_outdated(struct reload *reload, const struct job *job);
/* Marks their dependants too, and has an empty load list use their manifests, read again. */
davit_status reload_widen(struct reload *reload, struct load_list *list);
/* Adds a job for each world that an old version is in, other than `planned`, which may be NULL. */
davit_status reload_plan(struct load_list *list, struct jobs *jobs, const struct world *planned);
/* Marks the actions of experiences that are replaced because their type is, and the joints of which
 * a party is. */
davit_status reload_retire_actions(struct reload *reload, const struct jobs *jobs);

/* The commit, in order. The actors that the old scopes own end while they are whole, and in the old
 * code alone. Then names mean the new versions, and each world's other actors and requests follow.
 */
void reload_end_actors(struct world *world);
void reload_swap(struct reload *reload, const struct load_list *list);
void reload_rebind(const struct reload *reload, const struct load_list *list, struct world *world);

/* Releases all the modules of a change, of any kind, and leaves the survivors STEADY. */
void reload_finish(struct reload *reload, struct load_list *list, bool failed);

#endif
