/* What a worker knows of the target being soaked, and the way that a scenario hands in a script. */
#ifndef DAVIT_TOOLS_SOAK_CAMPAIGN_H
#define DAVIT_TOOLS_SOAK_CAMPAIGN_H

#include "tools/soak/interests.h"
#include "tools/soak/outcome.h"

struct campaign {
    struct lab lab;
    uint64_t seed, cycles, actors, jobs;
    uint64_t shard, shard_count; /* from 0 */
    bool faults;
    struct words chosen; /* the scenarios to run; all, if there are none */
    struct targets targets;

    const struct target *target;
    struct interests interests;
    bool abandoned; /* whatever else is tried on this target would end the same way */

    /* Of the scenario under way. */
    struct outcome outcome;
    enum leniency leniency;
    uint64_t turn;             /* counts the scripts, to share them out among shards... */
    uint64_t part, part_count; /* ...and then among workers */
};

bool campaign_goes_on(const struct campaign *campaign);
/* Whether the next script is for this worker to run. */
bool campaign_takes_turn(struct campaign *campaign);
/* Judges a script, adds what it shows to the outcome, and frees it. */
struct trial campaign_judge(struct campaign *campaign, struct script *script);
/* Adds a finding. `script` may be NULL. */
void campaign_add(struct campaign *campaign, const struct verdict *verdict,
                  const struct script *script, size_t line);
/* Adds why the target cannot be soaked as it is. */
void campaign_refuse(struct campaign *campaign, davit_status status, const char *message);

#endif
