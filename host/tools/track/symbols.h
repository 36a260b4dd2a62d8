/* Turns the frames of a stack (see site.h) into functions, files and lines, with addr2line. */
#ifndef DAVIT_TOOLS_TRACK_SYMBOLS_H
#define DAVIT_TOOLS_TRACK_SYMBOLS_H

#include "tools/text.h"

struct backtrace {
    /* "FUNCTION (FILE:LINE)"; without debug information "FUNCTION (LIBRARY+0xOFFSET)", and without
     * symbols or addr2line "LIBRARY+0xOFFSET". */
    struct words frames;
    /* The part in brackets of the first frame that a plugin's author wrote, and so is in no header
     * of the system's or the SDK's. NULL if there is none. */
    char *where;
};

/* One for each of `count` stacks. It runs addr2line once for each file. */
void backtraces_read(const char *const *stacks, size_t count, struct backtrace *backtraces);
void backtrace_free(struct backtrace *backtrace);

#endif
