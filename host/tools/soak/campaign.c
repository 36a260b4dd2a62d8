#include "tools/soak/campaign.h"

#include "tools/interrupt.h"
#include "tools/soak/judge.h"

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
