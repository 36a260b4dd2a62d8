/* The scenarios that make each action, or each allocation, fail in turn. */
#include "tools/soak/scenarios.h"
#include "tools/soak/script_builder.h"

#include <inttypes.h>

enum { LEAK_ROUNDS = 8 };

struct fault {
    const char *what; /* "action" or "allocation" */
    uint64_t nth;     /* 0 only counts them */
    bool onward;
};

/* A feature comes in with an experience, whose own action is one more thing that can fail. */
static void build_fault(struct script_builder *builder, struct fault fault) {
    const struct target *target = builder->campaign->target;
    struct script *script = &builder->script;
    build_ground(builder);
    build_cast(builder, CLASSES_EARLY);
    words_free(&builder->cast);
    if (!target->is_experience) script_say(script, "experience", "one", target->name);
    script_add(script, "fail %s %" PRIu64 "%s", fault.what, fault.nth,
               fault.onward ? " onward" : "");
    script_say(script, "switch", target->is_experience ? target->file : "one", NULL);
    build_cast(builder, CLASSES_ALL);
    script_add(script, "tick");
    build_events(builder);
    build_reload(builder);
    if (builder->interests->is_saveable) script_add(script, "resume");
    script_add(script, "tick");
    script_add(script, "switch none");
    script_add(script, "mend");
    build_enter(builder);
    script_add(script, "tick");
}

static struct tally try_fault(struct campaign *campaign, struct fault fault, bool in_loop) {
    struct script_builder builder = build_blank(campaign);
    if (in_loop) script_add(&builder.script, "repeat %d", LEAK_ROUNDS);
    build_fault(&builder, fault);
    if (in_loop) script_add(&builder.script, "restart");
    if (in_loop) script_add(&builder.script, "end");
    struct trial trial = build_judge(&builder);
    trial_free(&trial);
    return trial.tally;
}

/* More left over than without the fault may be a leak on the way out, or only a buffer that the C
 * library made for the error. A loop tells which. */
static bool may_have_leaked(const struct tally *tally, const struct tally *clean) {
    return !tally->verdict.code && (tally->heap_left > clean->heap_left ||
                                    tally->descriptors_left > clean->descriptors_left);
}

static void fail_each(struct campaign *campaign, const char *what, bool onward_too) {
    struct tally clean = try_fault(campaign, (struct fault){what, 0, false}, false);
    if (clean.verdict.code || !clean.fuse_count) return;
    uint64_t count = clean.fuse_count * (onward_too ? 2 : 1);
    for (uint64_t i = 0; i < count && campaign_goes_on(campaign); i++) {
        progress_advance(&campaign->lab.progress, (double)i / (double)count);
        if (!campaign_takes_turn(campaign)) continue;
        struct fault fault = {what, i % clean.fuse_count + 1, i >= clean.fuse_count};
        struct tally tally = try_fault(campaign, fault, false);
        report_count(&campaign->report, "faults", 1);
        if (may_have_leaked(&tally, &clean) && !campaign->interests.keeps_mapped)
            tally = try_fault(campaign, fault, true);
        if (tally.verdict.code) break; /* its neighbours would mostly find the same */
    }
}

void soak_actions(struct campaign *campaign) {
    fail_each(campaign, "action", campaign->faults);
}

void soak_allocations(struct campaign *campaign) {
    fail_each(campaign, "allocation", true);
}
