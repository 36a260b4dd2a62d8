#include "smoothing.h"

#include <math.h>
#include <stdlib.h>

/* Seconds that each of the two stages lags by. With two, the speed has no steps either. */
static const float lag = 0.03F;
/* Further than this at once, an actor has been put somewhere else, and has not run there. */
static const float longest_stride = 200;

static int trail_compare(const void *left, const void *right) {
    const trail *a = left, *b = right;
    return (a->actor.id > b->actor.id) - (a->actor.id < b->actor.id);
}

const trail *smoothing_find(const smoothing *self, davit_actor actor) {
    const trail like = {.actor = actor};
    return self->count ? bsearch(&like, self->trails, self->count, sizeof like, trail_compare)
                       : NULL;
}

static davit_vec2 towards(davit_vec2 from, davit_vec2 to, float share) {
    return (davit_vec2){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

void smoothing_step(smoothing *self, trail *trails, size_t count, float dt) {
    const float share = dt / (dt + lag);
    for (size_t i = 0; i < count; i++) {
        trail *now = &trails[i];
        const trail *before = smoothing_find(self, now->actor);
        now->between = now->shown = now->latest;
        if (!before || !(hypotf(now->latest.x - before->latest.x,
                                now->latest.y - before->latest.y) <= longest_stride))
            continue;
        now->between = towards(before->between, now->latest, share);
        now->shown = towards(before->shown, now->between, share);
    }
    if (count) qsort(trails, count, sizeof *trails, trail_compare);
    free(self->trails);
    *self = (smoothing){trails, count};
}

void smoothing_free(void *self) {
    smoothing_step(self, NULL, 0, 0);
}
