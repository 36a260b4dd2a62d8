/* What the callbacks of a class or a component type are told.
 *
 * Spawned: construct, components created, pre_register, components registered, post_register,
 * post_created, on_construction, pre_initialize, components initialized, components activated,
 * post_initialize, components' begin_play, begin_play.
 * Placed in a level: post_load (the actor's, then its components') follows construct, in place
 * of created and post_created.
 * Ending: end_play; handlers detach; each component's end_play, deactivated, uninitialized,
 * unregistered and destroyed; destroyed. Only stages that were reached are undone.
 *
 * Base classes start first and end last. From construct, a call may not reach another actor. */
#ifndef DAVIT_LIFECYCLE_H
#define DAVIT_LIFECYCLE_H

#include "table.h"

typedef enum davit_end_reason {
    DAVIT_END_NONE,
    DAVIT_END_DESTROYED,          /* by a call, or with its owner */
    DAVIT_END_LEVEL_TRANSITION,   /* the world travelled to another level */
    DAVIT_END_PREVIEW_ENDED,      /* a preview world was destroyed */
    DAVIT_END_REMOVED_FROM_WORLD, /* its level was streamed out */
    DAVIT_END_QUIT,               /* the world was destroyed */
    DAVIT_END_FEATURE_REMOVED,    /* its feature or its request left */
    DAVIT_END_RELOADED            /* its code is being replaced */
} davit_end_reason;

typedef struct davit_lifecycle {
    uint32_t size;
    davit_end_reason reason; /* why it ends; RELOADED also when it starts again after a reload */
    davit_scope scope;       /* the component's scope, or the feature's scope for the actor */
    davit_actor actor;
    void *component;   /* NULL for a class */
    void *user;        /* from the desc */
    void *state;       /* as davit_world_state() */
    davit_field field; /* for `changed` */

    /* With DAVIT_COMPONENT_BATCHED, `component` is an array of `count`, one for each of `actors`,
     * and `scope` is the feature's. What a call for several destroys or releases waits until it
     * returns, as in a locked world. Without the flag, these two are zero. */
    const davit_actor *actors;
    size_t count;
} davit_lifecycle;

typedef void (*davit_lifecycle_callback)(const davit_lifecycle *event);

#endif
