/* The part that settings have in a change: the experience's values, and the checks on the whole. */
#ifndef DAVIT_EXPERIENCE_SETTINGS_H
#define DAVIT_EXPERIENCE_SETTINGS_H

#include "experience/job.h"

/* Before anything activates: puts the new experience's values in place of the old one's. The
 * journal takes that back. */
davit_status job_list_settings(const struct job *job);
/* Before the commit: fails if declarations that are to stay disagree, or the experience's value
 * does not fit one. Its time goes with what the change brings, unless it finds a difference. */
davit_status job_check_settings(struct job *job);

#endif
