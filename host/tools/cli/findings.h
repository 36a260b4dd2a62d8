/* What `check` and `plan` find wrong. A finding is a JSON object. */
#ifndef DAVIT_TOOLS_CLI_FINDINGS_H
#define DAVIT_TOOLS_CLI_FINDINGS_H

#include "inspect/inspect.h"
#include "tools/json.h"
#include "tools/options.h"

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
/* Adds the finding that a child has sent, unless a plugin there has garbled it. */
void findings_parse(struct findings *findings, const char *json);
/* Adds an error, and frees `message`. */
void findings_add_error(struct findings *findings, davit_status code, const char *feature,
                        const char *file, char *message);

/* An object with "ok" and "findings", which it borrows. */
cJSON *findings_json(const struct findings *findings);
/* To stderr. */
void findings_print(const struct findings *findings);
/* The same, for a command that they have stopped. Under --json it also prints that object, with the
 * first as its "error". */
void findings_print_failure(const struct findings *findings, const struct invocation *call);
void findings_free(struct findings *findings);

#endif
