/* The names of a world's ticks, and which ticks a name means to whoever uses it.
 *
 * "feature:name" means that feature's. A bare name means the user's own; if it has none, those of
 * what it requires; and if they have none, all. That is asked of the ticks that are there now, so
 * the order in which they came does not matter. */
#ifndef DAVIT_WORLD_TICK_NAME_H
#define DAVIT_WORLD_TICK_NAME_H

#include "base/order.h"
#include "world/world.h"

/* Where a group is asked for, TICK_GROUPS stands for all. */
enum { TICK_GROUPS = DAVIT_POST_UPDATE + 1 };

/* A step in the order of a group. Each name has two, so that many ticks can follow many without a
 * step for each pair. */
enum tick_step {
    STEP_TICK,  /* waits for the starts of its own names, and the ends of those that it is after */
    STEP_START, /* of a name: waits for the ticks that are before it */
    STEP_END    /* of a name: waits for its ticks */
};

struct tick_node {
    struct order_node in_order;
    const struct tick_reference *followed; /* how far a walk over what it waits for has come */
    uint32_t level; /* of a tick, how long a chain leads to it; of a name, one more than the highest
                       of the ticks that it waits for */
    enum tick_step step;
};

/* It lasts as long as its world. */
struct tick_name {
    struct tick_node end, start;
    davit_name name;
    struct link ticks;     /* of a qualified name */
    struct link qualified; /* of a bare name: those of its qualified names that have ticks */
    struct map by_feature; /* of a bare name: all its qualified names */
    struct link in_bare;
    uint64_t serial; /* the order in `qualified` */
    struct tick_name *bare;
    const struct contributor *feature; /* of the newest of `ticks`, while there are any */
    uint32_t counts[TICK_GROUPS + 1];  /* of `ticks` */
    struct link uses;                  /* struct tick_reference, but for... */
    struct link leaders;               /* ...those of the ticks that are before it */
    int32_t disablers;
    struct link in_unknown;
    bool is_known; /* a tick has had it, or a warning has said that none has */
};

enum tick_use { USE_DISABLE, USE_AFTER, USE_BEFORE };

/* A name as somebody uses it. */
struct tick_reference {
    struct tick_name *name;
    struct tick_name *own; /* the user's qualified name for it, if it is bare */
    const struct origin *user;
    struct link in_name;
    enum tick_use use;
    union {
        struct tick *tick;            /* that is after or before it */
        struct tick_name *counted_in; /* of a disable; NULL if in those of what its user requires */
    };
};

/* The bare name, and the one that `origin` qualifies. */
davit_status tick_names_make(const struct origin *origin, davit_name name, struct tick_name **bare,
                             struct tick_name **own);
void tick_names_free(struct world *world);

/* Needs memory, but changes nothing that can be seen until it is put to use. */
davit_status tick_reference_make(const struct origin *user, davit_name name, enum tick_use use,
                                 struct tick_reference *reference);
void tick_reference_use(struct tick_reference *reference);
/* The names whose ticks it means in a group: the next after `previous`, or with NULL the first. */
struct tick_name *tick_reference_next(const struct tick_reference *reference, uint32_t group,
                                      const struct tick_name *previous);

davit_status tick_disable(struct scope *scope, davit_name name, davit_entry *handle);
/* Works out again what each disabled name means, after ticks have come or gone. */
void tick_disablers_apply(const struct world *world);

/* A tick has the qualified name. That counts for good only if its change commits. */
davit_status tick_name_learn(struct world *world, struct tick_name *name);
/* Has the next frame look at whether the name needs a warning. */
void tick_name_doubt(struct world *world, struct tick_name *name);
/* Warns, once for each, of names that are in use and that no tick has had. */
void tick_names_warn(struct world *world);

#endif
