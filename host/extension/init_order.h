/* A world's ordered list of init states. */
#ifndef DAVIT_EXTENSION_INIT_ORDER_H
#define DAVIT_EXTENSION_INIT_ORDER_H

#include "world/storage/table.h"

/* A state keeps its place after its last holder has gone, so parts and waits may point at it. */
struct init_state {
    davit_name name;
    const struct init_state *after; /* NULL if it is built in */
    uint32_t depth;                 /* of the chain of `after` */
    uint32_t position;
    uint32_t number; /* in the order that they were first inserted */
    uint32_t holders;
};

struct init_states {
    VEC(struct init_state *) order;
    struct link class_listeners;
    uint32_t listener_count;
    VEC(struct init_hearer) hearers; /* of the change being told; there is room for all */
    VEC(struct init_change) untold;  /* oldest first */
    uint64_t serial;                 /* of the latest change */
    uint32_t causes;                 /* for a change made now */
    bool telling;
};

/* Makes the list, with the built-in states, on first use. */
davit_status init_states_need(struct world *world);
/* NULL unless someone holds it. */
struct init_state *init_state_find(const struct world *world, const char *text);
/* The same, with an error that names the nearest. */
davit_status init_state_need(struct world *world, const char *text, struct init_state **found);
bool init_state_is_built_in(const char *state);

davit_status init_state_insert(struct scope *scope, const char *state, const char *after,
                               davit_entry *handle);
/* After the world's scope has closed. */
void init_states_free(struct world *world);

#endif
