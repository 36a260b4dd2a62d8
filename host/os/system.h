/* The operating system's clock and locks. */
#ifndef DAVIT_OS_SYSTEM_H
#define DAVIT_OS_SYSTEM_H

#include "base/base.h"

#include <pthread.h>

/* Monotonic nanoseconds, from the game's clock if it gave one. */
uint64_t clock_now(const struct base *base);
/* Nanoseconds on the clock that dates files. Nothing in a world may depend on it. */
uint64_t clock_date(void);
/* Differs between threads that are running. */
uintptr_t thread_id(void);
void system_sleep(uint64_t nanoseconds);

struct mutex {
    pthread_mutex_t handle;
};
/* As in `static struct mutex lock = {MUTEX_UNLOCKED};`. A mutex needs no freeing. */
#define MUTEX_UNLOCKED PTHREAD_MUTEX_INITIALIZER

void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

#endif
