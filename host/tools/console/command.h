/* What the console's commands share. */
#ifndef DAVIT_TOOLS_CONSOLE_COMMAND_H
#define DAVIT_TOOLS_CONSOLE_COMMAND_H

#include "tools/console/console.h"
#include "tools/json.h"

/* What the console keeps for one world. */
struct console_world {
    davit_scope world;
    davit_scope scope; /* opened on first use */
    void *by_name;     /* a tsearch() tree of struct nickname, which it owns */
    void *by_actor;    /* the same, by handle */
    uint64_t unnamed;  /* how many names it has made up */
    uint64_t pruned;   /* that, when it last forgot some, and as many again as it then kept */
    struct streamed {
        char *path;
        davit_entry entry;
    } * levels;
    size_t level_count;
};

struct order;

struct command {
    const char *name;
    /* As `help` shows them. Their number is checked from this, and completion goes by it too. */
    const char *arguments;
    const char *summary;
    davit_status (*run)(struct order *order);
    bool may_ask; /* the callbacks that it runs may ask for a change, which it then waits for */
};

/* A command that a feature or the game has added. */
struct offered {
    struct command command;
    struct davit_offer offer;
    bool is_shared; /* another has its name too */
};

enum { ERROR_SIZE = 4096 };

struct console {
    struct session *session;
    struct console_desc desc;
    struct console_world **worlds;
    size_t world_count;
    davit_scope world;
    char error[ERROR_SIZE];
    struct nickname *given;  /* the newest of the names that the present line has given */
    struct kept_list *lists; /* that the present line has read */
    struct offered offered;  /* the one that the present line has found last */
    bool has_quit;
};

/* One line being run. A command fills in both forms of its reply.
 *
 * Memory may run out; see text.h. A command asks shortage_has_come() before it changes anything,
 * and the line then fails. Once it has acted, a shortage costs only the reply. */
struct order {
    struct console *console;
    const struct console_caller *caller;
    davit_scope world;
    char **words; /* after the command's own; ends with NULL */
    size_t count;
    cJSON *json;
    FILE *text;
    bool has_acted; /* set at the start for a command that `may_ask` */
};

/* Ends with a zeroed one. */
extern const struct command console_commands[];
const struct command *command_among(const struct command *commands, const char *name);
/* Among the console's own. */
const struct command *command_find(const char *name);
/* Among those and the offered ones, with an error that names the nearest. */
davit_status command_need(struct console *console, const char *name,
                          const struct command **command);
/* What to type for the one that has just been found, with its arguments; for free(). */
char *command_usage(const struct console *console, const struct command *command);
/* False for those that steer the loop or the console itself. */
bool command_needs_world(const struct command *command);
void commands_list(struct console *console, struct words *names);

/* Records why a command failed. One that fails without this is explained by davit_error(). */
#define console_fail(console, status, ...) (console_set_error(console, __VA_ARGS__), (status))
DAVIT_PRINTF(2, 3) void console_set_error(struct console *console, const char *format, ...);
/* "unknown WHAT 'word'", with the nearest among `known`, which it frees. */
void console_refuse(struct console *console, const char *what, const char *word,
                    struct words *known);
/* The same for an option; `known` ends with NULL. */
davit_status console_refuse_option(struct console *console, const char *word,
                                   const char *const *known);
/* Reads how many frames or actors are wanted. */
davit_status console_count(struct console *console, const char *word, uint64_t *count);
/* NULL until the console has had a line for that world. */
struct console_world *console_world_find(const struct console *console, davit_scope world);
/* Makes it if need be. Only outside a line can that fail, in a shortage. */
struct console_world *console_world_of(struct console *console, davit_scope world);
/* Forgets its names and its levels. */
void console_world_clear(struct console_world *in);

/* line.c */
/* Splits at blanks, up to a comment. Returns what is wrong with the line, or NULL. */
const char *line_split(const char *line, struct words *words);
/* Cuts "key=value" in two, and gives the value; NULL if the word is not of that form. */
char *word_cut(char *word);

/* offered.c */
/* By name. Its items are for free(), and are good until the world changes. */
struct offered_list {
    struct offered *items;
    size_t count;
};
struct offered_list offered_list(struct console *console);
/* What to type for it, for free(). */
char *offered_name(const struct offered *offered);
/* DAVIT_ABSENT, with no error, if the word names none. */
davit_status offered_find(struct console *console, const char *word, struct offered *found);

