/* What plugins leave in the process when they have been unloaded. All this is in the child. */
#ifndef DAVIT_TOOLS_SOAK_REMAINS_H
#define DAVIT_TOOLS_SOAK_REMAINS_H

#include "tools/soak/verdict.h"

#define ORPHAN_THREAD "a thread that it started is still running after it has left"

/* Whenever a plugin has been unloaded. */
void remains_judge_threads(struct verdict *verdict);

/* Compares the state of the process (track/process_state.h) with `before`, but for the `excused`
 * topics. Where a feature was there twice at once, a difference is only a warning: each may have
 * put back what it found, and no plugin can do better across a reload. */
void remains_judge_state(const struct words *before, const struct words *excused, bool overlapped,
                         struct asides *asides);

/* Zeroed at first. */
struct remains {
    struct remnant *remnants; /* by site */
    unsigned passes;
};

/* After each pass through a script. What a plugin took itself, and is still there, is a leak. What
 * a library took for it may be that library's, made once, such as the buffer of stdout. So that is
 * a leak only if each of a few passes leaves more. Returns whether it wants another. */
bool remains_judge(struct remains *remains, struct asides *asides);
/* Last of all, since it closes them. */
void remains_judge_libraries(struct asides *asides);

#endif
