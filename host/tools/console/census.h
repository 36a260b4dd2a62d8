/* What a world holds, counted. */
#ifndef DAVIT_TOOLS_CONSOLE_CENSUS_H
#define DAVIT_TOOLS_CONSOLE_CENSUS_H

#include "tools/json.h"

/* Adds experience, features, actors, components, ledger and hash to a JSON object. */
void census_take(davit_scope world, cJSON *census);
void census_print(FILE *out, const cJSON *census);
/* Adds the names of the world's active features, sorted. */
void census_features(davit_scope world, struct words *features);

#endif
