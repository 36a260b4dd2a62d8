/* The console: runs one command line at a time on a session's worlds. */
#ifndef DAVIT_TOOLS_CONSOLE_CONSOLE_H
#define DAVIT_TOOLS_CONSOLE_CONSOLE_H

#include "tools/json.h"
#include "tools/session.h"

struct command;
struct console;
struct profile;

struct console_desc {
    FILE *out; /* for replies; NULL drops them, and leaves failures unlogged */
    bool json;
    bool
        survives_shortage; /* running out of memory fails a command, and does not end the program */
    const struct profile *profile; /* for the tick times of `features`. Optional. */
    /* Asked between the frames of a long command: true cuts it short. Optional. */
    bool (*should_stop)(void *user);
    /* Called when a command has done its work, before its reply, unless its caller has views.
     * Optional. */
    void (*finished)(void *user);
    void *user;
    /* If not zero, the most that one `tick` or `spawn` may ask for. */
    uint64_t count_limit;
};

/* It starts in the session's oldest world. Close it before the session. NULL in a shortage. */
struct console *console_open(struct session *session, const struct console_desc *desc);
/* What it spawned, stated and holds stays until the world ends. NULL is fine. */
void console_close(struct console *console);
/* Ends its holds, facts, tags and levels in every world. */
void console_let_go(struct console *console);

/* Runs a line, waits for the changes that it asks for, and flushes the reply. A blank line or a
 * comment succeeds without one. */
davit_status console_execute(struct console *console, const char *line);

/* One who shares the console's names and holds, and has a world and replies of its own. */
struct console_caller {
    FILE *json, *text;           /* for that form of the reply, or NULL */
    bool json_has_text;          /* as its "text" */
    davit_scope world;           /* the oldest, unless it is open. The command `world` sets it. */
    const struct command *views; /* more commands, ending with a zeroed one; or NULL */
    void *user;                  /* for those */
};

/* As console_execute(), but that a blank line has a reply, and a failure is never logged. Call it
 * after shortage_begin(). */
davit_status console_answer(struct console *console, struct console_caller *caller,
                            const char *line);

/* Why the latest line failed. */
const char *console_error(const struct console *console);
/* Whether `quit` was given. */
bool console_has_quit(const struct console *console);

/* The game's scope in the world that commands go to. */
davit_scope console_world(struct console *console);
/* The scope there with which the console holds features and states facts. */
davit_status console_scope(struct console *console, davit_scope *scope);
/* The living actor that a word names in that world. */
davit_status console_actor(struct console *console, const char *word, davit_actor *actor);

/* As `emit` does, to an actor that need have no name. `event` is "EVENT [FIELD=VALUE]...". */
davit_status console_emit(struct console *console, davit_actor actor, const char *event);

/* As `load` does, in any world. It adds to `json` as load_report.h says. On failure
 * session_error() has the cause. */
davit_status console_load(struct console *console, davit_scope world, const char *path,
                          cJSON *json);

/* What the console calls an actor. One that has no name is given one, such as "Crate@1". */
const char *console_name(struct console *console, davit_actor actor);

/* Adds the words that could complete the last one of `line`, and gives where that one starts. */
size_t console_complete(struct console *console, const char *line, struct words *candidates);

#endif
