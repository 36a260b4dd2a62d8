#include "tools/cli/commands.h"
#include "tools/cli/sanitizer.h"
#include "tools/folders.h"
#include "tools/interrupt.h"
#include "tools/soak/junit.h"
#include "tools/soak/scenarios.h"
#include "tools/soak/schedule.h"
#include "tools/task_pool.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_CYCLES = 200, DEFAULT_ACTORS = 4, DEFAULT_TIMEOUT = 10, MOST_ACTORS = 1000000 };
enum { MOST_JOBS = 1024 };

struct request {
    const char *shard, *junit, *replay;
    uint64_t timeout;
    bool sanitizes;
};

static bool parse_shard(const char *text, struct campaign *campaign) {
    char *index = text_copy(text);
    char *slash = strchr(index, '/');
    if (slash) *slash = '\0';
    bool good = slash && text_to_count(index, &campaign->shard) &&
                text_to_count(slash + 1, &campaign->shard_count) &&
                --campaign->shard < campaign->shard_count;
    free(index);
    return good;
}

static int check_scenarios(const struct invocation *call, const struct words *chosen) {
    struct words known = {0};
    for (size_t i = 0; i < scenario_count; i++) words_add(&known, scenarios[i].name);
    for (size_t i = 0; i < chosen->count; i++) {
        if (!words_have(&known, chosen->items[i]))
            return usage_unknown(call, "scenario", chosen->items[i], &known);
    }
    words_free(&known);
    return EXIT_GOOD;
}

static int check_usage(const struct invocation *call, const struct request *request,
                       struct campaign *campaign) {
    if (!request->replay && !call->operands.count)
        return usage_fail(call, "give a feature folder or an experience to soak");
    if (request->replay && call->operands.count)
        return usage_fail(call, "--replay takes no target: its script names what it needs");
    if (!campaign->cycles || !request->timeout)
        return usage_fail(call, "%s must be at least 1",
                          campaign->cycles ? "--timeout" : "--cycles");
    if (!campaign->actors || campaign->actors > MOST_ACTORS)
        return usage_fail(call, "--actors must be from 1 to %d", MOST_ACTORS);
    if (!campaign->jobs || campaign->jobs > MOST_JOBS)
        return usage_fail(call, "--jobs must be from 1 to %d", MOST_JOBS);
    if (request->shard && !parse_shard(request->shard, campaign))
        return usage_fail(call, "--shard takes I/N, with I from 1 to N, not '%s'", request->shard);
    return check_scenarios(call, &campaign->chosen);
}

static void soak_operands(struct campaign *campaign, const struct invocation *call,
                          struct report *report) {
    for (size_t i = 0; i < call->operands.count; i++)
        targets_add(&campaign->targets, call, call->operands.items[i]);
    campaign->seed = call->seed;
    if (call->verbose) campaign->jobs = 1; /* or the logs would mix */
    schedule_targets(campaign, report);
    targets_free(&campaign->targets);
}

/* The JUnit file is opened first, so that a long run does not end in a wrong path. */
static int run(struct campaign *campaign, const struct invocation *call,
               const struct request *request, const struct script *script) {
    FILE *junit = request->junit ? fopen(request->junit, "we") : NULL;
    if (request->junit && !junit) return file_fail("write", request->junit);
    int status = EXIT_FOUND;
    interrupts_catch();
    char *scratch = scratch_make("davit-soak");
    if (scratch) {
        struct report report;
        campaign->lab.conditions = (struct conditions){
            .call = call, .timeout = (double)request->timeout, .loud = call->verbose};
        campaign->lab.folder = scratch;
        report_open(&report, call, script->seed);
        report.sanitizes = request->sanitizes;
        if (request->replay)
            schedule_replay(campaign, &report, request->replay, script);
        else
            soak_operands(campaign, call, &report);
        if (report_finish(&report, interrupt_has_come())) status = EXIT_GOOD;
        if (junit) junit_print(report.root, junit);
        report_close(&report);
        scratch_remove(scratch);
        free(scratch);
    } else {
        file_fail("make", "a folder under TMPDIR");
    }
    interrupts_release();
    return junit && fclose(junit) ? file_fail("write", request->junit) : status;
}

int command_soak(struct invocation *call) {
    struct campaign campaign = {.cycles = DEFAULT_CYCLES,
                                .actors = DEFAULT_ACTORS,
                                .jobs = processors_count(),
                                .shard_count = 1};
    struct request request = {.timeout = DEFAULT_TIMEOUT};
    const struct option options[] = {
        {"--cycles", "N", "rounds of each loop, and steps of the random walk (200)",
         .count = &campaign.cycles},
        {"--actors", "N", "actors of each class (4)", .count = &campaign.actors},
        {"--faults", NULL, "fail every allocation and action, once and from then on",
         .flag = &campaign.faults},
        {"--scenario", "NAME", "run only this one; may be repeated", .list = &campaign.chosen},
        {"--jobs", "N", "scripts to run at once (the number of cores)", .count = &campaign.jobs},
        {"--sanitize", NULL, "for a plugin that was built with AddressSanitizer",
         .flag = &request.sanitizes},
        {"--shard", "I/N", "do only the Ith of N parts, from 1", .text = &request.shard},
        {"--junit", "FILE", "write the results as JUnit XML", .text = &request.junit},
        {"--replay", "FILE", "run the script of a finding", .text = &request.replay},
        {"--timeout", "SECONDS", "for a hang, or a pause (10)", .count = &request.timeout},
        {0}};
    const struct usage usage = {
        "TARGET...",
        "Shows that features and experiences can be switched on and off for "
        "ever.\nA target is a feature, an experience, or a folder of them.",
        0,
        SIZE_MAX,
        options,
        .runs_scripts = true};
    int status;
    if (options_parse(call, &usage, &status)) {
        status = check_usage(call, &request, &campaign);
        if (!status && request.sanitizes) status = sanitizer_need(call);
        /* --path comes before a replay's own paths: it may have been made on another machine. */
        struct script script = {.seed = call->seed, .paths = &call->paths};
        if (!status && request.replay && !script_read(&script, &call->paths, request.replay))
            status = file_fail("read", request.replay);
        if (!status) status = run(&campaign, call, &request, &script);
        script_free(&script);
    }
    words_free(&campaign.chosen);
    return status;
}
