/* What one world is running: its experience, and those who listen for it to load. */
#ifndef DAVIT_EXPERIENCE_RUNNING_H
#define DAVIT_EXPERIENCE_RUNNING_H

#include "experience/experience.h"
#include "feature/active_set.h"

/* What an experience comes to in one world. */
struct experience_contents {
    VEC(davit_name) features;     /* that it holds itself */
    VEC(struct module *) actions; /* their instances keep them alive */
    davit_class default_pawn;
    struct map awaited; /* by name: what its actions have in "with", whether or not they run */
    bool is_doubted;    /* one of those did not run only because a partner was expected to leave */
};

struct running_experience {
    struct experience *experience; /* NULL for none */
    struct experience_contents contents;
    davit_experience_state state;
    double progress;
    struct fault failure; /* of the latest switch */
    bool is_changing;

    uint64_t loads;
    struct link listeners[3]; /* by priority, from high to low */
    bool has_news;            /* some have yet to hear of the present load */
    struct link switches;     /* the changes that wait to switch it */
};

davit_status running_create(struct world *world);
/* After the world's scope has closed. */
void running_free(struct world *world);
void contents_free(struct base *base, struct experience_contents *contents);

/* Whether the experience lists a feature, which may be suspended. */
bool running_lists(const struct world *world, davit_name feature);
/* Tells the active set that `contents` has changed, and what it was. */
void running_relist(struct world *world, const struct experience_contents *before);
/* Moves to the active set's `leaving` what neither the experience nor a holder wants, and what has
 * been dismissed. */
void running_sweep(struct world *world);

davit_status running_listen(struct scope *scope, int32_t priority, davit_callback loaded,
                            void *user, davit_entry *handle);
/* Calls the listeners that have not heard of the present load. */
void running_announce(struct world *world);

davit_experience_info running_describe(const struct world *world);
/* The error for one who lets go of a feature without holding it. */
davit_status running_refuse_release(const struct world *world, const char *feature);

/* `experience` may be NULL. */
static inline struct nearby experience_nearby(const struct experience *experience) {
    return experience ? (struct nearby){experience->home, experience->plugins} : (struct nearby){0};
}

/* Those of the running experience. `world` may be NULL. */
struct nearby running_nearby(const struct world *world);

#endif
