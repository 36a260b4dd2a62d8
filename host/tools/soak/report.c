#include "tools/soak/report.h"

#include "inspect/inspect.h"
#include "tools/child.h"
#include "tools/interrupt.h"
#include "tools/scratch.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double number_of(const cJSON *object, const char *key) {
    const cJSON *member = cJSON_GetObjectItem(object, key);
    return member ? member->valuedouble : 0;
}

static void add_to(cJSON *object, const char *key, double amount) {
    cJSON *member = cJSON_GetObjectItem(object, key);
    if (!member) member = json_add(object, key, cJSON_CreateNumber(0));
    cJSON_SetNumberHelper(member, member->valuedouble + amount);
}

static double seconds_since(double began) {
    return round((clock_seconds() - began) * 1000) / 1000;
}

/* As a text, since JSON readers round large numbers. */
static void add_seed(cJSON *object, uint64_t seed) {
    char *text = text_format("%" PRIu64, seed);
    json_add_text(object, "seed", text);
    free(text);
}

void report_open(struct report *report, const struct invocation *call, uint64_t seed) {
    cJSON *root = must_have(cJSON_CreateObject());
    *report = (struct report){.call = call, .root = root, .began = clock_seconds()};
    json_add(root, "ok", cJSON_CreateFalse());
    report->findings = json_add(root, "findings", cJSON_CreateArray());
    report->warnings = must_have(cJSON_CreateArray());
    add_seed(root, seed);
    add_to(root, "scripts", 0);
    add_to(root, "cycles", 0);
    json_add(root, "targets", cJSON_CreateArray());
}

void report_close(struct report *report) {
    cJSON_Delete(report->root);
    cJSON_Delete(report->warnings);
    free(report->folder);
}

void report_begin_target(struct report *report, const struct target *target) {
    report->target =
        json_add(cJSON_GetObjectItem(report->root, "targets"), NULL, cJSON_CreateObject());
    json_add_text(report->target, "name", target->name);
    json_add_text(report->target, "kind", target->is_experience ? "experience" : "feature");
    json_add_text(report->target, "file", target->file);
    add_to(report->target, "findings", 0);
    json_add(report->target, "scenarios", cJSON_CreateArray());
}

void report_begin_scenario(struct report *report, const char *name) {
    report->scenario = must_have(cJSON_CreateObject());
    json_add_text(report->scenario, "name", name);
    report->scenario_began = clock_seconds();
}

/* One that had nothing to do, or that fell to other shards, is left out. */
void report_end_scenario(struct report *report) {
    if (report->scenario->child->next) {
        add_to(report->scenario, "seconds", seconds_since(report->scenario_began));
        json_add(cJSON_GetObjectItem(report->target, "scenarios"), NULL, report->scenario);
    } else {
        cJSON_Delete(report->scenario);
    }
    report->scenario = NULL;
}

void report_count(struct report *report, const char *key, double amount) {
    add_to(report->root, key, amount);
    add_to(report->target, key, amount);
    add_to(report->scenario, key, amount);
}

void report_cycles(struct report *report, const struct tally *tally) {
    if (!tally->rounds || tally->verdict.code) return;
    report_count(report, "cycles", (double)tally->rounds);
    add_to(report->target, "cycles_per_second", round((double)tally->rounds / tally->seconds));
    add_to(report->target, "heap_warm", (double)tally->warm_heap);
    add_to(report->target, "heap_last", (double)tally->last_heap);
}

static bool text_is(const cJSON *object, const char *key, const char *text) {
    const char *member = json_text(object, key);
    return !word_compare(member ? member : "", text);
}

/* A field that is never restored also makes the second activation differ, and so on: a topic is
 * reported once. What names no feature was found with an experience, after its features. An order
 * that matters between two features is found from both sides. */
bool report_knows(const struct report *report, const struct verdict *verdict) {
    const cJSON *known;
    cJSON_ArrayForEach(known,
                       (code_is_warning(verdict->code) ? report->warnings : report->findings)) {
        bool is_alike = text_is(known, "topic", verdict->topic) &&
                        (*verdict->topic || text_is(known, "code", codes[verdict->code].name));
        bool is_mutual =
            text_is(known, "scenario", "activation_order") && verdict->code == CODE_ORDER;
        if (is_alike &&
            (!*verdict->feature || is_mutual || text_is(known, "feature", verdict->feature)))
            return true;
    }
    return false;
}

