#include "tools/soak/judge.h"

#include "tools/interrupt.h"
#include "tools/soak/control.h"

#include <stdlib.h>

/* How many variants of the control are played to learn what is left to chance. */
enum { VARIANTS = 8, LUCKY_RUNS = 4 };
enum { WAIT_SECONDS = 10, WAIT_FRAMES = 360 };

struct hearing {
    struct lab *lab;
    const struct comparison *comparison;
    const struct script *script, *control_script;
    struct trial *trial;
    const struct trial *control;
    bool has_differed; /* in more than references */
    struct noise *noise;
    bool has_waited;
    /* If the feature leaves much later: what still differs from the control, and what has changed.
     */
    struct words lasting, changed;
};

/* The feature was played with, and its control was not. */
static bool is_after_play(const struct hearing *hearing) {
    const struct tally *tally = &hearing->trial->tally;
    return hearing->comparison->way == WAY_WITHOUT && (tally->played || tally->paused);
}

static char *key_of(const struct note *note) {
    return text_format("%d %s %s", (int)note->kind, note->feature, note->name);
}

/* As a visitor of differences. */
static bool add_key(void *keys, const struct mismatch *mismatch) {
    char *key = key_of(mismatch->note);
    words_add_new(keys, key);
    free(key);
    return false;
}

static bool has_key(const struct words *keys, const struct note *note) {
    char *key = key_of(note);
    bool found = words_have(keys, key);
    free(key);
    return found;
}

/* `notes` are sorted. */
static void add_noise_against(struct hearing *hearing, const struct script *script,
                              const struct notes *notes) {
    struct trial trial = trial_run(hearing->lab, script);
    notes_sort(&trial.notes);
    if (!trial.tally.verdict.code)
        notes_compare(&trial.notes, notes, add_key, &hearing->noise->keys);
    trial_free(&trial);
}

/* Drawing a random number, from the world or from rand(), moves everyone else's, and a pause lets
 * time pass. Neither is a fault, so what changes with the seed or with time alone is left out of
 * the comparison. */
static void calibrate(struct hearing *hearing, size_t turn) {
    static const uint64_t frames[VARIANTS] = {0, 1, 2, 5, 15, 45, 120, 300};
    bool timed = is_after_play(hearing) || hearing->trial->tally.paused;
    const struct words *lines = &hearing->control_script->lines;
    struct script variant = script_blank(hearing->control_script);
    variant.seed += turn + 1;
    for (size_t line = 0; line < lines->count; line++) {
        if (timed && frames[turn] && line_is(lines->items[line], "compare", NULL))
            script_add(&variant, "tick %u", (unsigned)frames[turn]);
        if (!timed || frames[turn] || !line_runs_frames(lines->items[line]))
            words_add(&variant.lines, lines->items[line]);
    }
    add_noise_against(hearing, &variant, &hearing->control->notes);
    script_free(&variant);
}

/* A load keeps the clock and the random stream, so neither excuses anything. What is left out is
 * what differs after a load without the feature, or between two runs of the control. */
static void calibrate_load(struct hearing *hearing, size_t turn) {
    if (turn) {
        struct script luckier = *hearing->control_script;
        luckier.luck += (unsigned)turn;
        add_noise_against(hearing, &luckier, &hearing->control->notes);
        return;
    }
    struct comparison without = *hearing->comparison;
    without.way = WAY_WITHOUT;
    struct script loaded = control_derive(hearing->script, &without);
    struct script unsaved = control_derive(&loaded, hearing->comparison);
    struct trial plain = trial_run(hearing->lab, &unsaved);
    notes_sort(&plain.notes);
    if (!plain.tally.verdict.code) add_noise_against(hearing, &loaded, &plain.notes);
    trial_free(&plain);
    script_free(&loaded);
    script_free(&unsaved);
}

/* It plays only as many variants as it takes to excuse the note. The last is the script once more,
 * since the time of day may have moved on between that and its control. */
static bool is_noise(struct hearing *hearing, const struct note *note) {
    struct noise *noise = hearing->noise;
    bool is_load = hearing->comparison->way == WAY_UNSAVED;
    size_t last = is_load ? 1 + LUCKY_RUNS : VARIANTS;
    for (; !has_key(&noise->keys, note); noise->turns++) {
        if (noise->turns > last) return false;
        if (noise->turns == last)
            add_noise_against(hearing, hearing->script, &hearing->trial->notes);
        else
            (is_load ? calibrate_load : calibrate)(hearing, noise->turns);
    }
    return true;
}

/* Whether the feature would have put it back, given time. A setting that had no value cannot be
 * given none again, so there any later change counts. */
