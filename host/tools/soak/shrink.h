/* Leaves out every line that a finding does not need. */
#ifndef DAVIT_TOOLS_SOAK_SHRINK_H
#define DAVIT_TOOLS_SOAK_SHRINK_H

#include "tools/soak/trial.h"

/* `tally` is that of the script as it is. Both are replaced by what is left. */
void shrink_script(struct lab *lab, struct script *script, struct tally *tally);

#endif
