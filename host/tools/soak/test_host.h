/* A host under test, in the child process: its worlds, its console and its clock, and what must be
 * true of it once all has been taken down. */
#ifndef DAVIT_TOOLS_SOAK_TEST_HOST_H
#define DAVIT_TOOLS_SOAK_TEST_HOST_H

#include "tools/console/console.h"
#include "tools/soak/notes.h"
#include "tools/soak/script.h"
#include "tools/soak/witness.h"

struct conditions {
    const struct invocation *call;
    char scratch[PATH_MAX]; /* a folder for plugins' copies and made-up experiences */
    double timeout;
    bool loud;       /* echoes commands and the log to stderr */
    bool haste;      /* takes any suspicion of growth for proof */
    bool is_patient; /* a loop goes on for as long as it takes to prove growth */
};

struct test_host_desc {
    const struct conditions *conditions;
    const struct script *script; /* for its seed and paths */
    struct verdict *verdict;
    struct asides *asides;
    struct witness *witness;
    /* Called now and then in a long command; true cuts it short. */
    bool (*pulse)(void *user);
    void *user;
};

/* Set `desc`, and zero the rest. */
struct test_host {
    struct test_host_desc desc;
    struct invocation call;
    struct session *session;    /* NULL while it is closed */
    struct console *console;    /* NULL until it has a world */
    struct baseline *baselines; /* by world */
    int64_t *gauges;            /* what each should read when all is down */
    size_t baseline_count, gauge_count;
    struct words names; /* that the script has given to actors */
    bool has_loaded;    /* so what the game's set-up acquired for its actors has gone */

    struct words process; /* its state after the game's set-up; see track/process_state.h */
    struct words excused; /* the topics of that which the set-up of a world has changed */
    bool has_overlapped;  /* it has had two worlds, or a reload */

    struct verdict error;   /* the first that has been logged since this was emptied */
    bool is_plugins_error;  /* by davit_log() */
    const char *undeclared; /* the event that is being sent with no declared payload, or NULL */
    bool is_armed;          /* by a `fail` */
    bool is_counting;       /* allocations, for `fail allocation 0` */

    bool changing;
    uint64_t frame; /* of the oldest world, when the clock was last read */
    uint64_t skew;  /* how far the clock is ahead of the system's */
    bool paused;    /* frames have run while a change waited */
};

/* Opens the host if need be, and adds the world unless it is there. A failure gives a verdict. */
bool test_host_need_world(struct test_host *tested, const char *name, davit_role role);

/* These run a console command that may ask for a change. */
davit_status test_host_change(struct test_host *tested, const char *line);
davit_status test_host_say(struct test_host *tested, const char *verb, const char *word);
/* Saves the console's world and loads it: if `afresh` and it is the only one, in a new host. A
 * failure to make that gives a verdict, and any other leaves its cause in console_error(). */
davit_status test_host_resume(struct test_host *tested, bool afresh);
/* Runs a frame of a second, after moving the worlds' clocks on by the rest of `seconds`. */
void test_host_jump(struct test_host *tested, uint64_t seconds);
/* Destroys what the console has spawned in its world. */
void test_host_clear(struct test_host *tested);
/* Sends the event `name` to an actor there for each subscription that one has to it. `line` is as
 * for console_emit(). It stops at the first failure. */
davit_status test_host_broadcast(struct test_host *tested, const char *name, const char *line);
/* Sends each of the events to each actor there, and perhaps first to the world. */
void test_host_send(struct test_host *tested, const char *const *events, const davit_value *payload,
                    bool to_world_too);
/* What `read` notes of the console's world, such as notes_of_state(). */
struct notes test_host_notes(struct test_host *tested,
                             struct notes (*read)(davit_scope world, const struct cast *cast));
/* In a process forked from the child: what happens from now on is no finding, and notes go there.
 */
void test_host_disown(struct test_host *tested, FILE *to_parent);

/* Takes everything down, gives a verdict on what is left, and destroys the host. */
void test_host_close(struct test_host *tested);

#endif
