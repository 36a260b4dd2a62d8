/* How a client's window draws what comes unevenly. */
#include "../../../plugins/reusable/window/smoothing.h"
#include "support.h"

#include <stdlib.h>

static float shown_after(smoothing *self, uint64_t actor, float x) {
    trail *trails = calloc(1, sizeof *trails);
    assert_that(trails);
    *trails = (trail){.actor = {actor}, .latest = {x, 0}};
    smoothing_step(self, trails, 1, 1.0F / 60);
    return smoothing_find(self, (davit_actor){actor})->shown.x;
}

TEST(a_runner_whose_packets_come_in_fours_moves_in_every_frame) {
    smoothing self = {0};
    float before = 0;
    for (int frame = 0; frame < 120; frame++) {
        const int arrived = frame - frame % 4;
        const float shown = shown_after(&self, 2, (float)(3 * arrived));
        if (frame > 20) assert_that(shown - before > 2 && shown - before < 4);
        before = shown;
    }
    smoothing_free(&self);
}

TEST(an_actor_that_is_new_or_has_been_moved_far_is_drawn_where_it_is) {
    smoothing self = {0};

    ck_assert_float_eq(shown_after(&self, 2, 50), 50);
    ck_assert_float_eq(shown_after(&self, 2, -400), -400);
    ck_assert_float_eq(shown_after(&self, 3, -390), -390);
    assert_that(!smoothing_find(&self, (davit_actor){2}));
    smoothing_free(&self);
}
