/* A host under test, in the child process: its worlds, its console and its clock, and what must be
 * true of it once all has been taken down. */
#ifndef DAVIT_TOOLS_SOAK_TEST_HOST_H
#define DAVIT_TOOLS_SOAK_TEST_HOST_H

#include "tools/console/console.h"
#include "tools/soak/notes.h"
#include "tools/soak/verdict.h"

struct test_host_desc {
    const struct invocation *call;
    const struct words *paths;
    const char *scratch; /* a folder for the copies of plugins */
    uint64_t seed;
    double timeout; /* of a pause */
    bool loud;      /* the log goes to stderr */
    struct verdict *verdict;
    /* Called now and then in a long command; true cuts it short. */
    bool (*pulse)(void *user);
    void *user;
};

struct test_host {
    struct test_host_desc desc;
    struct invocation call;
    struct session *session;    /* NULL while it is closed */
    struct console *console;    /* NULL until it has a world */
    struct baseline *baselines; /* by world */
    size_t baseline_count;
    int64_t *gauges;    /* what each should read when all is down */
    struct words names; /* that the script has given to actors */

    bool changing;
    uint64_t frame; /* of the oldest world, when the clock was last read */
    uint64_t skew;  /* how far the clock is ahead of the system's */
    bool paused;    /* frames have run while a change waited */
};

/* These give a verdict when they fail. */
bool test_host_open(struct test_host *tested, const struct test_host_desc *desc);
bool test_host_add_world(struct test_host *tested, const char *name, davit_role role);

/* Runs a console command that asks for a change. */
davit_status test_host_change(struct test_host *tested, const char *line);
/* Destroys what the console has spawned in its world. */
void test_host_clear(struct test_host *tested);
/* Sends an event to an actor there for each subscription that one has to it. */
void test_host_broadcast(struct test_host *tested, const char *event);
/* Fills a zeroed notes from the console's world, and sorts it. */
void test_host_notes(struct test_host *tested, struct notes *notes);

/* Takes everything down, gives a verdict on what is left, and destroys the host. */
void test_host_close(struct test_host *tested);

#endif
