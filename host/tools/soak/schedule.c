#include "tools/soak/schedule.h"

#include "tools/child.h"
#include "tools/interrupt.h"
#include "tools/soak/lua_findings.h"
#include "tools/soak/pool.h"
#include "tools/soak/scenarios.h"
#include "tools/soak/shrink.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct task {
    const struct scenario *scenario;
    size_t part, part_count;
};

/* In the worker for one target. */
struct target_work {
    struct campaign *campaign;
    FILE *result;
    struct task *tasks;
    size_t task_count;
    struct finding_list known;
    struct words callbacks, ran;
};

static void run_task(struct campaign *campaign, struct task task, double share) {
    struct progress *progress = campaign->lab.share.progress;
    progress->target = campaign->target->name;
    progress->activity = task.scenario->name;
    campaign->lab.share = (struct share){progress, share, 0};
    campaign->outcome = (struct outcome){.scenario = task.scenario->name};
    /* Each scenario counts afresh, so that shards agree whatever each of them has found. */
    campaign->turn = (uint64_t)(campaign->target - campaign->targets.items) +
                     (uint64_t)(task.scenario - scenarios);
    campaign->part = task.part;
    campaign->part_count = task.part_count;
    double began = clock_seconds();
    task.scenario->run(campaign);
    campaign->outcome.seconds = clock_seconds() - began;
    progress_advance(&campaign->lab.share, 1);
}

/* Finding its line takes a moment, and shrinking it many, so it is asked before each. */
static bool is_news(const struct target_work *work, struct finding *finding) {
    char feature[sizeof finding->verdict.feature];
    memcpy(feature, finding->verdict.feature, sizeof feature);
    finding_blame(finding);
    bool is_known = finding_list_explains(&work->known, finding);
    if (!is_known) finding_locate(finding);
    is_known = is_known || finding_list_explains(&work->known, finding);
    memcpy(finding->verdict.feature, feature, sizeof feature);
    return !is_known;
}

/* Says whose it is, where, and how to cure it. */
static void complete(const struct campaign *campaign, struct finding *finding) {
    finding_blame(finding);
    finding_locate(finding);
    if (words_have(&campaign->interests.in_lua, finding->verdict.feature))
        lua_cure_give(&finding->verdict);
}

/* Returns whether it is to be reported. */
static bool settle(struct target_work *work, struct finding *finding) {
    struct campaign *campaign = work->campaign;
    if (!is_news(work, finding)) return false;
    if (finding->script.paths) {
        campaign->lab.share.progress->activity = "shrinking a script";
        finding_shrink(&campaign->lab, finding);
    }
    complete(campaign, finding);
    if (finding->leniency && !campaign->target->is_experience &&
        word_compare(finding->verdict.feature, campaign->target->name))
        return false;
    finding_list_remember(&work->known, finding);
    return true;
}

/* Frees it. */
static void hand_in(struct target_work *work, struct outcome *outcome) {
    struct finding_list *findings = &outcome->findings;
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        work->campaign->abandoned |= finding_is_fatal(&findings->items[i]);
        if (settle(work, &findings->items[i]))
            findings->items[kept++] = findings->items[i];
        else
            finding_free(&findings->items[i]);
    }
    findings->count = kept;
    for (size_t i = 0; i < outcome->callbacks.count; i++)
        words_add_new(&work->callbacks, outcome->callbacks.items[i]);
    for (size_t i = 0; i < outcome->ran.count; i++)
        words_add_new(&work->ran, outcome->ran.items[i]);
    outcome_write(outcome, work->result);
    outcome_free(outcome);
}

static struct outcome lost_outcome(struct campaign *campaign, const char *scenario) {
    campaign->outcome = (struct outcome){.scenario = scenario};
    if (!interrupt_has_come())
        campaign_refuse(campaign, DAVIT_FAILED,
                        "a process of soak's own could not be started, or was ended");
    return campaign->outcome;
}

static void work_on_scenario(void *user, size_t index, FILE *result) {
    const struct target_work *work = user;
    struct campaign *campaign = work->campaign;
    lab_open(&campaign->lab);
    campaign->lab.has_played = work->tasks[index].part > 0; /* as the first part has */
    run_task(campaign, work->tasks[index], 1.0 / (double)work->task_count);
    outcome_write(&campaign->outcome, result);
}

static bool take_scenario(void *user, size_t index, FILE *result) {
    struct target_work *work = user;
    struct outcome outcome;
    if (!result || !outcome_read(&outcome, result))
        outcome = lost_outcome(work->campaign, work->tasks[index].scenario->name);
    hand_in(work, &outcome);
    return !work->campaign->abandoned;
}

