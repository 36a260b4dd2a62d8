#include "tools/soak/finding.h"

#include <stdlib.h>
#include <string.h>

static bool is_failure(enum code code) {
    return code == CODE_CRASH || code == CODE_HANG || code == CODE_PAUSE ||
           code == CODE_CHANGE_FAILED || code == CODE_LOGGED_ERROR || code == CODE_QUARANTINE;
}

void finding_take_verdict(struct finding *finding, const struct verdict *verdict) {
    finding->verdict = *verdict;
    finding->verdict.is_warning |=
        finding->leniency == LENIENT_OF_ALL || (finding->leniency && is_failure(verdict->code));
    backtrace_free(&finding->backtrace);
}

bool finding_is_fatal(const struct finding *finding) {
    enum code code = finding->verdict.code;
    return !finding->verdict.is_warning &&
           ((is_failure(code) && code != CODE_LOGGED_ERROR) || code == CODE_RESIDENT ||
            code == CODE_USE_AFTER_FREE || code == CODE_THREAD_GROWTH);
}

void finding_locate(struct finding *finding) {
    if (!finding->backtrace.frames.count)
        backtraces_read((const char *[]){finding->verdict.stack}, 1, &finding->backtrace);
}

void finding_free(struct finding *finding) {
    script_free(&finding->script);
    backtrace_free(&finding->backtrace);
}

/* A field that is never restored also makes the second activation differ, and so on: a topic is
 * reported once, and so is a line. What names no feature was found with an experience, after its
 * features. An order that matters between two features is found from both sides. */
static bool explains(const struct finding *known, const struct finding *finding) {
    const struct verdict *a = &known->verdict, *b = &finding->verdict;
    const char *where = known->backtrace.where, *other = finding->backtrace.where;
    if (known->refusal || finding->refusal || (a->is_warning && !b->is_warning)) return false;
    bool is_mutual = !strcmp(known->scenario, "activation_order") && b->code == CODE_ORDER;
    if (*b->feature && !is_mutual && word_compare(a->feature, b->feature)) return false;
    if (a->site && a->site == b->site) return true;
    if (where && other && !strcmp(where, other)) return true;
    if (where && other && !*b->topic) return false;
    bool is_unplaced = *b->stack && !finding->backtrace.frames.count;
    return !word_compare(a->topic, b->topic) && (*b->topic || (a->code == b->code && !is_unplaced));
}

bool finding_list_explains(const struct finding_list *known, const struct finding *finding) {
    for (size_t i = 0; i < known->count; i++) {
        if (explains(&known->items[i], finding)) return true;
    }
    return false;
}

void finding_list_remember(struct finding_list *known, const struct finding *finding) {
    const char *where = finding->backtrace.where;
    *ARRAY_ADD(known->items, known->count) =
        (struct finding){.verdict = finding->verdict,
                         .refusal = finding->refusal,
                         .scenario = finding->scenario,
                         .backtrace.where = where ? text_copy(where) : NULL};
}

void finding_list_free(struct finding_list *findings) {
    for (size_t i = 0; i < findings->count; i++) finding_free(&findings->items[i]);
    free(findings->items);
    *findings = (struct finding_list){0};
}
