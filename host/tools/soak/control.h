/* A script with a `compare` line has a control: a second script that is derived from it, and should
 * reach the same state by a plainer way.
 *
 *   compare without FEATURE   never activates the feature, and never switches
 *   compare once FEATURE      makes only the last activation or switch
 *   compare last FEATURE      activates the feature after everything else
 *   compare sorted            states each actor's facts in alphabetical order
 *   compare alone             does nothing in the other worlds
 *   compare unsaved FEATURE   leaves out each `resume` */
#ifndef DAVIT_TOOLS_SOAK_CONTROL_H
#define DAVIT_TOOLS_SOAK_CONTROL_H

#include "tools/soak/script.h"

enum way { WAY_WITHOUT, WAY_ONCE, WAY_LAST, WAY_SORTED, WAY_ALONE, WAY_UNSAVED, WAY_COUNT };

struct comparison {
    enum way way;
    char feature[160]; /* "" if it names none */
};

/* False if the line names no way. */
bool comparison_parse(const char *line, struct comparison *comparison);
/* What holds in the control, to end a sentence with. For free(). */
char *comparison_text(const struct comparison *comparison);
struct script control_derive(const struct script *script, const struct comparison *comparison);

#endif