static cJSON *add_finding(struct report *report, bool is_warning, const char *code,
                          const char *feature, const char *message) {
    cJSON *finding =
        json_add(is_warning ? report->warnings : report->findings, NULL, cJSON_CreateObject());
    json_add_text(finding, "level", is_warning ? "warning" : "error");
    json_add_text(finding, "code", code);
    json_add_text(finding, "message", message);
    json_add_text(finding, "feature", feature && *feature ? feature : NULL);
    if (!feature || !*feature || text_is(report->target, "name", feature))
        json_add_text(finding, "file", json_text(report->target, "file"));
    json_add_text(finding, "target", json_text(report->target, "name"));
    json_add_text(finding, "scenario", json_text(report->scenario, "name"));
    if (!is_warning) {
        add_to(report->target, "findings", 1);
        add_to(report->scenario, "findings", 1);
    }
    return finding;
}

/* Gives the file's path, for free(); or NULL, and then the report alone has the script. */
static char *save_script(struct report *report, const struct verdict *verdict, const char *text) {
    if (!report->folder) report->folder = scratch_make("davit-findings");
    if (!report->folder) return NULL;
    char *path = text_format("%s/%d-%s.txt", report->folder, cJSON_GetArraySize(report->findings),
                             codes[verdict->code].name);
    FILE *file = fopen(path, "we");
    if (file) {
        fprintf(file, "# %s: %.*s\n%s", codes[verdict->code].name,
                (int)strcspn(verdict->message, "\n"), verdict->message, text);
        if (!fclose(file)) return path;
    }
    free(path);
    return NULL;
}

void report_finding(struct report *report, const struct verdict *verdict,
                    const struct script *script) {
    if (report_knows(report, verdict)) return;
    cJSON *finding = add_finding(report, code_is_warning(verdict->code), codes[verdict->code].name,
                                 verdict->feature, verdict->message);
    json_add_text(finding, "topic", *verdict->topic ? verdict->topic : NULL);
    json_add_text(finding, "cure", verdict_cure(verdict));
    if (!script) return;
    char *text = script_text(script);
    char *path = report->replaying ? NULL : save_script(report, verdict, text);
    add_seed(finding, script->seed);
    json_add_text(finding, "script", text);
    json_add_text(finding, "replay", path ? path : report->replaying);
    free(path);
    free(text);
}

void report_refusal(struct report *report, davit_status status, const char *message) {
    const char *name = json_text(report->target, "name");
    const char *file = json_text(report->target, "file");
    bool is_known = text_is(report->target, "kind", "feature") && file && !strchr(name, '/');
    add_finding(report, false, davit_status_name(status), is_known ? name : NULL, message);
}

static void print_finding(const struct report *report, const cJSON *finding, const char *level) {
    FILE *out = report->call->out;
    const char *feature = json_text(finding, "feature");
    fprintf(out, "  %s: %s: %s [%s]\n", level, feature ? feature : json_text(finding, "target"),
            json_text(finding, "message"), json_text(finding, "code"));
    if (json_text(finding, "cure")) fprintf(out, "    cure: %s\n", json_text(finding, "cure"));
    const char *script = report->replaying ? NULL : json_text(finding, "script");
    for (size_t length; script && *script; script += length + 1) {
        length = strcspn(script, "\n");
        if (!line_is(script, "path", NULL)) fprintf(out, "    | %.*s\n", (int)length, script);
    }
    if (script && json_text(finding, "replay"))
        fprintf(out, "    %s soak --replay %s\n", report->call->program,
                json_text(finding, "replay"));
}

static void print_new(const struct report *report, const cJSON *list, const cJSON **last,
                      const char *level) {
    for (const cJSON *next = *last ? (*last)->next : list->child; next; next = next->next)
        print_finding(report, *last = next, level);
}

