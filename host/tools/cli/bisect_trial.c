#include "tools/cli/bisect_trial.h"

#include "tools/child.h"
#include "tools/cli/commands.h"
#include "tools/console/command.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PULSE_SECONDS 0.1
enum { SAYS_STEP = 's', SAYS_EXPECT = 'e', SAYS_COMMAND = 'c', EXIT_OFFSET = 256 };

/* Each process has its own copy. */
struct running {
    const struct bisect_conditions *conditions;
    const struct words *arguments;

    FILE *to_parent;
    double next_pulse;
    bool is_spoilt; /* it can show nothing any more */

    struct bisect_trial trial;
    size_t step;
    bool has_begun;
};

/* Until it begins, `run` may still have to say what is wrong with its options. */
static void tell_step(void *user, size_t step) {
    const struct running *running = user;
    if (step == RUN_LOADING && !running->conditions->call->verbose) child_silence();
    child_tell(running->to_parent, SAYS_STEP, "%zu", step);
}

static void tell_failure(void *user, const char *line, davit_status status, const char *error) {
    struct running *running = user;
    struct words words = {0};
    line_split(line, &words);
    bool is_malformed = status == DAVIT_INVALID || status == DAVIT_WRONG_TYPE;
    bool is_expect = words.count && davit_text_equal(words.items[0], "expect") && !is_malformed;
    words_free(&words);
    running->is_spoilt |= !is_expect;
    child_tell(running->to_parent, is_expect ? SAYS_EXPECT : SAYS_COMMAND, "%d %s", (int)status,
               error);
}

static bool pulse(void *user) {
    struct running *running = user;
    double now = clock_seconds();
    if (now >= running->next_pulse) {
        child_pulse(running->to_parent);
        running->next_pulse = now + PULSE_SECONDS;
    }
    return running->is_spoilt;
}

static int run_in_child(void *user, FILE *to_parent) {
    struct running *running = user;
    const struct invocation *parent = running->conditions->call;
    running->to_parent = to_parent;
    setenv("TMPDIR", running->conditions->scratch, true);
    unsetenv("DAVIT_PATH"); /* its folders are among the arguments */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    struct invocation call = {.program = parent->program,
                              .command = "run",
                              .arguments = *running->arguments,
                              .game = parent->game,
                              .out = stdout};
    return command_run_observed(&call, &(struct run_observer){.begins = tell_step,
                                                              .fails = tell_failure,
                                                              .should_stop = pulse,
                                                              .user = running});
}

static bool shows_nothing(const struct bisect_trial *trial) {
    return trial->count && trial->mishaps[0].kind == MISHAP_COMMAND;
}

static void note(struct running *running, enum mishap_kind kind, int code, const char *text) {
    struct bisect_trial *trial = &running->trial;
    if (shows_nothing(trial)) return;
    if (kind == MISHAP_COMMAND) bisect_trial_free(trial);
    char *line = text_copy(text);
    for (char *at = line; *at; at++) {
        if ((unsigned char)*at < ' ') *at = ' ';
    }
    *ARRAY_ADD(trial->mishaps, trial->count) = (struct mishap){kind, running->step, code, line};
}

static void hear(void *user, char subject, const char *report) {
    struct running *running = user;
    char *text;
    size_t number = strtoull(report, &text, 10);
    running->has_begun = true;
    if (subject == SAYS_STEP)
        running->step = number;
    else if (*text)
        note(running, subject == SAYS_EXPECT ? MISHAP_EXPECT : MISHAP_COMMAND, (int)number,
             text + 1);
}

struct bisect_trial bisect_trial_run(const struct bisect_conditions *conditions,
                                     const struct words *arguments) {
    struct running running = {.conditions = conditions, .arguments = arguments};
    struct child_result result = child_run(&(struct child_desc){.work = run_in_child,
                                                                .hear = hear,
                                                                .user = &running,
                                                                .timeout = conditions->timeout,
                                                                .is_apart = true});
    switch (result.end) {
    case CHILD_RETURNED:
        if (!running.has_begun) running.trial.stop = result.code ? result.code : EXIT_USAGE;
        break;
    case CHILD_EXITED: note(&running, MISHAP_CRASH, result.code - EXIT_OFFSET, result.text); break;
    case CHILD_CRASHED: note(&running, MISHAP_CRASH, result.code, result.text); break;
    case CHILD_HUNG: note(&running, MISHAP_HANG, 0, result.text); break;
    case CHILD_INTERRUPTED:
    case CHILD_NOT_STARTED:
        fprintf(stderr, "error: a run %s\n", result.text);
        running.trial.stop = EXIT_FOUND;
        break;
    }
    return running.trial;
}

enum sign bisect_trial_sign(const struct bisect_trial *trial, const struct mishap *fault) {
    if (trial->stop) return SIGN_STOP;
    for (size_t i = 0; i < trial->count; i++) {
        const struct mishap *seen = &trial->mishaps[i];
        /* Other expectations may well be about features that were left out. */
        if (seen->kind == MISHAP_EXPECT &&
            (fault->kind != MISHAP_EXPECT || seen->step != fault->step))
            continue;
        if (seen->kind != fault->kind || seen->step != fault->step || seen->code != fault->code)
            return SIGN_NOTHING;
        return strcmp(seen->text, fault->text) ? SIGN_SIMILAR : SIGN_FAULT;
    }
    return SIGN_CLEAN;
}

void bisect_trial_free(struct bisect_trial *trial) {
    for (size_t i = 0; i < trial->count; i++) free(trial->mishaps[i].text);
    free(trial->mishaps);
    *trial = (struct bisect_trial){0};
}

char *mishap_describe(const struct mishap *mishap) {
    const char *it = mishap->kind == MISHAP_CRASH || mishap->kind == MISHAP_HANG ? "it " : "";
    switch (mishap->step) {
    case RUN_LOADING: return text_format("while loading: %s%s", it, mishap->text);
    case RUN_FRAMES: return text_format("in the frames: %s%s", it, mishap->text);
    case RUN_UNLOADING: return text_format("while unloading: %s%s", it, mishap->text);
    default: return text_format("line %zu: %s%s", mishap->step, it, mishap->text);
    }
}
