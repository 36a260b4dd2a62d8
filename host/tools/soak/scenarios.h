/* The scenarios, in the order that they are reported for each target. */
#ifndef DAVIT_TOOLS_SOAK_SCENARIOS_H
#define DAVIT_TOOLS_SOAK_SCENARIOS_H

#include "tools/soak/campaign.h"

enum suits { SUITS_ALL, SUITS_FEATURES, SUITS_PLUGINS };

struct scenario {
    const char *name;
    void (*run)(struct campaign *campaign);
    enum suits suits;
};

/* The first is the survey, which the others build on. */
extern const struct scenario scenarios[];
extern const size_t scenario_count;

/* How many workers can share it; 0 if it is not to run on this target. It does not depend on
 * --jobs, so neither does what is found. */
size_t scenario_parts(const struct scenario *scenario, const struct campaign *campaign);

/* survey.c */
void soak_survey(struct campaign *campaign);
/* comparisons.c */
void soak_earlier_actors(struct campaign *campaign);
void soak_later_actors(struct campaign *campaign);
void soak_dead_actors(struct campaign *campaign);
void soak_withdrawn_facts(struct campaign *campaign);
void soak_reactivation(struct campaign *campaign);
void soak_arrival_order(struct campaign *campaign);
void soak_activation_order(struct campaign *campaign);
void soak_partners(struct campaign *campaign);
void soak_fact_order(struct campaign *campaign);
void soak_play(struct campaign *campaign);
void soak_own_script(struct campaign *campaign);
void soak_two_worlds(struct campaign *campaign);
void soak_server_and_client(struct campaign *campaign);
void soak_shared_feature(struct campaign *campaign);
/* branches.c */
void soak_cut_short(struct campaign *campaign);
void soak_long_waits(struct campaign *campaign);
void soak_varied_values(struct campaign *campaign);
/* aftermath.c */
void soak_left_behind(struct campaign *campaign);
void soak_freed_memory(struct campaign *campaign);
/* loops.c */
void soak_cycles(struct campaign *campaign);
void soak_churn(struct campaign *campaign);
void soak_flickering_facts(struct campaign *campaign);
void soak_other_worlds(struct campaign *campaign);
void soak_reload(struct campaign *campaign);
/* resumes.c */
void soak_save_and_load(struct campaign *campaign);
/* failures.c */
void soak_actions(struct campaign *campaign);
void soak_allocations(struct campaign *campaign);
bool allocations_all_fail(const struct campaign *campaign);
/* walk.c */
void soak_walks(struct campaign *campaign);
uint64_t walks_count(const struct campaign *campaign);

#endif
