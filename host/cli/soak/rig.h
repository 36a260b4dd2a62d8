/* A host under test, in the child process: its worlds, its console and its clock, and what must be
 * true of it once all has been taken down. */
#ifndef DAVIT_CLI_SOAK_RIG_H
#define DAVIT_CLI_SOAK_RIG_H

#include "cli/console.h"
#include "cli/soak/snapshot.h"
#include "cli/soak/verdict.h"

struct rig_desc {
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

struct rig {
    struct rig_desc desc;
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
bool rig_open(struct rig *rig, const struct rig_desc *desc);
bool rig_add_world(struct rig *rig, const char *name, davit_role role);

/* Runs a console command that asks for a change. */
davit_status rig_change(struct rig *rig, const char *line);
/* Destroys what the console has spawned in its world. */
void rig_clear(struct rig *rig);
/* Sends an event to an actor there for each subscription that one has to it. */
void rig_broadcast(struct rig *rig, const char *event);
/* Fills a zeroed snapshot from the console's world, and sorts it. */
void rig_snapshot(struct rig *rig, struct snapshot *snapshot);

/* Takes everything down, gives a verdict on what is left, and destroys the host. */
void rig_close(struct rig *rig);

#endif
