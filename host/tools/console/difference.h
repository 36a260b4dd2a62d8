/* What a change keeps, activates and deactivates. */
#ifndef DAVIT_TOOLS_CONSOLE_DIFFERENCE_H
#define DAVIT_TOOLS_CONSOLE_DIFFERENCE_H

#include "tools/json.h"

struct difference {
    struct words keep, activate, deactivate; /* each sorted */
};

/* Sorts both lists of features. */
struct difference difference_of(struct words *before, struct words *after);
void difference_free(struct difference *difference);

void difference_add_json(const struct difference *difference, cJSON *object);
/* Prints the lists that are not empty, wrapped, each after one of three labels. */
void difference_print(const struct difference *difference, FILE *out, const char *const *labels);

#endif
