/* Running programs, and looking at this process. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#include "suite.h"

struct command {
    const char *const *arguments;   /* the program first, and NULL last */
    const char *input;              /* for stdin; none by default */
    const char *folder;             /* to run in; the test's temporary folder by default */
    const char *const *environment; /* "NAME=VALUE" to set, or "NAME" to unset */
};

/* The texts last until the test ends. */
struct outcome {
    int status; /* the exit status, or 128 plus the signal */
    const char *out, *err;
};

struct outcome command_run(struct command command);
#define RUN(...) command_run((struct command){.arguments = DAVIT_NAMES(__VA_ARGS__)})

/* Shows both streams if the status is another. */
#define assert_exit(outcome, status) outcome_check(__FILE__, __LINE__, outcome, status)
void outcome_check(const char *file, int line, struct outcome outcome, int status);

/* Whether the path of a file that is mapped into this process has `part` in it. */
bool is_mapped(const char *part);

#endif
