/* All that soak does is written as a script: console commands, and a few of its own (verbs.h).
 * A script with any of its lines left out is still a fair test, which is what lets it shrink. */
#ifndef DAVIT_TOOLS_SOAK_SCRIPT_H
#define DAVIT_TOOLS_SOAK_SCRIPT_H

#include "tools/console/command.h"

struct script {
    uint64_t seed;
    unsigned luck;             /* changes what rand() and its like give, and nothing else */
    const struct words *paths; /* folders of features; borrowed */
    struct words lines;
};

/* One with the same seed and paths, and no lines. */
struct script script_blank(const struct script *like);
struct script script_copy(const struct script *script);
void script_free(struct script *script);

DAVIT_PRINTF(2, 3) void script_add(struct script *script, const char *format, ...);
/* Adds a line of up to three words, and quotes those that need it. The last two may be NULL. */
void script_say(struct script *script, const char *verb, const char *first, const char *second);
/* Adds words, as they are, to the last line. */
void script_extend(struct script *script, const char *word);
/* The last line with this verb, or the number of lines. */
size_t script_find(const struct script *script, const char *verb);

/* As a file holds it, for free(). */
char *script_text(const struct script *script);
/* Adds a file's lines, and its `path` lines to `paths`. On failure errno has the cause. */
bool script_read(struct script *script, struct words *paths, const char *file);

/* Whether a line starts with this verb and, unless that is NULL, goes on with `word`. */
bool line_is(const char *line, const char *verb, const char *word);
bool line_runs_frames(const char *line);

#endif
