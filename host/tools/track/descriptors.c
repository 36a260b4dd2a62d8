/* The calls that open descriptors. Which are open is read from the system, so these only add who
 * opened one, and none has to be watched being closed. */
#undef _FORTIFY_SOURCE
#include "tools/text.h"
#include "tools/track/redirect.h"
#include "tools/track/track.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

static size_t inode_of(int descriptor) {
    int error = errno;
    struct stat about;
    size_t inode = fstat(descriptor, &about) ? 0 : (size_t)about.st_ino;
    errno = error;
    return inode;
}

static void note(int descriptor, uintptr_t caller) {
    const struct site *site = descriptor >= 0 ? site_of_caller(caller) : NULL;
    if (site)
        resource_note((struct resource){RESOURCE_DESCRIPTOR, (uintptr_t)descriptor,
                                        inode_of(descriptor), site});
}

/* A call that is not watched may have been given the number since. */
const struct site *descriptor_site(int descriptor) {
    struct resource found;
    bool is_known = resource_find(RESOURCE_DESCRIPTOR, (uintptr_t)descriptor, &found);
    return is_known && found.size == inode_of(descriptor) ? found.site : NULL;
}

/* Each with its result, its parameters and arguments, and the one or two that it has opened. */
#define GIVES(X, name, parameters, arguments) X(int, name, parameters, arguments, result, -1)
#define FILLS(X, name, parameters, arguments)                                                      \
    X(int, name, parameters, arguments, result ? -1 : ends[0], result ? -1 : ends[1])
#define STREAM(X, name, parameters, arguments)                                                     \
    X(FILE *, name, parameters, arguments, result ? fileno(result) : -1, -1)
#define OPENING_CALLS(X)                                                                           \
    GIVES(X, creat, (const char *path, mode_t mode), (path, mode))                                 \
    GIVES(X, mkstemp, (char *path), (path))                                                        \
    GIVES(X, mkostemp, (char *path, int flags), (path, flags))                                     \
    GIVES(X, shm_open, (const char *name, int flags, mode_t mode), (name, flags, mode))            \
    GIVES(X, memfd_create, (const char *name, unsigned flags), (name, flags))                      \
    GIVES(X, dup, (int old), (old))                                                                \
    GIVES(X, socket, (int domain, int type, int protocol), (domain, type, protocol))               \
    GIVES(X, accept, (int at, __SOCKADDR_ARG peer, socklen_t *size), (at, peer, size))             \
    GIVES(X, accept4, (int at, __SOCKADDR_ARG peer, socklen_t *size, int flags),                   \
          (at, peer, size, flags))                                                                 \
    GIVES(X, eventfd, (unsigned count, int flags), (count, flags))                                 \
    GIVES(X, timerfd_create, (clockid_t clock, int flags), (clock, flags))                         \
    GIVES(X, signalfd, (int old, const sigset_t *signals, int flags), (old, signals, flags))       \
    GIVES(X, epoll_create, (int size), (size))                                                     \
    GIVES(X, epoll_create1, (int flags), (flags))                                                  \
    GIVES(X, inotify_init, (void), ())                                                             \
    GIVES(X, inotify_init1, (int flags), (flags))                                                  \
    FILLS(X, pipe, (int ends[2]), (ends))                                                          \
    FILLS(X, pipe2, (int ends[2], int flags), (ends, flags))                                       \
    FILLS(X, socketpair, (int domain, int type, int protocol, int ends[2]),                        \
          (domain, type, protocol, ends))                                                          \
    STREAM(X, fopen, (const char *path, const char *mode), (path, mode))                           \
    STREAM(X, popen, (const char *command, const char *mode), (command, mode))                     \
    STREAM(X, tmpfile, (void), ())                                                                 \
    X(DIR *, opendir, (const char *path), (path), result ? dirfd(result) : -1, -1)

#define DEFINE_WATCHED(Result, name, parameters, arguments, first, second)                         \
    REAL(name);                                                                                    \
    static Result watched_##name parameters {                                                      \
        Result result = real_##name arguments;                                                     \
        note(first, CALLER);                                                                       \
        note(second, CALLER);                                                                      \
        return result;                                                                             \
    }
OPENING_CALLS(DEFINE_WATCHED)

REAL(open);
REAL(openat);

static mode_t mode_for(int flags, va_list rest) {
    return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

static int watched_open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int descriptor = real_open(path, flags, mode_for(flags, rest));
    va_end(rest);
    note(descriptor, CALLER);
    return descriptor;
}

static int watched_openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int descriptor = real_openat(folder, path, flags, mode_for(flags, rest));
    va_end(rest);
    note(descriptor, CALLER);
    return descriptor;
}

#define LIST_WATCHED(Result, name, ...) REDIRECTION(name),

void descriptors_track(void) {
    static const struct redirection calls[] = {REDIRECTION(open), REDIRECTION(openat),
                                               OPENING_CALLS(LIST_WATCHED)};
    redirect(calls, COUNT_OF(calls));
}
