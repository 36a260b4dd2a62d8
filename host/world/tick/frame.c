/* A world's frames and its clock. */
#include "base/names.h"
#include "scope/billing.h"
#include "world/event.h"
#include "world/tick/batch.h"
#include "world/tick/timer.h"

enum { SPARES_A_FRAME = 8 };

static void start_ticking(struct page *page) {
    if (page->words == 1)
        page->ticking.words[0] = page->playing.words[0];
    else
        page->ticking = page->playing;
}

davit_status world_frame_begin(struct world *world, double dt) {
    TRY(seconds_to_time(world->base, "a frame's length", dt, &world->dt));
    /* Rounded up, so that three thirds of a second reach a timer of one. */
    if ((double)world->dt < dt * 1e9 - 1e-3) world->dt++;
    base_trace(world->base, true, "frame", name_text(world->base, world->name), NULL);
    if (world->needs_retry) {
        world->needs_retry = false;
        world->runtime->hooks->retry(world);
    }
    if (world->frame_begins) world->frame_begins(world);
    world->in_frame = true;
    world->next_group = 0;
    world->frame++;
    world->now += world->dt;
    VEC_EACH(table, &world->tables) {
        VEC_EACH(page, &(*table)->pages) {
            if (*page) start_ticking(*page);
        }
    }
    ticks_schedule(world);
    events_deliver(world);
    timers_fire(world);
    return DAVIT_OK;
}

static void run_tick(struct world *world, struct tick *tick, uint64_t elapsed) {
    struct tick_pass pass;
    tick_pass_begin(&pass, tick, elapsed);
    struct bill bill = bill_open(world->base, tick->origin, "tick", tick->name);
    dispatch_enter(world->ledger, "tick", tick->name);
    if (tick->flags & DAVIT_TICK_PARALLEL)
        tick_pass_run_parallel(&pass);
    else
        tick_pass_run(&pass);
    dispatch_leave(world->ledger);
    bill_close(world->base, bill);
}

static void run_group(struct world *world, uint32_t group) {
    for (uint32_t i = group ? world->group_ends[group - 1] : 0; i < world->group_ends[group]; i++) {
        const struct tick_entry *entry =
            (struct tick_entry *)entry_find(world->ledger, world->tick_order.items[i]);
        struct tick *tick = entry ? entry->tick : NULL;
        if (!tick || tick_is_disabled(tick)) continue;
        tick->elapsed += world->dt;
        if (tick->elapsed < tick->interval) continue;
        uint64_t elapsed = tick->elapsed;
        tick->elapsed = 0;
        if (tick->run) run_tick(world, tick, elapsed);
    }
}

void world_frame_run(struct world *world, uint32_t end) {
    static const char *const names[TICK_GROUPS] = {"pre_physics", "start_physics", "during_physics",
                                                   "end_physics", "post_physics",  "post_update"};
    while (world->next_group < end && world->next_group < TICK_GROUPS) {
        uint32_t group = world->next_group++;
        base_trace(world->base, true, "group", names[group], NULL);
        run_group(world, group);
        base_trace(world->base, false, "group", names[group], NULL);
    }
}

void world_frame_end(struct world *world) {
    world_frame_run(world, TICK_GROUPS);
    world->in_frame = false;
    if (world->frame_ends) world->frame_ends(world);
    VEC_EACH(table, &world->tables) table_trim(*table, 1);

    spares_trim(world->base, &world->runtime->directory.spares, SPARES_A_FRAME);
    base_trace(world->base, false, "frame", name_text(world->base, world->name), NULL);
}
