/* `davit dump`. It prints as it goes, with a line for each actor and for each item of another list.
 */
#include "tools/cli/commands.h"
#include "tools/json.h"
#include "tools/session.h"

#include <stdlib.h>

/* Only what is at the top, and the items of its lists, start lines. */
enum { LINED_DEPTH = 2 };

struct printer {
    FILE *out;
    struct level {
        bool is_list, has_items;
    } * levels;
    size_t depth, deepest;
};

static bool is_lined(const struct printer *printer) {
    return printer->depth == 1 ||
           (printer->depth == LINED_DEPTH && printer->levels[LINED_DEPTH - 1].is_list);
}

static void start_line(const struct printer *printer, size_t depth) {
    fprintf(printer->out, "\n%*s", (int)(2 * depth), "");
}

static void start_item(struct printer *printer, const char *key) {
    if (!printer->depth) return;
    struct level *level = &printer->levels[printer->depth - 1];
    if (level->has_items) fputs(is_lined(printer) ? "," : ", ", printer->out);
    if (is_lined(printer)) start_line(printer, printer->depth);
    level->has_items = true;
    if (level->is_list) return;
    json_write_text(printer->out, key);
    fputs(": ", printer->out);
}

static void print_open(void *user, const char *key, bool is_list) {
    struct printer *printer = user;
    start_item(printer, key);
    fputc(is_list ? '[' : '{', printer->out);
    if (printer->depth == printer->deepest) ARRAY_ADD(printer->levels, printer->deepest);
    printer->levels[printer->depth++] = (struct level){is_list, false};
}

static void print_close(void *user) {
    struct printer *printer = user;
    const struct level *level = &printer->levels[printer->depth - 1];
    if (level->has_items && is_lined(printer)) start_line(printer, printer->depth - 1);
    fputc(level->is_list ? ']' : '}', printer->out);
    if (!--printer->depth) fputc('\n', printer->out);
}

static void print_leaf(void *user, const char *key, const char *text, bool is_text) {
    struct printer *printer = user;
    start_item(printer, key);
    if (is_text)
        json_write_text(printer->out, text);
    else
        fputs(text, printer->out);
}

int command_dump(struct invocation *call) {
    static const struct usage usage = {
        "SAVE", "Prints all that a save holds as JSON. It needs none of the save's features.", 1, 1,
        .options = NULL};
    int exit_status;
    if (!options_parse(call, &usage, &exit_status)) return exit_status;
    struct session *session = session_open(call, NULL);
    if (!session) return EXIT_FOUND;
    struct printer printer = {.out = call->out};
    davit_status status = davit_inspect_save(
        session->host, call->operands.items[0],
        &(struct davit_tree_visitor){print_open, print_close, print_leaf, &printer});
    if (status && call->json) json_print_failure(call->out, status, session_error(session));
    if (status) session_log_failure(session, session_error(session));
    free(printer.levels);
    session_close(session);
    return status ? EXIT_FOUND : EXIT_GOOD;
}
