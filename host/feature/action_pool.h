/* The actions that are running, from which each new one takes the first that it can follow. */
#ifndef DAVIT_FEATURE_ACTION_POOL_H
#define DAVIT_FEATURE_ACTION_POOL_H

#include "feature/bind.h"

/* Zeroed, but for the first two. */
struct action_pool {
    struct base *base;
    bool by_params; /* two are alike only if their parameters are, and not just their type */
    struct map chains;
    struct arena arena;
};

/* `set` is the action set that lists it, or NULL. Of those alike, the last added is taken first. */
davit_status action_pool_add(struct action_pool *pool, const struct binding *binding,
                             const char *set, void *item);
/* The item of one that is alike, or NULL. */
void *action_pool_take(struct action_pool *pool, const struct binding *binding, const char *set);
void action_pool_free(struct action_pool *pool);

#endif
