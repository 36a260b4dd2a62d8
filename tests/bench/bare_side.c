/* The floor: plain arrays, and the system's loader by itself. */
#include "testbed.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct arrays {
    size_t count;
    position *positions;
    velocity *velocities;
    glow *source, *copy;
};

static void *open_arrays(size_t count) {
    struct arrays *arrays = bench_alloc(1, sizeof *arrays);
    *arrays = (struct arrays){count, bench_alloc(count, sizeof(position)),
                              bench_alloc(count, sizeof(velocity)),
                              bench_alloc(count, sizeof(glow)), bench_alloc(count, sizeof(glow))};
    for (size_t i = 0; i < count; i++) {
        arrays->positions[i].x = arrays->velocities[i].x = 1;
        arrays->source[i].red = 1;
    }
    return arrays;
}

static void close_arrays(void *state) {
    struct arrays *arrays = state;
    free(arrays->positions);
    free(arrays->velocities);
    free(arrays->source);
    free(arrays->copy);
    free(arrays);
}

static struct sample copy(void *state) {
    const struct arrays *arrays = state;
    memset(arrays->copy, 0, arrays->count * sizeof(glow));
    uint64_t started = watch_start();
    memcpy(arrays->copy, arrays->source, arrays->count * sizeof(glow));
    struct sample sample = {watch_stop(started, arrays->count), 0};
    for (size_t i = 0; i < arrays->count; i++) sample.proof += (uint64_t)arrays->copy[i].red;
    return sample;
}

static struct sample tick(void *state) {
    const struct arrays *arrays = state;
    uint64_t started = watch_start();
    for (int i = 0; i < TICKS; i++) {
        move_all(arrays->positions, arrays->velocities, arrays->count);
        __asm__ volatile("" ::: "memory"); /* or the compiler may merge the frames */
    }
    struct sample sample = {watch_stop(started, arrays->count * TICKS), 0};
    for (size_t i = 0; i < arrays->count; i++) sample.proof += (uint64_t)arrays->positions[i].x;
    return sample;
}

static struct sample reload(void *state) {
    size_t count = *(size_t *)state;
    uint64_t found = 0;
    uint64_t started = watch_start();
    for (size_t i = 0; i < count; i++) {
        void *library = dlopen(BENCH_FEATURES "/glow/glow.so", RTLD_NOW | RTLD_LOCAL);
        if (!library) bench_die("%s", dlerror());
        found += dlsym(library, "davit_plugin_entry") != NULL;
        dlclose(library);
    }
    return (struct sample){watch_stop(started, count) / 1e3, found};
}

const struct side bare_fill = {open_arrays, copy, close_arrays};
const struct side bare_tick = {open_arrays, tick, close_arrays};
const struct side bare_reload = {open_size, reload, free};
