/* Listens to a host's spans of work: adds up each feature's frame time, and may write a trace. */
#ifndef DAVIT_TOOLS_PROFILE_H
#define DAVIT_TOOLS_PROFILE_H

#include <davit/host.h>

struct profile;

/* It listens only while it is held, since that slows callbacks down. NULL in a shortage. */
struct profile *profile_open(davit_host *host);
/* It ends the trace. Unless the host has been destroyed, release it first. NULL is fine. */
void profile_close(struct profile *profile);

/* These, and the next two, are for between frames. */
void profile_hold(struct profile *profile);
void profile_release(struct profile *profile);
/* Ends the trace, and leaves its file open. Then it starts one in Chrome's trace event format,
 * unless `trace` is NULL. A trace holds the profile. */
void profile_trace(struct profile *profile, FILE *trace);

/* The names are the host's, and last as long as it does. */
struct frame_times {
    const char *world;
    double seconds;
    const struct feature_time {
        const struct feature_time *next;
        const char *feature;
        double seconds;
    } * features; /* those that had callbacks */
};

/* Has `hear` told of each frame that ends; NULL stops that. */
void profile_hear_frames(struct profile *profile,
                         void (*hear)(void *user, const struct frame_times *frame), void *user);

/* The mean seconds of a feature's callbacks, less the callbacks of others that they set off, over
 * the frames of a world in which it had any. */
double profile_tick_time(const struct profile *profile, const char *world, const char *feature);

#endif
