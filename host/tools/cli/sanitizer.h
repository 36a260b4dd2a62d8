/* For `soak --sanitize`. AddressSanitizer's runtime has to be the first library of a process, so a
 * program that was built without it has to start again. */
#ifndef DAVIT_TOOLS_CLI_SANITIZER_H
#define DAVIT_TOOLS_CLI_SANITIZER_H

#include "tools/options.h"

/* EXIT_GOOD if this process has the runtime. Otherwise it starts the same command with it, and
 * returns only if that fails, having said why. */
int sanitizer_need(struct invocation *call);

#endif
