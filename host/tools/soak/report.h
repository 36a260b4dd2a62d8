/* The results, gathered as the tree that --json prints, and told as text while they come. */
#ifndef DAVIT_TOOLS_SOAK_REPORT_H
#define DAVIT_TOOLS_SOAK_REPORT_H

#include "tools/json.h"
#include "tools/soak/player.h"
#include "tools/soak/target.h"

struct report {
    const struct invocation *call;
    cJSON *root, *findings;
    cJSON *warnings;                      /* they join the findings at the end */
    cJSON *target, *scenario;             /* that are under way */
    const cJSON *last_told, *last_warned; /* as text */
    double began, scenario_began;
    const char *replaying; /* the file, under --replay */
    char *folder;          /* of the scripts, once there is one */
};

void report_open(struct report *report, const struct invocation *call, uint64_t seed);
/* Prints the summary, and returns whether all is well. */
bool report_finish(struct report *report, bool interrupted);
void report_close(struct report *report);

void report_begin_target(struct report *report, const struct target *target);
void report_end_target(struct report *report);
void report_begin_scenario(struct report *report, const char *name);
void report_end_scenario(struct report *report);

/* Adds to a number of the scenario, of its target and of the whole. */
void report_count(struct report *report, const char *key, double amount);
void report_cycles(struct report *report, const struct tally *tally);

/* Whether the same fault has been reported, or one that explains it. */
bool report_knows(const struct report *report, const struct verdict *verdict);
/* Saves the script to a file too. It is NULL for a warning. */
void report_finding(struct report *report, const struct verdict *verdict,
                    const struct script *script);
/* Why the target cannot be soaked as it is, under the code that `davit check` would give. */
void report_refusal(struct report *report, davit_status status, const char *message);

/* Writes a finished report as JUnit XML: a suite for each target, and a case for each scenario. */
void report_print_junit(const struct report *report, FILE *out);

#endif
