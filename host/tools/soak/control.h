/* The control of a script: the plainer one that its `compare` line asks for. See judge.h. */
#ifndef DAVIT_TOOLS_SOAK_CONTROL_H
#define DAVIT_TOOLS_SOAK_CONTROL_H

#include "tools/soak/script.h"

enum way { WAY_WITHOUT, WAY_ONCE, WAY_LAST, WAY_SORTED, WAY_ALONE, WAY_COUNT };

struct comparison {
    enum way way;
    char feature[160]; /* "" if it names none */
};

bool comparison_parse(const char *line, struct comparison *comparison);
/* What holds in the control, to end a sentence with. For free(). */
char *comparison_text(const struct comparison *comparison);

struct script control_derive(const struct script *script, const struct comparison *comparison);

#endif
