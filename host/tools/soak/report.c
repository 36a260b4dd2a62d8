#include "tools/soak/report.h"

#include "inspect/inspect.h"
#include "tools/child.h"
#include "tools/folders.h"
#include "tools/interrupt.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_to(cJSON *object, const char *key, double amount) {
    cJSON *member = cJSON_GetObjectItem(object, key);
    if (!member) member = json_add(object, key, cJSON_CreateNumber(0));
    cJSON_SetNumberHelper(member, member->valuedouble + amount);
}

static double rounded(double seconds) {
    return round(seconds * 1000) / 1000;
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
    finding_list_free(&report->known);
    free(report->folder);
}

void report_begin_target(struct report *report, const struct target *target) {
    report->target =
        json_add(cJSON_GetObjectItem(report->root, "targets"), NULL, cJSON_CreateObject());
    report->scenario = NULL;
    json_add_text(report->target, "name", target->name);
    json_add_text(report->target, "kind", target->is_experience ? "experience" : "feature");
    json_add_text(report->target, "file", target->file);
    add_to(report->target, "findings", 0);
    json_add(report->target, "scenarios", cJSON_CreateArray());
}

static bool text_is(const cJSON *object, const char *key, const char *text) {
    const char *member = json_text(object, key);
    return !word_compare(member ? member : "", text);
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
    char *path = text_format("%s/%d-%s.txt", report->folder, ++report->scripts_saved,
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

static void add_verdict(struct report *report, const struct finding *finding) {
    const struct verdict *verdict = &finding->verdict;
    cJSON *added = add_finding(report, verdict->is_warning, codes[verdict->code].name,
                               verdict->feature, verdict->message);
    json_add_text(added, "topic", *verdict->topic ? verdict->topic : NULL);
    json_add_text(added, "cure", verdict->cure);
    json_add_text(added, "where", finding->backtrace.where);
    if (finding->backtrace.frames.count) json_add_words(added, "stack", &finding->backtrace.frames);
    if (!finding->script.paths) return;
    char *text = script_text(&finding->script);
    char *path = report->replaying ? NULL : save_script(report, verdict, text);
    add_seed(added, finding->script.seed);
    json_add_text(added, "script", text);
    json_add_text(added, "replay", path ? path : report->replaying);
    free(path);
    free(text);
}

/* It goes under the code that `davit check` would give. */
static void add_refusal(struct report *report, const struct finding *finding) {
    const char *name = json_text(report->target, "name");
    const char *file = json_text(report->target, "file");
    bool is_known = text_is(report->target, "kind", "feature") && file && !strchr(name, '/');
    add_finding(report, false, davit_status_name(finding->refusal), is_known ? name : NULL,
                finding->verdict.message);
}

/* Adds to a number of the scenario, of its target and of the whole. */
static void count(struct report *report, const char *key, uint64_t amount) {
    if (!amount) return;
    add_to(report->root, key, (double)amount);
    add_to(report->target, key, (double)amount);
    add_to(report->scenario, key, (double)amount);
}

static void add_cycles(struct report *report, const struct loop_figures *cycles) {
    if (!cycles->rounds) return;
    count(report, "cycles", cycles->rounds);
    add_to(report->target, "cycles_per_second", round((double)cycles->rounds / cycles->seconds));
    add_to(report->target, "heap_warm", (double)cycles->warm_heap);
    add_to(report->target, "heap_last", (double)cycles->last_heap);
}

/* A scenario that had nothing to do, or that fell to other shards, is left out. One that was done
 * in parts is one. */
void report_outcome(struct report *report, const struct outcome *outcome) {
    if (!outcome->scenario) json_add_words(report->target, "never_ran", &outcome->callbacks);
    if (!outcome->scripts && !outcome->findings.count) return;
    if (!report->scenario || !text_is(report->scenario, "name", outcome->scenario)) {
        cJSON *scenarios = cJSON_GetObjectItem(report->target, "scenarios");
        report->scenario = json_add(scenarios, NULL, cJSON_CreateObject());
        json_add_text(report->scenario, "name", outcome->scenario);
    }
    count(report, "scripts", outcome->scripts);
    count(report, "faults", outcome->faults);
    add_cycles(report, &outcome->cycles);
    add_to(report->scenario, "seconds", rounded(outcome->seconds));
    for (size_t i = 0; i < outcome->findings.count; i++) {
        const struct finding *finding = &outcome->findings.items[i];
        if (finding_list_explains(&report->known, finding)) continue;
        finding_list_remember(&report->known, finding);
        (finding->refusal ? add_refusal : add_verdict)(report, finding);
    }
}

static void print_finding(const struct report *report, const cJSON *finding, const char *level) {
    FILE *out = report->call->out;
    const char *feature = json_text(finding, "feature");
    const char *where = json_text(finding, "where");
    fprintf(out, "  %s: %s: %s%s%s [%s]\n", level, feature ? feature : json_text(finding, "target"),
            where ? where : "", where ? ": " : "", json_text(finding, "message"),
            json_text(finding, "code"));
    const cJSON *frame;
    cJSON_ArrayForEach(frame, cJSON_GetObjectItem(finding, "stack"))
        fprintf(out, "    at %s\n", frame->valuestring);
    if (json_text(finding, "cure")) fprintf(out, "    cure: %s\n", json_text(finding, "cure"));
    const char *script = report->replaying ? NULL : json_text(finding, "script");
    for (size_t length; script && *script; script += length + 1) {
        length = strcspn(script, "\n");
        if (!line_is(script, "path", NULL)) fprintf(out, "    | %.*s\n", (int)length, script);
    }
    char *file = script && json_text(finding, "replay")
                     ? text_for_shell(json_text(finding, "replay"))
                     : NULL;
    if (!file) return;
    fprintf(out, "    %s soak%s", report->call->program, report->sanitizes ? " --sanitize" : "");
    for (size_t i = 0; i < report->call->limit_options.count; i++)
        fprintf(out, " %s", report->call->limit_options.items[i]);
    fprintf(out, " --replay %s\n", file);
    free(file);
}

static void print_new(const struct report *report, const cJSON *list, const cJSON **last,
                      const char *level) {
    for (const cJSON *next = *last ? (*last)->next : list->child; next; next = next->next)
        print_finding(report, *last = next, level);
}

static void print_count(FILE *out, const cJSON *object, const char *key, const char *noun) {
    uint64_t number = (uint64_t)json_number_of(object, key);
    if (number) fprintf(out, ", %" PRIu64 " %s%s", number, noun, plural(number));
}

void report_end_target(struct report *report) {
    if (report->call->json) return;
    FILE *out = report->call->out;
    const cJSON *target = report->target;
    fprintf(out, "%s%s: %s", text_is(target, "kind", "experience") ? "experience " : "",
            json_text(target, "name"),
            json_number_of(target, "findings") > 0 ? "FAILED"
            : interrupt_has_come()                 ? "unfinished"
                                                   : "ok");
    print_count(out, target, "scripts", "script");
    print_count(out, target, "faults", "fault");
    print_count(out, target, "cycles", "cycle");
    if (json_number_of(target, "cycles") > 0)
        fprintf(out, " at %.0f a second, heap %+.0f bytes",
                json_number_of(target, "cycles_per_second"),
                json_number_of(target, "heap_last") - json_number_of(target, "heap_warm"));
    fputc('\n', out);
    const cJSON *callback;
    cJSON_ArrayForEach(callback, cJSON_GetObjectItem(target, "never_ran"))
        fprintf(out, "  never ran: %s\n", callback->valuestring);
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
    add_to(report->root, "seconds", rounded(clock_seconds() - report->began));
    if (report->call->json) {
        json_print(out, report->root);
        return ok;
    }
    fprintf(out, "%s%" PRIu64 " finding%s and %" PRIu64 " warning%s in %.1f s, with seed %s\n",
            interrupted ? "Interrupted, after " : "", findings, plural(findings), warnings,
            plural(warnings), json_number_of(report->root, "seconds"),
            json_text(report->root, "seed"));
    return ok;
}
