/* The program's commands. Each parses its own options, and returns the exit status. */
#ifndef DAVIT_TOOLS_CLI_COMMANDS_H
#define DAVIT_TOOLS_CLI_COMMANDS_H

#include "tools/options.h"

int command_run(struct invocation *call);
int command_check(struct invocation *call);
int command_dump(struct invocation *call);
int command_plan(struct invocation *call);
int command_soak(struct invocation *call);
int command_header(struct invocation *call);
int command_new(struct invocation *call);

#endif
