/* What one scenario has done on one target, and the way that a worker hands that in. */
#ifndef DAVIT_TOOLS_SOAK_OUTCOME_H
#define DAVIT_TOOLS_SOAK_OUTCOME_H

#include "tools/soak/finding.h"
#include "tools/soak/tally.h"

struct outcome {
    const char *scenario; /* a constant; NULL in a target's last, which has only `callbacks` */
    double seconds;
    uint64_t scripts, faults;
    struct loop_figures cycles;
    struct finding_list findings;
    /* "FRAME\tUSE" for each callback that the target has given. In the last, each that never ran,
     * in words. */
    struct words callbacks;
    struct words ran; /* their frames */
};

/* Between processes that are forks of one, so pointers to what was there before stay good. */
void outcome_write(const struct outcome *outcome, FILE *out);
bool outcome_read(struct outcome *outcome, FILE *in);
void outcome_free(struct outcome *outcome);

#endif
