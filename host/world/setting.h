/* A world's named numbers, with their overrides, votes and watchers. */
#ifndef DAVIT_WORLD_SETTING_H
#define DAVIT_WORLD_SETTING_H

#include "world/component/override.h"

davit_status override_setting(struct scope *scope, davit_name name, const davit_override_desc *desc,
                              davit_entry *handle);
davit_status setting_vote(struct scope *scope, davit_name name, davit_entry *handle);
double setting_get(const struct world *world, davit_name name, double base);
davit_status setting_set(struct world *world, davit_name name, double base);
davit_status setting_watch(struct scope *scope, davit_name name, davit_callback changed, void *user,
                           davit_entry *handle);

struct setting_state {
    davit_name name;
    const double *base; /* NULL if each reader brings its own */
    double values[2];   /* for a reader that brings 0, and 1; it is linear, so these say all */
};

/* Those that have a base or an override, in no order. */
void settings_visit(const struct world *world,
                    void (*visit)(void *user, const struct setting_state *state), void *user);
void settings_free(struct world *world);

/* Works out again all that is overridden from within `scope`, whose rank has changed. */
void overrides_rerank(struct scope *scope);

#endif
