/* What a host tells `davit soak` of its plugins as it happens. It is part of inspect/probe.h, and
 * stands here so that every layer can tell. */
#ifndef DAVIT_BASE_WITNESS_H
#define DAVIT_BASE_WITNESS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum davit_probe_question {
    DAVIT_ASKS_NAME,
    DAVIT_ASKS_FACT,
    DAVIT_ASKS_TAG,
    DAVIT_ASKS_SETTING,
    DAVIT_ASKS_TYPE,
    DAVIT_STATES_FACT
} davit_probe_question;

/* Every member is needed, and none may call the host. */
typedef struct davit_probe_witness {
    /* A library of a feature's is about to be opened from a private copy, may have been opened, and
     * has been closed. One that `stays` is never closed. */
    void (*opening)(void *user, const char *feature, const char *path, const char *copy,
                    bool stays);
    void (*opened)(void *user, const char *copy);
    void (*closed)(void *user, const char *copy);

    /* The host has been given a callback, which may be zero; and is about to call one. A lifecycle
     * callback may be told of only for the first actor of a class. */
    void (*given)(void *user, const char *what, uintptr_t code);
    void (*runs)(void *user, uintptr_t code);

    void (*asks)(void *user, const char *feature, davit_probe_question question, const char *word);
    void (*fails)(void *user, const char *cause); /* by davit_fail() */
    void (*acquires)(void *user, const void *entry);
    void *user;
} davit_probe_witness;

#endif
