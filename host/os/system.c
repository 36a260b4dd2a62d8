#include "os/system.h"

#include <time.h>

enum { SECOND = 1000000000 };

uint64_t clock_now(const struct base *base) {
    if (base->clock) return base->clock(base->user);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

uint64_t clock_date(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

void system_sleep(uint64_t nanoseconds) {
    struct timespec span = {(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
    nanosleep(&span, NULL);
}

/* A default mutex has no way to fail on Linux. */
void mutex_lock(struct mutex *mutex) {
    pthread_mutex_lock(&mutex->handle);
}

void mutex_unlock(struct mutex *mutex) {
    pthread_mutex_unlock(&mutex->handle);
}

uintptr_t thread_id(void) {
    return (uintptr_t)pthread_self();
}

struct float_mode float_mode_get(void) {
    struct float_mode mode;
    (void)fegetenv(&mode.environment);
    return mode;
}

void float_mode_set(const struct float_mode *mode) {
    (void)fesetenv(&mode->environment);
}
