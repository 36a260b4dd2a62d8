#include "tools/console/command.h"

#include "inspect/inspect.h"

#include <inttypes.h>
#include <stdlib.h>

struct console *console_open(struct session *session, const struct console_desc *desc) {
    struct console *console = should_have(calloc(1, sizeof *console));
    if (!console) return NULL;
    console->session = session;
    console->desc = *desc;
    return console;
}

void console_world_clear(struct console_world *in) {
    nicknames_free(in);
    for (size_t i = 0; i < in->level_count; i++) free(in->levels[i].path);
    free(in->levels);
    in->levels = NULL;
    in->level_count = 0;
}

static void console_world_free(struct console_world *in) {
    console_world_clear(in);
    free(in);
}

void console_close(struct console *console) {
    if (!console) return;
    for (size_t i = 0; i < console->world_count; i++) console_world_free(console->worlds[i]);
    free(console->worlds);
    free(console);
}

void console_let_go(struct console *console) {
    for (size_t i = 0; i < console->world_count; i++) {
        davit_inspect_scope_close(console->worlds[i]->scope);
        console->worlds[i]->scope = (davit_scope){0};
    }
}

davit_scope console_world(struct console *console) {
    if (davit_scope_is_open(console->world) || !console->session->world_count)
        return console->world;
    const struct session_world *oldest = console->session->worlds;
    const bool has_lost_one = console->world.table && davit_scope_is_open(oldest->scope);
    console->world = oldest->scope;
    if (has_lost_one)
        session_log(console->session, DAVIT_LOG_WARNING,
                    "the console's world has been destroyed, so commands go to '%s' from now on",
                    oldest->name);
    return console->world;
}

struct console_world *console_world_find(const struct console *console, davit_scope world) {
    for (size_t i = 0; i < console->world_count; i++) {
        if (console->worlds[i]->world.id == world.id) return console->worlds[i];
    }
    return NULL;
}

struct console_world *console_world_of(struct console *console, davit_scope world) {
    struct console_world *in = console_world_find(console, world), **vacant = NULL;
    if (in) return in;
    in = should_have(calloc(1, sizeof *in));
    if (!in) return NULL;
    in->world = world;
    for (size_t i = 0; i < console->world_count; i++) {
        if (!davit_scope_is_open(console->worlds[i]->world)) vacant = &console->worlds[i];
    }
    if (vacant)
        console_world_free(*vacant);
    else
        vacant = ARRAY_TRY_ADD(console->worlds, console->world_count);
    if (vacant) return *vacant = in;
    free(in);
    return NULL;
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
    vsnprintf(console->error, sizeof console->error, format, arguments);
    va_end(arguments);
}

void console_refuse(struct console *console, const char *what, const char *word,
                    struct words *known) {
    char *hint = words_hint(known, word);
    console_set_error(console, "unknown %s '%.200s'%s", what, word, hint ? hint : "");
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
    return console->error;
}

bool console_has_quit(const struct console *console) {
    return console->has_quit;
}
