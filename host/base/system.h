/* The operating system's clock and locks. */
#ifndef DAVIT_BASE_SYSTEM_H
#define DAVIT_BASE_SYSTEM_H

#include <pthread.h>
#include <stdint.h>

uint64_t system_now(void);
void system_sleep(uint64_t nanoseconds);

struct mutex {
    pthread_mutex_t handle;
};

void mutex_init(struct mutex *mutex);
void mutex_free(struct mutex *mutex);
void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

#endif
