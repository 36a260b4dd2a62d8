/* A world's frames and its clock. */
#include "base/names.h"
#include "world/event.h"
#include "world/tick/tick.h"
#include "world/tick/timer.h"

enum { SPARES_A_FRAME = 8 };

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
            if (*page) (*page)->ticking = (*page)->playing;
        }
    }
    ticks_schedule(world);
    events_deliver(world);
    timers_fire(world);
    return DAVIT_OK;
}

void world_frame_run(struct world *world, uint32_t end) {
    static const char *const names[TICK_GROUPS] = {"pre_physics", "start_physics", "during_physics",
                                                   "end_physics", "post_physics",  "post_update"};
    while (world->next_group < end && world->next_group < TICK_GROUPS) {
        uint32_t group = world->next_group++;
        base_trace(world->base, true, "group", names[group], NULL);
        ticks_run(world, group);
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
