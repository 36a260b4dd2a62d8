/* The davit program, but a line that starts with '!' is only tried in a child process for each
 * allocation that it makes, with that one refused; after "!!", with all later ones too. Each try
 * is followed by a census, and the last has all its memory. */
#include "tools/console/console.h"

#include <cJSON.h>
#include <davit/cli.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_REACHED = 3 };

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

davit_status __real_console_execute(struct console *console, const char *line);

davit_status __wrap_console_execute(struct console *console, const char *line) {
    size_t bangs = strspn(line, "!");
    lasts = bangs > 1;
    for (int nth = 1, status = 0; bangs && WEXITSTATUS(status) != NOT_REACHED; nth++) {
        if (!fork()) {
            countdown = nth;
            __real_console_execute(console, line + bangs);
            countdown = 0;
            __real_console_execute(console, "census");
            _exit(was_refused ? 0 : NOT_REACHED);
        }
        if (wait(&status) < 0 || !WIFEXITED(status) ||
            (WEXITSTATUS(status) && WEXITSTATUS(status) != NOT_REACHED))
            abort();
    }
    return bangs ? DAVIT_OK : __real_console_execute(console, line);
}

int main(int argc, char **argv) {
    cJSON_InitHooks(&(cJSON_Hooks){__wrap_malloc, free});
    return davit_cli_main(argc, argv, NULL);
}
/* NOLINTEND */
