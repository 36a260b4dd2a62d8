/* Learns what a target is interested in by watching it: it needs no test code, and no list. */
#include "tools/child.h"
#include "tools/session.h"
#include "tools/soak/scenarios.h"
#include "tools/soak/script_builder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Each round may bring out new subscriptions, which the next then sends events to. */
enum { ROUNDS = 4, SURVEY_FRAMES = 120 };
/* Other classes are spawned too, since a feature may go looking for actors. */
enum { MOST_CLASSES = 32, ENOUGH_CLASSES = 6, MOST_WORDS = 32 };

void interests_free(struct interests *interests) {
    words_free(&interests->ground);
    words_free(&interests->partners);
    words_free(&interests->providers);
    words_free(&interests->latecomers);
    words_free(&interests->misfits);
    words_free(&interests->classes);
    words_free(&interests->facts);
    words_free(&interests->other_facts);
    words_free(&interests->actor_events);
    words_free(&interests->world_events);
    words_free(&interests->declared);
    words_free(&interests->payloads);
    words_free(&interests->own_events);
    words_free(&interests->holders);
    words_free(&interests->script);
    *interests = (struct interests){0};
}

static bool is_own(const struct campaign *campaign, const struct note *note) {
    return campaign->target->is_experience || !word_compare(note->feature, campaign->target->name);
}

static bool learn_word(struct words *words, const char *word, size_t most) {
    return words->count < most && words_add_new(words, word);
}

static void learn_script(struct campaign *campaign, const char *file) {
    struct script script = {0};
    struct words paths = {0};
    if (!script_read(&script, &paths, file)) {
        char *message = text_format("cannot read the soak script %s: %s", file, strerror(errno));
        report_refusal(&campaign->report, DAVIT_IO, message);
        free(message);
    }
    campaign->interests.script = script.lines;
    words_free(&paths);
}

/* Of two folders with one name in their manifests, the host would only ever load the first. */
static void check_folder(struct campaign *campaign, const char *found) {
    const struct target *target = campaign->target;
    char *real = realpath(found, NULL);
    if (real && target->file && strcmp(real, target->file)) {
        char *message = text_format("%s is hidden by another feature named '%s', in %s",
                                    target->file, target->name, real);
        report_refusal(&campaign->report, DAVIT_DUPLICATE, message);
        campaign->abandoned = true;
        free(message);
    }
    free(real);
}

static void learn_features(struct campaign *campaign, const struct notes *notes) {
    struct interests *interests = &campaign->interests;
    words_free(&interests->ground);
    for (const struct note *note = notes->items; note < notes->items + notes->count; note++) {
        bool own = is_own(campaign, note);
        if (note->kind == DAVIT_PROBE_FEATURE) interests->keeps_mapped |= note->flag;
        if (note->kind == DAVIT_PROBE_FEATURE && !own) words_add(&interests->ground, note->name);
        if (!own || campaign->target->is_experience) continue;
        if (note->kind == DAVIT_PROBE_SCRIPT) learn_script(campaign, note->name);
        if (note->kind != DAVIT_PROBE_FOLDER) continue;
        interests->is_data = note->flag;
        check_folder(campaign, note->name);
    }
}

static void tell_provider(void *to_parent, const char *name) {
    fprintf(to_parent, "g%s\n", name);
}

static void tell_partner(void *to_parent, const char *name, bool is_late) {
    fprintf(to_parent, "%c%s\n", is_late ? 'l' : 'p', name);
}

static void tell_misfit(void *to_parent, const char *name) {
    fprintf(to_parent, "m%s\n", name);
}

static int find_company(void *user, FILE *to_parent) {
    const struct campaign *campaign = user;
    const struct target *target = campaign->target;
    struct invocation call = *campaign->lab.conditions.call;
    call.paths = target->paths;
    struct session *session = session_open(&call, NULL);
    if (!session) return DAVIT_FAILED;
    davit_status status = davit_probe_company(
        session->host, target->name,
        target->peers.count ? (const char *const *)target->peers.items : DAVIT_NAMES(NULL),
        &(struct davit_company_visitor){tell_provider, tell_partner, tell_misfit, to_parent});
    session_close(session);
    return (int)status;
}

