#include "tools/track/symbols.h"

#include "tools/child.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOOKUP_SECONDS = 30 };

struct frame {
    size_t stack;
    bool is_plugins, is_looked_up;
    uintmax_t offset;
    char *path;
    struct words answers; /* a function and then its place; the innermost that is inlined first */
};

struct lookup {
    struct frame *frames;
    size_t count;
    struct words command;
    const char *path;
    struct frame *answering; /* NULL before the first */
};

static void add_frames(struct lookup *lookup, const char *stack, size_t index) {
    for (char *end; *stack; stack = strchr(end, '\n') + 1) {
        struct frame *frame = ARRAY_ADD(lookup->frames, lookup->count);
        frame->stack = index;
        frame->is_plugins = *stack == '+';
        frame->offset = strtoumax(stack + 1, &end, 16);
        frame->path = text_format("%.*s", (int)strcspn(end + 1, "\n"), end + 1);
    }
}

/* It is not to look for symbols on the network, or to run under a sanitizer. */
static int run_addr2line(void *user, FILE *to_parent) {
    const struct lookup *lookup = user;
    unsetenv("DEBUGINFOD_URLS");
    unsetenv("LD_PRELOAD");
    dup2(fileno(to_parent), STDOUT_FILENO);
    return execvp(lookup->command.items[0], lookup->command.items);
}

/* Each answer starts with the address that it is for. */
static void hear(void *user, char *line) {
    struct lookup *lookup = user;
    struct frame *end = lookup->frames + lookup->count, *at = lookup->answering;
    if (!strncmp(line, "0x", 2) && !strchr(line, ':')) {
        at = at ? at + (at < end) : lookup->frames;
        while (at < end && strcmp(at->path, lookup->path)) at++;
        lookup->answering = at;
    } else if (at && at < end) {
        char *remark = strstr(line, " (discriminator ");
        if (remark) *remark = '\0';
        words_add(&at->answers, line);
    }
}

static void look_up_file(struct lookup *lookup, const char *path) {
    lookup->path = path;
    lookup->answering = NULL;
    words_add(&lookup->command, "addr2line");
    words_add(&lookup->command, "-aifCe");
    words_add(&lookup->command, path);
    for (struct frame *at = lookup->frames; at < lookup->frames + lookup->count; at++) {
        if (strcmp(at->path, path)) continue;
        words_take(&lookup->command, text_format("%#jx", at->offset));
        at->is_looked_up = true;
    }
    child_run(&(struct child_desc){.work = run_addr2line,
                                   .hear_line = hear,
                                   .user = lookup,
                                   .timeout = LOOKUP_SECONDS,
                                   .quiet = true});
    words_free(&lookup->command);
}

static bool has_line(const char *place) {
    const char *colon = strrchr(place, ':');
    return colon && colon[1] >= '1' && colon[1] <= '9' && strncmp(place, "??", 2);
}

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

static bool is_header(const char *place) {
    return starts_with(place, "/usr/include/") || starts_with(place, "/usr/lib/") ||
           strstr(place, "/include/c++/") || strstr(place, "/include/davit/");
}

/* Some versions of addr2line put the lines of a source's first header in the source itself. A C++
 * template's name may come after its result's. */
static bool is_from_header(const char *function) {
    const char *name = function + strcspn(function, "(<");
    while (name > function && name[-1] != ' ') name--;
    return starts_with(name, "davit_") || starts_with(name, "davit::") ||
           starts_with(name, "std::") || starts_with(name, "__gnu_cxx::");
}

/* How good a `where` it would make: any place in a plugin, a line there, or the author's line. */
enum rank { RANK_NONE, RANK_PLUGIN, RANK_HEADER, RANK_AUTHOR };

/* Lines in headers are shown only while there is nothing better. */
static void add_line(struct backtrace *backtrace, enum rank *best, const struct frame *frame,
                     const char *function, const char *source) {
    enum rank rank = has_line(source) ? RANK_AUTHOR : RANK_PLUGIN;
    if (rank == RANK_AUTHOR && (is_header(source) || is_from_header(function))) rank = RANK_HEADER;
    if (!frame->is_plugins) rank = RANK_NONE;
    if (rank == RANK_HEADER && *best >= RANK_HEADER) return;
    if (rank == RANK_HEADER && !is_header(source)) source = "??";
    char *place = has_line(source) ? text_copy(source)
                                   : text_format("%s+%#jx", basename(frame->path), frame->offset);
    words_take(&backtrace->frames,
               strcmp(function, "??") ? text_format("%s (%s)", function, place) : text_copy(place));
    if (rank > *best) {
        free(backtrace->where);
        backtrace->where = rank == RANK_HEADER ? NULL : text_copy(place);
        *best = rank;
    }
    free(place);
}

void backtraces_read(const char *const *stacks, size_t count, struct backtrace *backtraces) {
    struct lookup lookup = {0};
    for (size_t i = 0; i < count; i++) {
        backtraces[i] = (struct backtrace){0};
        add_frames(&lookup, stacks[i], i);
    }
    for (size_t i = 0; i < lookup.count; i++) {
        if (!lookup.frames[i].is_looked_up) look_up_file(&lookup, lookup.frames[i].path);
    }
    enum rank rank = RANK_NONE;
    for (struct frame *at = lookup.frames; lookup.count && at < lookup.frames + lookup.count;
         at++) {
        struct backtrace *backtrace = &backtraces[at->stack];
        if (!backtrace->frames.count) rank = RANK_NONE;
        if (at->answers.count < 2) add_line(backtrace, &rank, at, "??", "??");
        for (size_t i = 0; i + 1 < at->answers.count; i += 2) {
            char *const *answer = at->answers.items + i;
            /* For C++ that is inlined, it may give the name of the wrapper around that. */
            bool is_misnamed =
                !i && at->answers.count > 2 && strstr(*answer, "::") && is_from_header(*answer);
            add_line(backtrace, &rank, at, is_misnamed ? "??" : *answer, answer[1]);
        }
        words_free(&at->answers);
        free(at->path);
    }
    free(lookup.frames);
}

void backtrace_free(struct backtrace *backtrace) {
    words_free(&backtrace->frames);
    free(backtrace->where);
    backtrace->where = NULL;
}
