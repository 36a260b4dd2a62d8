#include "tools/cli/findings.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* A message gives a place as "FILE:LINE:". 0 if it has none in the finding's file. */
static uint64_t line_of(const struct davit_finding *finding) {
    const char *place = finding->file ? strstr(finding->message, finding->file) : NULL;
    if (!place) return 0;
    const char *colon = place + strlen(finding->file);
    size_t digits = *colon == ':' ? strspn(colon + 1, "0123456789") : 0;
    return digits && colon[1 + digits] == ':' ? strtoull(colon + 1, NULL, 10) : 0;
}

cJSON *finding_json(const struct davit_finding *finding) {
    cJSON *json = must_have(cJSON_CreateObject());
    json_add_text(json, "level", finding->level == DAVIT_LOG_ERROR ? "error" : "warning");
    json_add_text(json, "code", davit_status_name(finding->code));
    json_add_text(json, "message", finding->message);
    json_add_text(json, "feature", finding->feature);
    json_add_text(json, "file", finding->file);
    uint64_t line = line_of(finding);
    if (line) json_add_count(json, "line", line);
    return json;
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(a, b);
}

void findings_add(struct findings *findings, cJSON *finding) {
    char *message = text_copy(json_text(finding, "message"));
    if (*(char **)must_have(tsearch(message, &findings->seen, compare_texts)) != message) {
        free(message);
        cJSON_Delete(finding);
        return;
    }
    if (!findings->list) findings->list = must_have(cJSON_CreateArray());
    json_add(findings->list, NULL, finding);
    ++*(strcmp(json_text(finding, "level"), "error") ? &findings->warnings : &findings->errors);
}

void findings_collect(void *findings, const struct davit_finding *finding) {
    findings_add(findings, finding_json(finding));
}

void findings_parse(struct findings *findings, const char *json) {
    cJSON *finding = cJSON_Parse(json);
    if (json_text(finding, "message") && json_text(finding, "level"))
        findings_add(findings, finding);
    else
        cJSON_Delete(finding);
}

void findings_add_error(struct findings *findings, davit_status code, const char *feature,
                        const char *file, char *message) {
    findings_collect(findings,
                     &(struct davit_finding){DAVIT_LOG_ERROR, code, feature, file, message});
    free(message);
}

cJSON *findings_json(const struct findings *findings) {
    cJSON *json = must_have(cJSON_CreateObject());
    json_add(json, "ok", cJSON_CreateBool(!findings->errors));
    json_add(json, "findings", cJSON_CreateArrayReference(cJSON_GetArrayItem(findings->list, 0)));
    return json;
}

void findings_print(const struct findings *findings) {
    for (const cJSON *item = cJSON_GetArrayItem(findings->list, 0); item; item = item->next) {
        fprintf(stderr, "%s: %s", json_text(item, "level"), json_text(item, "message"));
        if (json_text(item, "role")) fprintf(stderr, " (in a %s world)", json_text(item, "role"));
        fprintf(stderr, " [%s]\n", json_text(item, "code"));
    }
}

void findings_print_failure(const struct findings *findings, const struct invocation *call) {
    findings_print(findings);
    if (!call->json) return;
    cJSON *json = findings_json(findings);
    json_add_text(json, "error", json_text(findings->list->child, "message"));
    json_print(call->out, json);
    cJSON_Delete(json);
}

void findings_free(struct findings *findings) {
    cJSON_Delete(findings->list);
    tdestroy(findings->seen, free);
}
