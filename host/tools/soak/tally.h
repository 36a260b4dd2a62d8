/* How the playing of a script went. It is in memory that the parent shares with the child, so it
 * can be read whatever becomes of that. */
#ifndef DAVIT_TOOLS_SOAK_TALLY_H
#define DAVIT_TOOLS_SOAK_TALLY_H

#include "tools/soak/verdict.h"
#include "tools/track/accident.h"

struct loop_figures {
    uint64_t rounds;
    double seconds;
    int64_t warm_heap, last_heap; /* after an eighth of its rounds, and after all */
};

struct tally {
    volatile bool stop;     /* set by the parent */
    struct verdict verdict; /* that ended it */
    struct asides asides;
    struct accident accident;
    size_t line;       /* that is running; the number of lines, while all is taken down */
    bool is_exiting;   /* all is down, and exit handlers run */
    uint64_t failures; /* commands that failed without that being a finding */
    struct verdict first_failure; /* of those, as a warning */
    bool played;                  /* it ran frames or sent events */
    bool paused;                  /* frames ran while a change waited */
    uint64_t fuse_count;          /* allocations or actions between `fail` and `mend` */

    struct loop_figures loop;
    uint64_t rounds_wanted;
    bool is_suspect; /* it ended with something still growing */

    /* What the process holds after the script, over what it held before. */
    int64_t heap_left, descriptors_left;
};

/* The verdict, if there is one, and then each aside; NULL past the last. */
static inline const struct verdict *tally_verdict(const struct tally *tally, size_t index) {
    if (tally->verdict.code && !index--) return &tally->verdict;
    return index < tally->asides.count ? &tally->asides.items[index] : NULL;
}

static inline bool tally_has_error(const struct tally *tally) {
    size_t index = 0;
    while (tally_verdict(tally, index) && tally_verdict(tally, index)->is_warning) index++;
    return tally_verdict(tally, index);
}

#endif
