/* Completes and runs each line of the input, on a server world with a client. It works in the
 * scratch folder, so that `save` has somewhere to write. */
#include "sandbox.h"

#include "tools/console/console.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE_LIMIT = 32 };

static struct session *session_start(const struct invocation *call) {
    struct session *session = session_open(call, sandbox_host_desc());
    require(session);
    require(!session_add_world(
        session, DAVIT_DESC(davit_world_desc, .name = "server", .role = DAVIT_SERVER)));
    require(!session_add_world(
        session, DAVIT_DESC(davit_world_desc, .name = "client", .role = DAVIT_CLIENT)));
    require(!session_link_worlds(session));
    require(!davit_experience_switch(session->worlds[0].scope, GAME "/experiences/day.json") &&
            !session_settle(session));
    return session;
}

static void run_line(struct console *console, const char *line) {
    struct words candidates = {0};
    require(console_complete(console, line, &candidates) <= strlen(line));
    words_free(&candidates);
    if (console_execute(console, line)) require(*console_error(console));
}

void fuzz_one(const uint8_t *data, size_t size) {
    char *replies = NULL;
    size_t replies_size = 0;
    FILE *out = open_memstream(&replies, &replies_size);
    char *text = strndup((const char *)data, size);
    char *home = getcwd(NULL, 0);
    require(out && text && home && !chdir(sandbox_scratch()));
    struct invocation call = {.program = "fuzz", .command = "run", .out = out};
    struct session *session = session_start(&call);
    struct console *console = console_open(
        session, &(struct console_desc){.out = out, .json = size % 2, .count_limit = 16});

    char *rest = text;
    for (int i = 0; rest && i < LINE_LIMIT && !console_has_quit(console); i++)
        run_line(console, strsep(&rest, "\n"));

    console_close(console);
    session_close(session);
    require(!chdir(home));
    sandbox_empty_scratch();
    free(home);
    fclose(out);
    free(replies);
    free(text);
}
