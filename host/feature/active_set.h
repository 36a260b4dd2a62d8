/* The modules in one world, and who holds them there.
 *
 * Nothing is counted. A module stays if it can be reached from the experience or from a hold, so
 * two features that hold each other still leave. */
#ifndef DAVIT_FEATURE_ACTIVE_SET_H
#define DAVIT_FEATURE_ACTIVE_SET_H

#include "feature/module_instance.h"

struct active_set {
    struct features *features;
    struct link present; /* in the order that they entered */
    struct link leaving; /* in the order that they are to leave */
    struct link holds;
    bool needs_sweep; /* a hold has ended */
};

struct hold {
    struct entry entry;
    struct active_set *active_set;
    davit_name feature;
};

davit_status active_set_create(struct world *world, struct features *features);
/* After the world's scope has closed. */
void active_set_free(struct world *world);

/* The instance of the loaded feature of that name, or NULL. */
struct module_instance *active_set_find(const struct world *world, davit_name feature);

/* The scope's hold on a feature, or NULL if it has none or has let go. */
struct hold *hold_find(const struct scope *scope, davit_name feature);
davit_status hold_add(struct scope *scope, davit_name feature, struct hold **hold);
/* Adds to the latest error those who hold the feature, other than the experience. False for none.
 */
bool active_set_name_holders(const struct world *world, davit_name feature, bool has_others);

/* Marks an instance, and what it requires, to stay. NULL is fine. */
void active_set_keep(struct module_instance *instance);
/* Moves to `leaving` what neither a mark nor a hold keeps. It needs no memory. */
void active_set_sweep(struct world *world);
/* Moves to `leaving` what has not been committed. */
void active_set_abandon(struct world *world);

/* How many features are active, and if they fit, their names in order. */
size_t active_set_list(const struct world *world, const char **names, size_t capacity);

#endif
