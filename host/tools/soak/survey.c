/* Learns what a target is interested in by watching it: it needs no test code, and no list. */
#include "tools/soak/company.h"
#include "tools/soak/payloads.h"
#include "tools/soak/scenarios.h"
#include "tools/soak/script_builder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Each round of play may bring out new subscriptions and timers, which the next then sets off. */
enum { ROUNDS = 6, SURVEY_FRAMES = 120 };

/* An experience is switched to by its path, in a console line. */
static bool refuse_odd_path(struct campaign *campaign) {
    const char *path = campaign->target->file, *at = path ? path : "";
    while ((unsigned char)*at >= ' ' || *at == '\t') at++;
    if (!*at) return false;
    char *message = text_format("cannot soak %s: its path has a control character", path);
    campaign_refuse(campaign, DAVIT_INVALID, message);
    campaign->abandoned = true;
    free(message);
    return true;
}

static void learn_script(struct campaign *campaign, const char *file) {
    struct script script = {0};
    struct words paths = {0};
    if (!script_read(&script, &paths, file)) {
        char *message = text_format("cannot read the soak script %s: %s", file, strerror(errno));
        campaign_refuse(campaign, DAVIT_IO, message);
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
        campaign_refuse(campaign, DAVIT_DUPLICATE, message);
        campaign->abandoned = true;
        free(message);
    }
    free(real);
}

static void learn_features(struct campaign *campaign, const struct notes *notes) {
    const struct target *target = campaign->target;
    const davit_cli_desc *game = &campaign->lab.conditions.call->game;
    campaign->interests.ground_has_code = game->setup_host || game->setup_world;
    interests_learn_features(&campaign->interests, target, notes);
    NOTES_EACH(note, notes) {
        if (target->is_experience || !note_is_own(target, note)) continue;
        if (note->kind == DAVIT_PROBE_SCRIPT) learn_script(campaign, note->name);
        if (note->kind == DAVIT_PROBE_FOLDER) check_folder(campaign, note->name);
    }
}

/* A subscription that has run and ended, as a task's does, is known by its code; but all of Lua's
 * have the same. So one counts as run if soak sends its event, or has said why it does not. */
static bool is_sent_to_lua(const struct interests *interests, const struct note *note) {
    const char *quote = strchr(note->name, '\'');
    if (!quote || !words_have(&interests->in_lua, note->feature) ||
        !(line_is(note->name, "subscription", NULL) || line_is(note->name, "filter", NULL)))
        return false;
    char *event = text_format("%.*s", (int)strlen(quote + 1) - 1, quote + 1);
    bool is_sent =
        audience_may_hear(&interests->own, event) || words_have(&interests->needy, event);
    free(event);
    return is_sent;
}

static void warn_of_unused(struct campaign *campaign, struct notes *notes) {
    const struct words *holders = &campaign->interests.holders;
    notes_sort(notes);
    NOTES_EACH(note, notes) {
        bool is_request = note->kind == DAVIT_PROBE_REQUEST;
        if (note->flag || !note_tells_of_use(note) || !words_have(holders, note->feature) ||
            words_have(&campaign->outcome.ran, note->value) ||
            is_sent_to_lua(&campaign->interests, note))
            continue;
        struct verdict verdict = {.is_warning = true};
        verdict_give(&verdict, is_request ? CODE_NEVER_ATTACHED : CODE_NEVER_RAN, note->feature,
                     note->name, "%s never %s, so soak has not tested it", note->name,
                     is_request ? "attached" : "ran");
        campaign_add(campaign, &verdict, NULL, 0);
    }
}

/* With the target just activated. False if that has shown nothing. */
static bool survey_features(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    script_add(&builder.script, "survey");
    struct trial trial = build_judge(&builder);
    const bool has_notes = trial.notes.count;
    if (has_notes) {
        learn_features(campaign, &trial.notes);
        interests_learn(&campaign->interests, campaign->target, &trial);
    }
    trial_free(&trial);
    return has_notes;
}

