/* What is known of the target being soaked, and the way that a scenario hands in a script. */
#ifndef DAVIT_TOOLS_SOAK_CAMPAIGN_H
#define DAVIT_TOOLS_SOAK_CAMPAIGN_H

#include "tools/soak/report.h"
#include "tools/soak/target.h"
#include "tools/soak/trial.h"

/* What the survey has learnt of a target. */
struct interests {
    struct words ground;      /* what it requires or uses, each after its own requirements */
    struct words partners;    /* the ones that it only uses */
    struct words providers;   /* the ones that stand in for another */
    struct words latecomers;  /* what it uses, and cannot have in its ground */
    struct words misfits;     /* peers that cannot be activated both before it and after it */
    struct words classes;     /* to spawn: first those that are there without it, then its own */
    size_t early_classes;     /* how many are there without it */
    struct words facts;       /* that it waits for */
    struct words other_facts; /* that its ground waits for */
    struct words actor_events, world_events;
    struct words declared, payloads; /* events that have a declaration, and a sample for each */
    struct words own_events;         /* those that it declares itself */
    struct words holders;            /* whose unused requests and callbacks to warn of */
    struct words script;             /* the lines that its manifest adds */
    bool keeps_mapped;               /* it, or its ground */
    bool is_saveable;                /* it; or each feature of an experience that has code */
    bool is_data;
};

struct campaign {
    struct lab lab;
    struct report report;
    uint64_t seed, cycles, actors;
    uint64_t shard, shard_count; /* from 0 */
    bool faults;
    struct words chosen; /* the scenarios to run; all, if there are none */

    struct targets targets;
    const struct target *target;
    struct interests interests;
    uint64_t turn;  /* counts the scripts, to share them out among shards */
    bool abandoned; /* whatever else is tried on this target would end the same way */
};

bool campaign_goes_on(const struct campaign *campaign);
/* Whether the next script is for this shard to run. */
bool campaign_takes_turn(struct campaign *campaign);
/* Judges a script, reports what it shows, and frees it. */
struct trial campaign_judge(struct campaign *campaign, struct script *script);
/* Judges and reports the script of an earlier finding, aloud and as it is. */
void campaign_replay(struct campaign *campaign, const char *file, const struct script *script);

#endif
