#include "tools/child.h"

#include "tools/interrupt.h"
#include "tools/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The child's last line, which tells a return from an exit() somewhere inside the work. */
#define RETURNED "\3returned"
/* How often the parent looks for a child that died while another process holds its pipe open. */
#define GLANCE_SECONDS 0.05
#define LAST_SECONDS 1.0

/* Present in a coverage build, whose counts _exit() would lose. */
__attribute__((weak)) void __gcov_dump(void);

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void lead_nowhere(int descriptor) {
    int nowhere = open("/dev/null", O_RDWR);
    if (nowhere < 0 || nowhere == descriptor) return;
    dup2(nowhere, descriptor);
    close(nowhere);
}

void child_silence(void) {
    lead_nowhere(STDOUT_FILENO);
    lead_nowhere(STDERR_FILENO);
}

void child_exit(int status) {
    fflush(NULL);
    if (__gcov_dump) __gcov_dump();
    _exit(status);
}

/* A report is one line. A control character in it, which JSON never has, is sent as ESCAPE and then
 * that character with FLIP set. */
enum { ESCAPE = 0x10, FLIP = 0x40 };

void child_escape(FILE *out, const char *text) {
    for (const char *at = text; *at; at++) {
        bool is_control = (unsigned char)*at < ' ';
        if (is_control) fputc(ESCAPE, out);
        fputc(is_control ? *at | FLIP : *at, out);
    }
}

void child_tell(FILE *to_parent, char subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = must_have(text_format_list(format, arguments));
    va_end(arguments);
    fputc(subject, to_parent);
    child_escape(to_parent, text);
    fputc('\n', to_parent);
    free(text);
}

void child_tell_json(FILE *to_parent, char subject, const cJSON *item) {
    fputc(subject, to_parent);
    json_print(to_parent, item);
}

void child_pulse(FILE *to_parent) {
    fputc('\n', to_parent);
}

char *child_unescape(char *text) {
    char *to = text;
    for (const char *at = text; *at; at++)
        *to++ = (char)(*at == ESCAPE && at[1] ? *++at & ~FLIP : *at);
    *to = '\0';
    return text;
}

struct ending {
    FILE *to_parent;
    bool has_returned, is_uncounted;
};

/* Exit handlers run newest first, so as one of them this comes before all of the parent's. */
static _Noreturn void end_child(int status, void *user) {
    const struct ending *ending = user;
    if (ending->has_returned) fputs(RETURNED "\n", ending->to_parent);
    if (!ending->is_uncounted) child_exit(status);
    fflush(NULL);
    _exit(status);
}

