/* A very small engine, with its own objects, its own resource (forces) and its own loop. */
#ifndef ENGINE_H
#define ENGINE_H

#include <davit/host.h>

enum { FRAMES_A_SECOND = 64 };

struct flight {
    davit_host *host;
    davit_scope world;
    struct ship {
        float speed, thrust;
    } ship;
};

/* Gives a host the feature "physics". */
davit_status engine_set_up(davit_host *host);

/* How many forces are alive, in all worlds. */
int64_t engine_force_count(void);

/* Makes a host that logs to stderr and finds features in `folder`, which may be NULL. */
davit_status engine_start(const char *folder, davit_host **host);

/* Makes the flight's world, with an actor for its ship. */
davit_status engine_launch(struct flight *flight);

/* One frame of a struct flight. */
davit_status engine_frame(void *user);

/* Flies a ship for a second with the feature, and for another without, and prints its speed. */
davit_status engine_play(davit_host *host, const char *feature);

#endif
