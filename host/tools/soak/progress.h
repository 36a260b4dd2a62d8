/* The progress bar, on stderr if that is a terminal. */
#ifndef DAVIT_TOOLS_SOAK_PROGRESS_H
#define DAVIT_TOOLS_SOAK_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

struct progress {
    bool enabled, shown;
    const char *target, *activity; /* borrowed */
    size_t step, steps;
    double within;   /* how much of the step is done */
    double drawn_at; /* in seconds */
};

void progress_show(struct progress *progress, const char *activity);
/* Says how much of the present step is done, from 0 to 1. */
void progress_advance(struct progress *progress, double within);
/* Makes way for other output. */
void progress_erase(struct progress *progress);

#endif
