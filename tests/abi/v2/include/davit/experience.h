/* A world's experience. Changes are asked for here, and made as feature.h describes. */
#ifndef DAVIT_EXPERIENCE_H
#define DAVIT_EXPERIENCE_H

#include "table.h"

typedef enum davit_experience_state {
    DAVIT_EXPERIENCE_UNLOADED,
    DAVIT_EXPERIENCE_LOADING,
    DAVIT_EXPERIENCE_LOADING_FEATURES,
    DAVIT_EXPERIENCE_EXECUTING_ACTIONS,
    DAVIT_EXPERIENCE_LOADED,
    DAVIT_EXPERIENCE_DEACTIVATING,
    DAVIT_EXPERIENCE_FAILED /* and none is running: with one to go back to, it is LOADED again */
} davit_experience_state;

typedef enum davit_priority {
    DAVIT_PRIORITY_LOW = -1,
    DAVIT_PRIORITY_NORMAL,
    DAVIT_PRIORITY_HIGH
} davit_priority;

/* Switches to an experience, by path or by name; with NULL, to none. What both share is not
 * touched, and if the new one fails the old one never stops. */
static inline davit_status davit_experience_switch(davit_scope scope, const char *experience) {
    return scope.table->experience_switch(scope, experience);
}

/* Reads the running experience and its action sets again, and switches to what they now say. */
static inline davit_status davit_experience_reload(davit_scope scope) {
    return scope.table->experience_reload(scope);
}

/* Cancels this world's switches that have not committed; DAVIT_ABSENT if there are none. From the
 * hook of a change that is not among them, it waits for that change's commit. */
static inline davit_status davit_experience_cancel(davit_scope scope) {
    return scope.table->experience_cancel(scope);
}

/* The texts last until the next change. */
struct davit_experience_info {
    uint32_t size;
    davit_experience_state state;
    const char *name, *description, *path; /* of the running experience, or NULL */
    davit_class default_pawn;
    double progress;   /* of a switch under way, from 0 to 1 */
    const char *error; /* why the latest switch failed, or NULL */
};

/* Describes the experience of the scope's world. */
static inline davit_status davit_experience_describe(davit_scope scope,
                                                     davit_experience_info *info) {
    info->size = sizeof *info;
    return scope.table->experience_describe(scope, info);
}

/* Calls back once for each load, by priority and then in the order added. If one is loaded, it is
 * called at once or, during a change, when that has ended. */
static inline davit_status davit_experience_listen(davit_scope scope, davit_priority priority,
                                                   davit_callback loaded, void *user,
                                                   davit_entry *entry) {
    return scope.table->experience_listen(scope, priority, loaded, user, entry);
}

#endif
