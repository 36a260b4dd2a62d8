/* The rows of growth_world.c: its function, the row's name, its title, its unit and its larger
 * size. */
#ifndef BENCH_GROWTH_WORLD_H
#define BENCH_GROWTH_WORLD_H

#include "bench.h"

#define WORLD_ROWS(X)                                                                              \
    X(frame_types, "frame-types", "Frames, a ticking type for each class", "ms", 200)              \
    X(ticking_types, "ticking-types", "Ticking types, in two worlds", "ms", 1000)                  \
    X(chain_forward, "tick-chain", "Ticks with after, first to last", "ms", 1000)                  \
    X(chain_backward, "tick-chain-back", "Ticks with after, last to first", "ms", 1000)            \
    X(chain_shuffled, "tick-chain-mixed", "Ticks with after, shuffled", "ms", 1000)                \
    X(namesakes, "tick-namesakes", "Ticks of one name after those of another", "ms", 1000)         \
    X(disables, "tick-disables", "Disabled ticks", "ms", 1000)                                     \
    X(root_queries, "root-queries", "A query for each root", "ms", 1000)                           \
    X(heir_queries, "heir-queries", "The same, after roots have died", "ms", 1000)                 \
    X(class_bytes, "class-bytes", "Memory, a class for each actor", "KiB", 2000)                   \
    X(crowd_bytes, "crowd-bytes", "Memory, one class", "KiB", 2000)                                \
    X(heir_chain, "heir-chain", "Hash of a chain whose root has died", "ms", 1000)                 \
    X(class_queries, "class-queries", "A query for each class", "ms", 1000)                        \
    X(class_listeners, "class-listeners", "An init listener for each class", "ms", 1000)           \
    X(class_columns, "class-columns", "Release requests for many types", "ms", 200)

#define WORLD_SIDES_DECLARE(work, name, title, unit, size)                                         \
    extern const struct side work##_many, work##_few;
WORLD_ROWS(WORLD_SIDES_DECLARE)
extern const struct side lone_actor_bytes;

#define WORLD_ROW(work, name, title, unit, size)                                                   \
    {name, title, "1/10 of them", unit, &work##_many, &work##_few, GOAL_IN_STEP, 15, size},

#endif
