/* The scenarios, in the order that they run on each target. */
#ifndef DAVIT_TOOLS_SOAK_SCENARIOS_H
#define DAVIT_TOOLS_SOAK_SCENARIOS_H

#include "tools/soak/campaign.h"

struct scenario {
    const char *name;
    void (*run)(struct campaign *campaign);
    bool suits_experiences;
};

extern const struct scenario scenarios[];
extern const size_t scenario_count;
void scenarios_run(struct campaign *campaign);

/* survey.c */
void soak_survey(struct campaign *campaign);
void interests_free(struct interests *interests);
/* failures.c */
void soak_actions(struct campaign *campaign);
void soak_allocations(struct campaign *campaign);
/* walk.c */
void soak_walks(struct campaign *campaign);

#endif
