/* Vectors in the plane. */
#ifndef ARENA_VEC_H
#define ARENA_VEC_H

#include <davit/types.h>

#include <math.h>

static const float full_turn = 6.2831853F;

static inline davit_vec2 vec_scale(davit_vec2 a, float by) {
    return (davit_vec2){a.x * by, a.y * by};
}

/* `from`, moved by `times` the `step`. */
static inline davit_vec2 vec_move(davit_vec2 from, davit_vec2 step, float times) {
    return (davit_vec2){from.x + step.x * times, from.y + step.y * times};
}

static inline davit_vec2 vec_between(davit_vec2 from, davit_vec2 to) {
    return vec_move(to, from, -1);
}

static inline float vec_length(davit_vec2 a) {
    return sqrtf(a.x * a.x + a.y * a.y);
}

static inline float vec_distance(davit_vec2 a, davit_vec2 b) {
    return vec_length(vec_between(a, b));
}

/* The direction of `a`, or `fallback` if it has none. */
static inline davit_vec2 vec_unit(davit_vec2 a, davit_vec2 fallback) {
    float length = vec_length(a);
    return length > 1e-6F && isfinite(length) ? vec_scale(a, 1 / length) : fallback;
}

static inline davit_vec2 vec_turn(davit_vec2 a, float radians) {
    float sine = sinf(radians), cosine = cosf(radians);
    return (davit_vec2){a.x * cosine - a.y * sine, a.x * sine + a.y * cosine};
}

#endif
