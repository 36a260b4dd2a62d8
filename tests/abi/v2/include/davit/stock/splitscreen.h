/* The feature `splitscreen`: local players each get a view, unless anyone votes against that. */
#ifndef DAVIT_STOCK_SPLITSCREEN_H
#define DAVIT_STOCK_SPLITSCREEN_H

#include "common.h"

/* The setting that counts the votes, for davit_setting_watch(). */
#define DAVIT_SPLITSCREEN_VOTES "splitscreen_disabled"

typedef struct davit_splitscreen_functions {
    davit_status (*disable)(void *instance, davit_scope scope);
    davit_status (*views)(void *instance, uint32_t players, uint32_t *views);
} davit_splitscreen_functions;

/* Votes against split screen while the scope is open. One scope has one vote. */
static inline davit_status davit_splitscreen_disable(davit_scope scope) {
    DAVIT_SERVICE_CALL(scope, "splitscreen", davit_splitscreen_functions, disable, scope);
}

/* How many views a renderer should draw for this many local players. */
static inline davit_status davit_splitscreen_views(davit_scope scope, uint32_t players,
                                                   uint32_t *views) {
    *views = 0;
    DAVIT_SERVICE_CALL(scope, "splitscreen", davit_splitscreen_functions, views, players, views);
}

#endif
