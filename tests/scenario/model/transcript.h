/* Lines of text to compare. Unlike the record, there can be several. */
#ifndef TESTS_TRANSCRIPT_H
#define TESTS_TRANSCRIPT_H

#include "suite.h"

struct transcript {
    size_t length;
    int depth; /* by which new lines are indented */
    char text[1 << 19];
};

/* Drops all but the first `length` bytes. */
void transcript_cut(struct transcript *transcript, size_t length);
DAVIT_PRINTF(2, 3) void transcript_add(struct transcript *transcript, const char *format, ...);
/* Sorts the lines. */
void transcript_sort(struct transcript *transcript);

/* The first line at which two texts differ, after a few that lead up to it; or NULL. */
const char *lines_difference(const char *wanted, const char *got);
/* The first line of `before` that `after` does not have in its turn, or NULL. */
const char *lines_first_lost(const char *before, const char *after);

#endif
