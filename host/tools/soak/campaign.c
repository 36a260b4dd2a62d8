#include "tools/soak/campaign.h"

#include "tools/interrupt.h"
#include "tools/soak/judge.h"

#include <stdlib.h>

bool campaign_goes_on(const struct campaign *campaign) {
    return !campaign->abandoned && !interrupt_has_come();
}

bool campaign_takes_turn(struct campaign *campaign) {
    uint64_t turn = campaign->turn++;
    return turn % campaign->shard_count == campaign->shard &&
           turn / campaign->shard_count % campaign->part_count == campaign->part &&
           campaign_goes_on(campaign);
}

void campaign_add(struct campaign *campaign, const struct verdict *verdict,
                  const struct script *script, size_t line) {
    struct finding_list *findings = &campaign->outcome.findings;
    struct finding finding = {
        .scenario = campaign->outcome.scenario, .leniency = campaign->leniency, .line = line};
    finding_take_verdict(&finding, verdict);
    for (size_t i = 0; script && i < findings->count; i++) {
        if (verdict_is_alike(&findings->items[i].verdict, &finding.verdict)) return;
    }
    if (script) finding.script = script_copy(script);
    campaign->abandoned |= finding_is_fatal(&finding);
    *ARRAY_ADD(findings->items, findings->count) = finding;
}

void campaign_refuse(struct campaign *campaign, davit_status status, const char *message) {
    struct finding_list *findings = &campaign->outcome.findings;
    struct finding *finding = ARRAY_ADD(findings->items, findings->count);
    finding->refusal = status;
    finding->scenario = campaign->outcome.scenario;
    snprintf(finding->verdict.message, sizeof finding->verdict.message, "%s", message);
}

static void note_callbacks(struct campaign *campaign, const struct notes *sights) {
    NOTES_EACH(note, sights) {
        if (campaign->target->is_experience || !note_is_own(campaign->target, note)) continue;
        if (note->kind == DAVIT_PROBE_RAN) words_add_new(&campaign->outcome.ran, note->name);
        if (note->kind != DAVIT_PROBE_GIVEN) continue;
        char *callback = text_format("%s\t%s", note->name, note->value);
        words_add_new(&campaign->outcome.callbacks, callback);
        free(callback);
    }
}

/* Errors go first, since one may explain a warning. */
struct trial campaign_judge(struct campaign *campaign, struct script *script) {
    struct trial trial = judge_script(&campaign->lab, script);
    const struct verdict *verdict;
    campaign->outcome.scripts++;
    note_callbacks(campaign, &trial.sights);
    NOTES_EACH(note, &trial.sights) {
        if (note->kind == DAVIT_PROBE_LUA) words_add_new(&campaign->interests.in_lua, note->name);
    }
    for (int warnings = 0; warnings < 2; warnings++) {
        for (size_t i = 0; (verdict = tally_verdict(&trial.tally, i)) != NULL; i++) {
            if (verdict->is_warning == warnings)
                campaign_add(campaign, verdict, script, trial.tally.line);
        }
    }
    script_free(script);
    return trial;
}
