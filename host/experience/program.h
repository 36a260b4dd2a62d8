/* What one world is running: its experience, and those who listen for it to load. */
#ifndef DAVIT_EXPERIENCE_PROGRAM_H
#define DAVIT_EXPERIENCE_PROGRAM_H

#include "experience/experience.h"
#include "feature/roster.h"

/* What an experience comes to in one world. */
struct lineup {
    VEC(davit_name) features;   /* that it holds itself */
    VEC(struct unit *) actions; /* their presences keep them alive */
    davit_class default_pawn;
};

struct program {
    struct experience *experience; /* NULL for none */
    struct lineup lineup;
    davit_experience_state state;
    double progress;
    struct fault failure; /* of the latest switch */
    bool is_changing;

    uint64_t loads;
    struct link listeners; /* in the order that they are called */
};

davit_status program_create(struct world *world);
/* After the world's scope has closed. */
void program_free(struct world *world);
void lineup_free(struct base *base, struct lineup *lineup);

/* Moves to the roster's `leaving` what neither the experience nor a holder wants. */
void program_sweep(struct world *world);

davit_status program_listen(struct scope *scope, int32_t priority, davit_callback loaded,
                            void *user, davit_entry *handle);
/* Calls the listeners that have not heard of the present load. */
void program_announce(struct world *world);

davit_experience_info program_describe(const struct world *world);
/* The error for one who lets go of a feature without holding it. */
davit_status program_refuse_release(const struct world *world, const char *feature);

/* plugins/ beside the running experience, or NULL. `world` may be NULL. */
const char *program_plugins(const struct world *world);

#endif
