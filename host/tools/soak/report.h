/* The results, gathered as the tree that --json prints, and told as text while they come. */
#ifndef DAVIT_TOOLS_SOAK_REPORT_H
#define DAVIT_TOOLS_SOAK_REPORT_H

#include "tools/json.h"
#include "tools/soak/outcome.h"
#include "tools/soak/target.h"

struct report {
    const struct invocation *call;
    cJSON *root, *findings;
    cJSON *warnings;                      /* they join the findings at the end */
    cJSON *target, *scenario;             /* that are under way */
    const cJSON *last_told, *last_warned; /* as text */
    struct finding_list known;
    double began;
    bool sanitizes;
    int scripts_saved;
    const char *replaying; /* the file, under --replay */
    char *folder;          /* of the scripts, once there is one */
};

void report_open(struct report *report, const struct invocation *call, uint64_t seed);
/* Prints the summary, and returns whether all is well. */
bool report_finish(struct report *report, bool interrupted);
void report_close(struct report *report);

void report_begin_target(struct report *report, const struct target *target);
void report_end_target(struct report *report);
/* Adds its figures, and those of its findings that are news. It saves their scripts to files. */
void report_outcome(struct report *report, const struct outcome *outcome);

#endif
