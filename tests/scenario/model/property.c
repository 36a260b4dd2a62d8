/* The host against the model. DAVIT_TEST_SEEDS sets how many walks each test takes. */
#include "walk.h"

#include "support.h"

#include <stdlib.h>

enum { SHARDS = 4, STEPS = 80 };

static uint64_t seed_count(uint64_t usual) {
    const char *text = getenv("DAVIT_TEST_SEEDS");
    return text ? strtoull(text, NULL, 10) : usual;
}

TEST(actors_have_what_the_model_says_after_every_step) {
    for (uint64_t seed = 0; seed < seed_count(20); seed++)
        walk_run((struct walk){.seed = seed, .steps = STEPS});
}

TEST_EACH(the_model_holds_when_callbacks_reenter, SHARDS) {
    for (uint64_t seed = _i; seed < seed_count(120); seed += SHARDS)
        walk_run((struct walk){.seed = seed, .steps = STEPS, .reenters = true});
}

TEST_EACH(the_model_holds_a_frame_after_any_one_allocation_failed, 2) {
    for (uint64_t seed = 0; seed < 1 + seed_count(0) / 100; seed++) {
        struct walk walk = {.seed = seed, .steps = STEPS / 2, .reenters = true, .for_the_step = _i};
        for (walk.refuse_nth = 1; walk_run(walk);) walk.refuse_nth++;
        ck_assert_uint_gt(walk.refuse_nth, 10);
    }
}