static void print_count(FILE *out, const cJSON *object, const char *key, const char *noun) {
    uint64_t number = (uint64_t)number_of(object, key);
    if (number) fprintf(out, ", %" PRIu64 " %s%s", number, noun, plural(number));
}

void report_end_target(struct report *report) {
    if (report->call->json) return;
    FILE *out = report->call->out;
    const cJSON *target = report->target;
    fprintf(out, "%s%s: %s", text_is(target, "kind", "experience") ? "experience " : "",
            json_text(target, "name"),
            number_of(target, "findings") > 0 ? "FAILED"
            : interrupt_has_come()            ? "unfinished"
                                              : "ok");
    print_count(out, target, "scripts", "script");
    print_count(out, target, "faults", "fault");
    print_count(out, target, "cycles", "cycle");
    if (number_of(target, "cycles") > 0)
        fprintf(out, " at %.0f a second, heap %+.0f bytes", number_of(target, "cycles_per_second"),
                number_of(target, "heap_last") - number_of(target, "heap_warm"));
    fputc('\n', out);
    print_new(report, report->findings, &report->last_told, "error");
    print_new(report, report->warnings, &report->last_warned, "warning");
    fflush(out);
}

bool report_finish(struct report *report, bool interrupted) {
    FILE *out = report->call->out;
    uint64_t findings = (uint64_t)cJSON_GetArraySize(report->findings);
    uint64_t warnings = (uint64_t)cJSON_GetArraySize(report->warnings);
    bool ok = !findings && !interrupted;
    while (report->warnings->child)
        json_add(report->findings, NULL, cJSON_DetachItemFromArray(report->warnings, 0));
    cJSON_ReplaceItemInObject(report->root, "ok", must_have(cJSON_CreateBool(ok)));
    if (interrupted) json_add(report->root, "interrupted", cJSON_CreateTrue());
    add_to(report->root, "seconds", seconds_since(report->began));
    if (report->call->json) {
        json_print(out, report->root);
        return ok;
    }
    fprintf(out, "%s%" PRIu64 " finding%s and %" PRIu64 " warning%s in %.1f s, with seed %s\n",
            interrupted ? "Interrupted, after " : "", findings, plural(findings), warnings,
            plural(warnings), number_of(report->root, "seconds"), json_text(report->root, "seed"));
    return ok;
}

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
    print_escaped(out, json_text(finding, "script"));
    fputs("</failure>\n", out);
}

/* Findings are listed in the order of their scenarios, so `*finding` only ever moves on. */
static void print_suite(FILE *out, const cJSON *target, const cJSON **finding) {
    const cJSON *scenarios = cJSON_GetObjectItem(target, "scenarios");
    const cJSON *scenario;
    int failures = 0;
    cJSON_ArrayForEach(scenario, scenarios) failures += number_of(scenario, "findings") > 0;
    fputs("  <testsuite", out);
    print_attribute(out, "name", json_text(target, "name"));
    fprintf(out, " tests=\"%d\" failures=\"%d\">\n", cJSON_GetArraySize(scenarios), failures);
    cJSON_ArrayForEach(scenario, scenarios) {
        fputs("    <testcase", out);
        print_attribute(out, "classname", json_text(target, "name"));
        print_attribute(out, "name", json_text(scenario, "name"));
        char seconds[DAVIT_NUMBER_SIZE];
        davit_inspect_number(seconds, number_of(scenario, "seconds"));
        print_attribute(out, "time", seconds);
        int count = (int)number_of(scenario, "findings");
        fputs(count ? ">\n" : "/>\n", out);
        for (int i = 0; i < count; i++, *finding = (*finding)->next) print_failure(out, *finding);
        if (count) fputs("    </testcase>\n", out);
    }
    fputs("  </testsuite>\n", out);
}

void report_print_junit(const struct report *report, FILE *out) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"davit soak\">\n", out);
    const cJSON *finding = report->findings->child;
    const cJSON *target;
    cJSON_ArrayForEach(target, cJSON_GetObjectItem(report->root, "targets"))
        print_suite(out, target, &finding);
    fputs("</testsuites>\n", out);
}
