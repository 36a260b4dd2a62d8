/* A seeded random walk over the component manager, told to the host and to the model alike. */
#ifndef TESTS_WALK_H
#define TESTS_WALK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct walk {
    uint64_t seed;
    int steps;
    bool reenters;     /* callbacks take steps of their own */
    size_t refuse_nth; /* the allocation that fails, if not 0 */
    bool for_the_step; /* and all that follow, until that step is over */
};

/* Fails the test at the first step after which the two differ, with the steps that led there.
 * Returns whether an allocation was refused. */
bool walk_run(struct walk walk);

#endif
