/* A finished report as JUnit XML: a suite for each target, and a case for each scenario. */
#ifndef DAVIT_TOOLS_SOAK_JUNIT_H
#define DAVIT_TOOLS_SOAK_JUNIT_H

#include "tools/json.h"

/* `report` is the tree that --json prints. */
void junit_print(const cJSON *report, FILE *out);

#endif