static void hear_company(void *user, char *line) {
    struct interests *interests = &((struct campaign *)user)->interests;
    if (*line == 'g' || *line == 'p') words_add(&interests->ground, line + 1);
    if (*line == 'g') words_add(&interests->providers, line + 1);
    if (*line == 'p') words_add(&interests->partners, line + 1);
    if (*line == 'l') words_add(&interests->latecomers, line + 1);
    if (*line == 'm') words_add(&interests->misfits, line + 1);
}

/* It needs the game's set-up, and so a child. What fails there fails again, aloud, in the survey.
 */
static void learn_company(struct campaign *campaign) {
    child_run(&(struct child_desc){.work = find_company,
                                   .hear = hear_company,
                                   .user = campaign,
                                   .timeout = campaign->lab.conditions.timeout});
}

/* Each feature tells of its folder, and then of being saveable. */
static bool is_saveable(const struct campaign *campaign, const struct notes *notes) {
    const struct note *end = notes->items + notes->count;
    bool has_any = false;
    for (const struct note *note = notes->items; note < end; note++) {
        if (note->kind != DAVIT_PROBE_FOLDER || !is_own(campaign, note)) continue;
        bool says_so = note + 1 < end && note[1].kind == DAVIT_PROBE_SAVEABLE;
        if (!says_so && !note->flag) return false;
        has_any |= says_so;
    }
    return has_any;
}

static bool is_early(const struct campaign *campaign, const struct note *class) {
    return !word_compare(class->feature, "host") || !is_own(campaign, class);
}

static void learn_classes(struct campaign *campaign, const struct notes *notes) {
    const struct note *end = notes->items + notes->count;
    struct words chosen = {0};
    for (const struct note *note = notes->items; note < end; note++) {
        if (note->kind == DAVIT_PROBE_TARGET && is_own(campaign, note))
            learn_word(&chosen, note->name, MOST_CLASSES);
    }
    for (const struct note *note = notes->items; note < end; note++) {
        if (note->kind == DAVIT_PROBE_CLASS && !is_early(campaign, note))
            learn_word(&chosen, note->name, MOST_CLASSES);
    }
    for (const struct note *note = end; note-- > notes->items;) {
        if (note->kind == DAVIT_PROBE_CLASS) learn_word(&chosen, note->name, ENOUGH_CLASSES);
    }
    struct interests *interests = &campaign->interests;
    words_free(&interests->classes);
    for (int early = 1; early >= 0; early--) {
        for (const struct note *note = notes->items; note < end; note++) {
            if (note->kind == DAVIT_PROBE_CLASS && is_early(campaign, note) == early &&
                words_have(&chosen, note->name))
                learn_word(&interests->classes, note->name, MOST_CLASSES);
        }
        if (early) interests->early_classes = interests->classes.count;
    }
    words_free(&chosen);
}

/* Only the events that will be sent need a payload. The first declaration of one gives it. */
static void learn_payloads(struct interests *interests, const struct notes *notes) {
    for (const struct note *note = notes->items; note < notes->items + notes->count; note++) {
        if (note->kind != DAVIT_PROBE_DECLARED) continue;
        bool is_sent = words_have(&interests->own_events, note->name) ||
                       words_have(&interests->actor_events, note->name) ||
                       words_have(&interests->world_events, note->name);
        if (is_sent && words_add_new(&interests->declared, note->name))
            words_add(&interests->payloads, note->value);
    }
}

