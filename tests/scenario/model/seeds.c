#include "seeds.h"

#include <stdlib.h>

struct seeds seeds_wanted(uint64_t usual_count) {
    const char *one = getenv("DAVIT_TEST_SEED");
    const char *count = getenv("DAVIT_TEST_SEEDS");
    if (one) return (struct seeds){strtoull(one, NULL, 10), strtoull(one, NULL, 10) + 1};
    return (struct seeds){0, count ? strtoull(count, NULL, 10) : usual_count};
}
