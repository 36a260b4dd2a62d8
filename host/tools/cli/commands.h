/* The program's commands. Each parses its own options, and returns the exit status. */
#ifndef DAVIT_TOOLS_CLI_COMMANDS_H
#define DAVIT_TOOLS_CLI_COMMANDS_H

#include "tools/options.h"

int command_run(struct invocation *call);
int command_check(struct invocation *call);
int command_dump(struct invocation *call);
int command_plan(struct invocation *call);
int command_soak(struct invocation *call);
int command_bisect(struct invocation *call);
int command_header(struct invocation *call);
int command_new(struct invocation *call);

/* What `run` is doing, unless it is the number of a line of its script. */
#define RUN_LOADING ((size_t)0)
#define RUN_FRAMES (SIZE_MAX - 1)
#define RUN_UNLOADING SIZE_MAX

/* Whoever follows a run. Such a run opens libraries untried, so that one which crashes ends it. */
struct run_observer {
    void (*begins)(void *user, size_t step);
    /* `line` is "" if it was the loading that failed. */
    void (*fails)(void *user, const char *line, davit_status status, const char *error);
    /* Asked between lines and between frames. */
    bool (*should_stop)(void *user);
    void *user;
};

/* command_run(), with an observer that may be NULL. */
int command_run_observed(struct invocation *call, const struct run_observer *observer);

#endif
