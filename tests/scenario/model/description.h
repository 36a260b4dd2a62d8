/* All the state of `game`, as lines that are the same in any host that is in that state. */
#ifndef TESTS_DESCRIPTION_H
#define TESTS_DESCRIPTION_H

#include "transcript.h"

enum {
    /* The order of rows, queries, siblings and entries. Without it, the lines are sorted. */
    WITH_ORDER = 1,
    WITH_OBJECTS = 2,
    WITH_ALL = WITH_ORDER | WITH_OBJECTS
};

/* Replaces the text of `into`, and gives it. It leaves out why the latest change failed. */
const char *game_describe(struct transcript *into, unsigned parts);

#endif
