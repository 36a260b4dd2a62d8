/* The calls for mappings, thread keys, the system's timers and exit handlers. */
#include "tools/text.h"
#include "tools/track/redirect.h"
#include "tools/track/track.h"

#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

/* What atexit() and C++ statics call. With a `library`, the handler runs when that is closed. */
int __cxa_atexit(void (*handler)(void *), void *argument, void *library);

REAL(mmap);
REAL(munmap);
REAL(mremap);
REAL(pthread_key_create);
REAL(pthread_key_delete);
REAL(tss_create);
REAL(tss_delete);
REAL(timer_create);
REAL(timer_delete);
REAL(on_exit);
REAL(__cxa_atexit);

#define SITE_GIVEN(function) site_or_function(site_of_caller(CALLER), (uintptr_t)(function))

static void note(enum resource_kind kind, uintptr_t key, size_t size, const struct site *site) {
    if (site) resource_note((struct resource){kind, key, size, site});
}

/* What lies before those pages, and what lies after, stays. */
static void forget_mappings(const void *address, size_t size) {
    size_t page = (size_t)getpagesize();
    uintptr_t start = (uintptr_t)address, end = start + (size + page - 1) / page * page;
    for (struct resource old;
         start < end && resource_take_within(RESOURCE_MAPPING, start, end, &old);) {
        if (old.key < start)
            resource_note((struct resource){old.kind, old.key, start - old.key, old.site});
        if (old.key + old.size > end)
            resource_note((struct resource){old.kind, end, old.key + old.size - end, old.site});
    }
}

static void *watched_mmap(void *at, size_t size, int rights, int flags, int file, off_t offset) {
    void *start = real_mmap(at, size, rights, flags, file, offset);
    if (start == MAP_FAILED) return start;
    if (flags & MAP_FIXED) forget_mappings(start, size);
    note(RESOURCE_MAPPING, (uintptr_t)start, size, site_of_caller(CALLER));
    return start;
}

static int watched_munmap(void *start, size_t size) {
    forget_mappings(start, size);
    return real_munmap(start, size);
}

static void *watched_mremap(void *old, size_t old_size, size_t size, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    void *start =
        real_mremap(old, old_size, size, flags, flags & MREMAP_FIXED ? va_arg(rest, void *) : NULL);
    va_end(rest);
    if (start == MAP_FAILED) return start;
    forget_mappings(old, old_size);
    note(RESOURCE_MAPPING, (uintptr_t)start, size, site_of_caller(CALLER));
    return start;
}

static int watched_pthread_key_create(pthread_key_t *key, void (*destroy)(void *)) {
    int error = real_pthread_key_create(key, destroy);
    if (!error) note(RESOURCE_THREAD_KEY, *key, 0, SITE_GIVEN(destroy));
    return error;
}

static int watched_pthread_key_delete(pthread_key_t key) {
    resource_forget(RESOURCE_THREAD_KEY, key);
    return real_pthread_key_delete(key);
}

static int watched_tss_create(tss_t *key, tss_dtor_t destroy) {
    int error = real_tss_create(key, destroy);
    if (!error) note(RESOURCE_THREAD_KEY, *key, 0, SITE_GIVEN(destroy));
    return error;
}

static void watched_tss_delete(tss_t key) {
    resource_forget(RESOURCE_THREAD_KEY, key);
    real_tss_delete(key);
}

static int watched_timer_create(clockid_t clock, struct sigevent *event, timer_t *timer) {
    int error = real_timer_create(clock, event, timer);
    if (!error) note(RESOURCE_TIMER, (uintptr_t)*timer, 0, site_of_caller(CALLER));
    return error;
}

static int watched_timer_delete(timer_t timer) {
    resource_forget(RESOURCE_TIMER, (uintptr_t)timer);
    return real_timer_delete(timer);
}

static int watched_on_exit(void (*handler)(int, void *), void *argument) {
    note(RESOURCE_EXIT_HANDLER, (uintptr_t)handler, 0, SITE_GIVEN(handler));
    return real_on_exit(handler, argument);
}

static int watched___cxa_atexit(void (*handler)(void *), void *argument, void *library) {
    if (!library) note(RESOURCE_EXIT_HANDLER, (uintptr_t)handler, 0, SITE_GIVEN(handler));
    return real___cxa_atexit(handler, argument, library);
}

void handles_track(void) {
    static const struct redirection calls[] = {REDIRECTION(mmap),
                                               REDIRECTION(munmap),
                                               REDIRECTION(mremap),
                                               REDIRECTION(pthread_key_create),
                                               REDIRECTION(pthread_key_delete),
                                               REDIRECTION(tss_create),
                                               REDIRECTION(tss_delete),
                                               REDIRECTION(timer_create),
                                               REDIRECTION(timer_delete),
                                               REDIRECTION(on_exit),
                                               REDIRECTION(__cxa_atexit)};
    redirect(calls, COUNT_OF(calls));
}
