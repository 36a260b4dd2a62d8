#include "tools/soak/trial.h"

#include "tools/child.h"
#include "tools/folders.h"
#include "tools/interrupt.h"
#include "tools/soak/remains.h"
#include "tools/track/track.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void *shared_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return must_have(memory == MAP_FAILED ? NULL : memory);
}

void lab_open(struct lab *lab) {
    track_begin();
    lab->has_played = false;
    lab->shared = shared_memory(sizeof *lab->shared);
    /* How often a host allocates goes by the lengths of its paths: this folder's, and that of the
     * one above, where it looks for plugins/. A replay of `fail allocation` needs the same, so they
     * have one length under any TMPDIR that is not very long. */
    enum { PATH_LENGTH = 64 };
    size_t length = strlen(lab->folder);
    char *above = text_format("%s/%0*d", lab->folder,
                              length < PATH_LENGTH ? PATH_LENGTH - (int)length : 1, 0);
    mkdir(above, S_IRWXU);
    snprintf(lab->conditions.scratch, PATH_MAX, "%s/%08ld", above, (long)getpid());
    free(above);
    mkdir(lab->conditions.scratch, S_IRWXU);
    lab->output = memfd_create("davit-soak", MFD_CLOEXEC);
    lab->handlers = fault_handlers_read();
}

struct running {
    struct lab *lab;
    const struct script *script;
    struct trial *trial;
};

static int play(void *user, FILE *to_parent) {
    const struct running *running = user;
    const struct lab *lab = running->lab;
    struct tally *tally = lab->shared;
    if (!lab->conditions.loud) dup2(lab->output, STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    accident_watch(&tally->accident, &lab->handlers);
    player_run(&lab->conditions, running->script, tally, to_parent);
    tally->is_exiting = true;
    return 0;
}

static struct notes *notes_for(struct trial *trial, unsigned long kind) {
    if (kind == DAVIT_PROBE_CHANGES) return &trial->changes;
    return kind >= DAVIT_PROBE_ASKED ? &trial->sights : &trial->notes;
}

static void hear(void *user, char *line) {
    const struct running *running = user;
    struct tally *shared = running->lab->shared;
    shared->stop = interrupt_has_come();
    if (*line)
        notes_scan(notes_for(running->trial, strtoul(line, NULL, 10)), line);
    else if (shared->loop.rounds < shared->rounds_wanted)
        progress_advance(&running->lab->share,
                         (double)shared->loop.rounds / (double)shared->rounds_wanted);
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

/* Completes "it ...". For free(). */
static char *describe_end(const struct accident *accident, const struct child_result *result) {
    switch (result->end == CHILD_HUNG ? ACCIDENT_OTHER : accident->cause) {
    case ACCIDENT_FREED:
        return text_format("used a block of %zu bytes that had been freed", accident->size);
    case ACCIDENT_PAST_END:
        return text_format("went past the end of a block of %zu bytes", accident->size);
    case ACCIDENT_UNLOADED:
        return text_format("reached into the plugin of %s, which had been unloaded",
                           accident->feature);
    default: return text_copy(result->text);
    }
}

static char *describe_moment(const struct tally *tally, const struct words *lines) {
    enum { SHOWN = 200 };
    if (tally->line < lines->count)
        return text_format("in `%.*s`", SHOWN, lines->items[tally->line]);
    return text_copy(tally->is_exiting ? "as the process exited"
                                       : "while all was being taken down");
}

static enum code code_of_end(const struct accident *accident, const struct child_result *result) {
    if (result->end == CHILD_HUNG) return CODE_HANG;
    if (accident->cause == ACCIDENT_THREAD) return CODE_THREAD_GROWTH;
    return accident->cause == ACCIDENT_FREED || accident->is_after_free ? CODE_USE_AFTER_FREE
                                                                        : CODE_CRASH;
}

/* What was left in the process explains a crash as that exits. */
static void judge_end(const struct running *running, const struct child_result *result) {
    struct tally *tally = &running->trial->tally;
    const struct accident *accident = &tally->accident;
    struct verdict *verdict = &tally->verdict;
    if (verdict->code || (tally->is_exiting && tally_has_error(tally))) return;
    char tail[TAIL_SIZE];
    bool is_told = result->end == CHILD_HUNG || accident->cause;
    const char *words = is_told ? "" : last_words(running->lab->output, tail);
    enum code code = code_of_end(accident, result);
    char *end = describe_end(accident, result);
    char *moment = describe_moment(tally, &running->script->lines);
    if (code == CODE_THREAD_GROWTH)
        verdict_give(verdict, code, accident->feature, NULL, ORPHAN_THREAD);
    /* Either of the two may have kept the other too long, and the script tells which. */
    const char *feature = accident->cause == ACCIDENT_UNLOADED ? NULL : accident->feature;
    verdict_give(verdict, code, feature, NULL, "it %s%s %s%s%s", end, accident->cause ? "," : "",
                 moment, *words ? ": " : "", words);
    memcpy(verdict->stack, accident->stack, sizeof verdict->stack);
    if (accident->cause == ACCIDENT_UNLOADED)
        verdict->cure = "take a callback back in a davit_undo_add(), and use the service of a "
                        "feature that may leave only in a scope that is `with` it";
    if (strstr(words, "ASan runtime does not come first"))
        verdict->cure = "soak it with --sanitize";
    free(end);
    free(moment);
}

struct trial trial_run(struct lab *lab, const struct script *script) {
    struct trial trial = {0};
    if (interrupt_has_come()) return trial;
    *lab->shared = (struct tally){0};
    if (!ftruncate(lab->output, 0)) lseek(lab->output, 0, SEEK_SET);
    struct running running = {lab, script, &trial};
    struct child_result result = child_run(&(struct child_desc){.work = play,
                                                                .hear_line = hear,
                                                                .user = &running,
                                                                .timeout = lab->conditions.timeout,
                                                                .exits = true,
                                                                .last_signal = SIGABRT,
                                                                .is_uncounted = lab->has_played});
    lab->has_played = true;
    if (interrupt_has_come()) return trial;
    trial.tally = *lab->shared;
    if (result.end == CHILD_RETURNED) return trial;
    judge_end(&running, &result);
    /* The next host would clear its copies of plugins away, and take memory to do so. */
    scratch_remove(lab->conditions.scratch);
    mkdir(lab->conditions.scratch, S_IRWXU);
    return trial;
}

void trial_free(struct trial *trial) {
    notes_free(&trial->notes);
    notes_free(&trial->changes);
    notes_free(&trial->sights);
}
