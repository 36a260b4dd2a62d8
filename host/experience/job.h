/* One world's part in a change: what is to enter it, worked out as a difference from what is there.
 */
#ifndef DAVIT_EXPERIENCE_JOB_H
#define DAVIT_EXPERIENCE_JOB_H

#include "experience/joint.h"

/* An action that the new experience shares with the old. */
struct kept {
    struct module *module;
    struct module *twin; /* as the new one lists it; never registered */
};

struct job {
    struct world *world;
    /* With `has_contents`, the experience that the world is to run: a new one, which the job owns
     * until the commit, the running one again, or NULL for none. */
    struct experience *experience;
    bool has_contents, is_switch;
    struct experience_contents contents;
    VEC(struct kept) kept;

    struct search search;
    struct catalogue *catalogue;
    VEC(struct requirement) roots; /* the experience's, then any others */
    uint32_t listed_count;         /* how many are the experience's */
    struct resolution resolution;
    struct module **modules; /* for each feature of the resolution; see load_list_add() */

    struct outlook outlook;

    struct openings joints;
    VEC(struct module *) actions; /* the experience's new ones, by phase */
    uint32_t next;                /* to enter, among the features, `joints` and `actions` */
    bool has_joints;              /* they are known, since the features have entered */
    struct module_instance *entering;
};

struct jobs {
    struct job *items;
    uint32_t count, capacity;
};

/* There must be room for it, since it may not move. */
struct job *job_add(struct jobs *jobs, struct world *world, const struct load_list *load_list);
davit_status job_set_experience(struct job *job, struct experience *experience);
davit_status job_add_root(struct job *job, davit_name feature);
/* The one that the world is to run, or NULL. */
static inline const struct experience *job_experience(const struct job *job) {
    return job->has_contents ? job->experience : job->world->running->experience;
}

/* Adds the roots that make it go on with all that the world runs now. */
davit_status job_keep_all(struct job *job);
/* Adds those that make it go on with what is held by hand, beside another experience. */
davit_status job_keep_held(struct job *job);
/* Resolves the roots, reading only manifests, and takes in the features that are not there yet.
 * Without contents it passes over those that are there, unless they have optional requirements. */
davit_status job_resolve(struct job *job, struct load_list *load_list);
/* Whether the module of a resolved feature was loaded with other optional features than it would be
 * now. */
bool job_is_outdated(const struct job *job, uint32_t index);
/* Whether it brings an optional feature that others have gone without, one that an action of the
 * experience waits for, or a provider. */
bool job_brings_missed(const struct job *job);
/* Fails if the features that the world would end with cannot be active together. */
davit_status job_check(struct job *job);

static inline uint32_t job_step_count(const struct job *job) {
    return job->resolution.features.count + job->joints.count + job->actions.count;
}

static inline bool job_has_entered(const struct job *job) {
    return job->has_joints && job->next == job_step_count(job);
}

/* Runs the next hook of whatever is entering, until job_has_entered(). */
davit_status job_advance(struct job *job, struct load_list *load_list);
/* Makes its contents the world's. It needs no memory. */
void job_commit(struct job *job);
void job_free(struct job *job);

#endif
