/* A host with two worlds, in which every hook and callback may make random calls.
 *
 * Handles differ from one host to the next, so a game numbers the scopes and actors that it meets.
 * Callbacks keep nothing else: all their state is in the host. */
#ifndef TESTS_GAME_H
#define TESTS_GAME_H

#include "calls.h"
#include "transcript.h"

enum { WORLDS = 2, NO_WORLD = -1, MOST_KNOWN = 1024 };

/* The features. BETA requires ALPHA. Each has on_activate and then ACTIONS actions. */
enum { ALPHA, BETA, GAMMA, FEATURES, ACTIONS = 2 };
/* The experiences. Each has ACTIONS actions of its own. */
enum { DAY, NIGHT, EXPERIENCES };

extern const char *const world_names[WORLDS], *const feature_names[FEATURES],
                                                  *const experience_names[EXPERIENCES];

/* Every component. */
struct cargo {
    double value;
    davit_actor friend;
    davit_text note;
    davit_list crew;
};

struct known_counts {
    int scopes, actors, calls;
};

struct game {
    struct fixture fixture;
    davit_scope worlds[WORLDS];

    struct known_counts known;
    struct {
        davit_scope handle;
        int world;
    } scopes[MOST_KNOWN];
    struct {
        davit_actor handle;
        int world;
    } actors[MOST_KNOWN];
    struct call calls[MOST_KNOWN]; /* that succeeded, and changed something */

    struct transcript trace; /* of calls and callbacks */
    int calls_left;          /* for callbacks to make */
    bool is_quiet;           /* hooks and callbacks do nothing, but count in `callback_count` */
    int callback_count;
    bool may_pause;    /* a hook that activates is running */
    davit_pause pause; /* that the running hook has begun */

    /* The hook that is to fail: 0 for on_activate, and from 1 for an action. */
    struct culprit {
        const char *source;
        int world, hook;
    } culprit;
    /* What the feature `script` does in on_activate. */
    void (*script)(davit_scope feature);
};

/* The one whose turn it is. */
extern struct game *game;

/* Writes the experiences and levels, once for a test. */
void game_files_write(void);
/* Starts `game`. */
void game_open(void);

/* The number of a scope or an actor, which is known from then on; -1 for none. */
int scope_number(davit_scope scope);
int actor_number(davit_actor actor);
const char *level_path(bool second);

/* Descs with all their callbacks. */
davit_component_desc type_desc(const char *name);
davit_class_desc class_desc(const char *name);
davit_action_desc action_desc(const char *name);

/* Each writes a line with the number in `user`, and may then make a call. */
void on_undo(void *user);
void on_timer(davit_scope scope, void *user);
void on_setting(davit_scope scope, void *user);
void on_loaded(davit_scope scope, void *user);
void on_awaited(davit_scope scope, davit_actor actor, void *user);
void on_reached(davit_scope scope, davit_actor actor, void *user);
davit_status on_attach(davit_scope scope, davit_actor actor, void *user);
void on_detach(davit_scope scope, davit_actor actor, void *user);
davit_status on_join(davit_scope scope, uint64_t connection, void *user);
bool on_sight(davit_scope scope, uint64_t connection, davit_actor actor, void *user);
void on_event(davit_scope scope, const davit_event *event, void *user);
void on_filter(davit_scope scope, const davit_event *event, davit_event_editor *editor, void *user);
void on_init_state(davit_scope scope, davit_actor actor, const char *part, const char *state,
                   void *user);
void on_tick(const davit_batch *batch);
void on_transition(const davit_transition *transition, void *user);

#endif