static _Noreturn void be_child(const struct child_desc *desc, int pipe_end, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    /* A sanitizer's own handlers would turn a crash into an exit, so those go too. */
    for (int number = 1; number <= SIGSYS; number++) signal(number, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (desc->quiet) child_silence();
    if (desc->is_apart) {
        setpgid(0, 0);
        lead_nowhere(STDIN_FILENO);
        signal(SIGTTOU, SIG_IGN); /* or a write to the terminal might stop it */
    }

    FILE *to_parent = fdopen(pipe_end, "w");
    if (!to_parent) _exit(EXIT_FAILURE);
    setvbuf(to_parent, NULL, _IOLBF, BUFSIZ);
    struct ending ending = {to_parent, false, desc->is_uncounted};
    bool exits = desc->exits && !on_exit(end_child, &ending);
    int status = desc->work(desc->user, to_parent);
    ending.has_returned = true;
    if (exits) exit(status);
    end_child(status, &ending);
}

struct child {
    const struct child_desc *desc;
    pid_t id;
    struct lines lines;
    double deadline;
    bool returned;
};

static void hear_lines(struct child *child) {
    lines_fill(&child->lines);
    for (char *line; (line = lines_next(&child->lines)) != NULL;) {
        if (strstr(line, RETURNED))
            child->returned = true;
        else if (child->desc->hear_line)
            child->desc->hear_line(child->desc->user, line);
        else if (child->desc->hear && *line)
            child->desc->hear(child->desc->user, *line, child_unescape(line + 1));
        child->deadline = clock_seconds() + child->desc->timeout;
    }
}

static bool has_output(const struct child *child, double seconds) {
    return !child->lines.ended && descriptor_await(child->lines.descriptor, seconds);
}

/* It is not reaped yet, so that its id cannot come to mean another group. */
static bool has_ended(const struct child *child) {
    siginfo_t info = {0};
    int options = WEXITED | WNOWAIT | (child->returned ? 0 : WNOHANG);
    return waitid(P_PID, (id_t)child->id, &info, options) ? errno == ECHILD : info.si_pid != 0;
}

/* CHILD_EXITED for any end of its own. The clock is read last, since this process may have been
 * suspended while the child went on. */
static enum child_end await_end(struct child *child) {
    do {
        if (child->desc->is_apart && interrupt_has_come()) return CHILD_INTERRUPTED;
        if (has_output(child, GLANCE_SECONDS)) {
            hear_lines(child);
        } else if (has_ended(child)) {
            while (has_output(child, 0)) hear_lines(child);
            return CHILD_EXITED;
        } else if (child->lines.ended) {
            descriptor_await(-1, 0.001);
        }
    } while (clock_seconds() < child->deadline || has_output(child, 0));
    return has_ended(child) ? CHILD_EXITED : CHILD_HUNG;
}

static struct child_result result_of(enum child_end end, int code, double timeout) {
    struct child_result result = {.end = end, .code = code};
    char *text = result.text;
    size_t size = sizeof result.text;
    switch (end) {
    case CHILD_RETURNED: snprintf(text, size, "returned %d", code); break;
    case CHILD_EXITED: snprintf(text, size, "ended the process with status %d", code); break;
    case CHILD_CRASHED: snprintf(text, size, "crashed (%s)", strsignal(code)); break;
    case CHILD_HUNG: snprintf(text, size, "hung for %g s", timeout); break;
    case CHILD_INTERRUPTED: snprintf(text, size, "was interrupted"); break;
    case CHILD_NOT_STARTED: snprintf(text, size, "could not start (%s)", strerror(code)); break;
    }
    return result;
}

static struct child_result be_parent(const struct child_desc *desc, pid_t id, int pipe_end) {
    struct child child = {.desc = desc,
                          .id = id,
                          .lines = {.descriptor = pipe_end},
                          .deadline = clock_seconds() + desc->timeout};
    if (desc->is_apart) setpgid(id, id); /* the child does too; either may be first */
    enum child_end end = await_end(&child);
    if (end == CHILD_HUNG && desc->last_signal && !kill(id, desc->last_signal)) {
        child.deadline = clock_seconds() + LAST_SECONDS;
        await_end(&child);
    }
    lines_free(&child.lines);
    if (desc->is_apart) kill(-id, SIGKILL);
    if (end != CHILD_EXITED) kill(id, SIGKILL);
    int status = 0;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) continue;
    if (end != CHILD_EXITED) return result_of(end, 0, desc->timeout);
    if (WIFSIGNALED(status)) return result_of(CHILD_CRASHED, WTERMSIG(status), 0);
    return result_of(child.returned ? CHILD_RETURNED : CHILD_EXITED, WEXITSTATUS(status), 0);
}

struct child_result child_run(const struct child_desc *desc) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) return result_of(CHILD_NOT_STARTED, errno, 0);
    fflush(NULL); /* or the child would write what is buffered a second time */
    pid_t parent = getpid(), id = fork();
    int refusal = errno;
    close(ends[id ? 1 : 0]);
    if (id == 0) be_child(desc, ends[1], parent);
    struct child_result result =
        id < 0 ? result_of(CHILD_NOT_STARTED, refusal, 0) : be_parent(desc, id, ends[0]);
    close(ends[0]);
    return result;
}
