#include "refuse.h"

#include <cJSON.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static int countdown;
static bool lasts, was_refused;

static bool is_refused(void) {
    if (!countdown || (!(was_refused && lasts) && --countdown)) return false;
    countdown = lasts;
    errno = ENOMEM;
    return was_refused = true;
}

/* NOLINTBEGIN: the linker dictates these names. */
#define WRAP(T, name, failure, parameters, ...)                                                    \
    T __real_##name parameters;                                                                    \
    T __wrap_##name parameters {                                                                   \
        return is_refused() ? failure : __real_##name(__VA_ARGS__);                                \
    }

WRAP(void *, malloc, NULL, (size_t size), size)
WRAP(void *, calloc, NULL, (size_t count, size_t size), count, size)
WRAP(void *, realloc, NULL, (void *old, size_t size), old, size)
WRAP(void *, reallocarray, NULL, (void *old, size_t count, size_t size), old, count, size)
WRAP(char *, strdup, NULL, (const char *text), text)
WRAP(char *, strndup, NULL, (const char *text, size_t size), text, size)
WRAP(int, vasprintf, -1, (char **text, const char *format, va_list list), text, format, list)
WRAP(void *, tsearch, NULL,
     (const void *key, void **root, int (*order)(const void *, const void *)), key, root, order)
WRAP(FILE *, fopencookie, NULL, (void *user, const char *mode, cookie_io_functions_t calls), user,
     mode, calls)

void refuse_begin(int nth, bool for_good) {
    cJSON_InitHooks(&(cJSON_Hooks){__wrap_malloc, free});
    countdown = nth;
    lasts = for_good;
    was_refused = false;
}
/* NOLINTEND */

bool refuse_end(void) {
    countdown = 0;
    return was_refused;
}