/* "USE: FUNCTION (FILE:LINE)". Of inlined functions the last is the callback itself. */
static void hand_in_callbacks(struct target_work *work) {
    struct words frames = {0}, stacks = {0}, uses = {0};
    for (size_t i = 0; i < work->callbacks.count; i++) {
        char *use = work->callbacks.items[i], *frame = strsep(&use, "\t");
        if (words_have(&work->ran, frame) || !words_add_new(&frames, frame)) continue;
        words_take(&stacks, text_format("%s\n", frame));
        words_add(&uses, use);
    }
    struct backtrace *places = must_have(calloc(stacks.count + 1, sizeof *places));
    backtraces_read((const char *const *)stacks.items, stacks.count, places);
    struct outcome last = {0};
    for (size_t i = 0; i < stacks.count; i++) {
        const struct words *lines = &places[i].frames;
        words_take(&last.callbacks,
                   text_format("%s: %s", uses.items[i], lines->items[lines->count - 1]));
        backtrace_free(&places[i]);
    }
    outcome_write(&last, work->result);
    outcome_free(&last);
    free(places);
    words_free(&frames);
    words_free(&stacks);
    words_free(&uses);
}

/* In the first process. */
struct schedule {
    struct campaign *campaign;
    struct report *report;
    struct progress *progress;
    const struct script *replayed;
};

/* The last target goes on when the others have ended, so it gets their jobs. */
static void work_on_target(void *user, size_t index, FILE *result) {
    struct campaign *campaign = ((const struct schedule *)user)->campaign;
    struct target_work work = {.campaign = campaign, .result = result};
    size_t left = campaign->targets.count - index;
    campaign->target = &campaign->targets.items[index];
    lab_open(&campaign->lab);
    run_task(campaign, (struct task){scenarios, 0, 1}, 0);
    hand_in(&work, &campaign->outcome);
    for (size_t i = 1; i < scenario_count && campaign_goes_on(campaign); i++) {
        size_t parts = scenario_parts(&scenarios[i], campaign);
        for (size_t part = 0; part < parts; part++)
            *ARRAY_ADD(work.tasks, work.task_count) = (struct task){&scenarios[i], part, parts};
    }
    size_t sharers =
        campaign->targets.count < campaign->jobs ? campaign->targets.count : campaign->jobs;
    pool_run(&(struct pool_desc){.count = work.task_count,
                                 .jobs = (campaign->jobs - 1) / (left > 1 ? sharers : 1) + 1,
                                 .work = work_on_scenario,
                                 .take = take_scenario,
                                 .user = &work});
    if (campaign_goes_on(campaign)) hand_in_callbacks(&work);
    free(work.tasks);
    finding_list_free(&work.known);
    words_free(&work.callbacks);
    words_free(&work.ran);
}

static void work_on_replay(void *user, size_t index, FILE *result) {
    const struct schedule *schedule = user;
    struct campaign *campaign = schedule->campaign;
    struct script script = script_copy(schedule->replayed);
    struct finding_list *findings = &campaign->outcome.findings;
    campaign->target = &campaign->targets.items[index];
    campaign->outcome.scenario = "replay";
    campaign->lab.conditions.loud = true;
    lab_open(&campaign->lab);
    double began = clock_seconds();
    struct trial trial = campaign_judge(campaign, &script);
    campaign->outcome.seconds = clock_seconds() - began;
    trial_free(&trial);
    for (size_t i = 0; i < findings->count; i++) complete(campaign, &findings->items[i]);
    outcome_write(&campaign->outcome, result);
}

static bool take_target(void *user, size_t index, FILE *result) {
    const struct schedule *schedule = user;
    report_begin_target(schedule->report, &schedule->campaign->targets.items[index]);
    struct outcome outcome;
    if (!result) {
        outcome = lost_outcome(schedule->campaign, scenarios->name);
        report_outcome(schedule->report, &outcome);
        outcome_free(&outcome);
    }
    for (; result && outcome_read(&outcome, result); outcome_free(&outcome))
        report_outcome(schedule->report, &outcome);
    progress_erase(schedule->progress);
    report_end_target(schedule->report);
    return true;
}

static void draw(void *schedule) {
    progress_draw(((const struct schedule *)schedule)->progress);
}

static void run(struct schedule *schedule, void (*work)(void *user, size_t index, FILE *result)) {
    struct campaign *campaign = schedule->campaign;
    struct progress *progress = shared_memory(sizeof *progress);
    schedule->progress = campaign->lab.share.progress = progress;
    progress->enabled = isatty(STDERR_FILENO) && !campaign->lab.conditions.loud;
    progress->targets = campaign->targets.count;
    pool_run(&(struct pool_desc){campaign->targets.count, (size_t)campaign->jobs, work, take_target,
                                 draw, schedule});
    munmap(progress, sizeof *progress);
}

void schedule_targets(struct campaign *campaign, struct report *report) {
    run(&(struct schedule){campaign, report, NULL, NULL}, work_on_target);
}

void schedule_replay(struct campaign *campaign, struct report *report, const char *file,
                     const struct script *script) {
    struct target target = {.name = (char *)file};
    campaign->targets = (struct targets){&target, 1};
    report->replaying = file;
    run(&(struct schedule){campaign, report, NULL, script}, work_on_replay);
    campaign->targets = (struct targets){0};
}
