#include "tools/soak/outcome.h"

#include <stdlib.h>
#include <string.h>

/* A struct is written whole, and then what it points at. Its pointers and counts say what follows.
 */
static void write_text(const char *text, FILE *out) {
    if (text) fwrite(text, 1, strlen(text) + 1, out);
}

static void write_words(const struct words *words, FILE *out) {
    for (size_t i = 0; i < words->count; i++) write_text(words->items[i], out);
}

void outcome_write(const struct outcome *outcome, FILE *out) {
    fwrite(outcome, sizeof *outcome, 1, out);
    write_words(&outcome->callbacks, out);
    write_words(&outcome->ran, out);
    for (size_t i = 0; i < outcome->findings.count; i++) {
        const struct finding *finding = &outcome->findings.items[i];
        fwrite(finding, sizeof *finding, 1, out);
        write_words(&finding->script.lines, out);
        write_words(&finding->backtrace.frames, out);
        write_text(finding->backtrace.where, out);
    }
}

static char *read_text(FILE *in) {
    char *text = NULL;
    if (getdelim(&text, &(size_t){0}, '\0', in) > 0) return text;
    free(text);
    return text_copy("");
}

static void read_words(struct words *words, FILE *in) {
    size_t count = words->count;
    for (*words = (struct words){0}; words->count < count;) words_take(words, read_text(in));
}

bool outcome_read(struct outcome *outcome, FILE *in) {
    if (fread(outcome, sizeof *outcome, 1, in) != 1) return false;
    size_t count = outcome->findings.count;
    struct finding_list *findings = &outcome->findings;
    *findings = (struct finding_list){0};
    read_words(&outcome->callbacks, in);
    read_words(&outcome->ran, in);
    for (struct finding finding;
         findings->count < count && fread(&finding, sizeof finding, 1, in);) {
        read_words(&finding.script.lines, in);
        read_words(&finding.backtrace.frames, in);
        if (finding.backtrace.where) finding.backtrace.where = read_text(in);
        *ARRAY_ADD(findings->items, findings->count) = finding;
    }
    return true;
}

void outcome_free(struct outcome *outcome) {
    finding_list_free(&outcome->findings);
    words_free(&outcome->callbacks);
    words_free(&outcome->ran);
    *outcome = (struct outcome){0};
}
