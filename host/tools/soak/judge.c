#include "tools/soak/judge.h"

#include "tools/child.h"
#include "tools/interrupt.h"
#include "tools/soak/control.h"

#include <stdlib.h>
#include <string.h>

/* How many variants of the control are played to learn what is left to chance. */
enum { VARIANTS = 8 };

struct hearing {
    struct lab *lab;
    const struct comparison *comparison;
    const struct script *control_script;
    struct trial *trial;
    const struct trial *control;
    bool calibrated;
    bool has_differed;  /* in more than references */
    struct words noise; /* what differs between variants of the control */
};

static bool has_run_frames(const struct hearing *hearing) {
    return hearing->trial->tally.played || hearing->trial->tally.paused;
}

/* The feature was played with, and its control was not. */
static bool is_after_play(const struct hearing *hearing) {
    return hearing->comparison->way == WAY_WITHOUT && has_run_frames(hearing);
}

static char *noise_key(const struct note *note) {
    return text_format("%d %s %s", (int)note->kind, note->feature, note->name);
}

static bool add_noise(void *user, const struct difference *difference) {
    struct hearing *hearing = user;
    char *key = noise_key(difference->note);
    words_add_new(&hearing->noise, key);
    free(key);
    return false;
}

/* Drawing a random number moves everyone else's, and a pause lets time pass. Neither is a fault, so
 * what changes with the seed or with time alone is left out of the comparison. */
static void calibrate(struct hearing *hearing) {
    static const uint64_t frames[VARIANTS] = {0, 1, 2, 5, 15, 45, 120, 300};
    bool timed = is_after_play(hearing) || hearing->trial->tally.paused;
    const struct words *lines = &hearing->control_script->lines;
    hearing->calibrated = true;
    for (size_t i = 0; i < VARIANTS; i++) {
        struct script variant = script_blank(hearing->control_script);
        variant.seed += i + 1;
        for (size_t line = 0; line < lines->count; line++) {
            if (timed && frames[i] && line_is(lines->items[line], "compare", NULL))
                script_add(&variant, "tick %u", (unsigned)frames[i]);
            if (!timed || frames[i] || !line_is(lines->items[line], "tick", NULL))
                words_add(&variant.lines, lines->items[line]);
        }
        struct trial trial = trial_run(hearing->lab, &variant);
        notes_sort(&trial.notes);
        if (!trial.tally.verdict.code)
            notes_compare(&trial.notes, &hearing->control->notes, add_noise, hearing);
        trial_free(&trial);
        script_free(&variant);
    }
}

static bool is_noise(struct hearing *hearing, const struct note *note) {
    if (!hearing->calibrated) calibrate(hearing);
    char *key = noise_key(note);
    bool found = words_have(&hearing->noise, key);
    free(key);
    return found;
}

static bool is_excused(const struct hearing *hearing, const struct difference *difference) {
    const struct comparison *comparison = hearing->comparison;
    const struct note *note = difference->note;
    if (comparison->way == WAY_ALONE) return false;
    /* Play may spawn and destroy as it likes. What it does to the survivors' fields, it declares.
     */
    if (is_after_play(hearing) &&
        (note->kind != DAVIT_PROBE_FIELD || !note->named ||
         !notes_counterpart(difference->a, note) || !notes_counterpart(difference->b, note)))
        return true;
    /* That some feature's play changes a field does not let another write to it on attaching. */
    bool own_list_only = comparison->way == WAY_WITHOUT && !is_after_play(hearing);
    return notes_excuses(&hearing->trial->changes, note,
                         own_list_only ? comparison->feature : NULL);
}

static enum code code_of(enum way way, davit_probe_kind kind) {
    switch (way) {
    case WAY_ONCE: return CODE_REACTIVATION;
    case WAY_LAST:
    case WAY_SORTED: return CODE_ORDER;
    case WAY_ALONE: return CODE_SHARED_STATE;
    default: break;
    }
    if (kind == DAVIT_PROBE_FIELD || kind == DAVIT_PROBE_SETTING || kind == DAVIT_PROBE_REFERENCE)
        return CODE_FIELD;
    return kind == DAVIT_PROBE_ENTRY ? CODE_LEDGER : CODE_CENSUS;
}

static bool judge_difference(void *user, const struct difference *difference) {
    struct hearing *hearing = user;
    const struct note *note = difference->note;
    /* With other features active, the two have nothing to agree on. */
    if (note->kind == DAVIT_PROBE_FEATURE) return true;
    /* An unnamed actor is known by all its state, so any other difference would show here again. */
    if (note->kind != DAVIT_PROBE_REFERENCE) hearing->has_differed = true;
    if (note->kind == DAVIT_PROBE_REFERENCE && hearing->has_differed && !note->flag) return false;
    if (is_excused(hearing, difference) || is_noise(hearing, note)) return false;
    char *otherwise = comparison_text(hearing->comparison);
    char *text = difference_text(difference, otherwise);
    verdict_give(&hearing->trial->tally.verdict, code_of(hearing->comparison->way, note->kind),
                 NULL, note->name, "%s", text);
    free(text);
    free(otherwise);
    return true;
}

