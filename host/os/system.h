/* The operating system's clock, threads and locks. */
#ifndef DAVIT_OS_SYSTEM_H
#define DAVIT_OS_SYSTEM_H

#include "base/base.h"

#include <fenv.h>
#include <pthread.h>

/* Monotonic nanoseconds, from the game's clock if it gave one. */
uint64_t clock_now(const struct base *base);
/* Nanoseconds on the clock that dates files. Nothing in a world may depend on it. */
uint64_t clock_date(void);
/* Differs between threads that are running. */
uintptr_t thread_id(void);
void system_sleep(uint64_t nanoseconds);

/* How a thread rounds, and whether it flushes tiny numbers to zero. Each thread has its own mode,
 * so work that moves between threads has to take it along to get the same results. */
struct float_mode {
    fenv_t environment;
};

struct float_mode float_mode_get(void);
void float_mode_set(const struct float_mode *mode);

struct mutex {
    pthread_mutex_t handle;
};
/* As in `static struct mutex lock = {MUTEX_UNLOCKED};`. A mutex needs no freeing. */
#define MUTEX_UNLOCKED PTHREAD_MUTEX_INITIALIZER

void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

#endif