/* Returns whether any of it was new. */
static bool learn_words(struct campaign *campaign, const struct notes *notes) {
    struct interests *interests = &campaign->interests;
    bool learnt = false;
    for (const struct note *note = notes->items; note < notes->items + notes->count; note++) {
        struct words *events = note->flag ? &interests->actor_events : &interests->world_events;
        if (note->kind == DAVIT_PROBE_EVENT && is_own(campaign, note))
            learnt |= learn_word(events, note->name, MOST_WORDS);
        if (note->kind == DAVIT_PROBE_DECLARED && is_own(campaign, note))
            learnt |= learn_word(&interests->own_events, note->name, MOST_WORDS);
        if (note->kind == DAVIT_PROBE_AWAITED && is_own(campaign, note))
            learnt |= learn_word(&interests->facts, note->name, MOST_WORDS);
    }
    for (const struct note *note = notes->items; note < notes->items + notes->count; note++) {
        if (note->kind == DAVIT_PROBE_AWAITED && !words_have(&interests->facts, note->name))
            learnt |= learn_word(&interests->other_facts, note->name, MOST_WORDS);
    }
    learn_payloads(interests, notes);
    return learnt;
}

static bool tells_of_use(const struct note *note) {
    return note->kind == DAVIT_PROBE_REQUEST || note->kind == DAVIT_PROBE_CALLBACK;
}

/* Those of an experience are itself and its action sets, as they are before any play: its features
 * are targets themselves, and play may switch to another. */
static void learn_holders(struct campaign *campaign, const struct notes *notes) {
    const struct target *target = campaign->target;
    struct words *holders = &campaign->interests.holders;
    if (!target->is_experience) {
        words_add(holders, target->name);
        return;
    }
    for (const struct note *note = notes->items; note < notes->items + notes->count; note++) {
        if (tells_of_use(note) && !words_have(&target->peers, note->feature) &&
            word_compare(note->feature, "host"))
            words_add_new(holders, note->feature);
    }
}

static void warn_of_unused(struct campaign *campaign, struct notes *notes) {
    const struct words *holders = &campaign->interests.holders;
    notes_sort(notes);
    for (const struct note *note = notes->items; note < notes->items + notes->count; note++) {
        bool is_request = note->kind == DAVIT_PROBE_REQUEST;
        if (note->flag || !tells_of_use(note) || !words_have(holders, note->feature)) continue;
        struct verdict verdict = {0};
        verdict_give(&verdict, is_request ? CODE_NEVER_ATTACHED : CODE_NEVER_RAN, note->feature,
                     note->name, "%s never %s, so soak has not tested it", note->name,
                     is_request ? "attached" : "ran");
        report_finding(&campaign->report, &verdict, NULL);
    }
}

/* It looks after each step, since play may end what it would have seen. */
static struct trial survey(struct campaign *campaign, bool is_first) {
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    if (!is_first) {
        build_spawn(&builder, CLASSES_ALL);
        build_facts(&builder, "ready");
        script_add(&builder.script, "survey");
        script_add(&builder.script, "tick 2");
        build_events(&builder);
        script_add(&builder.script, "survey");
        build_own_script(&builder);
        script_add(&builder.script, "tick %d", SURVEY_FRAMES);
        build_events(&builder); /* for the subscriptions that play has brought */
    }
    script_add(&builder.script, "survey");
    return build_judge(&builder);
}

/* Every shard needs it, so it takes no turns. */
void soak_survey(struct campaign *campaign) {
    if (campaign->target->status) {
        report_refusal(&campaign->report, campaign->target->status, campaign->target->error);
        campaign->abandoned = true;
    }
    if (!campaign->abandoned && !campaign->target->is_experience) learn_company(campaign);
    for (int round = 0; round < ROUNDS && !campaign->abandoned; round++) {
        struct trial trial = survey(campaign, round == 0);
        bool is_last = true;
        if (trial.notes.count) {
            if (round == 0) {
                learn_features(campaign, &trial.notes);
                learn_holders(campaign, &trial.notes);
                campaign->interests.is_saveable = is_saveable(campaign, &trial.notes);
            }
            learn_classes(campaign, &trial.notes);
            is_last = (!learn_words(campaign, &trial.notes) && round > 0) || round + 1 == ROUNDS;
            if (is_last && !trial.tally.verdict.code) warn_of_unused(campaign, &trial.notes);
        }
        trial_free(&trial);
        if (is_last) break;
    }
}
