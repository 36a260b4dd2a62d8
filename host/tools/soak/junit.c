#include "tools/soak/junit.h"

#include <string.h>

/* What XML does not allow becomes a question mark. */
static void print_escaped(FILE *out, const char *text) {
    while (text && *text) {
        uint32_t code = 0;
        size_t length = davit_inspect_utf8(text, &code);
        bool is_control = code < ' ' && code != '\n' && code != '\t';
        if (is_control || code == 0xfffe || code == 0xffff) length = 0;
        if (strchr("<>&\"", *text))
            fprintf(out, "&#%d;", *text);
        else
            fwrite(length ? text : "?", 1, length ? length : 1, out);
        text += length ? length : 1;
    }
}

static void print_attribute(FILE *out, const char *name, const char *text) {
    fprintf(out, " %s=\"", name);
    print_escaped(out, text);
    fputc('"', out);
}

static void print_failure(FILE *out, const cJSON *finding) {
    fputs("      <failure", out);
    print_attribute(out, "type", json_text(finding, "code"));
    print_attribute(out, "message", json_text(finding, "message"));
    fputc('>', out);
    const cJSON *frame;
    cJSON_ArrayForEach(frame, cJSON_GetObjectItem(finding, "stack")) {
        fputs("# at ", out);
        print_escaped(out, frame->valuestring);
        fputc('\n', out);
    }
    print_escaped(out, json_text(finding, "script"));
    fputs("</failure>\n", out);
}

/* Findings are listed in the order of their scenarios, so `*finding` only ever moves on. */
static void print_suite(FILE *out, const cJSON *target, const cJSON **finding) {
    const cJSON *scenarios = cJSON_GetObjectItem(target, "scenarios");
    const cJSON *scenario;
    int failures = 0;
    cJSON_ArrayForEach(scenario, scenarios) failures += json_number_of(scenario, "findings") > 0;
    fputs("  <testsuite", out);
    print_attribute(out, "name", json_text(target, "name"));
    fprintf(out, " tests=\"%d\" failures=\"%d\">\n", cJSON_GetArraySize(scenarios), failures);
    cJSON_ArrayForEach(scenario, scenarios) {
        fputs("    <testcase", out);
        print_attribute(out, "classname", json_text(target, "name"));
        print_attribute(out, "name", json_text(scenario, "name"));
        char seconds[DAVIT_NUMBER_SIZE];
        davit_inspect_number(seconds, json_number_of(scenario, "seconds"));
        print_attribute(out, "time", seconds);
        int count = (int)json_number_of(scenario, "findings");
        fputs(count ? ">\n" : "/>\n", out);
        for (int i = 0; i < count; i++, *finding = (*finding)->next) print_failure(out, *finding);
        if (count) fputs("    </testcase>\n", out);
    }
    fputs("  </testsuite>\n", out);
}

void junit_print(const cJSON *report, FILE *out) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"davit soak\">\n", out);
    const cJSON *finding = cJSON_GetObjectItem(report, "findings")->child;
    const cJSON *target;
    cJSON_ArrayForEach(target, cJSON_GetObjectItem(report, "targets"))
        print_suite(out, target, &finding);
    fputs("</testsuites>\n", out);
}
