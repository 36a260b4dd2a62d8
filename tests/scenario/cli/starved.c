/* The davit program, but a line that starts with '!' is only tried in a child process for each
 * allocation that it makes, with that one refused; after "!!", with all later ones too. Each try
 * is followed by a census, and the last has all its memory. */
#include "refuse.h"
#include "tools/console/console.h"

#include <davit/cli.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_REACHED = 3 };

/* NOLINTBEGIN: the linker dictates these names. */
davit_status __real_console_execute(struct console *console, const char *line);

davit_status __wrap_console_execute(struct console *console, const char *line) {
    size_t bangs = strspn(line, "!");
    for (int nth = 1, status = 0; bangs && WEXITSTATUS(status) != NOT_REACHED; nth++) {
        if (!fork()) {
            refuse_begin(nth, bangs > 1);
            __real_console_execute(console, line + bangs);
            bool was_refused = refuse_end();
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
    return davit_cli_main(argc, argv, NULL);
}
/* NOLINTEND */
