#include "tools/soak/campaign.h"

#include "tools/interrupt.h"
#include "tools/soak/judge.h"
#include "tools/soak/scenarios.h"
#include "tools/soak/shrink.h"

struct script campaign_script(const struct campaign *campaign) {
    return (struct script){.seed = campaign->seed, .paths = &campaign->target->paths};
}

bool campaign_goes_on(const struct campaign *campaign) {
    return !campaign->abandoned && !interrupt_has_come();
}

bool campaign_takes_turn(struct campaign *campaign) {
    return campaign->turn++ % campaign->shard_count == campaign->shard &&
           campaign_goes_on(campaign);
}

static bool is_fatal(enum code code) {
    return code == CODE_CRASH || code == CODE_HANG || code == CODE_PAUSE ||
           code == CODE_CHANGE_FAILED || code == CODE_RESIDENT;
}

static void report_script(struct campaign *campaign, struct script *script, struct tally tally) {
    campaign->abandoned |= is_fatal(tally.verdict.code);
    struct verdict first = tally.verdict;
    judge_blame(script, &first);
    if (report_knows(&campaign->report, &first)) return;
    progress_show(&campaign->progress, "shrinking a script");
    shrink_script(&campaign->lab, script, &tally);
    judge_blame(script, &tally.verdict);
    report_finding(&campaign->report, &tally.verdict, script);
    progress_show(&campaign->progress, campaign->scenario);
}

struct trial campaign_judge(struct campaign *campaign, struct script *script) {
    struct trial trial = judge_script(&campaign->lab, script);
    report_count_script(&campaign->report);
    if (trial.tally.verdict.code) report_script(campaign, script, trial.tally);
    script_free(script);
    return trial;
}

void campaign_try(struct campaign *campaign, struct script *script, struct tally *tally) {
    struct trial trial = {0};
    if (campaign_takes_turn(campaign)) trial = campaign_judge(campaign, script);
    if (tally) *tally = trial.tally;
    trial_free(&trial);
    script_free(script);
}

static bool applies(const struct campaign *campaign, const struct scenario *scenario) {
    bool is_wanted = campaign->chosen.count ? words_have(&campaign->chosen, scenario->name)
                                            : campaign->faults || scenario->run != soak_allocations;
    if (!is_wanted && scenario->run != soak_survey) return false;
    return scenario->suits_experiences || !campaign->target->is_experience;
}

static void soak_target(struct campaign *campaign) {
    const struct target *target = campaign->target;
    for (size_t i = 0; i < scenario_count && campaign_goes_on(campaign); i++) {
        if (!applies(campaign, &scenarios[i])) continue;
        size_t index = (size_t)(target - campaign->targets->items);
        /* Each scenario counts afresh, so that shards agree whatever each of them has found. */
        campaign->turn = index + i;
        campaign->scenario = scenarios[i].name;
        progress_begin(&campaign->progress, target->name, index * scenario_count + i,
                       campaign->targets->count * scenario_count);
        progress_show(&campaign->progress, campaign->scenario);
        report_begin_scenario(&campaign->report, campaign->scenario);
        scenarios[i].run(campaign);
        report_end_scenario(&campaign->report);
    }
    interests_free(&campaign->interests);
}

void campaign_run(struct campaign *campaign, const struct targets *targets) {
    campaign->targets = targets;
    campaign->lab.on_progress = progress_advance;
    campaign->lab.user = &campaign->progress;
    for (size_t i = 0; i < targets->count && !interrupt_has_come(); i++) {
        campaign->target = &targets->items[i];
        campaign->abandoned = false;
        report_begin_target(&campaign->report, campaign->target);
        soak_target(campaign);
        progress_erase(&campaign->progress);
        report_end_target(&campaign->report);
    }
}
