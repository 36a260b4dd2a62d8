/* One `davit run` in a child process, and what went wrong in it. */
#ifndef DAVIT_TOOLS_CLI_BISECT_TRIAL_H
#define DAVIT_TOOLS_CLI_BISECT_TRIAL_H

#include "tools/cli/bisect_search.h"
#include "tools/options.h"

enum mishap_kind {
    MISHAP_EXPECT,
    MISHAP_CRASH,
    MISHAP_HANG,
    MISHAP_COMMAND /* another command failed, or the loading: such a run shows nothing */
};

struct mishap {
    enum mishap_kind kind;
    size_t step; /* as a run_observer is told */
    int code;    /* a davit_status, a signal, or an exit status less 256 */
    char *text;
};

struct bisect_trial {
    struct mishap *mishaps; /* in order. A MISHAP_COMMAND is the only one. */
    size_t count;
    int stop; /* not 0 if it could not run or was interrupted, which has been said: an exit status
               */
};

struct bisect_conditions {
    const struct invocation *call;
    const char *scratch; /* the child's TMPDIR */
    double timeout;
};

/* `arguments` are those of `run`. */
struct bisect_trial bisect_trial_run(const struct bisect_conditions *conditions,
                                     const struct words *arguments);
/* How far the run shows that fault. */
enum sign bisect_trial_sign(const struct bisect_trial *trial, const struct mishap *fault);
void bisect_trial_free(struct bisect_trial *trial);

/* Such as "line 3: it crashed (Aborted)", for free(). */
char *mishap_describe(const struct mishap *mishap);

#endif