static void compare_with_control(struct lab *lab, const struct script *script,
                                 const struct comparison *comparison, struct trial *trial) {
    struct script control_script = control_derive(script, comparison);
    bool loud = lab->conditions.loud;
    lab->conditions.loud = false;
    struct trial control = trial_run(lab, &control_script);
    /* If only one of them could spawn a class, the order was not all that differed. */
    bool is_fair = !control.tally.verdict.code &&
                   (comparison->way != WAY_LAST || control.tally.failures == trial->tally.failures);
    struct hearing hearing = {lab, comparison, &control_script, trial, &control, false, false, {0}};
    notes_sort(&trial->notes);
    notes_sort(&control.notes);
    if (is_fair) notes_compare(&trial->notes, &control.notes, judge_difference, &hearing);
    if (interrupt_has_come()) trial->tally.verdict = (struct verdict){0};
    lab->conditions.loud = loud;
    words_free(&hearing.noise);
    trial_free(&control);
    script_free(&control_script);
}

struct trial judge_script(struct lab *lab, const struct script *script) {
    struct trial trial = trial_run(lab, script);
    size_t line = script_find(script, "compare");
    if (trial.tally.verdict.code || line == script->lines.count) return trial;
    struct comparison comparison;
    if (comparison_parse(script->lines.items[line], &comparison))
        compare_with_control(lab, script, &comparison, &trial);
    else
        verdict_give(&trial.tally.verdict, CODE_CHANGE_FAILED, NULL, "compare",
                     "`%s` is no way to compare", script->lines.items[line]);
    return trial;
}

char *line_feature(const char *line) {
    size_t index = line_is(line, "activate", NULL) ? 1 : 2;
    if (index == 2 && !line_is(line, "experience", NULL) && !line_is(line, "compare", NULL))
        return NULL;
    struct words words = {0};
    line_split(line, &words);
    char *feature = index < words.count ? text_copy(words.items[index]) : NULL;
    words_free(&words);
    return feature;
}

void judge_blame(const struct script *script, struct verdict *verdict) {
    for (size_t i = script->lines.count; !*verdict->feature && i-- > 0;) {
        char *feature = line_feature(script->lines.items[i]);
        if (feature) snprintf(verdict->feature, sizeof verdict->feature, "%s", feature);
        free(feature);
    }
}

/* A loop this long is enough for growth to be suspected. */
enum { SHORT_LOOP = 32 };
static const double SHORT_TIMEOUT = 0.5;

struct shrinking {
    struct lab *lab;
    struct script script;
    const struct verdict *wanted;
    double deadline;
};

static bool shows(struct lab *lab, const struct script *script, const struct verdict *wanted,
                  struct tally *tally) {
    struct trial trial = judge_script(lab, script);
    const struct verdict *found = &trial.tally.verdict;
    bool same = found->code == wanted->code && !strcmp(found->topic, wanted->topic);
    if (same && tally) *tally = trial.tally;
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
    judge_blame(&shrinking->script, &blamed);
    if (!*blamed.feature) return false;
    struct script candidate = script_blank(&shrinking->script);
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        char *feature = line_feature(line);
        if ((!feature || word_compare(feature, blamed.feature)) &&
            !line_is(line, "deactivate", blamed.feature) &&
            !line_is(line, "reload", blamed.feature))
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

/* Candidates are tried in haste, so the result is then tried in earnest. */
void shrink_script(struct lab *lab, struct script *script, struct tally *tally) {
    const struct conditions earnest = lab->conditions;
    const struct verdict wanted = tally->verdict;
    struct shrinking shrinking = {lab, script_copy(script), &wanted,
                                  clock_seconds() + 5 + earnest.timeout};
    lab->conditions.haste = true;
    lab->conditions.loud = false;
    if ((wanted.code == CODE_HANG || wanted.code == CODE_PAUSE) && earnest.timeout > SHORT_TIMEOUT)
        lab->conditions.timeout = SHORT_TIMEOUT;
    shorten_loop(&shrinking);
    if (wanted.code == CODE_CRASH || wanted.code == CODE_HANG)
        drop_lines(&shrinking, tally->line + 1, SIZE_MAX, false);
    while (drop_last_feature(&shrinking)) continue;
    drop_chunks(&shrinking);
    lab->conditions.haste = false;
    lab->conditions.timeout = earnest.timeout;
    bool holds = shows(lab, &shrinking.script, &wanted, tally);
    lab->conditions = earnest;
    script_free(holds ? script : &shrinking.script);
    if (holds) *script = shrinking.script;
}
