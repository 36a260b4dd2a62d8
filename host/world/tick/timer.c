#include "world/tick/timer.h"

static bool fires_before(const struct timer *a, const struct timer *b) {
    return a->due != b->due ? a->due < b->due : a->serial < b->serial;
}

static void put(struct timer **heap, uint32_t place, struct timer *timer) {
    heap[place] = timer;
    timer->place = place;
}

/* Moves a timer up or down from `place` to where it belongs. */
static void sift(struct world *world, struct timer *timer, uint32_t place) {
    struct timer **heap = world->timers.items;
    for (; place && fires_before(timer, heap[(place - 1) / 2]); place = (place - 1) / 2)
        put(heap, place, heap[(place - 1) / 2]);
    for (uint32_t child; (child = 2 * place + 1) < world->timers.count; place = child) {
        if (child + 1 < world->timers.count && fires_before(heap[child + 1], heap[child])) child++;
        if (!fires_before(heap[child], timer)) break;
        put(heap, place, heap[child]);
    }
    put(heap, place, timer);
}

static void cancel(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    const struct timer *timer = (struct timer *)entry;
    struct timer *last = timer->world->timers.items[--timer->world->timers.count];
    if (last != timer) sift(timer->world, last, timer->place);
}

const struct entry_kind timer_kind = {.name = "timer", .undo = cancel};

davit_status timer_start(struct scope *scope, const davit_timer_desc *desc, davit_entry *handle) {
    struct world *world = scope->origin->world;
    uint64_t delay;
    uint64_t period;
    TRY(seconds_to_time(world->base, "a timer's delay", desc->delay, &delay));
    TRY(seconds_to_time(world->base, "a timer's period", desc->period, &period));
    TRY(VEC_RESERVE(world->base, &world->timers, world->timers.count + 1));
    struct timer *timer;
    TRY(ENTRY_ADD(world->ledger, scope, &timer_kind, &timer));
    timer->world = world;
    timer->due = world->now + (delay ? delay : 1);
    timer->period = period || desc->period == 0 ? period : 1;
    timer->serial = ++world->runtime->serial;
    timer->scope_id = scope->entry.id;
    timer->fire = desc->fire;
    timer->user = desc->user;
    sift(world, timer, world->timers.count++);
    entry_give(&timer->entry, handle);
    return DAVIT_OK;
}

void timers_fire(struct world *world) {
    struct ledger *ledger = world->ledger;
    while (world->timers.count && world->timers.items[0]->due <= world->now) {
        struct timer *timer = world->timers.items[0];
        const struct timer fired = *timer;
        dispatch_enter(ledger, "timer", (davit_name){0});
        if (timer->period) {
            timer->due = timer->due + timer->period > world->now ? timer->due + timer->period
                                                                 : world->now + 1;
            timer->entry.flags |= ENTRY_USED;
            sift(world, timer, 0);
        } else {
            entry_release(ledger, &timer->entry);
        }
        if (!(fired.entry.flags & ENTRY_HELD))
            fired.fire((davit_scope){&ledger->calls.table, fired.scope_id}, fired.user);
        dispatch_leave(ledger);
    }
}
