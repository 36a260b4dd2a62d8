/* A host with its worlds and its log: one that the command line asks for, or a game's. */
#ifndef DAVIT_TOOLS_SESSION_H
#define DAVIT_TOOLS_SESSION_H

#include "tools/options.h"

#define FRAME_SECONDS (1.0 / 60)
enum { SESSION_MESSAGE_SIZE = 1280 };

struct session_world {
    davit_scope scope;
    const char *name;
    davit_role role;
    davit_scope server; /* that it follows, if any */
};

struct session {
    const struct invocation *call; /* NULL if the host is a game's */
    davit_host *host;
    davit_host_desc given;
    char *stock; /* the folder with the stock plugins/ and experiences/; NULL in a game's */
    struct session_world *worlds; /* oldest first */
    size_t world_count;
    double pause_step;       /* seconds in each frame that runs while a change is paused */
    struct task_pool *tasks; /* for parallel ticks, or NULL; the session closes it */
    uint32_t link_delay;     /* the most frames that a packet to a client takes */
    uint64_t link_flags;     /* of its loopbacks */
    bool is_paused;          /* by the console: whoever runs the frames should not */
    davit_status (*run_frame)(void *user); /* as in davit_tools_desc. Optional. */
    void *frame_user;
    void (*around_frame)(void *user); /* called before and after each frame. Optional. */
    void *around_frame_user;

    /* The log. */
    void (*overhear)(void *user, const davit_message *message); /* all but debug. Optional. */
    void *overhear_user;
    const char *place;            /* goes before warnings and errors: "tour.txt:3"; or NULL */
    void (*make_way)(void *user); /* called before a line is written. Optional. */
    void *make_way_user;
    bool is_muted;                      /* errors are not written */
    uint64_t faults;                    /* how many errors the host has logged */
    char logged[SESSION_MESSAGE_SIZE];  /* the first of them since this was emptied */
    char verdict[SESSION_MESSAGE_SIZE]; /* why the latest library was found unfit */
};

/* Makes a host with the search paths, and runs the game's set-up. On failure it logs why, and gives
 * NULL. `given` is optional, for limits and time-outs, a clock, and a log in place of stderr. */
struct session *session_open(const struct invocation *call, const davit_host_desc *given);
/* The only `try_library` that `given` may have: it opens the library in a child process first. */
const char *session_try_library(void *user, const char *path);
/* The only `parallel_for` that `given` may have: it uses `tasks`, if there are any. */
void session_parallel_for(void *user, davit_task task, void *work, uint32_t count);
/* Destroys the host. NULL is fine. */
void session_close(struct session *session);

/* For a host that a game has made: hears its log from now on, and passes that on. It fails if the
 * host has a session, and then davit_error() has the cause. */
davit_status session_join(davit_host *host, struct session **result);
/* Undoes that. NULL is fine. */
void session_leave(struct session *session);
/* Lists the worlds that the game has now. False in a shortage. */
bool session_find_worlds(struct session *session);

/* Makes a world, and runs the game's set-up. On failure session_error() has the cause. */
davit_status session_add_world(struct session *session, const davit_world_desc *desc);
/* NULL if there is none. The address is good until a world is added. */
const struct session_world *session_find_world(const struct session *session, const char *name);
/* The world of the session's that a client was linked to, which may have ended; or a zeroed one. */
davit_scope session_server_of(const struct session *session, davit_scope world);
/* Mirrors the first server world into each client world that follows none yet. */
davit_status session_link_worlds(struct session *session);

/* One frame of every world. */
davit_status session_run_frame(struct session *session);
/* Finishes the changes that were asked for, unless a frame of the game's fails meanwhile. */
davit_status session_settle(struct session *session);
/* The same for those that others asked for. The host logs their failures, so this fails only if it
 * cannot finish them. */
davit_status session_catch_up(struct session *session);

const char *session_error(const struct session *session);
/* Makes "out of memory" that error, and gives its status. */
davit_status session_fail_for_memory(const struct session *session);
/* Logs a line of the program's own. */
DAVIT_PRINTF(3, 4)
void session_log(struct session *session, davit_log_level level, const char *format, ...);
/* Logs a failure, unless the host has just done so. */
void session_log_failure(struct session *session, const char *text);

#endif
