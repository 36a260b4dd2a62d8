/* Ticks: which there are, their order, and running them over runs of rows. */
#ifndef DAVIT_WORLD_TICK_TICK_H
#define DAVIT_WORLD_TICK_TICK_H

#include "base/order.h"
#include "world/storage/table.h"

struct tick {
    struct entry *entry;
    struct origin *origin;
    uint64_t scope_id;
    davit_name name, after;
    davit_tick_group group;
    uint32_t level; /* how long a chain of `after` leads to it */
    struct order_node in_order;
    struct tick *namesake; /* the next older one of its name */
    uint64_t serial;
    uint64_t interval, elapsed;
    const struct symbol *types[DAVIT_TICK_COLUMNS];
    uint32_t type_count;
    const struct type *of_type; /* if it is a type's own */
    void (*run)(const davit_batch *batch);
    void *user;
};

struct tick_entry {
    struct entry entry;
    struct tick *tick;
};

extern const struct entry_kind tick_kind;

davit_status tick_add(struct scope *scope, const davit_tick_desc *desc, davit_entry *handle);
/* Gives the ticks of a contributor's types their places in the order of its world, so that the
 * order does not depend on which components there have been. */
davit_status ticks_place_types(struct origin *origin);
/* Lets a type's own tick run, now that it has a column there. */
davit_status tick_start_for_type(struct origin *origin, const struct type *type);
davit_status tick_disable(struct scope *scope, davit_name name, davit_entry *handle);
bool tick_is_disabled(const struct world *world, const struct tick *tick);

/* Fixes the order for the frame that is starting. Needs no memory. */
void ticks_schedule(struct world *world);
void ticks_run(struct world *world, davit_tick_group group);

#endif
