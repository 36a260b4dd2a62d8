/* What `check` and `plan` find wrong. A finding is a JSON object. */
#ifndef DAVIT_TOOLS_CLI_FINDINGS_H
#define DAVIT_TOOLS_CLI_FINDINGS_H

#include "inspect/inspect.h"
#include "tools/json.h"

/* A zeroed one is empty. */
struct findings {
    cJSON *list;
    void *seen; /* a tsearch() tree of their messages */
    size_t errors, warnings;
};

cJSON *finding_json(const struct davit_finding *finding);
/* Takes the finding over, and drops it if its message has been seen. */
void findings_add(struct findings *findings, cJSON *finding);
/* The two together, as a davit_finding_visitor. */
void findings_collect(void *findings, const struct davit_finding *finding);

/* Adds "ok" and "findings" to an object. */
void findings_add_json(const struct findings *findings, cJSON *object);
void findings_print(const struct findings *findings, FILE *out);
void findings_free(struct findings *findings);

#endif
