/* The units in one world, and who holds them there.
 *
 * Nothing is counted. A unit stays if it can be reached from the experience or from a hold, so two
 * features that hold each other still leave. */
#ifndef DAVIT_FEATURE_ROSTER_H
#define DAVIT_FEATURE_ROSTER_H

#include "feature/presence.h"

struct roster {
    struct features *features;
    struct link present; /* in the order that they entered */
    struct link leaving; /* in the order that they are to leave */
    struct link holds;
    bool needs_sweep; /* a hold has ended */
};

struct hold {
    struct entry entry;
    struct roster *roster;
    davit_name feature;
};

davit_status roster_create(struct world *world, struct features *features);
/* After the world's scope has closed. */
void roster_free(struct world *world);

/* The presence of the loaded feature of that name, or NULL. */
struct presence *roster_find(const struct world *world, davit_name feature);

/* The scope's hold on a feature, or NULL if it has none or has let go. */
struct hold *hold_find(const struct scope *scope, davit_name feature);
davit_status hold_add(struct scope *scope, davit_name feature, struct hold **hold);
/* Adds to the latest error those who hold the feature, other than the experience. False for none.
 */
bool roster_name_holders(const struct world *world, davit_name feature, bool has_others);

/* Marks a presence, and what it requires, to stay. NULL is fine. */
void roster_keep(struct presence *presence);
/* Moves to `leaving` what neither a mark nor a hold keeps. It needs no memory. */
void roster_sweep(struct world *world);
/* Moves to `leaving` what has not been committed. */
void roster_abandon(struct world *world);

/* How many features are active, and if they fit, their names in order. */
size_t roster_list(const struct world *world, const char **names, size_t capacity);

#endif
