/* The host against the model. Each seed is one walk. */
#include "seeds.h"
#include "walk.h"

#include "support.h"

enum { SHARDS = 4, STEPS = 80 };

TEST(actors_have_what_the_model_says_after_every_step) {
    struct seeds seeds = seeds_wanted(20);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++)
        walk_run((struct walk){.seed = seed, .steps = STEPS});
}

TEST_EACH(the_model_holds_when_callbacks_reenter, SHARDS) {
    struct seeds seeds = seeds_wanted(120);
    for (uint64_t seed = seeds.first + _i; seed < seeds.end; seed += SHARDS)
        walk_run((struct walk){.seed = seed, .steps = STEPS, .reenters = true});
}

TEST_EACH(the_model_holds_a_frame_after_any_one_allocation_failed, 2) {
    struct seeds seeds = seeds_wanted(0);
    for (uint64_t seed = seeds.first; seed <= seeds.first + (seeds.end - seeds.first) / 100;
         seed++) {
        struct walk walk = {.seed = seed, .steps = STEPS / 2, .reenters = true, .for_the_step = _i};
        for (walk.refuse_nth = 1; walk_run(walk);) walk.refuse_nth++;
        ck_assert_uint_gt(walk.refuse_nth, 10);
    }
}
