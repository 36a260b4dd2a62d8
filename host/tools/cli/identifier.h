/* Users' names in C source: as identifiers that C and C++ both take, and as strings. What these
 * give is for free(). */
#ifndef DAVIT_TOOLS_CLI_IDENTIFIER_H
#define DAVIT_TOOLS_CLI_IDENTIFIER_H

#include "tools/text.h"

/* Its ASCII letters and digits in snake case: "FuelTank" and "fuel tank" give fuel_tank. `noun`
 * stands for a name that has none and, if it `leads`, goes before a first digit. */
char *identifier_from(const char *name, const char *noun, bool leads);
/* Whether a name could be a member as it is. One with a capital first could be anyone's macro. */
bool identifier_is_plain(const char *name);
/* Whether the languages, their libraries or the SDK have a use for it. */
bool identifier_is_reserved(const char *identifier);

/* The identifiers that are taken in one scope. A zeroed one is empty. */
struct identifiers {
    void *tree;
};

/* Takes `wanted` with each of the `suffixes`. If it is reserved it gains a '_', and if it is taken
 * a number, from `number` up. */
char *identifiers_take(struct identifiers *taken, const char *wanted, const char *const *suffixes,
                       size_t number);
void identifiers_free(struct identifiers *taken);

/* A string literal, which is also safe inside a comment. */
char *string_literal(const char *text);

#endif