/* It looks after each step, since play may end what it would have seen. */
static struct trial survey_play(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    struct script_builder builder = build_begin_fenced(campaign);
    if (!interests->is_data) { /* for the values that fields have without it */
        build_spawn(&builder, CLASSES_EARLY);
        script_add(&builder.script, "survey");
        build_destroy(&builder);
    }
    build_enter(&builder);
    build_cast(&builder, CLASSES_ALL);
    script_add(&builder.script, "survey");
    script_add(&builder.script, "tick 2");
    build_events(&builder);
    script_add(&builder.script, "survey");
    build_own_script(&builder);
    script_add(&builder.script, "tick %d", SURVEY_FRAMES);
    for (size_t i = 0; i < interests->delay_count && !campaign->target->is_experience; i++) {
        script_add(&builder.script, "survey");
        script_add(&builder.script, "jump %u", interests->delays[i]);
    }
    build_events(&builder); /* for the subscriptions that play has brought */
    script_add(&builder.script, "survey");
    return build_judge(&builder);
}

/* A script is given a copy of the whole payload, which hides what anyone reads of it. */
static void list_undeclared(const struct interests *interests, const struct words *events,
                            struct words *list) {
    for (size_t i = 0; i < events->count; i++) {
        const char *event = events->items[i];
        if (!payload_for(&interests->declared, event) &&
            !words_have(&interests->lua_events, event) && !strpbrk(event, " #\"[]"))
            words_add_new(list, event);
    }
}

/* A name is sent as an event only once this has tried it, since it may need a payload. Returns
 * whether there is more to send. */
static bool learn_payloads(struct campaign *campaign) {
    struct interests *interests = &campaign->interests;
    const struct audience *audiences[] = {&interests->own, &interests->others};
    struct words events = {0};
    if (interests->is_data || campaign->target->is_experience) return false;
    for (size_t i = 0; i < COUNT_OF(audiences); i++) {
        list_undeclared(interests, &audiences[i]->actor_events, &events);
        list_undeclared(interests, &audiences[i]->world_events, &events);
        if (audiences[i]->has_handler) list_undeclared(interests, &audiences[i]->names, &events);
    }
    interests->may_shout = true;
    if (!events.count || interests->own.has_lua_handler || interests->others.has_lua_handler) {
        words_free(&events);
        return interests->own.has_lua_handler;
    }
    struct script_builder builder = build_begin(campaign);
    build_enter(&builder);
    build_cast(&builder, CLASSES_ALL);
    script_add(&builder.script, "tick 2");
    words_add(&events, LEARN_WITH);
    words_add_all(&events, &interests->own.names);
    build_list(&builder, "learn", &events, false);
    script_add(&builder.script, "survey");
    struct trial trial = build_judge(&builder);
    if (trial.notes.count) interests_learn(interests, campaign->target, &trial);
    trial_free(&trial);
    words_free(&events);
    return interests->read.events.count || interests->own.has_handler;
}

/* Returns whether there is more to try. Payloads are learnt once: when all else has been, or else
 * half way, so that rounds are left for what they bring out. */
static bool learn_from_play(struct campaign *campaign, const struct trial *trial, int round) {
    if (!trial->notes.count) return false;
    const bool has_learnt = interests_learn(&campaign->interests, campaign->target, trial);
    const bool is_time = !campaign->interests.may_shout && (!has_learnt || round == ROUNDS / 2);
    return (is_time && !campaign->abandoned && learn_payloads(campaign)) || has_learnt;
}

/* Every shard needs it, so it takes no turns. */
void soak_survey(struct campaign *campaign) {
    if (campaign->target->status) {
        campaign_refuse(campaign, campaign->target->status, campaign->target->error);
        campaign->abandoned = true;
        return;
    }
    if (campaign->target->is_experience && refuse_odd_path(campaign)) return;
    if (!campaign->target->is_experience) company_learn(campaign);
    bool goes_on = survey_features(campaign);
    for (int round = 1; goes_on && !campaign->abandoned; round++) {
        struct trial trial = survey_play(campaign);
        goes_on = learn_from_play(campaign, &trial, round) && round < ROUNDS;
        if (!goes_on && !trial.tally.verdict.code) warn_of_unused(campaign, &trial.notes);
        trial_free(&trial);
    }
}
