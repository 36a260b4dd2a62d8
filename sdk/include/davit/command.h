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
     * argument has its word as its key. */
    const char *arguments;
    const char *summary; /* for `help`; may be NULL */
    /* It runs between frames. The call's scope is the one that added it or, if that is in no world,
     * its holder's in the console's world. The result, if there is one, is the reply's value. */
    davit_status (*run)(davit_call *call);
} davit_command;

/* A command is the service of its name with this after it. */
#define DAVIT_COMMAND_SUFFIX ".command"

/* `command` and its texts must last as long as the entry. Where the console or another feature has
 * one of that name too, it is typed as "feature:name". */
static inline davit_status davit_command_add(davit_scope scope, const davit_command *command,
                                             void *user, davit_entry *entry) {
    char service[256];
    if (!command || !command->run || !command->name || !*command->name ||
        strpbrk(command->name, " \t\r\n:#\"[]")) {
        if (entry) entry->id = 0;
        (void)davit_fail(scope, "a command needs a function, and a name without blanks or :#\"[]");
        return DAVIT_INVALID;
    }
    (void)snprintf(service, sizeof service, "%.200s" DAVIT_COMMAND_SUFFIX, command->name);
    return davit_service_publish(scope, service, 1, DAVIT_LITERAL(davit_service, command, user),
                                 entry);
}

#endif
