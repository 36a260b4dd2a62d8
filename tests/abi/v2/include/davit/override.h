/* Scoped changes to a component's field or to a world setting, and settings themselves. The value
 * is the winning set, or else the base, plus the adds, times the multipliers, whatever order they
 * come and go in. */
#ifndef DAVIT_OVERRIDE_H
#define DAVIT_OVERRIDE_H

#include "name.h"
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
    /* In place of `actor`: each of this class or a subclass, present or future, from pre_initialize
     * on and while it has the component. */
    const char *class_name;
};

/* Applies at once. One on an actor also ends with the component. A raw write to an overridden field
 * is lost. */
static inline davit_status davit_override_add(davit_scope scope, davit_override_desc desc,
                                              davit_entry *entry) {
    desc.size = sizeof desc;
    return scope.table->override_add(scope, &desc, entry);
}

struct davit_setting_desc {
    uint32_t size;
    davit_kind kind; /* a number, BOOL, TEXT or NAME */
    const char *name;
    const char *description;
    davit_value initial;        /* else zero or the nearest to it, no text, or the first choice */
    davit_value min, max;       /* of a number; each is optional */
    const char *const *choices; /* of a NAME, ending with NULL; otherwise any will do */
};

/* Declares a setting in each world that the feature is in. Call it from on_register or, in a game
 * and for all its worlds, with davit_host_scope(). Declarations in one world have to agree. */
static inline davit_status davit_setting_define(davit_scope scope, davit_setting_desc desc) {
    desc.size = sizeof desc;
    return scope.table->setting_define(scope, &desc);
}

/* A setting is a named value of a world. This reads a number, or a bool as 0 or 1. `base` stands in
 * while it has not been set, declared, or given a value by the experience, and for a text. */
static inline double davit_setting_get(davit_scope scope, const char *setting, double base) {
    return scope.table->setting_get(scope, setting, base);
}

/* Sets the base for good, which suits the game. A feature uses an override. A value that does not
 * fit the setting's declaration is refused. */
static inline davit_status davit_setting_set(davit_scope scope, const char *setting, double base) {
    return scope.table->setting_set(scope, setting, base);
}

/* Reads a setting of any kind, overrides included. DAVIT_ABSENT if it has no declaration and no
 * value. A text lasts until the outermost callback returns; outside callbacks, until the next call
 * that runs a frame or a change, or takes values for fields or settings. */
static inline davit_status davit_setting_read(davit_scope scope, const char *setting,
                                              davit_value *value) {
    return scope.table->setting_read(scope, setting, value);
}

/* Reads a text or a name in that way. Anything else gives `fallback`. */
static inline const char *davit_setting_text(davit_scope scope, const char *setting,
                                             const char *fallback) {
    davit_value value;
    if (davit_setting_read(scope, setting, &value) != DAVIT_OK) return fallback;
    if (value.kind == DAVIT_KIND_NAME) return davit_name_text(scope, value.as.name);
    return value.kind == DAVIT_KIND_TEXT ? value.as.text : fallback;
}

/* As davit_setting_set(), for any kind. A TEXT may also spell a number or a bool, so what a player
 * has typed can be passed on as it is. */
static inline davit_status davit_setting_write(davit_scope scope, const char *setting,
                                               davit_value value) {
    return scope.table->setting_write(scope, setting, &value);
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
