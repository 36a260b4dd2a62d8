#include "base/error.h"

#include <string.h>

/* Formats the variable arguments of the enclosing function into an array. */
#define FORMAT_INTO(text, format)                                                                  \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        if (vsnprintf(text, sizeof(text), format, arguments) >= (int)sizeof(text))                 \
            drop_last_character(text);                                                             \
        va_end(arguments);                                                                         \
    } while (0)

/* A text that was cut short may end in half of a UTF-8 sequence. */
static void drop_last_character(char *text) {
    size_t end = strlen(text);
    while (end && (text[end - 1] & 0xc0) == 0x80) end--;
    text[end ? end - 1 : 0] = '\0';
}

void error_set(struct base *base, const char *format, ...) {
    char text[MESSAGE_SIZE];
    FORMAT_INTO(text, format);
    memcpy(base->error, text, strlen(text) + 1);
}

void error_prefix(struct base *base, const char *format, ...) {
    char context[MESSAGE_SIZE / 2];
    FORMAT_INTO(context, format);
    error_set(base, "%s: %s", context, base->error);
}

void base_log(const struct base *base, davit_log_level level, davit_status code,
              const char *feature, const char *format, ...) {
    if (!base->log) return;
    char text[MESSAGE_SIZE];
    FORMAT_INTO(text, format);
    base->log(base->log_user, DAVIT_DESC(davit_message, .level = level, .code = code,
                                         .feature = feature, .text = text));
}

void fault_keep(struct fault *fault, const struct base *base, davit_status status) {
    if (fault->status || !status) return;
    fault->status = status;
    memcpy(fault->text, base->error, strlen(base->error) + 1);
}

davit_status fault_raise(const struct fault *fault, struct base *base) {
    if (fault->status) error_set(base, "%s", fault->text);
    return fault->status;
}

davit_status report_error(struct report *report, davit_status status, const char *file) {
    if (!status) return DAVIT_OK;
    report->errors++;
    fault_keep(&report->first, report->base, status);
    struct finding finding = {DAVIT_LOG_ERROR, status, report->feature, file, report->base->error};
    if (report->hear) report->hear(report->user, &finding);
    return status;
}

void report_warning(struct report *report, davit_status code, const char *file, const char *format,
                    ...) {
    if (!report->hear) return;
    char text[MESSAGE_SIZE];
    FORMAT_INTO(text, format);
    report->hear(report->user,
                 &(struct finding){DAVIT_LOG_WARNING, code, report->feature, file, text});
}
