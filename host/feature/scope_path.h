/* Names for scopes that mean the same in another process, or in another version of a feature. A
 * scope's path is a step for each scope that leads to it from its world. */
#ifndef DAVIT_FEATURE_SCOPE_PATH_H
#define DAVIT_FEATURE_SCOPE_PATH_H

#include "world/world.h"

/* Saves hold these numbers. */
enum scope_sort {
    SCOPE_UNNAMED, /* one that holds nothing to be saved */
    SCOPE_FEATURE,
    SCOPE_LISTED, /* an action of the experience, which holds a SCOPE_ACTION */
    SCOPE_ACTION,
    SCOPE_HANDLER,
    SCOPE_ATTACHMENT,
    SCOPE_ACTOR,
    SCOPE_COMPONENT,
    SCOPE_CHILD,
    SCOPE_LINK,
    SCOPE_LEVEL,
    SCOPE_TAGS,
    SCOPE_OBSERVER,
    SCOPE_OBSERVATION,
    SCOPE_JOINT,  /* within a feature; it holds a SCOPE_ACTION, unless a call asked for it */
    SCOPE_CLIENT, /* from a connection handler */
    SCOPE_SORTS
};

struct scope_step {
    enum scope_sort sort;
    davit_name label;
    davit_name about;      /* a qualified class or type, which a later version may rename */
    uint32_t likeness;     /* a hash of an action's parameters, or of the name of a level's file */
    uint32_t ordinal;      /* how many of its older siblings have the same step */
    davit_actor actors[2]; /* that it ends with */
};

/* With an `ordinal` of 0. */
struct scope_step scope_step_of(const struct scope *scope);
struct binding;
struct scope_step scope_step_of_action(const struct base *base, enum scope_sort sort,
                                       const struct binding *binding);
/* Equal for equal steps from equal parents, but for the label of a level. Never 0. */
uint64_t scope_step_hash(const struct scope_step *step, uint64_t parent);
/* Sets the ordinal of a step from `parent`, and counts it in `counts`. */
davit_status scope_step_count(struct base *base, struct map *counts, const struct scope *parent,
                              struct scope_step *step);

#endif
