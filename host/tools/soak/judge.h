/* Decides whether a script shows a fault. If it has a `compare` line, a second script is derived
 * from it, which should reach the same state by a plainer way:
 *
 *   compare without FEATURE   never activates the feature, and never switches
 *   compare once FEATURE      makes only the last activation or switch
 *   compare last FEATURE      activates the feature after everything else
 *   compare sorted            states each actor's facts in alphabetical order
 *   compare alone             does nothing in the other worlds
 *   compare unsaved FEATURE   leaves out each `resume` */
#ifndef DAVIT_TOOLS_SOAK_JUDGE_H
#define DAVIT_TOOLS_SOAK_JUDGE_H

#include "tools/soak/trial.h"

/* The trial of the script itself, with the verdict of the comparison too. */
struct trial judge_script(struct lab *lab, const struct script *script);

#endif
