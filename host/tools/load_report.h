/* What a load did with each feature, as JSON and as text. */
#ifndef DAVIT_TOOLS_LOAD_REPORT_H
#define DAVIT_TOOLS_LOAD_REPORT_H

#include "tools/json.h"

#include <davit/save.h>

/* Adds a list of feature names for each outcome, such as "parked", and "report". */
void load_report_begin(cJSON *json);
/* The `report` of a davit_load_desc. */
void load_report_add(void *json, const davit_loaded_feature *feature);
void load_report_print(FILE *out, const cJSON *json);

#endif
