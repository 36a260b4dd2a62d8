/* The calls that start threads and wait for them. A thread is held until it has both ended and been
 * joined or detached. */
#include "tools/text.h"
#include "tools/track/redirect.h"
#include "tools/track/track.h"

#include <pthread.h>
#include <stdatomic.h>
#include <threads.h>

enum { MOST_THREADS = 4096 };
enum { RUNNING = 1, JOINABLE = 2, STARTING = 4 };

/* Its address is its resource's key. */
struct thread {
    atomic_uint state; /* 0 while the slot is free */
    _Atomic pthread_t id;
    void *(*start)(void *);
    thrd_start_t start_c11;
    void *argument;
    const struct site *site;
    uintptr_t code; /* in the load of the plugin that started it itself; or 0 */
};

static struct thread *threads;
static atomic_size_t most_used;
static _Thread_local struct thread *own;

REAL(pthread_create);
REAL(pthread_join);
REAL(pthread_tryjoin_np);
REAL(pthread_timedjoin_np);
REAL(pthread_clockjoin_np);
REAL(pthread_detach);
REAL(thrd_create);
REAL(thrd_join);
REAL(thrd_detach);

/* NULL if there is no site, or no room. */
static struct thread *take_slot(const struct site *site, uintptr_t start, bool is_joinable) {
    site = site_or_function(site, start);
    for (size_t i = 0; site && i < MOST_THREADS; i++) {
        unsigned state = RUNNING | STARTING | (is_joinable ? JOINABLE : 0);
        struct thread *thread = &threads[i];
        if (!atomic_compare_exchange_strong(&thread->state, &(unsigned){0}, state)) continue;
        while (most_used <= i) most_used++;
        thread->id = 0;
        thread->site = site;
        /* A library's own thread, such as one of OpenMP's pool, may well outlast the plugin. */
        thread->code = code_locate(start).plugin ? start : 0;
        if (!thread->code && site->via == OWNER_RUNTIME)
            thread->code = plugin_address(site_plugin(site));
        resource_note((struct resource){RESOURCE_THREAD, (uintptr_t)thread, 0, site});
        return thread;
    }
    return NULL;
}

/* The resource goes first, since the slot may be taken as soon as it is free. */
static void drop(struct thread *thread, unsigned flags) {
    unsigned state = thread->state;
    do {
        if (!(state & ~flags)) resource_forget(RESOURCE_THREAD, (uintptr_t)thread);
    } while (!atomic_compare_exchange_weak(&thread->state, &state, state & ~flags));
}

static void note_end(void *thread) {
    drop(thread, RUNNING);
}

static void *run(void *thread) {
    void *result;
    own = thread;
    own->id = pthread_self();
    pthread_cleanup_push(note_end, thread);
    result =
        own->start ? own->start(own->argument) : (void *)(intptr_t)own->start_c11(own->argument);
    pthread_cleanup_pop(true);
    return result;
}

static int run_c11(void *thread) {
    return (int)(intptr_t)run(thread);
}

static int note_start(struct thread *thread, const pthread_t *id, int error) {
    if (!error) thread->id = *id;
    drop(thread, error ? RUNNING | JOINABLE | STARTING : STARTING);
    return error;
}

static int watched_pthread_create(pthread_t *id, const pthread_attr_t *attributes,
                                  void *(*start)(void *), void *argument) {
    int detachment = PTHREAD_CREATE_JOINABLE;
    if (attributes) pthread_attr_getdetachstate(attributes, &detachment);
    struct thread *thread =
        take_slot(site_of_caller(CALLER), (uintptr_t)start, detachment == PTHREAD_CREATE_JOINABLE);
    if (!thread) return real_pthread_create(id, attributes, start, argument);
    thread->start = start;
    thread->argument = argument;
    return note_start(thread, id, real_pthread_create(id, attributes, run, thread));
}

static int watched_thrd_create(thrd_t *id, thrd_start_t start, void *argument) {
    struct thread *thread = take_slot(site_of_caller(CALLER), (uintptr_t)start, true);
    if (!thread) return real_thrd_create(id, start, argument);
    thread->start = NULL;
    thread->start_c11 = start;
    thread->argument = argument;
    return note_start(thread, id, real_thrd_create(id, run_c11, thread));
}

/* It is looked for before the call, after which a new thread may have the same id. */
static struct thread *joinable(pthread_t id) {
    for (struct thread *thread = threads; thread < threads + most_used; thread++) {
        if ((thread->state & JOINABLE) && pthread_equal(thread->id, id)) return thread;
    }
    return NULL;
}

#define DEFINE_WATCHED(name, parameters, arguments)                                                \
    static int watched_##name parameters {                                                         \
        struct thread *thread = joinable(id);                                                      \
        int error = real_##name arguments;                                                         \
        if (thread && !error) drop(thread, JOINABLE);                                              \
        return error;                                                                              \
    }
DEFINE_WATCHED(pthread_join, (pthread_t id, void **result), (id, result))
DEFINE_WATCHED(pthread_tryjoin_np, (pthread_t id, void **result), (id, result))
DEFINE_WATCHED(pthread_timedjoin_np, (pthread_t id, void **result, const struct timespec *until),
               (id, result, until))
DEFINE_WATCHED(pthread_clockjoin_np,
               (pthread_t id, void **result, clockid_t clock, const struct timespec *until),
               (id, result, clock, until))
DEFINE_WATCHED(pthread_detach, (pthread_t id), (id))
DEFINE_WATCHED(thrd_join, (thrd_t id, int *result), (id, result))
DEFINE_WATCHED(thrd_detach, (thrd_t id), (id))

void threads_track(void) {
    static const struct redirection calls[] = {
        REDIRECTION(pthread_create),       REDIRECTION(pthread_join),
        REDIRECTION(pthread_tryjoin_np),   REDIRECTION(pthread_timedjoin_np),
        REDIRECTION(pthread_clockjoin_np), REDIRECTION(pthread_detach),
        REDIRECTION(thrd_create),          REDIRECTION(thrd_join),
        REDIRECTION(thrd_detach)};
    threads = pages_reserve(MOST_THREADS * sizeof *threads);
    redirect(calls, COUNT_OF(calls));
}

bool thread_is_running(const struct resource *thread) {
    return ((const struct thread *)thread->key)->state & RUNNING;
}

bool thread_is_orphan(const struct resource *thread) {
    return thread_is_running(thread) &&
           code_locate_in_plugins(((const struct thread *)thread->key)->code).is_unloaded;
}

const struct site *thread_own_site(void) {
    return own && own->code ? own->site : NULL;
}
