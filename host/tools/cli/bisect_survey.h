/* What an experience runs, as the host's own resolver has it. */
#ifndef DAVIT_TOOLS_CLI_BISECT_SURVEY_H
#define DAVIT_TOOLS_CLI_BISECT_SURVEY_H

#include "tools/cli/bisect_graph.h"
#include "tools/options.h"

/* Fills an empty graph from the experience that is the first operand. Gives its absolute path, for
 * free(); or says what is wrong, and gives NULL. */
char *bisect_survey(const struct invocation *call, double timeout, struct graph *graph);

#endif
