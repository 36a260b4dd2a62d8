/* Splits a line and runs it. Double quotes and square brackets keep blanks inside a word. */
#include "tools/console/command.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

/* The one fault of splitting that is not the line's own. */
static const char no_memory[] = "out of memory";

static davit_status refuse_line(struct console *console, const char *fault) {
    return console_fail(console, fault == no_memory ? DAVIT_NO_MEMORY : DAVIT_SYNTAX, "%s", fault);
}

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

/* Up to a comment or, if it is `one_word`, a blank outside its brackets. Faults are left in it. */
static size_t json_length(const char *json, bool one_word) {
    const char *at = json;
    bool quoted = false;
    for (long depth = 0; *at; at++) {
        if (quoted && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted && (*at == '#' || (one_word && !depth && strchr(BLANKS, *at))))
            break;
        else if (!quoted)
            depth += (*at == '[') - (*at == ']');
    }
    while (at > json && strchr(BLANKS, at[-1])) at--;
    return (size_t)(at - json);
}

/* A value for a list field is JSON, which keeps its quotes. It is the rest of the line after
 * "COMMAND ACTOR TYPE.FIELD", or follows "TYPE.FIELD=" or an event's "FIELD=". Gives the word's
 * length, or 0 for others. */
static size_t list_word_length(struct console *console, const struct words *words, const char *at,
                               char *scratch, const char **fault) {
    const bool is_rest = *at == '[' || *at == '{';
    const size_t key = is_rest ? 0 : strcspn(at, BLANKS "=");
    if (is_rest ? words->count < 3 : at[key] != '=' || at[key + 1] != '[') return 0;
    memcpy(scratch, at, key);
    scratch[key] = '\0';
    davit_kind kind;
    const davit_status status =
        !is_rest && words->count > 2 && davit_text_equal(words->items[0], "emit")
            ? event_field_kind_find(console, words->items[2], scratch, &kind)
            : field_kind_find(console, is_rest ? words->items[2] : scratch, &kind);
    if (status == DAVIT_NO_MEMORY) *fault = no_memory;
    return !status && kind == DAVIT_KIND_LIST ? key + json_length(at + key, !is_rest) : 0;
}

/* Moves past blanks and comments, and says whether that has reached another line. */
static bool skip_to_word(const char **at) {
    const char *start = *at;
    while (*(*at += strspn(*at, BLANKS)) == '#') *at += strcspn(*at, "\n");
    return **at && memchr(start, '\n', (size_t)(*at - start));
}

/* Without a console, no field is a list. */
static const char *split(struct console *console, const char *line, struct words *words) {
    char *word = should_have(malloc(strlen(line) + 1));
    if (!word) return NULL;
    const char *fault = NULL;
    for (skip_to_word(&line); *line && !fault;) {
        size_t length = console ? list_word_length(console, words, line, word, &fault) : 0;
        memcpy(word, line, length);
        word[length] = '\0';
        line += length;
        if (!length && !fault) fault = read_word(&line, word);
        if (!fault) words_add(words, word);
        if (!fault && skip_to_word(&line)) fault = "it takes one line at a time";
    }
    free(word);
    return fault;
}

const char *line_split(const char *line, struct words *words) {
    return split(NULL, line, words);
}

char *word_cut(char *word) {
    char *sign = strchr(word, '=');
    if (!sign || sign == word) return NULL;
    *sign = '\0';
    return sign + 1;
}

static bool accepts_count(const struct command *command, size_t count) {
    size_t least = 0, most = 0;
    for (const char *at = command->arguments; *(at += strspn(at, " "));) {
        least += *at != '[';
        most++;
        at += strcspn(at, " ");
    }
    return count >= least && (count <= most || text_has_suffix(command->arguments, "..."));
}

static davit_status refuse_usage(struct console *console, const struct command *command) {
    char *usage = command_usage(console, command);
    console_set_error(console, "usage: %s", usage ? usage : "");
    free(usage);
    return DAVIT_INVALID;
}

/* One that fails may have asked for a change too, as a script does by passing a limit. */
static davit_status run_and_wait(struct order *order, const struct command *command) {
    struct console *console = order->console;
    struct session *session = console->session;
    const bool may_ask = command->may_ask, was_busy = davit_host_is_busy(session->host);
    order->has_acted = may_ask;
    davit_status status = command->run(order);
    if (!may_ask || !davit_host_is_busy(session->host)) return status;
    if (status == DAVIT_OK) return session_settle(session);
    if (!*console->error) console_set_error(console, "%s", session_error(session));
    if (!was_busy) (void)session_catch_up(session);
    return status;
}