static bool is_cut_short(struct hearing *hearing, const struct note *note) {
    const struct words *lines = &hearing->script->lines;
    size_t leaving = script_find(hearing->script, "deactivate");
    if (leaving == lines->count) return false;
    if (!hearing->has_waited) {
        struct script later = script_blank(hearing->script);
        for (size_t i = 0; i < lines->count; i++) {
            if (i == leaving) script_add(&later, "jump %d %d", WAIT_SECONDS, WAIT_FRAMES);
            words_add(&later.lines, lines->items[i]);
        }
        struct trial trial = trial_run(hearing->lab, &later);
        notes_sort(&trial.notes);
        notes_compare(&trial.notes, &hearing->control->notes, add_key, &hearing->lasting);
        if (!trial.tally.verdict.code)
            notes_compare(&trial.notes, &hearing->trial->notes, add_key, &hearing->changed);
        trial_free(&trial);
        script_free(&later);
    }
    hearing->has_waited = true;
    return has_key(&hearing->changed, note) && (!has_key(&hearing->lasting, note) ||
                                                !notes_counterpart(&hearing->control->notes, note));
}

/* The world that comes first may well take something for them all. */
static bool is_private(const struct note *note) {
    return note->kind == DAVIT_PROBE_ENTRY &&
           (line_is(note->name, "undo", NULL) || line_is(note->name, "memory", NULL) ||
            line_is(note->name, "scope", NULL));
}

static bool is_excused(struct hearing *hearing, const struct mismatch *mismatch) {
    const struct comparison *comparison = hearing->comparison;
    const struct note *note = mismatch->note;
    if (comparison->way == WAY_ALONE) return is_private(note);
    /* A feature may go on exactly with other scopes and memory than it had. */
    if (comparison->way == WAY_UNSAVED) return note->kind == DAVIT_PROBE_ENTRY;
    if (is_after_play(hearing) && note->kind == DAVIT_PROBE_SETTING)
        return !is_cut_short(hearing, note);
    /* Play may spawn and destroy as it likes. It declares what it does to survivors' fields. */
    if (is_after_play(hearing) &&
        (note->kind != DAVIT_PROBE_FIELD || !note->named || !notes_counterpart(mismatch->a, note) ||
         !notes_counterpart(mismatch->b, note)))
        return true;
    /* That some feature's play changes a field does not let another write to it on attaching. */
    bool own_list_only = comparison->way == WAY_WITHOUT && !is_after_play(hearing);
    return changes_excuse(&hearing->trial->changes, note,
                          own_list_only ? comparison->feature : NULL);
}

static enum code code_of(enum way way, davit_probe_kind kind) {
    switch (way) {
    case WAY_ONCE: return CODE_REACTIVATION;
    case WAY_LAST:
    case WAY_SORTED: return CODE_ORDER;
    case WAY_ALONE: return CODE_SHARED_STATE;
    case WAY_UNSAVED: return CODE_SAVE;
    default: break;
    }
    if (kind == DAVIT_PROBE_FIELD || kind == DAVIT_PROBE_SETTING || kind == DAVIT_PROBE_REFERENCE)
        return CODE_FIELD;
    return kind == DAVIT_PROBE_ENTRY ? CODE_LEDGER : CODE_CENSUS;
}

static bool judge_difference(void *user, const struct mismatch *mismatch) {
    struct hearing *hearing = user;
    const struct note *note = mismatch->note;
    /* With other features active, the two have nothing to agree on. */
    if (note->kind == DAVIT_PROBE_FEATURE && hearing->comparison->way != WAY_UNSAVED) return true;
    /* An unnamed actor is known by all its state, so any other difference would show here again. */
    if (note->kind != DAVIT_PROBE_REFERENCE) hearing->has_differed = true;
    if (note->kind == DAVIT_PROBE_REFERENCE && hearing->has_differed && !note->flag) return false;
    if (is_excused(hearing, mismatch) || is_noise(hearing, note)) return false;
    char *otherwise = comparison_text(hearing->comparison);
    char *text = mismatch_text(mismatch, otherwise);
    verdict_give(&hearing->trial->tally.verdict, code_of(hearing->comparison->way, note->kind),
                 NULL, note->name, "%s", text);
    if (hearing->trial->tally.verdict.code == CODE_FIELD && note_is_of_hierarchy(note))
        hearing->trial->tally.verdict.cure =
            "give the old owner or root back in a davit_undo_add()";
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
    struct noise noise = {0};
    struct hearing hearing = {.lab = lab,
                              .noise = lab->conditions.haste ? &lab->noise : &noise,
                              .comparison = comparison,
                              .script = script,
                              .control_script = &control_script,
                              .trial = trial,
                              .control = &control};
    notes_sort(&trial->notes);
    notes_sort(&control.notes);
    if (is_fair) notes_compare(&trial->notes, &control.notes, judge_difference, &hearing);
    if (interrupt_has_come()) trial->tally.verdict = (struct verdict){0};
    lab->conditions.loud = loud;
    words_free(&noise.keys);
    words_free(&hearing.lasting);
    words_free(&hearing.changed);
    trial_free(&control);
    script_free(&control_script);
}

/* Growth takes many rounds to prove, and a leak that is there after unloading explains it. */
static struct trial run_until_sure(struct lab *lab, const struct script *script) {
    struct trial trial = trial_run(lab, script);
    if (!trial.tally.is_suspect || tally_has_error(&trial.tally)) return trial;
    trial_free(&trial);
    lab->conditions.is_patient = true;
    trial = trial_run(lab, script);
    lab->conditions.is_patient = false;
    return trial;
}

struct trial judge_script(struct lab *lab, const struct script *script) {
    struct trial trial = run_until_sure(lab, script);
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
