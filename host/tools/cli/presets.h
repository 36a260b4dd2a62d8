/* The values that `run` is given with --set, each as "NAME=VALUE". */
#ifndef DAVIT_TOOLS_CLI_PRESETS_H
#define DAVIT_TOOLS_CLI_PRESETS_H

#include "tools/session.h"

/* Gives an exit status. */
int presets_check(const struct invocation *call, const struct words *presets);
/* Sets them in each world, before anything is loaded. A load that one does not fit then fails. */
davit_status presets_begin(const struct session *session, const struct words *presets);
/* After that load: makes them values like those that the console sets. */
davit_status presets_settle(const struct session *session, const struct words *presets);
/* Warns of each that nobody has declared, watched or used so far. */
void presets_warn(struct session *session, const struct words *presets);

#endif
