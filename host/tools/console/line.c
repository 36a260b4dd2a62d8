/* Splits a line and runs it. Double quotes and square brackets keep blanks inside a word. */
#include "tools/console/command.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

/* Copies the word at `*at` without its quotes. A backslash is plain, for the sake of paths, but
 * before a quote inside quotes. */
static const char *read_word(const char **at, char *word) {
    bool quoted = false, bracketed = false;
    for (; **at && (quoted || bracketed || !strchr(BLANKS "#", **at)); ++*at) {
        char letter = **at;
        if ((unsigned char)letter < ' ' && !strchr(BLANKS, letter))
            return "the line has a control character; a script must be UTF-8 text";
        if (letter == '"') {
            quoted = !quoted;
            continue;
        }
        if (quoted && letter == '\\' && (*at)[1] == '"') letter = *++*at;
        if (!quoted && (letter == '[' || letter == ']')) bracketed = letter == '[';
        *word++ = letter;
    }
    *word = '\0';
    return quoted ? "a quote is not closed" : bracketed ? "a '[' is not closed" : NULL;
}

const char *line_split(const char *line, struct words *words) {
    char *word = must_have(malloc(strlen(line) + 1));
    const char *fault = NULL;
    for (line += strspn(line, BLANKS); *line && *line != '#' && !fault;
         line += strspn(line, BLANKS)) {
        fault = read_word(&line, word);
        if (!fault) words_add(words, word);
    }
    free(word);
    return fault;
}

char *word_cut(char *word) {
    char *sign = strchr(word, '=');
    if (!sign || sign == word) return NULL;
    *sign = '\0';
    return sign + 1;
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
