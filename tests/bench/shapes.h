/* The components that every side of the benchmark stores, and the loop that moves them. */
#ifndef BENCH_SHAPES_H
#define BENCH_SHAPES_H

#include <stddef.h>

typedef struct position {
    float x, y, z, w;
} position;
typedef struct velocity {
    float x, y, z, w;
} velocity;
typedef struct body {
    double mass, drag, spin, heat;
} body;
typedef struct glow {
    double red, green, blue;
} glow;

/* First values that differ from actor to actor. */
static inline void vary_motion(position *at, velocity *by, size_t count) {
    for (size_t i = 0; i < count; i++) at[i].x = at[i].y = by[i].x = (float)(1 + i % 1000);
}

static inline void move_one(position *__restrict at, const velocity *__restrict by) {
    at->x += by->x;
    at->y += by->y;
    at->z += by->z;
    at->w += by->w;
}

static inline void move_all(position *at, const velocity *by, size_t count) {
    for (size_t i = 0; i < count; i++) move_one(&at[i], &by[i]);
}

#endif
