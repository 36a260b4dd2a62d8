/* Whole lines from a descriptor, for a caller that does its own waiting. */
#ifndef DAVIT_TOOLS_LINES_H
#define DAVIT_TOOLS_LINES_H

#include <stdbool.h>
#include <stddef.h>

/* Set `descriptor`, and zero the rest. */
struct lines {
    int descriptor;
    int error;    /* the errno that ended it, or 0 */
    bool ended;   /* nothing more will be read */
    size_t count; /* of the lines that have been given */
    char *bytes;
    size_t start, searched, end, capacity;
};

/* Reads once. It blocks unless the descriptor is readable. */
void lines_fill(struct lines *lines);
/* The next line without its newline, good until the next fill; NULL if none is whole yet. The first
 * has no byte-order mark. A NUL in it reads as ASCII SUB, and a line over 16 MiB ends the input
 * with EMSGSIZE. */
char *lines_next(struct lines *lines);
void lines_free(struct lines *lines);

/* Waits at most that long for input, or for its end. A negative descriptor is never readable. */
bool descriptor_await(int descriptor, double seconds);
/* The same, but input for `other` cuts the wait short. */
bool descriptor_await_or(int descriptor, int other, double seconds);

#endif
