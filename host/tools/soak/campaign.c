#include "tools/soak/campaign.h"

#include "tools/child.h"
#include "tools/interrupt.h"
#include "tools/soak/judge.h"

#include <stdlib.h>
#include <string.h>

bool campaign_goes_on(const struct campaign *campaign) {
    return !campaign->abandoned && !interrupt_has_come();
}

bool campaign_takes_turn(struct campaign *campaign) {
    return campaign->turn++ % campaign->shard_count == campaign->shard &&
           campaign_goes_on(campaign);
}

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

/* Names a feature if the verdict has none: the one compared, or else the last one activated. */
static void blame(const struct script *script, struct verdict *verdict) {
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
    blame(&shrinking->script, &blamed);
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

/* Leaves out every line that a finding does not need, and updates its tally. Candidates are tried
 * in haste, so the result is then tried in earnest. */
static void shrink_script(struct lab *lab, struct script *script, struct tally *tally) {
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

static bool is_fatal(enum code code) {
    return code == CODE_CRASH || code == CODE_HANG || code == CODE_PAUSE ||
           code == CODE_CHANGE_FAILED || code == CODE_RESIDENT;
}

static void report_script(struct campaign *campaign, struct script *script, struct tally tally) {
    campaign->abandoned |= is_fatal(tally.verdict.code);
    struct verdict first = tally.verdict;
    blame(script, &first);
    if (report_knows(&campaign->report, &first)) return;
    const char *scenario = campaign->lab.progress.activity;
    progress_show(&campaign->lab.progress, "shrinking a script");
    shrink_script(&campaign->lab, script, &tally);
    blame(script, &tally.verdict);
    report_finding(&campaign->report, &tally.verdict, script);
    progress_show(&campaign->lab.progress, scenario);
}

struct trial campaign_judge(struct campaign *campaign, struct script *script) {
    struct trial trial = judge_script(&campaign->lab, script);
    report_count(&campaign->report, "scripts", 1);
    if (trial.tally.verdict.code) report_script(campaign, script, trial.tally);
    script_free(script);
    return trial;
}

void campaign_replay(struct campaign *campaign, const char *file, const struct script *script) {
    struct report *report = &campaign->report;
    report->replaying = file;
    campaign->lab.conditions.loud = true;
    report_begin_target(report, &(struct target){.name = (char *)file});
    report_begin_scenario(report, "replay");
    struct trial trial = judge_script(&campaign->lab, script);
    report_count(report, "scripts", 1);
    blame(script, &trial.tally.verdict);
    if (trial.tally.verdict.code) report_finding(report, &trial.tally.verdict, script);
    trial_free(&trial);
    report_end_scenario(report);
    report_end_target(report);
}
