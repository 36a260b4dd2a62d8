/* What the page asks for beside the console's commands. These are no commands of the console's own,
 * since they change with the page. They have only a JSON reply, and their caller's `user` is a
 * struct history. */
#ifndef DAVIT_TOOLS_INSPECTOR_VIEWS_H
#define DAVIT_TOOLS_INSPECTOR_VIEWS_H

#include "tools/console/command.h"

/* Ends with a zeroed one. */
extern const struct command inspector_views[];

#endif
