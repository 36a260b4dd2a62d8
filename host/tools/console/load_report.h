/* What a load did with each feature, as JSON and as text. */
#ifndef DAVIT_TOOLS_CONSOLE_LOAD_REPORT_H
#define DAVIT_TOOLS_CONSOLE_LOAD_REPORT_H

#include "tools/json.h"

#include <davit/save.h>

/* Adds a list of feature names for each outcome, such as "parked", and "report". */
void load_report_begin(cJSON *json);
/* The `report` of a davit_load_desc. */
void load_report_add(void *json, const davit_loaded_feature *feature);
/* Adds "experience", once the world has been loaded. */
void load_report_end(cJSON *json, davit_scope world);

/* Whether any feature was not simply kept. */
bool load_report_has_news(const cJSON *json);
/* Its first line starts with the verb and the file. */
void load_report_print(FILE *out, const char *verb, const char *file, const cJSON *json);

#endif
