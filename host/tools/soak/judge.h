/* Decides whether a script shows a fault: by itself, or beside its control (control.h). */
#ifndef DAVIT_TOOLS_SOAK_JUDGE_H
#define DAVIT_TOOLS_SOAK_JUDGE_H

#include "tools/soak/trial.h"

/* The trial of the script itself, with the verdict of the comparison too. */
struct trial judge_script(struct lab *lab, const struct script *script);

#endif
