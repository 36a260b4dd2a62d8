/* Scoped changes to a component's field or to a world setting. The value is the winning set, or
 * else the base, plus the adds, times the multipliers, whatever order they come and go in. */
#ifndef DAVIT_OVERRIDE_H
#define DAVIT_OVERRIDE_H

#include "value.h"

typedef enum davit_override_op {
    DAVIT_OVERRIDE_SET,
    DAVIT_OVERRIDE_ADD,     /* numbers and vectors; an integer result is rounded and clamped */
    DAVIT_OVERRIDE_MULTIPLY /* likewise; a vector by a vector or by one number */
} davit_override_op;

/* Sets rank as component requests do. One made in a class handler's attachment counts as being on
 * that class, and any other as being on the actor. */
struct davit_override_desc {
    uint32_t size;
    davit_override_op op;
    davit_actor actor;
    davit_field field;
    const char *setting; /* in place of `actor` and `field` */
    davit_value value;
    int32_t priority;
    uint32_t reserved;
};

/* Applies at once, and also ends with the component. A raw write to an overridden field is lost. */
static inline davit_status davit_override_add(davit_scope scope, davit_override_desc desc,
                                              davit_entry *entry) {
    desc.size = sizeof desc;
    return scope.table->override_add(scope, &desc, entry);
}

/* A setting is a named number of a world. `base` stands in until davit_setting_set() gives one. */
static inline double davit_setting_get(davit_scope scope, const char *setting, double base) {
    return scope.table->setting_get(scope, setting, base);
}

/* Sets the base for good, which suits the game. A feature uses an override. */
static inline davit_status davit_setting_set(davit_scope scope, const char *setting, double base) {
    return scope.table->setting_set(scope, setting, base);
}

/* Calls back whenever the setting's value has changed. */
static inline davit_status davit_setting_watch(davit_scope scope, const char *setting,
                                               davit_callback changed, void *user,
                                               davit_entry *entry) {
    return scope.table->setting_watch(scope, setting, changed, user, entry);
}

/* Adds 1 to a setting, once for each scope: a vote holds while the setting is above zero. */
static inline davit_status davit_vote_cast(davit_scope scope, const char *setting,
                                           davit_entry *entry) {
    return scope.table->vote_cast(scope, setting, entry);
}

#endif
