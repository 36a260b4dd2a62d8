/* Functions that a game or a plugin offers to scripts. They take and give plain values, so the one
 * who offers them needs nothing of Lua's. */
#ifndef DAVIT_FUNCTIONS_H
#define DAVIT_FUNCTIONS_H

#include "log.h"
#include "service.h"
#include "value.h"

typedef struct davit_call {
    uint32_t size;
    uint32_t reserved;
    davit_scope scope; /* the caller's: acquire through it, as a service does */
    const char *name;  /* of the function */
    /* In order, and without keys. A script's nil is the actor that is none. */
    const davit_value *arguments;
    void *user;
    /* None at first. What it points to has to last until the next call to the host. */
    davit_value result;
} davit_call;

/* This struct never grows. A failure is the script's error, with the cause from davit_fail(). */
typedef struct davit_function {
    const char *name;
    davit_status (*call)(davit_call *call);
} davit_function;

/* The functions of a name are the service of this name. */
#define DAVIT_FUNCTIONS_SERVICE "%.200s.functions"

/* Publishes a list that ends with a zeroed item, as davit_service_publish() does and for as long.
 */
static inline davit_status davit_functions_offer(davit_scope scope, const char *name,
                                                 const davit_function *functions, void *user,
                                                 davit_entry *entry) {
    char service[256];
    (void)snprintf(service, sizeof service, DAVIT_FUNCTIONS_SERVICE, name ? name : "");
    return davit_service_publish(scope, name && *name ? service : name, 1,
                                 DAVIT_LITERAL(davit_service, functions, user), entry);
}

/* The argument at a place from 0, or NULL if there are fewer. */
static inline const davit_value *davit_call_argument(const davit_call *call, size_t place) {
    DAVIT_VALUE_EACH(argument, call->arguments) {
        if (!place--) return argument;
    }
    return NULL;
}

#endif