/* nicknames.c */
/* Refuses a name that is reserved, or that a living actor has. */
davit_status nickname_check(struct console *console, const char *name);
void nickname_give(struct console *console, const char *name, davit_actor actor);
/* Takes back the names that the present line has given. */
void nicknames_take_back(struct console *console);
/* The living actor of that name, or none. */
davit_actor nickname_find(struct console *console, const char *name);
/* Adds the names of living actors. */
void nicknames_list(struct console *console, struct words *names);
void nicknames_free(struct console_world *in);
/* Adds the names that were given to living actors, as the notes of a save. */
void nicknames_add_notes(struct console *console, davit_value **notes, size_t *count);
/* Passes over a note that is no actor, and a name that is unfit or in use. */
void nickname_from_note(void *user, const davit_value *note);
/* Gives their names to the parked actors that have come back. */
void nicknames_take_up(struct console *console);
/* Now and then, forgets the made-up names of actors that have ended. Only as a line starts. */
void nicknames_prune(struct console *console);

/* values.c */
davit_status order_get(struct order *order);
davit_status order_set(struct order *order);
/* Adds it to the reply as "value" and, if it `is_shown`, to the text as `set` reads it back. */
void reply_value(struct order *order, davit_value value, bool is_shown);
/* NULL in a shortage. An actor goes by its name, and a record is an object. */
cJSON *value_json(struct console *console, const davit_value *value);
/* Adds one to an array that is for free(). A zeroed one ends a list. */
davit_status values_add(davit_value **items, size_t *count, davit_value value);
davit_status field_kind_find(struct console *console, const char *path, davit_kind *kind);
void lists_free(struct console *console);
/* Reads a word as a value of the field "Type.field". It is good until the line ends. */
davit_status value_for_field(struct console *console, const char *path, const char *word,
                             davit_field *field, davit_value *value);

/* The same, given its kind. With an `event`, as "feature:event", `path` is a field of that. */
davit_status value_of_kind(struct console *console, davit_kind kind, const char *event,
                           const char *path, const char *word, davit_value *value);
/* The host knows no names of actors, so this puts the line's first word before its error. */
davit_status name_actor(struct order *order, davit_status status);

/* settings.c */
davit_status order_setting(struct order *order);
davit_status order_settings(struct order *order);
/* Adds the values that a name with choices, or a bool, can have. */
void setting_choices_list(struct console *console, const char *setting, struct words *words);

/* emit.c */
davit_status order_emit(struct order *order);
/* Sends the event that the first word names, with the FIELD=VALUE words up to a NULL. */
davit_status event_send(struct console *console, davit_actor actor, char *const *words);
davit_status event_field_kind_find(struct console *console, const char *event, const char *field,
                                   davit_kind *kind);
/* Adds the names of the fields that are declared for an event. */
void event_fields_list(struct console *console, const char *event, struct words *names);

/* reflection.c */
davit_status order_show(struct order *order);
davit_status order_types(struct order *order);
davit_status order_why(struct order *order);

/* expect.c */
davit_status order_expect(struct order *order);
/* Ends with NULL. */
extern const char *const expect_operators[];

/* spawn.c */
davit_status order_spawn(struct order *order);

/* actors.c */
davit_status order_destroy(struct order *order);
davit_status order_ready(struct order *order);
davit_status order_unready(struct order *order);
davit_status order_tag(struct order *order);
davit_status order_untag(struct order *order);
davit_status order_context(struct order *order);
davit_status order_reroot(struct order *order);
davit_status order_own(struct order *order);
davit_status order_actors(struct order *order);
struct actor_filter {
    davit_query_desc query;
    const char *with; /* the name of its type, or NULL */
    uint64_t limit;
};
/* Reads the conditions of `actors`, which are the words from `first` on. */
davit_status actor_filter_read(struct order *order, size_t first, struct actor_filter *filter);
/* Its class, bare unless that is ambiguous and good for the life of the host; or NULL for one of
 * the host's own actors. */
davit_status class_name_of(davit_scope world, davit_actor actor, const char **name);
/* Adds its root and its owner to `json`, and as the end of a line to the text. */
void context_describe(struct order *order, davit_actor actor, cJSON *json);

/* changes.c */
davit_status order_activate(struct order *order);
davit_status order_deactivate(struct order *order);
davit_status order_disable(struct order *order);
davit_status order_switch(struct order *order);
davit_status order_reload(struct order *order);
davit_status order_level(struct order *order);
davit_status order_tick(struct order *order);
davit_status order_pause(struct order *order);
davit_status order_resume(struct order *order);
davit_status order_world(struct order *order);
/* Replies as `world` does without a name. */
void worlds_describe(struct order *order);
void worlds_list(const struct console *console, struct words *names);

/* saves.c */
davit_status order_save(struct order *order);
davit_status order_load(struct order *order);

/* views.c */
davit_status order_census(struct order *order);
davit_status order_features(struct order *order);
davit_status order_explain(struct order *order);

/* ledger.c */
davit_status order_ledger(struct order *order);

#endif
