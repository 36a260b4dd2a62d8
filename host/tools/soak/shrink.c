#include "tools/soak/shrink.h"

#include "tools/child.h"
#include "tools/soak/judge.h"

#include <stdlib.h>
#include <string.h>

/* The feature that a line brings in, for free(); or NULL. */
static char *line_feature(const char *line) {
    size_t index = line_is(line, "activate", NULL) ? 1 : 2;
    if (index == 2 && !line_is(line, "experience", NULL) && !line_is(line, "compare", NULL))
        return NULL;
    struct words words = {0};
    line_split(line, &words);
    char *feature = index < words.count ? text_copy(words.items[index]) : NULL;
    words_free(&words);
    return feature;
}

static void blame(const struct script *script, struct verdict *verdict) {
    for (size_t i = script->lines.count; !*verdict->feature && i-- > 0;) {
        char *feature = line_feature(script->lines.items[i]);
        if (feature) snprintf(verdict->feature, sizeof verdict->feature, "%s", feature);
        free(feature);
    }
}

void finding_blame(struct finding *finding) {
    blame(&finding->script, &finding->verdict);
}

/* A loop this long is enough for growth to be suspected. */
enum { SHORT_LOOP = 32 };
static const double SHORT_TIMEOUT = 0.5;

struct shrinking {
    struct lab *lab;
    struct script script;
    const struct finding *wanted;
    double deadline;
};

/* If so, `updated` takes the verdict, unless it is NULL. */
static bool shows(struct lab *lab, const struct script *script, const struct finding *wanted,
                  struct finding *updated) {
    struct trial trial = judge_script(lab, script);
    struct finding found = {.leniency = wanted->leniency};
    bool same = false;
    for (size_t i = 0; !same && tally_verdict(&trial.tally, i); i++) {
        finding_take_verdict(&found, tally_verdict(&trial.tally, i));
        same = verdict_is_alike(&found.verdict, &wanted->verdict);
    }
    if (same && updated) finding_take_verdict(updated, &found.verdict);
    trial_free(&trial);
    return same;
}

/* Takes the candidate, if it still shows the finding; and otherwise frees it. */
static bool offer(struct shrinking *shrinking, struct script candidate) {
    bool better = clock_seconds() < shrinking->deadline &&
                  shows(shrinking->lab, &candidate, shrinking->wanted, NULL);
    script_free(better ? &shrinking->script : &candidate);
    if (better) shrinking->script = candidate;
    return better;
}

static bool is_bracket(const char *line) {
    return line_is(line, "repeat", NULL) || line_is(line, "end", NULL);
}

/* A loop's brackets stay, unless `brackets` says that they alone should go. */
static bool drop_lines(struct shrinking *shrinking, size_t from, size_t to, bool brackets) {
    const struct words *lines = &shrinking->script.lines;
    struct script candidate = script_blank(&shrinking->script);
    for (size_t i = 0; i < lines->count; i++) {
        if (i < from || i >= to || is_bracket(lines->items[i]) != brackets)
            words_add(&candidate.lines, lines->items[i]);
    }
    if (candidate.lines.count < lines->count) return offer(shrinking, candidate);
    script_free(&candidate);
    return false;
}

/* Dependants go first, so that the blame ends with the feature that has earned it. */
static bool drop_last_feature(struct shrinking *shrinking) {
    const struct words *lines = &shrinking->script.lines;
    struct verdict blamed = {0};
    blame(&shrinking->script, &blamed);
    if (!*blamed.feature) return false;
    struct script candidate = script_blank(&shrinking->script);
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        char *feature = line_feature(line);
        if ((!feature || word_compare(feature, blamed.feature)) &&
            !line_is(line, "deactivate", blamed.feature) &&
            !line_is(line, "unload", blamed.feature) && !line_is(line, "reload", blamed.feature))
            words_add(&candidate.lines, line);
        free(feature);
    }
    return offer(shrinking, candidate);
}

static void shorten_loop(struct shrinking *shrinking) {
    size_t at = script_find(&shrinking->script, "repeat");
    if (at == shrinking->script.lines.count || drop_lines(shrinking, 0, SIZE_MAX, true)) return;
    struct script candidate = script_copy(&shrinking->script);
    free(candidate.lines.items[at]);
    candidate.lines.items[at] = text_format("repeat %d", SHORT_LOOP);
    offer(shrinking, candidate);
}

static void drop_chunks(struct shrinking *shrinking) {
    for (size_t size = shrinking->script.lines.count; size > 1;) {
        size = (size + 1) / 2;
        for (size_t to = shrinking->script.lines.count; to > 0; to -= size < to ? size : to)
            drop_lines(shrinking, size < to ? to - size : 0, to, false);
    }
}

/* A line that lists words keeps its verb, and `kept` words more. */
static void drop_words(struct shrinking *shrinking, size_t line, size_t kept, size_t from,
                       size_t to) {
    struct words words = {0}, left = {0};
    line_split(shrinking->script.lines.items[line], &words);
    for (size_t i = 0; i < words.count; i++) {
        if (i <= kept || i < from || i >= to) words_add(&left, words.items[i]);
    }
    if (left.count < words.count) {
        struct script candidate = script_copy(&shrinking->script);
        free(candidate.lines.items[line]);
        candidate.lines.items[line] = words_join(&left, " ");
        offer(shrinking, candidate);
    }
    words_free(&words);
    words_free(&left);
}

static size_t count_words(const char *line) {
    size_t count = 1;
    for (; *line; line++) count += *line == ' ';
    return count;
}

static void shorten_lines(struct shrinking *shrinking) {
    const struct words *lines = &shrinking->script.lines;
    for (size_t line = 0; line < lines->count; line++) {
        bool is_send = line_is(lines->items[line], "send", NULL);
        if (!is_send && !line_is(lines->items[line], "shout", NULL)) continue;
        for (size_t size = count_words(lines->items[line]); size > 1;) {
            size = (size + 1) / 2;
            for (size_t to = count_words(lines->items[line]); to > 0; to -= size < to ? size : to)
                drop_words(shrinking, line, is_send, size < to ? to - size : 0, to);
        }
    }
}

/* Candidates are tried in haste, so the result is then tried in earnest. */
void finding_shrink(struct lab *lab, struct finding *finding) {
    const struct conditions earnest = lab->conditions;
    const enum code code = finding->verdict.code;
    struct shrinking shrinking = {lab, script_copy(&finding->script), finding,
                                  clock_seconds() + 5 + earnest.timeout};
    lab->conditions.haste = true;
    lab->conditions.loud = false;
    if ((code == CODE_HANG || code == CODE_PAUSE) && earnest.timeout > SHORT_TIMEOUT)
        lab->conditions.timeout = SHORT_TIMEOUT;
    shorten_loop(&shrinking);
    if (code == CODE_CRASH || code == CODE_HANG || code == CODE_USE_AFTER_FREE)
        drop_lines(&shrinking, finding->line + 1, SIZE_MAX, false);
    while (drop_last_feature(&shrinking)) continue;
    drop_chunks(&shrinking);
    shorten_lines(&shrinking);
    lab->conditions.haste = false;
    words_free(&lab->noise.keys);
    lab->noise.turns = 0;
    lab->conditions.timeout = earnest.timeout;
    bool holds = shows(lab, &shrinking.script, finding, finding);
    lab->conditions = earnest;
    script_free(holds ? &finding->script : &shrinking.script);
    if (holds) finding->script = shrinking.script;
}
