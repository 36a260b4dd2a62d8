/* The three ways in which `davit run` drives its worlds: a script, a count of frames, real time. */
#ifndef DAVIT_TOOLS_CLI_DRIVER_H
#define DAVIT_TOOLS_CLI_DRIVER_H

#include "tools/cli/watch.h"
#include "tools/console/console.h"

struct driver {
    struct session *session;
    struct watch *watch; /* or NULL */
    struct console *console;
    bool is_real_time;
    bool has_failed; /* a line of the script, or a frame */
    double next_frame;
    uint64_t excused; /* faults that came from the watch */
};

/* `watch` and `profile` may be NULL. The driver must stay where it is. */
void driver_open(struct driver *driver, struct session *session, struct watch *watch,
                 const struct profile *profile);
void driver_close(struct driver *driver);

/* `name` is what messages call the script. */
void driver_run_script(struct driver *driver, int descriptor, const char *name);
void driver_run_frames(struct driver *driver, uint64_t count);
/* Until someone quits or interrupts, with the console on stdin. */
void driver_run_real_time(struct driver *driver);

#endif
