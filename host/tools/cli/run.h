/* What the files of `davit run` share. */
#ifndef DAVIT_TOOLS_CLI_RUN_H
#define DAVIT_TOOLS_CLI_RUN_H

#include "tools/cli/commands.h"
#include "tools/cli/network.h"
#include "tools/cli/passed_over.h"

struct run {
    struct invocation *call;
    const char *experience, *script, *trace_path, *save;
    uint64_t frames, max_actors, link_delay, threads, inspector_port;
    bool has_frames, has_max_actors, has_threads, watches, inspects, opens_windows;
    struct words worlds; /* "NAME:ROLE" at first, and then the names alone */
    davit_role *roles;
    struct words only;
    const struct run_observer *observer; /* or NULL */
    struct words presets;
    struct network network;
    int script_descriptor;
    FILE *trace;

    struct session *session;
    struct profile *profile;
    struct watch *watch;         /* or NULL */
    struct inspector *inspector; /* or NULL */
    struct console *console;
    struct passed_over passed_over;
    bool has_failed; /* a line of the script, or a frame */
    double next_frame;
    uint64_t frames_run; /* in real time */
    uint64_t excused;    /* faults that came from the watch or the inspector */
};

static inline bool is_real_time(const struct run *run) {
    return !run->script && !run->has_frames;
}

/* Gives an exit status. */
int run_read_worlds(struct run *run);
davit_status run_make_worlds(struct run *run);
/* The experience, the save and the settings. */
davit_status run_fill_worlds(const struct run *run);

#endif
