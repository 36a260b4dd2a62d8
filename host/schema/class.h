/* Classes, and the stages that their actors go through. */
#ifndef DAVIT_SCHEMA_CLASS_H
#define DAVIT_SCHEMA_CLASS_H

#include "schema/type.h"

/* An actor's stage is the one that is running, or that ran last. */
enum stage {
    STAGE_FREE,
    STAGE_CONSTRUCT,
    STAGE_POST_LOAD,
    STAGE_CREATE_COMPONENTS,
    STAGE_PRE_REGISTER,
    STAGE_REGISTER_COMPONENTS,
    STAGE_POST_REGISTER,
    STAGE_POST_CREATED,    /* where a deferred spawn waits */
    STAGE_ON_CONSTRUCTION, /* where a delayed one waits */
    STAGE_PRE_INITIALIZE,  /* from here on it can be seen */
    STAGE_INITIALIZE_COMPONENTS,
    STAGE_ACTIVATE_COMPONENTS,
    STAGE_POST_INITIALIZE, /* where levels and clients wait */
    STAGE_PLAY_COMPONENTS,
    STAGE_BEGIN_PLAY,
    STAGE_PLAYING,
    STAGE_COUNT
};

const char *stage_name(enum stage stage);

/* For scope/start.h. A load runs post_load in place of post_created, so those count as one. */
static inline uint16_t stage_occasion(enum stage stage) {
    return (uint16_t)(stage == STAGE_POST_LOAD ? STAGE_POST_CREATED : stage);
}

struct class_component {
    struct type *type;
    davit_value *values;
};

struct class {
    struct definition definition;
    struct class *parent;
    const struct class *leap;      /* an ancestor, often a far one; see class_ancestor() */
    const struct class *furnisher; /* the nearest ancestor that has components, if any has */
    struct link subclasses, in_parent;
    uint32_t depth; /* 0 for Actor */
    bool replicated;
    bool receiver;                          /* false for the host's own helper actors */
    VEC(struct class_component) components; /* its own, without its parent's */

    davit_lifecycle_callback on[STAGE_COUNT], end_play, destroyed;
    void *user;

    /* The classes of its line that have callbacks, base first, and a bit for each stage they use.
     */
    const struct class **scripted;
    uint32_t scripted_count;
    uint32_t stages;
};

/* With `internal`, it defines a class with no parent that no name finds. */
davit_status class_define(struct registry *registry, struct scope *scope,
                          const davit_class_desc *desc, bool internal, struct class **defined);
davit_status class_find(struct registry *registry, const struct viewer *viewer, const char *name,
                        struct class **class);
/* The class itself or the ancestor that has this symbol, or NULL. */
const struct class *class_ancestor(const struct class *class, const struct symbol *symbol);

static inline bool class_is_a(const struct class *class, const struct symbol *ancestor) {
    return class_ancestor(class, ancestor);
}

/* Visits `top` and all that extend it, parents first: start with `at` as `top`. NULL at the end. */
const struct class *class_next_below(const struct class *top, const struct class *at);

#endif
