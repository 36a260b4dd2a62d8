#include "transcript.h"

#include <stdlib.h>
#include <string.h>

enum { LEADING_LINES = 4, SHOWN_LINES = 3 };

void transcript_cut(struct transcript *transcript, size_t length) {
    transcript->length = length;
    transcript->text[length] = '\0';
}

void transcript_add(struct transcript *transcript, const char *format, ...) {
    size_t length = transcript->length + 2 * (size_t)transcript->depth;
    assert_that(length < sizeof transcript->text);
    memset(transcript->text + transcript->length, ' ', length - transcript->length);
    va_list arguments;
    va_start(arguments, format);
    length +=
        vsnprintf(transcript->text + length, sizeof transcript->text - length, format, arguments);
    va_end(arguments);
    assert_that(length + 1 < sizeof transcript->text);
    transcript->text[length] = '\n';
    transcript_cut(transcript, length + 1);
}

static int line_compare(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void transcript_sort(struct transcript *transcript) {
    static const char *lines[1 << 14];
    char *copy = strdup(transcript->text);
    size_t count = 0;
    for (char *rest = copy; rest && *rest; count++) {
        assert_that(count < LENGTH(lines));
        lines[count] = strsep(&rest, "\n");
    }
    qsort((void *)lines, count, sizeof *lines, line_compare);
    char *end = transcript->text;
    for (size_t i = 0; i < count; i++) end = stpcpy(stpcpy(end, lines[i]), "\n");
    free(copy);
}

/* The length of its first `count` lines. */
static int lines_length(const char *text, int count) {
    const char *end = text;
    while (*end && count) count -= *end++ == '\n';
    return (int)(end - text);
}

const char *lines_difference(const char *wanted, const char *got) {
    if (!strcmp(wanted, got)) return NULL;
    int at = 0;
    for (int i = 0; wanted[i] == got[i]; i++)
        if (wanted[i] == '\n') at = i + 1;
    int lead = at;
    for (int ends = 0; lead > 0; lead--)
        if (wanted[lead - 1] == '\n' && ends++ == LEADING_LINES) break;
    return text_of("%.*s--- wanted:\n%.*s--- got:\n%.*s", at - lead, wanted + lead,
                   lines_length(wanted + at, SHOWN_LINES), wanted + at,
                   lines_length(got + at, SHOWN_LINES), got + at);
}

const char *lines_first_lost(const char *before, const char *after) {
    for (; *after; after += lines_length(after, 1)) {
        int length = lines_length(before, 1);
        if (!strncmp(before, after, length)) before += length;
    }
    return *before ? text_of("%.*s", lines_length(before, 1), before) : NULL;
}
