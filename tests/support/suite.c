#include "suite.h"

#include <stdlib.h>
#include <string.h>

enum { FAILURE_SIZE = 6000 };

davit_scope test_error_scope;

void test_fail(const char *file, int line, const char *format, ...) {
    char text[FAILURE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    check_set_max_msg_size(2 * FAILURE_SIZE);
    _ck_assert_failed(file, line, text, NULL);
    abort();
}

void status_check(const char *file, int line, const char *call, davit_status got,
                  davit_status wanted, const char *part) {
    if (got == wanted && !*part) return;
    const char *error = test_error_scope.table ? davit_error(test_error_scope) : "";
    if (got != wanted)
        test_fail(file, line, "%.300s gave %s, not %s: %s", call, davit_status_name(got),
                  davit_status_name(wanted), got == DAVIT_OK ? "" : error);
    text_check(file, line, error, part, true);
}

void text_check(const char *file, int line, const char *text, const char *part, bool wanted) {
    if (!text) test_fail(file, line, "there is no text to look for \"%s\" in", part);
    if ((strstr(text, part) != NULL) != wanted)
        test_fail(file, line, "\"%s\" is %s \"%s\"", part, wanted ? "not in" : "in", text);
}

void *test_keep(void *memory) {
    assert_that(memory);
    test_defer(free, memory);
    return memory;
}

char *text_of(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_that(length >= 0);
    return test_keep(text);
}
