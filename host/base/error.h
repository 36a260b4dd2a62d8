/* The latest error, the log, and reports that gather several faults. None of it needs memory. */
#ifndef DAVIT_BASE_ERROR_H
#define DAVIT_BASE_ERROR_H

#include "base/base.h"

/* Each records the message and gives `status` back. `fail_within` puts its text in front of the
 * present message, as "context: cause". Arguments may point at the present message. */
#define fail(base, status, ...) (error_set(base, __VA_ARGS__), (davit_status)(status))
#define fail_within(base, status, ...) (error_prefix(base, __VA_ARGS__), (davit_status)(status))
COLD DAVIT_PRINTF(2, 3) void error_set(struct base *base, const char *format, ...);
COLD DAVIT_PRINTF(2, 3) void error_prefix(struct base *base, const char *format, ...);

DAVIT_PRINTF(5, 6)
void base_log(const struct base *base, davit_log_level level, davit_status code,
              const char *feature, const char *format, ...);

/* An error put aside while undoing runs callbacks that may record others. */
struct fault {
    davit_status status;
    char text[MESSAGE_SIZE];
};

/* Keeps the latest error, unless `status` is OK or one is kept already. */
void fault_keep(struct fault *fault, const struct base *base, davit_status status);
/* Makes the kept error the latest again, and returns its status. */
davit_status fault_raise(const struct fault *fault, struct base *base);

struct finding {
    davit_log_level level;
    davit_status code;
    const char *feature, *file; /* either may be NULL */
    const char *text;
};

/* Readers go on after a fault, so that `check` can show them all. Others want only the first. */
struct report {
    struct base *base;
    void (*hear)(void *user, const struct finding *finding); /* without it, warnings are dropped */
    void *user;
    const char *feature; /* what is being read, for the findings that follow */
    uint32_t errors;
    struct fault first;
};

/* Adds the latest error as a finding, unless `status` is OK, and gives `status` back. */
davit_status report_error(struct report *report, davit_status status, const char *file);
DAVIT_PRINTF(4, 5)
void report_warning(struct report *report, davit_status code, const char *file, const char *format,
                    ...);

#endif
