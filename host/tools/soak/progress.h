/* The progress bar, on stderr if that is a terminal. It lies in memory that the workers share: they
 * say how far they are, and the first process alone draws. */
#ifndef DAVIT_TOOLS_SOAK_PROGRESS_H
#define DAVIT_TOOLS_SOAK_PROGRESS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct progress {
    bool enabled, shown;
    double drawn_at; /* in seconds */
    size_t targets;
    /* The latest that a worker has begun. Both were there before any worker was. */
    const char *_Atomic target, *_Atomic activity;
    atomic_uint_least64_t done; /* in millionths of a target */
};

/* One worker's part of that. */
struct share {
    struct progress *progress;
    double size; /* in targets */
    double done; /* from 0 to 1 */
};

/* Says how much of a share is done. It never goes back. */
void progress_advance(struct share *share, double done);
/* Unless it has just done so. */
void progress_draw(struct progress *progress);
/* Makes way for other output. */
void progress_erase(struct progress *progress);

#endif
