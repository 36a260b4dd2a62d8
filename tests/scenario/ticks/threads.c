#include "threads.h"

#include "tools/task_pool.h"

#include <fenv.h>
#include <pthread.h>

static struct task_pool *pool;

static void close_pool(UNUSED void *unused) {
    task_pool_close(pool);
}

static void lend_pool(UNUSED void *user, davit_task task, void *work, uint32_t count) {
    task_pool_run(pool, task, work, count);
}

static void lend_backwards(UNUSED void *user, davit_task task, void *work, uint32_t count) {
    for (; count; count--) task(work, count - 1, count);
}

struct errand {
    davit_task task;
    void *work;
    uint32_t count;
};

static void *run_errand(void *argument) {
    const struct errand *errand = argument;
    fesetround(FE_TONEAREST);
    errand->task(errand->work, 0, errand->count);
    assert_that(fegetround() == FE_TONEAREST);
    return NULL;
}

static void lend_elsewhere(UNUSED void *user, davit_task task, void *work, uint32_t count) {
    pthread_t thread;
    assert_that(!pthread_create(&thread, NULL, run_errand, &(struct errand){task, work, count}));
    assert_that(!pthread_join(thread, NULL));
}

static void lend_badly(UNUSED void *user, davit_task task, void *work, uint32_t count) {
    task(work, count / 2, UINT32_MAX);
    task(work, count - 1, count);
    task(work, count, 0);
}

void threads_start(enum lending lending) {
    static void (*const ways[LENDINGS])(void *, davit_task, void *, uint32_t) = {
        NULL, lend_pool, lend_backwards, lend_elsewhere, lend_badly};
    if (pool) {
        fixture_close(&fx);
    } else {
        pool = task_pool_open(4);
        assert_that(pool);
        test_defer(close_pool, NULL);
    }
    fixture_open(&fx, &(davit_host_desc){.feature_paths = DAVIT_NAMES(DAVIT_TEST_BUILT "/ticks"),
                                         .parallel_for = ways[lending]});
    yard_define();
}
