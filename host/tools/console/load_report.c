#include "tools/console/load_report.h"

#include <string.h>

static const char *const outcomes[] = {[DAVIT_LOAD_KEPT] = "kept",
                                       [DAVIT_LOAD_ADDED] = "added",
                                       [DAVIT_LOAD_MIGRATED] = "migrated",
                                       [DAVIT_LOAD_PARKED] = "parked",
                                       [DAVIT_LOAD_PURGED] = "purged"};

void load_report_begin(cJSON *json) {
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        json_add(json, outcomes[i], cJSON_CreateArray());
    json_add(json, "report", cJSON_CreateArray());
}

void load_report_add(void *json, const davit_loaded_feature *feature) {
    const char *outcome = outcomes[feature->outcome];
    json_add_text(cJSON_GetObjectItem(json, outcome), NULL, feature->name);
    cJSON *item = json_add(cJSON_GetObjectItem(json, "report"), NULL, cJSON_CreateObject());
    json_add_text(item, "feature", feature->name);
    json_add_text(item, "outcome", outcome);
    json_add_text(item, "saved_version", feature->saved_version);
    json_add_text(item, "version", feature->version);
    cJSON *details = json_add(item, "details", cJSON_CreateArray());
    for (const char *const *detail = feature->details; *detail; detail++)
        json_add_text(details, NULL, *detail);
}

void load_report_end(cJSON *json, davit_scope world) {
    davit_experience_info info = {0};
    davit_experience_describe(world, &info);
    json_add(json, "experience", info.name ? cJSON_CreateString(info.name) : cJSON_CreateNull());
}

static void print_feature(FILE *out, const cJSON *item) {
    const char *saved = json_text(item, "saved_version"), *now = json_text(item, "version");
    fprintf(out, "  %-10s %s", json_text(item, "outcome"), json_text(item, "feature"));
    if (saved || now) fprintf(out, " %s", saved ? saved : now);
    if (saved && now && strcmp(saved, now)) fprintf(out, " to %s", now);
    fputc('\n', out);
    const cJSON *detail;
    cJSON_ArrayForEach(detail, cJSON_GetObjectItem(item, "details"))
        fprintf(out, "%15s%s\n", "", detail->valuestring);
}

static bool is_news(const cJSON *item) {
    return strcmp(json_text(item, "outcome"), outcomes[DAVIT_LOAD_KEPT]) ||
           cJSON_GetObjectItem(item, "details")->child;
}

bool load_report_has_news(const cJSON *json) {
    const cJSON *item;
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(json, "report")) {
        if (is_news(item)) return true;
    }
    return false;
}

void load_report_print(FILE *out, const char *verb, const char *file, const cJSON *json) {
    const cJSON *item, *report = cJSON_GetObjectItem(json, "report");
    const char *experience = json_text(json, "experience");
    bool has_kept = false;
    if (shortage_has_come()) return;
    fprintf(out, "%s %s, with %s", verb, file, experience ? experience : "no experience");
    cJSON_ArrayForEach(item, report) {
        if (is_news(item)) continue;
        fprintf(out, "%s%s", has_kept ? ", " : "\n  kept       ", json_text(item, "feature"));
        has_kept = true;
    }
    fputc('\n', out);
    cJSON_ArrayForEach(item, report) {
        if (is_news(item)) print_feature(out, item);
    }
}
