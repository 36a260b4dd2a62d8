/* The steps of a walk. Each tells the model and then the host, and callbacks take more of them. */
#ifndef TESTS_STEPS_H
#define TESTS_STEPS_H

#include "model.h"

/* Each walk leaves some of these out, since the host has shortcuts for what does without them. */
enum {
    USES_HANDLERS = 1,
    USES_FACTS = 2,
    USES_ONE_ACTOR = 4, /* requests on one actor, and overrides */
    USES_SCOPES = 8,    /* of components */
    USES_REROOTING = 16,
    USES_CLASS_CALLBACKS = 32,
    USES_BATCHES = 64,
    USES_COUNT = 128
};

struct play {
    struct model model;
    uint64_t random;
    unsigned uses;
    davit_scope holders[HOLDERS];
    davit_actor
        spawned[MOST_ACTORS]; /* by davit_actor_spawn_many(), in their places in the model */
    int reentries;            /* how many more steps callbacks may take */
    bool holds_back;          /* a lock or a change makes releases wait */
    char title[64];           /* of the walk, for a failure */
};

extern struct play play;
extern const char *const holder_names[HOLDERS];

/* Defines the model's classes and types in `fx`. */
void play_define(void);
/* Spawns a few actors on a second page of their table. */
void play_spread(void);
/* Fails the test, and shows the latest steps. */
_Noreturn void play_fail(const char *fault);
/* A random number below `count`. */
int pick(int count);

/* The on_register of DEFINER. */
davit_status foreign_define(davit_scope feature);

void step_take(void);
void step_acquire(int holder);

#endif
