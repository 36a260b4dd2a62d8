#include "inspect/inspect.h"
#include "tools/console/command.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct console *console_open(struct session *session, const struct console_desc *desc) {
    struct console *console = must_have(calloc(1, sizeof *console));
    console->session = session;
    console->desc = *desc;
    return console;
}

static void console_world_free(struct console_world *in) {
    nicknames_free(in);
    for (size_t i = 0; i < in->level_count; i++) free(in->levels[i].path);
    free(in->levels);
    free(in);
}

void console_close(struct console *console) {
    if (!console) return;
    for (size_t i = 0; i < console->world_count; i++) console_world_free(console->worlds[i]);
    free(console->worlds);
    free(console->error);
    free(console);
}

davit_scope console_world(struct console *console) {
    if (!davit_scope_is_open(console->world) && console->session->world_count)
        console->world = console->session->worlds[0].scope;
    return console->world;
}

struct console_world *console_world_of(struct console *console, davit_scope world) {
    struct console_world **vacant = NULL;
    for (size_t i = 0; i < console->world_count; i++) {
        if (console->worlds[i]->world.id == world.id) return console->worlds[i];
        if (!davit_scope_is_open(console->worlds[i]->world)) vacant = &console->worlds[i];
    }
    if (vacant)
        console_world_free(*vacant);
    else
        vacant = ARRAY_ADD(console->worlds, console->world_count);
    *vacant = must_have(calloc(1, sizeof **vacant));
    (*vacant)->world = world;
    return *vacant;
}

davit_status console_scope(struct console *console, davit_scope *scope) {
    struct console_world *in = console_world_of(console, console_world(console));
    davit_status status = DAVIT_OK;
    if (!in->scope.table) status = davit_inspect_scope_open(in->world, "console", &in->scope);
    *scope = in->scope;
    return status;
}

void console_set_error(struct console *console, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    free(console->error);
    console->error = text;
}

void console_refuse(struct console *console, const char *what, const char *word,
                    struct words *known) {
    char *hint = words_hint(known, word);
    console_set_error(console, "unknown %s '%.200s'%s", what, word, hint);
    free(hint);
    words_free(known);
}

davit_status console_refuse_option(struct console *console, const char *word,
                                   const char *const *known) {
    struct words options = {0};
    for (; *known; known++) words_add(&options, *known);
    console_refuse(console, "option", word, &options);
    return DAVIT_UNKNOWN_KEY;
}

davit_status console_count(struct console *console, const char *word, uint64_t *count) {
    if (!text_to_count(word, count))
        return console_fail(console, DAVIT_INVALID, "expected a whole number, not '%.200s'", word);
    uint64_t limit = console->desc.count_limit;
    if (limit && *count > limit)
        return console_fail(console, DAVIT_LIMIT, "%s is over the limit of %" PRIu64, word, limit);
    return DAVIT_OK;
}

const char *console_error(const struct console *console) {
    return console->error ? console->error : "";
}

bool console_has_quit(const struct console *console) {
    return console->has_quit;
}

static bool accepts_count(const struct command *command, size_t count) {
    size_t least = 0, most = 0;
    for (const char *at = command->arguments; *at; at += strspn(at, " ")) {
        least += *at != '[';
        most++;
        at += strcspn(at, " ");
    }
    return count >= least && (count <= most || text_has_suffix(command->arguments, "..."));
}

static davit_status run_words(struct order *order, const struct words *words) {
    struct console *console = order->console;
    const struct command *command;
    DAVIT_TRY(command_need(console, words->items[0], &command));
    order->words = words->items + 1;
    order->count = words->count - 1;
    if (!accepts_count(command, order->count))
        return console_fail(console, DAVIT_INVALID, "usage: %s%s%s", command->name,
                            *command->arguments ? " " : "", command->arguments);
    if (!davit_scope_is_open(order->world))
        return console_fail(console, DAVIT_ABSENT, "there is no world");

    DAVIT_TRY(command->run(order));
    if (command->may_ask && davit_host_is_busy(console->session->host))
        return session_settle(console->session);
    return DAVIT_OK;
}

static void send_reply(struct console *console, davit_status status, const cJSON *json,
                       const char *text) {
    FILE *out = console->desc.out;
    if (!console->desc.json) {
        if (status != DAVIT_OK) session_log_failure(console->session, console->error);
        if (status == DAVIT_OK) fputs(text, out);
        fflush(out);
    } else if (status == DAVIT_OK) {
        json_print(out, json);
    } else {
        json_print_failure(out, status, console->error);
    }
}

static davit_status run_line(struct console *console, const struct words *words,
                             const char *fault) {
    char *text = NULL;
    size_t size = 0;
    struct order order = {.console = console,
                          .world = console_world(console),
                          .json = must_have(cJSON_CreateObject()),
                          .text = must_have(open_memstream(&text, &size))};
    json_add(order.json, "ok", cJSON_CreateTrue());
    console->session->logged[0] = '\0';

    davit_status status = DAVIT_SYNTAX;
    if (fault)
        console_set_error(console, "%s", fault);
    else
        status = run_words(&order, words);
    if (status != DAVIT_OK && !console->error)
        console_set_error(console, "%s", session_error(console->session));
    if (console->desc.finished) console->desc.finished(console->desc.user);

    fclose(order.text);
    if (console->desc.out) send_reply(console, status, order.json, must_have(text));
    free(text);
    cJSON_Delete(order.json);
    return status;
}

davit_status console_execute(struct console *console, const char *line) {
    free(console->error);
    console->error = NULL;
    struct words words = {0};
    const char *fault = line_split(line, &words);
    davit_status status = fault || words.count ? run_line(console, &words, fault) : DAVIT_OK;
    words_free(&words);
    return status;
}
