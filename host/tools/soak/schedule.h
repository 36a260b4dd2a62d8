/* Shares the work out. Each target has a worker, which runs the survey and then has a worker for
 * each scenario. No scenario hears of another, and their findings are shrunk and reported in the
 * order of the list, so the number of jobs changes nothing but the time. */
#ifndef DAVIT_TOOLS_SOAK_SCHEDULE_H
#define DAVIT_TOOLS_SOAK_SCHEDULE_H

#include "tools/soak/campaign.h"
#include "tools/soak/report.h"

/* The campaign needs its options, its targets, and its lab's conditions and folder. */
void schedule_targets(struct campaign *campaign, struct report *report);
/* Judges and reports the script of an earlier finding, aloud and as it is. */
void schedule_replay(struct campaign *campaign, struct report *report, const char *file,
                     const struct script *script);

#endif
