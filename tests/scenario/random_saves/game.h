/* A game that a seed makes up, in `fx`, and that keeps to docs/saves.md: all its state is in the
 * world, its start code does the same on each run, and its play draws from the world's stream. */
#ifndef TESTS_RANDOM_SAVES_GAME_H
#define TESTS_RANDOM_SAVES_GAME_H

#include "../model/transcript.h"
#include "harness.h"

/* The second feature requires the first. The game counts as one more, where a number says whose. */
enum { FEATURES = 4, GAME = FEATURES, ALL_FEATURES = (1 << FEATURES) - 1 };
enum { ZONES = 2, MOST_ACTORS = 1024 };

/* Every component but an Id. */
struct cargo {
    double value;
    davit_actor friend;
    davit_text note;
    davit_list crew;
    bool flag;
    int32_t small;
    int64_t debt;
    uint64_t serial;
    float size;
    davit_vec2 at;
    davit_vec3 tint;
    davit_vec4 turn;
    davit_name team;
    int32_t heat; /* no field: only the hooks of a feature's types know of it */
};

struct game {
    uint64_t seed;
    unsigned installed; /* a bit for each feature */
    davit_scope zones[ZONES];
    struct transcript trace; /* of play */
};

extern struct game game;
extern const char *const feature_names[FEATURES];

/* Destroys the host if there is one, and makes another with no actors and no active feature. */
void game_open(uint64_t seed, unsigned installed);
/* Installs more features, and has the experiences list them. */
void game_install(unsigned features);
/* Takes steps of play: frames, calls of the game's own, and changes. */
void game_play(int steps);

/* One call, or a few that go together, with what they are made on. */
struct move {
    davit_scope scope;
    int whose;
    davit_actor actor, other; /* either may be none */
    uint64_t random;
};

struct move_row {
    const char *name;
    davit_status (*make)(struct move *move);
    int weight;
};

int move_pick(struct move *move, int count);
/* Each seed leaves some of the rows out, so that the others meet often. */
const struct move_row *move_draw(struct move *move, const struct move_row *rows, int count);
/* These are of the game, or of a feature that the move may name. */
const char *move_class(struct move *move);
const char *move_type(struct move *move);
const char *move_word(struct move *move);
bool type_is_the_games(const char *name);
const char *level_path(int which);

/* Moves that start code and play share. The first two give the move their actor or scope. */
davit_status move_spawn(struct move *move, const char *class_name);
davit_status move_enter(struct move *move);
davit_status move_set(struct move *move);
davit_status move_state(struct move *move);
davit_status move_tag(struct move *move);
davit_status move_request(struct move *move);
davit_status move_queue(struct move *move);
davit_status move_load_level(struct move *move);

/* A `site` tells one piece of start code from the others, and says whose it is. */
static inline void *site_of(int whose, int number) {
    return (void *)(intptr_t)(number * (GAME + 1) + whose);
}

static inline int site_whose(const void *site) {
    return (int)((intptr_t)site % (GAME + 1));
}

/* The start code of a feature, and of one actor. */
void start_feature(davit_scope scope, const void *site);
void start_actor(davit_scope scope, davit_actor actor, const void *site);
/* What the game acquires in any host, and keeps. */
void start_game(davit_scope scope);

/* Each makes a move of play. `user` is a site. */
void play_timer(davit_scope scope, void *user);
void play_tick(const davit_batch *batch);
void play_filter(davit_scope scope, const davit_event *event, davit_event_editor *editor,
                 void *user);
void play_event(davit_scope scope, const davit_event *event, void *user);

#endif
