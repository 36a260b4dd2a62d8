/* Timers, on the world's clock. */
#ifndef DAVIT_WORLD_TICK_TIMER_H
#define DAVIT_WORLD_TICK_TIMER_H

#include "world/world.h"

struct timer {
    struct entry entry;
    struct world *world;
    uint64_t due, period, serial, scope_id;
    davit_callback fire;
    void *user;
    uint32_t place; /* in the heap */
};

extern const struct entry_kind timer_kind;

davit_status timer_start(struct scope *scope, const davit_timer_desc *desc, davit_entry *handle);
/* Fires those that are due. */
void timers_fire(struct world *world);

#endif
