/* Error messages and the log. These work with any scope of a living host, closed ones too. */
#ifndef DAVIT_LOG_H
#define DAVIT_LOG_H

#include "table.h"

#include <stdarg.h>
#include <stdio.h>

#ifdef __GNUC__
#define DAVIT_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define DAVIT_PRINTF(text, first)
#endif

typedef enum davit_log_level {
    DAVIT_LOG_DEBUG,
    DAVIT_LOG_INFO,
    DAVIT_LOG_WARNING,
    DAVIT_LOG_ERROR
} davit_log_level;

/* Why the latest call failed. The text lasts until the next call to this host. */
static inline const char *davit_error(davit_scope scope) {
    return scope.table->error_get(scope);
}

/* Records a cause, cut at 511 bytes, and returns DAVIT_FAILED for the hook to return. */
DAVIT_PRINTF(2, 3)
static inline davit_status davit_fail(davit_scope scope, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return scope.table->error_set(scope, text);
}

/* Sends one line, cut at 511 bytes, to the host's log sink under the feature's name. */
DAVIT_PRINTF(3, 4)
static inline void davit_log(davit_scope scope, davit_log_level level, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    scope.table->log_write(scope, (uint32_t)level, text);
}

#endif
