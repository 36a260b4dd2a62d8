#include "world/tick/timer.h"
#include "scope/billing.h"
#include "scope/start.h"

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
    const struct timer *timer = (struct timer *)entry;
    if (timer->stamp) scope_note_loss(ledger, entry->scope, ENTRY_LOST_TIMER);
    struct timer *last = timer->world->timers.items[--timer->world->timers.count];
    if (last != timer) sift(timer->world, last, timer->place);
}

static davit_status add(struct scope *scope, struct timer made, uint64_t left,
                        davit_entry *handle) {
    struct world *world = made.world = scope->origin->world;
    TRY(VEC_RESERVE(world->base, &world->timers, world->timers.count + 1));
    struct timer *timer;
    TRY(ENTRY_ADD(world->ledger, scope, &timer_kind, &timer));
    made.entry = timer->entry;
    made.scope_id = scope->entry.id;
    made.place = world->timers.count++;
    *timer = made;
    timer_reset(timer, left);
    entry_give(&timer->entry, handle);
    return DAVIT_OK;
}

static davit_status copy_timer(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct timer *timer = (const struct timer *)entry;
    return add(to, *timer, timer_left(timer), copy);
}

const struct entry_kind timer_kind = {.name = "timer", .undo = cancel, .copy = copy_timer};

/* One that starts itself again as it fires stays the same timer, for a load. */
static davit_status stamp_timer(const struct scope *scope, struct timer *timer) {
    struct world *world = scope->origin->world;
    struct timer *fired = world->fired;
    if (world->ledger->start.flags)
        return start_stamp(world->ledger, scope, 0, DAVIT_NO_ACTOR, &timer->stamp);
    if (fired && fired->scope_id == scope->entry.id && fired->fire == timer->fire) {
        timer->stamp = fired->stamp;
        fired->stamp = 0;
    }
    return DAVIT_OK;
}

davit_status timer_start(struct scope *scope, const davit_timer_desc *desc, davit_entry *handle) {
    struct base *base = scope->origin->world->base;
    struct timer timer = {.fire = desc->fire, .user = desc->user};
    uint64_t delay;
    TRY(seconds_to_time(base, "a timer's delay", desc->delay, &delay));
    TRY(seconds_to_time(base, "a timer's period", desc->period, &timer.period));
    if (!timer.period && desc->period != 0) timer.period = 1;
    TRY(stamp_timer(scope, &timer));
    return add(scope, timer, delay, handle);
}

void timer_reset(struct timer *timer, uint64_t left) {
    timer->due = timer->world->now + (left ? left : 1);
    timer->serial = ++timer->world->runtime->serial;
    sift(timer->world, timer, timer->place);
}

void timers_fire(struct world *world) {
    struct ledger *ledger = world->ledger;
    while (world->timers.count && world->timers.items[0]->due <= world->now) {
        struct timer *timer = world->timers.items[0];
        struct timer fired = *timer;
        struct bill bill =
            bill_open(world->base, timer->entry.scope->origin, "timer", (davit_name){0});
        WITNESS_RUN(world->base, timer->fire);
        dispatch_enter(ledger, "timer", (davit_name){0});
        if (timer->period) {
            timer->due = timer->due + timer->period > world->now ? timer->due + timer->period
                                                                 : world->now + 1;
            timer->entry.flags |= ENTRY_USED;
            sift(world, timer, 0);
        } else {
            entry_release(ledger, &timer->entry);
            world->fired = &fired;
        }
        if (!(fired.entry.flags & ENTRY_HELD))
            fired.fire((davit_scope){&ledger->calls.table, fired.scope_id}, fired.user);
        world->fired = NULL;
        dispatch_leave(ledger);
        bill_close(world->base, bill);
    }
}
