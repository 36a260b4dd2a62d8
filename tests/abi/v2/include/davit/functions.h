/* Functions that take and give plain values, for scripts to call or for the console to run. Their
 * arguments are checked for them, and they need nothing of Lua's:
 *
 *     static const davit_function heal = {"heal", "ACTOR [AMOUNT:f32]", "restore health", run};
 *     DAVIT_TRY(davit_command_add(feature, &heal, NULL, NULL));
 */
#ifndef DAVIT_FUNCTIONS_H
#define DAVIT_FUNCTIONS_H

#include "detail/arguments.h"
#include "log.h"
#include "service.h"

#include <stdio.h>

typedef struct davit_call {
    uint32_t size;
    uint32_t reserved;
    davit_scope scope;            /* acquire through it, as a service does */
    const char *name;             /* of the function */
    const davit_value *arguments; /* in order, each of its kind and with its word as its key */
    void *user;
    /* None at first. What it points to has to last until the next call to the host. */
    davit_value result;
} davit_call;

/* This struct never grows. */
typedef struct davit_function {
    const char *name;
    /* A word for each, or NULL for none. ACTOR is an actor, "WORD:KIND" has a field's kind but for
     * `list`, and any other is text. Those in brackets may be left out, and come last.
     *
     * For scripts it may be "..." instead: whatever is given, tables too, without keys.
     * Either way, a script's nil is the actor that is none. */
    const char *arguments;
    const char *summary;                   /* for the console's `help`; may be NULL */
    davit_status (*run)(davit_call *call); /* it fails with a cause from davit_fail() */
} davit_function;

/* Not for direct use: the names of the services that these calls publish. */
#define DAVIT_DETAIL_FUNCTIONS_SUFFIX ".functions"
#define DAVIT_DETAIL_COMMAND_SUFFIX ".command"

/* Offers scripts a list that ends with a zeroed item, as a service is published. The list and its
 * texts must last as long as the entry. A call's scope is one of the calling script's. */
static inline davit_status davit_functions_offer(davit_scope scope, const char *name,
                                                 const davit_function *functions, void *user,
                                                 davit_entry *entry) {
    char service[256];
    if (entry) entry->id = 0;
    for (const davit_function *at = functions; at && at->name; at++) {
        if (!at->run) {
            (void)davit_fail(scope, "the function '%s' has no `run`", at->name);
            return DAVIT_INVALID;
        }
        if (at->arguments && __builtin_strcmp(at->arguments, "...") != 0)
            DAVIT_TRY(davit_detail_check_arguments(scope, at->name, at->arguments));
    }
    (void)snprintf(service, sizeof service, "%.200s" DAVIT_DETAIL_FUNCTIONS_SUFFIX,
                   name ? name : "");
    return davit_service_publish(scope, name && *name ? service : name, 1,
                                 DAVIT_LITERAL(davit_service, functions, user), entry);
}

/* Makes a function a console command. It and its texts must last as long as the entry. Where the
 * console or another feature has one of that name too, it is typed as "feature:name".
 *
 * It runs between frames. The call's scope is the one that added it or, if that is in no world, its
 * holder's in the console's world. The result, if there is one, is the reply's value. */
static inline davit_status davit_command_add(davit_scope scope, const davit_function *command,
                                             void *user, davit_entry *entry) {
    char service[256];
    if (entry) entry->id = 0;
    if (!command || !command->run || !command->name || !*command->name ||
        __builtin_strpbrk(command->name, " \t\r\n:#\"[]")) {
        (void)davit_fail(scope, "a command needs a function, and a name without blanks or :#\"[]");
        return DAVIT_INVALID;
    }
    DAVIT_TRY(davit_detail_check_arguments(scope, command->name, command->arguments));
    (void)snprintf(service, sizeof service, "%.200s" DAVIT_DETAIL_COMMAND_SUFFIX, command->name);
    davit_status status = davit_service_publish(scope, service, 1,
                                                DAVIT_LITERAL(davit_service, command, user), entry);
    if (status == DAVIT_DUPLICATE)
        (void)davit_fail(scope, "the command '%s' is added twice", command->name);
    return status;
}

#endif
