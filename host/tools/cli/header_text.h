/* The C header for a feature's component types. */
#ifndef DAVIT_TOOLS_CLI_HEADER_TEXT_H
#define DAVIT_TOOLS_CLI_HEADER_TEXT_H

#include "tools/text.h"

/* Prints it for the types of `feature` that are defined now, and gives how many those are. With a
 * NULL `prefix`, identifiers start with the feature's name. */
davit_status header_print(FILE *out, davit_scope game, const char *feature, const char *prefix,
                          size_t *count);

#endif
