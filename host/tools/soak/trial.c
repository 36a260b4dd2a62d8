#include "tools/soak/trial.h"

#include "tools/child.h"
#include "tools/interrupt.h"
#include "tools/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A sanitizer's handlers for these say where a crash was, so the child gets them back. */
static const int crash_signals[CRASH_SIGNALS] = {SIGSEGV, SIGBUS, SIGFPE};

bool lab_open(struct lab *lab, const struct invocation *call, double timeout) {
    *lab = (struct lab){.conditions = {.call = call, .timeout = timeout, .loud = call->verbose}};
    lab->shared =
        mmap(NULL, sizeof *lab->shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (lab->shared == MAP_FAILED) return false;
    lab->conditions.scratch = scratch_make("davit-soak");
    if (!lab->conditions.scratch) {
        munmap(lab->shared, sizeof *lab->shared);
        return false;
    }
    lab->output = memfd_create("davit-soak", MFD_CLOEXEC);
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], NULL, &lab->crash_actions[i]);
    return true;
}

void lab_close(struct lab *lab) {
    scratch_remove(lab->conditions.scratch);
    free((char *)lab->conditions.scratch);
    if (lab->output >= 0) close(lab->output);
    munmap(lab->shared, sizeof *lab->shared);
}

struct running {
    struct lab *lab;
    const struct script *script;
    struct trial *trial;
};

static int play(void *user, FILE *to_parent) {
    const struct running *running = user;
    const struct lab *lab = running->lab;
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], &lab->crash_actions[i], NULL);
    if (!lab->conditions.loud) dup2(lab->output, STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    player_run(&lab->conditions, running->script, lab->shared, to_parent);
    return 0;
}

static void hear(void *user, char *line) {
    const struct running *running = user;
    struct tally *shared = running->lab->shared;
    shared->stop = interrupt_has_come();
    if (*line) {
        bool is_change = strtoul(line, NULL, 10) == DAVIT_PROBE_CHANGES;
        notes_scan(is_change ? &running->trial->changes : &running->trial->notes, line);
    } else if (shared->rounds < shared->rounds_wanted) {
        progress_advance(&running->lab->progress,
                         (double)shared->rounds / (double)shared->rounds_wanted);
    }
}

enum { TAIL_SIZE = 16384 };

/* The last words of the child: a sanitizer's summary, or else the last line that it printed. */
static const char *last_words(int output, char tail[TAIL_SIZE]) {
    off_t size = lseek(output, 0, SEEK_END);
    ssize_t length =
        pread(output, tail, TAIL_SIZE - 1, size < TAIL_SIZE ? 0 : size - TAIL_SIZE + 1);
    while (length > 0 && tail[length - 1] == '\n') length--;
    tail[length > 0 ? length : 0] = '\0';
    char *line = strstr(tail, "SUMMARY: ");
    if (line) return strsep(&(char *){line + strlen("SUMMARY: ")}, "\n");
    line = strrchr(tail, '\n');
    return line ? line + 1 : tail;
}

static void judge_end(const struct running *running, const struct child_result *result) {
    struct tally *tally = &running->trial->tally;
    const struct words *lines = &running->script->lines;
    char tail[TAIL_SIZE];
    bool hung = result->end == CHILD_HUNG;
    const char *words = hung ? "" : last_words(running->lab->output, tail);
    char *place = tally->line < lines->count ? text_format("in `%s`", lines->items[tally->line])
                                             : text_copy("while all was being taken down");
    verdict_give(&tally->verdict, hung ? CODE_HANG : CODE_CRASH, NULL, NULL, "it %s %s%s%s",
                 result->text, place, *words ? ": " : "", words);
    free(place);
}

struct trial trial_run(struct lab *lab, const struct script *script) {
    struct trial trial = {0};
    if (interrupt_has_come()) return trial;
    *lab->shared = (struct tally){0};
    if (!ftruncate(lab->output, 0)) lseek(lab->output, 0, SEEK_SET);
    struct running running = {lab, script, &trial};
    struct child_result result = child_run(&(struct child_desc){
        .work = play, .hear = hear, .user = &running, .timeout = lab->conditions.timeout});
    if (interrupt_has_come()) return trial;
    trial.tally = *lab->shared;
    if (result.end != CHILD_RETURNED) judge_end(&running, &result);
    return trial;
}

void trial_free(struct trial *trial) {
    notes_free(&trial->notes);
    notes_free(&trial->changes);
}
