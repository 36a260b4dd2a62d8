#include "tools/soak/pool.h"

#include "tools/child.h"
#include "tools/interrupt.h"
#include "tools/lines.h"
#include "tools/text.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each result that waits for its turn holds a descriptor. */
enum { MOST_AHEAD = 256 };
static const double GLANCE_SECONDS = 0.001;

struct worker {
    pid_t id; /* 0 once it has ended */
    FILE *result;
    bool has_finished;
};

struct pool {
    const struct pool_desc *desc;
    struct worker *workers; /* by task */
    size_t started, taken, running;
};

static void start(struct pool *pool) {
    size_t task = pool->started++;
    struct worker *worker = &pool->workers[task];
    worker->result = fdopen(memfd_create("davit-result", MFD_CLOEXEC), "w+");
    fflush(NULL); /* or the worker would write what is buffered a second time */
    pid_t parent = getpid(), id = worker->result ? fork() : -1;
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) _exit(EXIT_FAILURE);
        pool->desc->work(pool->desc->user, task, worker->result);
        child_exit(fflush(worker->result) ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    worker->id = id > 0 ? id : 0;
    pool->running += id > 0;
}

static bool reap(struct pool *pool, int options) {
    size_t running = pool->running;
    for (struct worker *at = pool->workers + pool->taken; at < pool->workers + pool->started;
         at++) {
        int status = 0;
        if (!at->id || !waitpid(at->id, &status, options)) continue;
        at->id = 0;
        at->has_finished = !status;
        pool->running--;
    }
    return pool->running < running;
}

static void signal_all(const struct pool *pool, int number) {
    for (size_t task = pool->taken; task < pool->started; task++) {
        if (pool->workers[task].id) kill(pool->workers[task].id, number);
    }
}

static bool take(struct pool *pool) {
    struct worker *worker = &pool->workers[pool->taken];
    if (worker->result) rewind(worker->result);
    bool goes_on = pool->desc->take(pool->desc->user, pool->taken++,
                                    worker->has_finished ? worker->result : NULL);
    if (worker->result) fclose(worker->result);
    return goes_on;
}

void pool_run(const struct pool_desc *desc) {
    struct pool pool = {desc, must_have(calloc(desc->count + 1, sizeof *pool.workers)), 0, 0, 0};
    size_t count = desc->count;
    for (bool goes_on = true, is_interrupted = false; goes_on && pool.taken < count;) {
        if (!is_interrupted && interrupt_has_come()) {
            is_interrupted = true;
            count = pool.started;
            signal_all(&pool, SIGTERM);
        } else if (pool.started < count && pool.running < desc->jobs &&
                   pool.started - pool.taken < MOST_AHEAD) {
            start(&pool);
        } else if (!pool.workers[pool.taken].id) {
            goes_on = take(&pool);
        } else if (!reap(&pool, WNOHANG)) {
            if (desc->idle) desc->idle(desc->user);
            descriptor_await(-1, GLANCE_SECONDS);
        }
    }
    signal_all(&pool, SIGKILL);
    reap(&pool, 0);
    for (size_t task = pool.taken; task < pool.started; task++) {
        if (pool.workers[task].result) fclose(pool.workers[task].result);
    }
    free(pool.workers);
}
