/* Timers run on the world's clock, and fire when a frame starts: earliest, then oldest, first. */
#ifndef DAVIT_TIMER_H
#define DAVIT_TIMER_H

#include "table.h"

struct davit_timer_desc {
    uint32_t size;
    uint32_t reserved;
    double delay;  /* seconds until it first fires; never in the frame that started it */
    double period; /* seconds between later firings, at most one a frame; 0 to fire once */
    davit_callback fire;
    void *user;
};

/* Starts a timer. One that fires once has left the ledger by the time that it does. */
static inline davit_status davit_timer_start(davit_scope scope, davit_timer_desc desc,
                                             davit_entry *entry) {
    desc.size = sizeof desc;
    return scope.table->timer_start(scope, &desc, entry);
}

#endif
