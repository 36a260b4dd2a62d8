/* Where a process was when it crashed, or was ended. */
#ifndef DAVIT_TOOLS_TRACK_ACCIDENT_H
#define DAVIT_TOOLS_TRACK_ACCIDENT_H

#include "tools/track/site.h"

#include <signal.h>

enum accident_cause {
    ACCIDENT_OTHER,
    ACCIDENT_FREED,    /* it touched a block of `size` bytes that had been freed; see fence.h */
    ACCIDENT_PAST_END, /* or went past the end of one */
    ACCIDENT_UNLOADED, /* it called or read the plugin of `feature`, which had been unloaded */
    ACCIDENT_THREAD    /* a plugin's thread did the first or the third: the stack started that */
};

/* Zeroed, and in memory that the parent shares. */
struct accident {
    enum accident_cause cause;
    size_t size;
    bool is_after_free;              /* so says AddressSanitizer */
    char feature[FEATURE_NAME_SIZE]; /* otherwise, of the first plugin on the stack */
    char stack[STACK_SIZE];
};

/* A sanitizer's handlers for these say more, so they are passed on. */
enum { FAULT_SIGNALS = 3 };
struct fault_handlers {
    struct sigaction actions[FAULT_SIGNALS];
};

/* Those that the process has now. */
struct fault_handlers fault_handlers_read(void);
/* From now on a fatal signal, a sanitizer's report or a plugin's exit() fills in `accident`. Both
 * arguments must last. After track_begin(). */
void accident_watch(struct accident *accident, const struct fault_handlers *handlers);

#endif
