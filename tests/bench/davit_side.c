/* davit's side of each comparison. The loops over actors are in the plugin, and use the SDK. */
#include "rig.h"

#include <stdlib.h>

static void *open_empty(size_t count) {
    return rig_open(count, 0);
}

static void *open_movers(size_t count) {
    struct rig *rig = rig_open(count, 0);
    rig_keep(rig, "glow");
    rig_keep(rig, "plain");
    rig_keep(rig, "boost");
    rig_spawn(rig, "Mover", 1);
    return rig;
}

static void *open_shuffled(size_t count) {
    struct rig *rig = open_movers(count);
    bench_shuffle(rig->actors, count, sizeof *rig->actors);
    return rig;
}

static void *open_holes(size_t count) {
    struct rig *rig = open_shuffled(count);
    rig->count = count / 2;
    rig_check(rig,
              rig->crowd->destroy(rig->world, rig->actors + rig->count, count - rig->count, 1));
    return rig;
}

static void *open_listeners(size_t count) {
    struct rig *rig = open_movers(1);
    rig->count = count;
    for (int i = 0; i < LISTENERS; i++)
        rig_check(rig, rig->crowd->listen(rig->world, rig->actors[0], rig->calls));
    return rig;
}

static void *open_glowing(size_t count) {
    struct rig *rig = rig_open(count, 0);
    rig_activate(rig, "glow");
    return rig;
}

static struct sample activate(void *state) {
    struct rig *rig = state;
    uint64_t started = watch_start();
    rig_activate(rig, "glow");
    double time = watch_stop(started, rig->count);
    struct sample sample = {time, rig_calls(rig)};
    rig_deactivate(rig, "glow");
    rig_calls(rig);
    return sample;
}

static struct sample deactivate(void *state) {
    struct rig *rig = state;
    rig_activate(rig, "glow");
    rig_calls(rig);
    uint64_t started = watch_start();
    rig_deactivate(rig, "glow");
    double time = watch_stop(started, rig->count);
    return (struct sample){time, rig_calls(rig)};
}

static struct sample fill(void *state) {
    struct rig *rig = state;
    uint64_t started = watch_start();
    rig_activate(rig, "plain");
    double time = watch_stop(started, rig->count);
    struct sample sample = {time, rig_count_with(rig, "Tint")};
    rig_deactivate(rig, "plain");
    return sample;
}

static struct sample attach(void *state) {
    struct rig *rig = state;
    uint64_t started = watch_start();
    rig_activate(rig, "boost");
    rig_deactivate(rig, "boost");
    double time = watch_stop(started, rig->count);
    return (struct sample){time, rig_calls(rig)};
}

static void destroy_all(struct rig *rig, size_t family) {
    rig_check(rig, rig->crowd->destroy(rig->world, rig->actors, rig->count, family));
}

static struct sample spawn(void *state) {
    struct rig *rig = state;
    uint64_t started = watch_start();
    rig_spawn(rig, "Counted", 1);
    double time = watch_stop(started, rig->count);
    struct sample sample = {time, rig_calls(rig)};
    destroy_all(rig, 1);
    rig_calls(rig);
    return sample;
}

static struct sample destroy_families(struct rig *rig, size_t family) {
    rig_spawn(rig, "Counted", family);
    rig_calls(rig);
    uint64_t started = watch_start();
    destroy_all(rig, family);
    double time = watch_stop(started, rig->count);
    return (struct sample){time, rig_calls(rig)};
}

static struct sample destroy(void *state) {
    return destroy_families(state, 1);
}

static struct sample cascade(void *state) {
    return destroy_families(state, FAMILY);
}

static uint64_t sum_positions(struct rig *rig) {
    uint64_t sum;
    rig_check(rig, rig->crowd->sum(rig->world, rig->actors, rig->count, &sum));
    return sum;
}

static struct sample tick(void *state) {
    struct rig *rig = state;
    uint64_t started = watch_start();
    for (int i = 0; i < TICKS; i++) rig_check(rig, davit_world_tick(rig->world, 1.0 / 60));
    double time = watch_stop(started, rig->count * TICKS);
    return (struct sample){time, sum_positions(rig)};
}

static struct sample get(void *state) {
    struct rig *rig = state;
    uint64_t started = watch_start();
    uint64_t sum = sum_positions(rig);
    return (struct sample){watch_stop(started, rig->count), sum};
}

static struct sample emit(void *state) {
    struct rig *rig = state;
    uint64_t started = watch_start();
    rig_check(rig, rig->crowd->emit(rig->world, rig->actors[0], rig->count));
    double time = watch_stop(started, rig->count);
    return (struct sample){time, rig_calls(rig)};
}

/* In a new host each time, so that nothing kept from the last run is left out. */
static struct sample weigh(size_t count, bool the_feature) {
    struct rig *rig = rig_open(count, 0);
    rig_keep(rig, "glow");
    size_t before = heap_in_use();
    rig_spawn(rig, "Mover", 1);
    if (the_feature) {
        before = heap_in_use();
        rig_activate(rig, "glow");
    }
    double bytes = ((double)heap_in_use() - (double)before) / (double)count;
    struct sample sample = {bytes, rig_count_with(rig, the_feature ? "Glow" : "Body")};
    rig_close(rig);
    return sample;
}

static struct sample weigh_actors(void *count) {
    return weigh(*(size_t *)count, false);
}

static struct sample weigh_feature(void *count) {
    return weigh(*(size_t *)count, true);
}

static void count_reload(const davit_transition *transition, void *reloads) {
    if (transition->to == DAVIT_FEATURE_ACTIVE) ++*(uint64_t *)reloads;
}

static struct sample reload(void *state) {
    struct rig *rig = state;
    uint64_t reloads = 0;
    davit_entry observer;
    rig_check(rig, davit_feature_observe(rig->world, count_reload, &reloads, &observer));
    reloads = 0; /* it has just heard of what is active already */
    uint64_t started = watch_start();
    for (size_t i = 0; i < rig->count; i++) {
        rig_check(rig, davit_feature_reload(rig->world, "glow"));
        rig_check(rig, davit_host_settle(rig->host, 0));
    }
    struct sample sample = {watch_stop(started, rig->count) / 1e3, reloads};
    rig_check(rig, davit_entry_release(rig->world, observer));
    return sample;
}

const struct side davit_activate = {open_movers, activate, rig_close};
const struct side davit_deactivate = {open_movers, deactivate, rig_close};
const struct side davit_fill = {open_movers, fill, rig_close};
const struct side davit_attach = {open_movers, attach, rig_close};
const struct side davit_spawn = {open_empty, spawn, rig_close};
const struct side davit_destroy = {open_empty, destroy, rig_close};
const struct side davit_cascade = {open_empty, cascade, rig_close};
const struct side davit_tick = {open_movers, tick, rig_close};
const struct side davit_tick_holes = {open_holes, tick, rig_close};
const struct side davit_get = {open_shuffled, get, rig_close};
const struct side davit_emit = {open_listeners, emit, rig_close};
const struct side davit_actor_bytes = {open_size, weigh_actors, free};
const struct side davit_feature_bytes = {open_size, weigh_feature, free};
const struct side davit_reload = {open_glowing, reload, rig_close};
