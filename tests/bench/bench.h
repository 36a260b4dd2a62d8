/* A row of the benchmark has two sides, which do the same work in turn. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { FAMILY = 11, LISTENERS = 8, TICKS = 8 };

struct sample {
    double figure;  /* in the unit of its row */
    uint64_t proof; /* of the work: a count of callbacks, or a sum. Both sides must agree. */
};

/* `run` leaves its state fit for another run. */
struct side {
    void *(*open)(size_t size);
    struct sample (*run)(void *state);
    void (*close)(void *state);
};

/* Only what lies between these two is counted by `valgrind --tool=callgrind --collect-atstart=no`.
 * Stopping gives the nanoseconds for each of `count` things. */
uint64_t watch_start(void);
double watch_stop(uint64_t started, size_t count);
/* The watch counts the time for which this thread runs, so that other programs count for less. A
 * side whose work is on other threads or processes asks for all time, each time that it runs. */
void watch_count_own_time(bool only_own);

/* What malloc has handed out, or 0 under a sanitizer. */
size_t heap_in_use(void);
/* Ends the program if there is no memory. Zeroed. */
void *bench_alloc(size_t count, size_t size);
/* For a side whose only state is its size; free() closes it. */
void *open_size(size_t size);
/* The same permutation for every side. */
void bench_shuffle(void *items, size_t count, size_t size);
__attribute__((format(printf, 1, 2), noreturn)) void bench_die(const char *format, ...);

extern const struct side saving_many, saving_few, loading_many, loading_few, save_peak_many,
    save_peak_few;
extern const struct side among_many, among_few, switch_many, switch_few, spawn_requested,
    spawn_unrequested, load_many, mods_many, mods_few, partnered_many, partnered_few, one_more_many,
    one_more_few, load_few, soak_rate;
extern const struct side reload_fan_many, reload_fan_few, reload_kinds_many, reload_kinds_few,
    reload_fails_many, reload_fails_few, held_many, held_few, held_queued_many, held_queued_few,
    held_chain_many, held_chain_few, holders_many, holders_few, list_many, list_few, optional_many,
    optional_few, services_many, services_few, providers_many, providers_few, worlds_many,
    worlds_few, world_services_many, world_services_few, load_listeners_many, load_listeners_few,
    actions_many, actions_few;
extern const struct side reload_each_many, reload_each_few, same_service_many, same_service_few,
    same_tick_many, same_tick_few;

#ifdef __cplusplus
}
#endif

#endif
