/* Cuts a finding's script down to what shows it, and decides whose fault it is. */
#ifndef DAVIT_TOOLS_SOAK_SHRINK_H
#define DAVIT_TOOLS_SOAK_SHRINK_H

#include "tools/soak/finding.h"
#include "tools/soak/trial.h"

/* Names a feature if the verdict has none: the one compared, or else the last one activated. */
void finding_blame(struct finding *finding);
/* Leaves out every line that it does not need, and takes the verdict of the rest. */
void finding_shrink(struct lab *lab, struct finding *finding);

#endif
