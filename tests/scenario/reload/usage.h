/* For tests that reload many times. */
#ifndef TESTS_USAGE_H
#define TESTS_USAGE_H

#include "harness.h"

#include <stdio.h>

struct usage {
    size_t host_heap, process_heap;
    int descriptors, mappings, files;
    bool is_sanitized;
};

struct usage usage_measure(void);
/* Writes the digits of the next build into a library, over its "build 00000". */
void build_stamp(FILE *library, long offset, int number);

#endif