static davit_status run_words(struct order *order, const struct words *words) {
    struct console *console = order->console;
    const struct command *command = command_among(order->caller->views, words->items[0]);
    if (!command) DAVIT_TRY(command_need(console, words->items[0], &command));
    order->words = words->items + 1;
    order->count = words->count - 1;
    if (!accepts_count(command, order->count)) return refuse_usage(console, command);
    if (!davit_scope_is_open(order->world)) {
        if (!command_needs_world(command)) return command->run(order);
        return console_fail(console, DAVIT_ABSENT, "there is no world");
    }

    nicknames_prune(console);
    nicknames_take_up(console);
    davit_status status = run_and_wait(order, command);
    if (davit_scope_is_open(order->world) || (status != DAVIT_OK && status != DAVIT_STALE))
        return status;
    return console_fail(console, DAVIT_CANCELLED,
                        "the game's frame destroyed the world while the command ran");
}

/* False if memory has run out, and then nothing is sent. */
static bool send_reply(const struct order *order, const struct buffer *text) {
    const struct console_caller *caller = order->caller;
    if (caller->json_has_text) json_add_text(order->json, "text", text->bytes);
    if (shortage_has_come() || (caller->json && !json_print(caller->json, order->json)))
        return false;
    if (caller->text && text->size) fwrite(text->bytes, 1, text->size, caller->text);
    return true;
}

static void send_bare_success(const struct console_caller *caller) {
    if (caller->json) fputs("{\"ok\":true}\n", caller->json);
}

static davit_status run_line(struct console *console, const struct console_caller *caller,
                             const struct words *words, const char *fault) {
    struct buffer text = {0};
    struct order order = {.console = console,
                          .caller = caller,
                          .world = console_world(console),
                          .json = cJSON_CreateObject(),
                          .text = buffer_open(&text)};
    json_add(order.json, "ok", cJSON_CreateTrue());
    console_world_of(console, order.world);
    console->session->logged[0] = '\0';
    console->given = NULL;

    davit_status status = DAVIT_NO_MEMORY;
    if (fault)
        status = refuse_line(console, fault);
    else if (words->count && !shortage_has_come())
        status = run_words(&order, words);
    if (status != DAVIT_OK && !*console->error)
        console_set_error(console, "%s", session_error(console->session));
    if (console->desc.finished && !caller->views) console->desc.finished(console->desc.user);
    if (order.text) fclose(order.text);

    bool is_sent = status == DAVIT_OK && send_reply(&order, &text);
    free(text.bytes);
    cJSON_Delete(order.json);
    if (is_sent || !shortage_has_come()) return status;
    if (status == DAVIT_OK && order.has_acted) {
        session_log(console->session, DAVIT_LOG_WARNING,
                    "the command was carried out, but memory ran out for its reply");
        send_bare_success(caller);
        return DAVIT_OK;
    }
    nicknames_take_back(console);
    return console_fail(console, DAVIT_NO_MEMORY, "out of memory");
}

static bool is_blank(const char *line) {
    skip_to_word(&line);
    return !*line;
}

/* A failure goes only to the caller's JSON. */
static davit_status execute(struct console *console, const struct console_caller *caller,
                            const char *line) {
    struct words words = {0};
    const char *fault =
        split(davit_scope_is_open(console_world(console)) ? console : NULL, line, &words);
    davit_status status = run_line(console, caller, &words, fault);
    words_free(&words);
    lists_free(console);
    if (status != DAVIT_OK && caller->json)
        json_print_failure(caller->json, status, console->error);
    return status;
}

davit_status console_execute(struct console *console, const char *line) {
    const struct console_desc *desc = &console->desc;
    struct console_caller caller = {0};
    *(desc->json ? &caller.json : &caller.text) = desc->out;
    *console->error = '\0';
    if (is_blank(line)) return DAVIT_OK;
    if (desc->survives_shortage) shortage_begin();
    davit_status status = execute(console, &caller, line);
    if (status != DAVIT_OK && caller.text) session_log_failure(console->session, console->error);
    if (desc->out) fflush(desc->out);
    if (desc->survives_shortage) shortage_end();
    return status;
}

davit_status console_answer(struct console *console, struct console_caller *caller,
                            const char *line) {
    const davit_scope own = console->world;
    *console->error = '\0';
    if (is_blank(line)) {
        send_bare_success(caller);
        return DAVIT_OK;
    }
    console->world = caller->world;
    davit_status status = execute(console, caller, line);
    if (status != DAVIT_OK && caller->text) fprintf(caller->text, "error: %s\n", console->error);
    caller->world = console->world;
    console->world = own;
    return status;
}

davit_status console_emit(struct console *console, davit_actor actor, const char *event) {
    struct words words = {0};
    char *line = text_format("emit world %s", event);
    const char *fault = split(console, line, &words);
    *console->error = '\0';
    if (!fault && words.count < 3) fault = "it takes an event";
    davit_status status =
        fault ? refuse_line(console, fault) : event_send(console, actor, words.items + 2);
    if (status != DAVIT_OK && !*console->error)
        console_set_error(console, "%s", davit_error(console->world));
    free(line);
    words_free(&words);
    lists_free(console);
    return status;
}
