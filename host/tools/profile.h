/* Listens to a host's spans of work: adds up each feature's frame time, and may write a trace. */
#ifndef DAVIT_TOOLS_PROFILE_H
#define DAVIT_TOOLS_PROFILE_H

#include <davit/host.h>

struct profile;

/* `trace`, if not NULL, gets Chrome's trace event format. */
struct profile *profile_open(davit_host *host, FILE *trace);
/* After the host has been destroyed. It ends the trace, and leaves the file open. NULL is fine. */
void profile_close(struct profile *profile);

/* The mean seconds of a feature's callbacks, less the callbacks of others that they set off, over
 * the frames of a world in which it had any. */
double profile_tick_time(const struct profile *profile, const char *world, const char *feature);

#endif
