/* `davit check SAVE`: loads it in a child process, to see what becomes of each feature. */
#ifndef DAVIT_TOOLS_CLI_CHECK_SAVE_H
#define DAVIT_TOOLS_CLI_CHECK_SAVE_H

#include "tools/cli/findings.h"
#include "tools/options.h"

/* Gives an object with "file" and what load_report.h describes; or NULL, with a finding. */
cJSON *check_save(const struct invocation *call, const char *file, double timeout,
                  struct findings *findings);

#endif
