/* The names of a world's ticks. "feature:name" means the ticks of that name that one feature has,
 * and a bare name those of all. */
#ifndef DAVIT_WORLD_TICK_NAME_H
#define DAVIT_WORLD_TICK_NAME_H

#include "base/order.h"
#include "world/world.h"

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
    struct link in_bare;
    struct tick_name *bare;
    struct link uses;    /* struct tick_reference, but for... */
    struct link leaders; /* ...those of the ticks that are before it */
    int32_t disablers;
    struct link in_unknown;
    bool is_known; /* a tick has had it, or a warning has said that none has */
};

enum tick_use { USE_DISABLE, USE_AFTER, USE_BEFORE };

/* A name as somebody uses it. */
struct tick_reference {
    struct tick_name *name;
    const struct origin *user;
    struct link in_name;
    enum tick_use use;
    struct tick *tick; /* that is after or before it; NULL for a disable */
};

/* The bare name, and the one that `origin` qualifies. */
davit_status tick_names_make(const struct origin *origin, davit_name name, struct tick_name **bare,
                             struct tick_name **own);
void tick_names_free(struct world *world);

/* Needs memory, but changes nothing that can be seen until it is put to use. */
davit_status tick_reference_make(const struct origin *user, davit_name name, enum tick_use use,
                                 struct tick_reference *reference);
void tick_reference_use(struct tick_reference *reference);

davit_status tick_disable(struct scope *scope, davit_name name, davit_entry *handle);

/* A tick has the qualified name. That counts for good only if its change commits. */
davit_status tick_name_learn(struct world *world, struct tick_name *name);
/* Has the next frame look at whether the name needs a warning. */
void tick_name_doubt(struct world *world, struct tick_name *name);
/* Warns, once for each, of names that are in use and that no tick has had. */
void tick_names_warn(struct world *world);

#endif
