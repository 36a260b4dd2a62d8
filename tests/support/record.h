/* Writes down the order of callbacks, to compare with the order that a test spells out. */
#ifndef TESTS_RECORD_H
#define TESTS_RECORD_H

#include "suite.h"

/* Adds one step. Steps are joined by a space. */
DAVIT_PRINTF(1, 2) void record(const char *format, ...);
const char *record_text(void);
void record_clear(void);
/* How many of the words recorded are this one. */
int record_count(const char *word);

/* Compares all that was recorded, and then clears it. */
#define assert_recorded(wanted) record_check(__FILE__, __LINE__, wanted)
void record_check(const char *file, int line, const char *wanted);

#endif
