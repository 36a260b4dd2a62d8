/* Classes of actors: single inheritance under the built-in Actor. */
#ifndef DAVIT_CLASS_H
#define DAVIT_CLASS_H

#include "lifecycle.h"
#include "value.h"

enum { DAVIT_CLASS_REPLICATED = 1 /* its actors, and its subclasses', are mirrored to clients */ };

struct davit_class_desc {
    uint32_t size;
    uint32_t flags;
    const char *name;
    const char *extends;
    /* Its own components: davit_value_list("Type", field values). A subclass adds to them. */
    const davit_value *components;
    void *user;

    /* A reload ends the old class's part in each actor and starts the new one's, with the reason
     * RELOADED. The actor itself lives on. */
    davit_lifecycle_callback construct, post_load, pre_register, post_register, post_created;
    davit_lifecycle_callback on_construction, pre_initialize, post_initialize, begin_play;
    davit_lifecycle_callback end_play, destroyed;
};

/* Defines a class for as long as the feature is loaded. Call it from on_register or, in a game,
 * with davit_host_scope(). Its parent and its components' types must be defined already. */
static inline davit_status davit_class_define(davit_scope scope, davit_class_desc desc) {
    desc.size = sizeof desc;
    return scope.table->class_define(scope, &desc);
}

/* Finds "Class" or "feature:Class": the feature's own, or one from a feature that it requires. */
static inline davit_status davit_class_find(davit_scope scope, const char *name,
                                            davit_class *found) {
    return scope.table->class_find(scope, name, found);
}

#endif
