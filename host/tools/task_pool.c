#include "tools/task_pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

struct task_pool {
    uint32_t wanted, started; /* helpers, which are the threads beside the caller's */
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_idle;
    bool is_closing;

    /* The latest run. It changes only under the lock, and while no helper is busy. */
    davit_task task;
    void *work;
    uint32_t count;
    atomic_uint next; /* the first item that nobody has taken */
    uint32_t busy;    /* helpers */

    pthread_t helpers[];
};

uint32_t processors_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : (uint32_t)CPU_COUNT(&allowed);
}

struct task_pool *task_pool_open(uint32_t threads) {
    if (!threads) threads = processors_count();
    if (threads > TASK_POOL_LIMIT) threads = TASK_POOL_LIMIT;
    struct task_pool *pool = malloc(sizeof *pool + (threads - 1) * sizeof(pthread_t));
    if (!pool) return NULL;
    *pool = (struct task_pool){.wanted = threads - 1,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .has_work = PTHREAD_COND_INITIALIZER,
                               .is_idle = PTHREAD_COND_INITIALIZER};
    return pool;
}

/* Each range is a share of what is left: long ones at first, which cost little to hand out, and
 * short ones at the end, so that the threads finish together. */
static void take_ranges(struct task_pool *pool) {
    const uint32_t shares = 4 * (pool->wanted + 1);
    for (unsigned first = pool->next; first < pool->count;) {
        unsigned end = first + 1 + (pool->count - first - 1) / shares;
        if (!atomic_compare_exchange_weak(&pool->next, &first, end)) continue;
        pool->task(pool->work, first, end);
        first = pool->next;
    }
}

static void *help(void *argument) {
    struct task_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        if (pool->next >= pool->count) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        take_ranges(pool);
        pthread_mutex_lock(&pool->lock);
        if (!--pool->busy) pthread_cond_signal(&pool->is_idle);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Signals from outside are left to the caller's thread, whose waits they have to interrupt. */
static void start_helpers(struct task_pool *pool) {
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    while (pool->started < pool->wanted &&
           !pthread_create(&pool->helpers[pool->started], NULL, help, pool))
        pool->started++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pool->wanted = pool->started;
}

void task_pool_run(struct task_pool *pool, davit_task task, void *work, uint32_t count) {
    pthread_mutex_lock(&pool->lock);
    if (pool->started < pool->wanted) start_helpers(pool);
    pool->task = task;
    pool->work = work;
    pool->count = count;
    pool->next = 0;
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 1; i < count && i <= pool->started; i++) pthread_cond_signal(&pool->has_work);

    take_ranges(pool);

    /* A helper that has not woken yet will find nothing left, so it is not waited for. */
    pthread_mutex_lock(&pool->lock);
    while (pool->busy) pthread_cond_wait(&pool->is_idle, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void task_pool_close(struct task_pool *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->started; i++) pthread_join(pool->helpers[i], NULL);
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->is_idle);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
