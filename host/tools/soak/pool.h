/* Tasks that are done side by side in forked workers, and whose results are taken in order. */
#ifndef DAVIT_TOOLS_SOAK_POOL_H
#define DAVIT_TOOLS_SOAK_POOL_H

#include <stdbool.h>
#include <stdio.h>

struct pool_desc {
    size_t count, jobs; /* tasks in all, and at once */
    /* Runs in a worker of its own. */
    void (*work)(void *user, size_t task, FILE *result);
    /* Runs here. `result` is NULL if the worker did not start or did not finish. False ends the
     * workers that are left. */
    bool (*take)(void *user, size_t task, FILE *result);
    void (*idle)(void *user); /* runs here while it waits. Optional. */
    void *user;
};

/* When interrupt_has_come(), it passes that on to its workers, and starts no more. */
void pool_run(const struct pool_desc *desc);

#endif
