#include "tools/track/process_state.h"

#include "tools/track/redirect.h"
#include "tools/track/track.h"

#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

enum { TOPIC_SIZE = 200 };

static const char MASK[] = "the signal mask", FOLDER[] = "the working folder",
                  UMASK[] = "the umask", LOCALE[] = "the locale",
                  THREAD_LOCALE[] = "the thread's locale", ARITHMETIC[] = "the floating-point mode",
                  ALARM[] = "the alarm clock", PUT_VARIABLE[] = "a variable from putenv()";

static const char *signal_topic(char topic[TOPIC_SIZE], int number) {
    const char *name = sigabbrev_np(number);
    if (name) snprintf(topic, TOPIC_SIZE, "the handler of SIG%s", name);
    if (!name) snprintf(topic, TOPIC_SIZE, "the handler of signal %d", number);
    return topic;
}

static const char *variable_topic(char topic[TOPIC_SIZE], const char *setting) {
    snprintf(topic, TOPIC_SIZE, "the environment variable %.*s", (int)strcspn(setting, "=\n"),
             setting);
    return topic;
}

static const char *limit_topic(char topic[TOPIC_SIZE], int resource) {
    snprintf(topic, TOPIC_SIZE, "resource limit %d", resource);
    return topic;
}

DAVIT_PRINTF(3, 4)
static void add(struct words *state, const char *topic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *value = text_format_list(format, arguments);
    va_end(arguments);
    words_take(state, text_format("%s\n%s", topic, value));
    free(value);
}

static void read_signals(struct words *state) {
    char topic[TOPIC_SIZE];
    sigset_t mask;
    uint64_t blocked = 0;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    for (int number = 1; number < NSIG && number <= 64; number++) {
        struct sigaction action;
        if (sigismember(&mask, number) == 1) blocked |= UINT64_C(1) << (number - 1);
        if (sigaction(number, NULL, &action) || action.sa_handler == SIG_DFL) continue;
        if (action.sa_handler == SIG_IGN)
            add(state, signal_topic(topic, number), "SIG_IGN");
        else
            add(state, signal_topic(topic, number), "%s function",
                code_is_programs((uintptr_t)action.sa_handler) ? "the program's" : "another");
    }
    add(state, MASK, "%#" PRIx64, blocked);
}

/* C has no call that asks whether tiny numbers are flushed to zero. */
static void read_arithmetic(struct words *state) {
    fenv_t environment;
    int traps = fegetexcept(), mode = fegetround();
    feholdexcept(&environment);
    volatile double least = DBL_MIN, half = least / 2, whole = half * 2;
    bool flushes = whole < least;
    fesetenv(&environment);
    const char *direction = mode == FE_TONEAREST ? "to nearest" : "towards zero";
    if (mode == FE_UPWARD || mode == FE_DOWNWARD) direction = mode == FE_UPWARD ? "up" : "down";
    add(state, ARITHMETIC, "rounding %s%s%s", direction, flushes ? " and flushing to zero" : "",
        traps > 0 ? " with traps" : "");
}

struct words process_state_read(void) {
    struct words state = {0};
    char topic[TOPIC_SIZE], folder[PATH_MAX];
    read_signals(&state);
    read_arithmetic(&state);
    for (char **setting = environ; setting && *setting; setting++) {
        /* putenv() may have been given a plugin's own text. */
        if (code_locate_in_plugins((uintptr_t)*setting).is_unloaded)
            add(&state, PUT_VARIABLE, "a text of the plugin's");
        else
            add(&state, variable_topic(topic, *setting), "'%s'",
                strchr(*setting, '=') ? strchr(*setting, '=') + 1 : "");
    }
    if (getcwd(folder, sizeof folder)) add(&state, FOLDER, "%s", folder);
    mode_t mask = umask(0);
    umask(mask);
    add(&state, UMASK, "%03o", mask);
    add(&state, LOCALE, "%s", setlocale(LC_ALL, NULL));
    if (uselocale((locale_t)0) != LC_GLOBAL_LOCALE) add(&state, THREAD_LOCALE, "set");
    struct itimerval alarm;
    if (!getitimer(ITIMER_REAL, &alarm) && timerisset(&alarm.it_value)) add(&state, ALARM, "set");
    for (int resource = 0; resource < RLIMIT_NLIMITS; resource++) {
        struct rlimit limit;
        if (!getrlimit((__rlimit_resource_t)resource, &limit))
            add(&state, limit_topic(topic, resource), "%jd", (intmax_t)limit.rlim_cur);
    }
    words_sort(&state);
    return state;
}

/* The line of the same topic, or NULL. */
static const char *counterpart(const struct words *state, const char *line) {
    for (size_t i = 0; i < state->count; i++) {
        if (!strncmp(state->items[i], line, strcspn(line, "\n") + 1)) return state->items[i];
    }
    return NULL;
}

