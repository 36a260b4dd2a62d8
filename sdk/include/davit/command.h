/* Console commands of a feature's or a game's own. The console reads and checks the arguments, and
 * the command lasts as long as its scope:
 *
 *     static const davit_command heal = {"heal", "ACTOR [AMOUNT:f32]", "restore health", run_heal};
 *     DAVIT_TRY(davit_command_add(feature, &heal, NULL, NULL));
 */
#ifndef DAVIT_COMMAND_H
#define DAVIT_COMMAND_H

#include "functions.h"

#include <string.h>

/* This struct never grows. */
typedef struct davit_command {
    const char *name;
    /* A word for each, or NULL for none. ACTOR is an actor, "WORD:KIND" has a field's kind but for
     * `list`, and any other is text. Those in brackets may be left out, and come last. Each
     * argument has its word as its key, so no two can have the same. */
    const char *arguments;
    const char *summary; /* for `help`; may be NULL */
    /* It runs between frames. The call's scope is the one that added it or, if that is in no world,
     * its holder's in the console's world. The result, if there is one, is the reply's value. */
    davit_status (*run)(davit_call *call);
} davit_command;

/* A command is the service of its name with this after it. */
#define DAVIT_COMMAND_SUFFIX ".command"

/* Not for direct use. Copies the next word of `*arguments`, and cuts that down to its key. Gives
 * what is wrong with it, or NULL. */
enum { DAVIT_DETAIL_ARGUMENT_SIZE = 80 };
static inline const char *davit_detail_read_argument(const char **arguments, char *key) {
    static const char *const kinds[] = {"bool", "i32",  "i64",  "u64",  "f32",   "f64",
                                        "vec2", "vec3", "vec4", "name", "actor", "text"};
    const char *word = *arguments;
    size_t length = strcspn(word, " ");
    *arguments += length + strspn(word + length, " ");
    if (*word == '[' && word[length - 1] == ']') word++, length -= 2;
    if (length >= DAVIT_DETAIL_ARGUMENT_SIZE) return "is too long";
    memcpy(key, word, length);
    key[length] = '\0';
    char *kind = strchr(key, ':');
    if (kind) *kind++ = '\0';
    if (!*key || strpbrk(key, "[]\t\r\n") || strstr(key, "..."))
        return "is not WORD or WORD:KIND, alone or in brackets";
    for (size_t i = 0; kind && i < sizeof kinds / sizeof *kinds; i++) {
        if (davit_text_equal(kind, kinds[i])) kind = NULL;
    }
    return kind ? "has no kind that an argument can have" : NULL;
}

/* Not for direct use. */
static inline davit_status davit_detail_check_arguments(davit_scope scope,
                                                        const davit_command *command) {
    const char *first = command->arguments ? command->arguments : "";
    first += strspn(first, " ");
    for (const char *next = first; *next;) {
        char key[DAVIT_DETAIL_ARGUMENT_SIZE], other[DAVIT_DETAIL_ARGUMENT_SIZE];
        const char *word = next, *fault = davit_detail_read_argument(&next, key);
        for (const char *before = first; !fault && before < word;) {
            if (*before == '[' && *word != '[') fault = "follows one that may be left out";
            if (!davit_detail_read_argument(&before, other) && davit_text_equal(key, other))
                fault = "has the word of an earlier one";
        }
        if (!fault) continue;
        (void)davit_fail(scope, "the argument '%.*s' of the command '%s' %s",
                         (int)strcspn(word, " "), word, command->name, fault);
        return DAVIT_INVALID;
    }
    return DAVIT_OK;
}

/* `command` and its texts must last as long as the entry. Where the console or another feature has
 * one of that name too, it is typed as "feature:name". */
static inline davit_status davit_command_add(davit_scope scope, const davit_command *command,
                                             void *user, davit_entry *entry) {
    char service[256];
    if (entry) entry->id = 0;
    if (!command || !command->run || !command->name || !*command->name ||
        strpbrk(command->name, " \t\r\n:#\"[]")) {
        (void)davit_fail(scope, "a command needs a function, and a name without blanks or :#\"[]");
        return DAVIT_INVALID;
    }
    DAVIT_TRY(davit_detail_check_arguments(scope, command));
    (void)snprintf(service, sizeof service, "%.200s" DAVIT_COMMAND_SUFFIX, command->name);
    davit_status status = davit_service_publish(scope, service, 1,
                                                DAVIT_LITERAL(davit_service, command, user), entry);
    if (status == DAVIT_DUPLICATE)
        (void)davit_fail(scope, "the command '%s' is added twice", command->name);
    return status;
}

#endif
