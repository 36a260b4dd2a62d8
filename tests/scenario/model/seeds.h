/* Which seeds a random test takes. DAVIT_TEST_SEEDS sets how many, and DAVIT_TEST_SEED names one to
 * take alone. */
#ifndef TESTS_SEEDS_H
#define TESTS_SEEDS_H

#include <stdint.h>

struct seeds {
    uint64_t first, end;
};

struct seeds seeds_wanted(uint64_t usual_count);

#endif
