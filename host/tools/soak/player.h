/* Plays a script, in the child process. Besides the console's commands it knows:
 *
 *   world NAME ROLE             makes a world and goes there; without any there is one, `main`
 *   experience NAME [FEATURE]   writes an experience with that feature and one action of its own
 *   broadcast EVENT             sends it to each actor that has a subscription to it
 *   clear                       destroys what the script has spawned in this world
 *   restart                     takes all down, and goes on in a new host
 *   resume [afresh]             saves this world and loads it; `afresh`, in a new host
 *   repeat N ... end            a loop in which nothing may grow
 *   fail allocation|action N [onward], mend
 *   compare HOW [FEATURE]       sends the world's state; see judge.h
 *   survey                      sends what the active features are interested in
 *
 * At the end it takes all down, and checks that nothing is left. */
#ifndef DAVIT_TOOLS_SOAK_PLAYER_H
#define DAVIT_TOOLS_SOAK_PLAYER_H

#include "tools/soak/test_host.h"

/* In memory that the parent shares, so it can be read whatever becomes of the child. */
struct tally {
    volatile bool stop; /* set by the parent */
    struct verdict verdict;
    size_t line;         /* that is running; the number of lines, while all is taken down */
    uint64_t failures;   /* commands that failed without that being a finding */
    bool played;         /* it ran frames or sent events */
    bool paused;         /* frames ran while a change waited */
    uint64_t fuse_count; /* allocations or actions between `fail` and `mend` */

    /* Of its loop. */
    uint64_t rounds, rounds_wanted;
    double seconds;
    int64_t warm_heap, last_heap; /* after an eighth of its rounds, and after all */

    /* What the process holds after the script, over what it held before. */
    int64_t heap_left, descriptors_left;
};

/* It writes notes (notes.h) to `to_parent`, and an empty line now and then as a sign of life. */
void player_run(const struct conditions *conditions, const struct script *script,
                struct tally *tally, FILE *to_parent);

#endif
