/* Looks for pointers into a plugin that has been unloaded, in what the host keeps for the other
 * features and for the game, in the other plugins' variables and heap blocks, and in the variables
 * of libraries.
 *
 * A service that has been given a callback back may well keep its bytes, past the end of a list. So
 * a pointer is not always a fault. It is one if each unloading leaves more; and it is worth a
 * warning if nothing of its holder's changed as the plugin left. */
#ifndef DAVIT_TOOLS_SOAK_POINTERS_H
#define DAVIT_TOOLS_SOAK_POINTERS_H

#include "tools/soak/verdict.h"

/* Zeroed at first. */
struct pointers {
    struct holder *holders;
    size_t count;
};

/* Before a feature is deactivated, and after. */
void pointers_prepare(struct pointers *pointers, davit_host *host);
void pointers_judge(struct pointers *pointers, davit_host *host, struct asides *asides);
void pointers_free(struct pointers *pointers);

#endif
