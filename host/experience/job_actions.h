/* The experience's own actions in a job: which of those that run can stay, and which are new. */
#ifndef DAVIT_EXPERIENCE_JOB_ACTIONS_H
#define DAVIT_EXPERIENCE_JOB_ACTIONS_H

#include "experience/job.h"

/* Once its features are registered: binds the experience's actions, and takes in the new ones. */
davit_status job_bind(struct job *job, struct load_list *load_list);
/* After job_commit(): those that stay become the new experience's. It needs no memory. */
void job_renew_kept(struct job *job);

#endif
