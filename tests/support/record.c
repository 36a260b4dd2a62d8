#include "record.h"

#include <string.h>

static char steps[1 << 20];
static size_t length;

void record(const char *format, ...) {
    assert_that(length + 1 < sizeof steps);
    if (length) steps[length++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    length += (size_t)vsnprintf(steps + length, sizeof steps - length, format, arguments);
    va_end(arguments);
    assert_that(length < sizeof steps);
}

const char *record_text(void) {
    return steps;
}

void record_clear(void) {
    length = 0;
    steps[0] = '\0';
}

int record_count(const char *word) {
    int count = 0;
    for (const char *at = steps; *at; at += *at == ' ') {
        size_t span = strcspn(at, " ");
        count += span == strlen(word) && !strncmp(at, word, span);
        at += span;
    }
    return count;
}

void record_check(const char *file, int line, const char *wanted) {
    if (strcmp(steps, wanted))
        test_fail(file, line, "\n    wanted:   %.2500s\n    recorded: %.2500s", wanted, steps);
    record_clear();
}
