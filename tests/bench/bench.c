#include "bench.h"

#include "base/hash.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_TOGGLE_COLLECT
#endif

static clockid_t watch_clock = CLOCK_MONOTONIC;

void watch_count_own_time(bool only_own) {
    watch_clock = only_own ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
}

static uint64_t now(void) {
    struct timespec time;
    clock_gettime(watch_clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t watch_start(void) {
    CALLGRIND_TOGGLE_COLLECT;
    return now();
}

double watch_stop(uint64_t started, size_t count) {
    uint64_t stopped = now();
    CALLGRIND_TOGGLE_COLLECT;
    return (double)(stopped - started) / (double)count;
}

size_t heap_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

void *bench_alloc(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) bench_die("out of memory");
    return memory;
}

void bench_shuffle(void *items, size_t count, size_t size) {
    char *bytes = items;
    char spare[sizeof(uint64_t)];
    uint64_t random = 1;
    for (size_t left = count; left > 1; left--) {
        char *drawn = bytes + random_next(&random) % left * size;
        memcpy(spare, drawn, size);
        memmove(drawn, bytes + (left - 1) * size, size);
        memcpy(bytes + (left - 1) * size, spare, size);
    }
}

void bench_die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("davit_bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void *open_size(size_t size) {
    size_t *state = bench_alloc(1, sizeof *state);
    *state = size;
    return state;
}