static void tell(const char *before, const char *after, state_visitor visit, void *user) {
    char *topic = text_copy(before ? before : after);
    size_t length = strcspn(topic, "\n");
    topic[length] = '\0';
    visit(user, topic, before ? before + length + 1 : "unset",
          after ? after + length + 1 : "unset");
    free(topic);
}

void process_state_compare(const struct words *before, const struct words *after,
                           state_visitor visit, void *user) {
    for (size_t i = 0; i < after->count; i++) {
        const char *line = after->items[i];
        if (!words_search(before, line)) tell(counterpart(before, line), line, visit, user);
    }
    for (size_t i = 0; i < before->count; i++) {
        const char *line = before->items[i];
        if (!words_search(after, line) && !counterpart(after, line)) tell(line, NULL, visit, user);
    }
}

/* A change's size says whether a library made it. */
static void note(const char *topic, uintptr_t caller) {
    if (!topic || code_is_programs(caller)) return;
    enum code_owner owner = code_locate(caller).owner;
    resource_note((struct resource){RESOURCE_CHANGE, (uintptr_t)hash_text(0, topic),
                                    owner == OWNER_LIBRARY, site_of_call()});
}

bool process_state_is_librarys(const char *topic, const struct site **site) {
    struct resource change = {0};
    resource_find(RESOURCE_CHANGE, (uintptr_t)hash_text(0, topic), &change);
    *site = change.site;
    return change.size;
}

/* Each with its result, its parameters and arguments, and its topic if it changes one. Strict
 * ISO C gets __sysv_signal() for signal(). */
#define CHANGING_CALLS(X)                                                                          \
    X(int, sigaction, (int number, const struct sigaction *to, struct sigaction *old),             \
      (number, to, old), to ? signal_topic(topic, number) : NULL)                                  \
    X(sighandler_t, signal, (int number, sighandler_t to), (number, to),                           \
      signal_topic(topic, number))                                                                 \
    X(sighandler_t, __sysv_signal, (int number, sighandler_t to), (number, to),                    \
      signal_topic(topic, number))                                                                 \
    X(int, sigprocmask, (int how, const sigset_t *to, sigset_t *old), (how, to, old),              \
      to ? MASK : NULL)                                                                            \
    X(int, pthread_sigmask, (int how, const sigset_t *to, sigset_t *old), (how, to, old),          \
      to ? MASK : NULL)                                                                            \
    X(int, setenv, (const char *name, const char *to, int replaces), (name, to, replaces),         \
      name ? variable_topic(topic, name) : NULL)                                                   \
    X(int, unsetenv, (const char *name), (name), name ? variable_topic(topic, name) : NULL)        \
    X(int, putenv, (char *setting), (setting),                                                     \
      code_locate((uintptr_t)setting).plugin ? PUT_VARIABLE : variable_topic(topic, setting))      \
    X(int, chdir, (const char *to), (to), FOLDER)                                                  \
    X(int, fchdir, (int to), (to), FOLDER)                                                         \
    X(mode_t, umask, (mode_t to), (to), UMASK)                                                     \
    X(char *, setlocale, (int category, const char *to), (category, to), to ? LOCALE : NULL)       \
    X(locale_t, uselocale, (locale_t to), (to), to ? THREAD_LOCALE : NULL)                         \
    X(int, fesetround, (int to), (to), ARITHMETIC)                                                 \
    X(int, fesetenv, (const fenv_t *to), (to), ARITHMETIC)                                         \
    X(int, feenableexcept, (int traps), (traps), ARITHMETIC)                                       \
    X(unsigned, alarm, (unsigned seconds), (seconds), ALARM)                                       \
    X(int, setitimer, (__itimer_which_t which, const struct itimerval *to, struct itimerval *old), \
      (which, to, old), ALARM)                                                                     \
    X(int, setrlimit, (__rlimit_resource_t resource, const struct rlimit *to), (resource, to),     \
      limit_topic(topic, (int)resource))

#define DEFINE_WATCHED(Result, name, parameters, arguments, changed)                               \
    REAL(name);                                                                                    \
    static Result watched_##name parameters {                                                      \
        __attribute__((unused)) char topic[TOPIC_SIZE];                                            \
        note(changed, CALLER);                                                                     \
        return real_##name arguments;                                                              \
    }
CHANGING_CALLS(DEFINE_WATCHED)

#define LIST_WATCHED(Result, name, ...) REDIRECTION(name),

void process_state_track(void) {
    static const struct redirection calls[] = {CHANGING_CALLS(LIST_WATCHED)};
    redirect(calls, COUNT_OF(calls));
}
