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
    uint32_t stamp; /* see scope/start.h */
};

extern const struct entry_kind timer_kind;

davit_status timer_start(struct scope *scope, const davit_timer_desc *desc, davit_entry *handle);

static inline uint64_t timer_left(const struct timer *timer) {
    return timer->due > timer->world->now ? timer->due - timer->world->now : 0;
}

/* Gives it another time left, and makes it the newest of those that are due then. */
void timer_reset(struct timer *timer, uint64_t left);
/* Fires those that are due. */
void timers_fire(struct world *world);

#endif
