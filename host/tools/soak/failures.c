/* The scenarios that make each action, or each allocation, fail in turn. */
#include "tools/soak/scenarios.h"
#include "tools/soak/script_builder.h"

#include <inttypes.h>

/* Without --faults, only so many allocations fail: in calls of the plugin's, and elsewhere. */
enum { LEAK_ROUNDS = 8, MOST_IN_CALLS = 48, FEW_ELSEWHERE = 6 };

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

static struct trial try_fault(struct campaign *campaign, struct fault fault, bool in_loop) {
    struct script_builder builder = build_blank(campaign);
    if (in_loop) script_add(&builder.script, "repeat %d", LEAK_ROUNDS);
    build_fault(&builder, fault);
    if (in_loop) script_add(&builder.script, "restart");
    if (in_loop) script_add(&builder.script, "end");
    return build_judge(&builder);
}

/* More left over than without the fault may be a leak on the way out, or only a buffer that the C
 * library made for the error. A loop tells which, also where no plugin's call is seen to take it.
 */
static bool may_have_leaked(const struct tally *tally, const struct tally *clean) {
    return !tally_verdict(tally, 0) && (tally->heap_left > clean->heap_left ||
                                        tally->descriptors_left > clean->descriptors_left);
}

/* Returns whether to go on: the neighbours of a fault that ends a script would mostly do the same.
 */
static bool fail_one(struct campaign *campaign, struct fault fault, const struct trial *clean) {
    if (!campaign_takes_turn(campaign)) return campaign_goes_on(campaign);
    struct trial trial = try_fault(campaign, fault, false);
    campaign->outcome.faults++;
    if (may_have_leaked(&trial.tally, &clean->tally) && !campaign->interests.keeps_mapped) {
        trial_free(&trial);
        trial = try_fault(campaign, fault, true);
    }
    trial_free(&trial);
    return !trial.tally.verdict.code;
}

static void fail_each(struct campaign *campaign, const char *what, bool onward_too) {
    struct trial clean = try_fault(campaign, (struct fault){what, 0, false}, false);
    uint64_t places = clean.tally.verdict.code ? 0 : clean.tally.fuse_count;
    uint64_t count = places * (onward_too ? 2 : 1);
    for (uint64_t i = 0; places && i < count; i++) {
        progress_advance(&campaign->lab.share, (double)i / (double)count);
        if (!fail_one(campaign, (struct fault){what, i % places + 1, i >= places}, &clean)) break;
    }
    trial_free(&clean);
}

/* The first allocation for each place where the plugin calls the host, so that each of those calls
 * fails once; and a few that the seed picks. */
static void fail_a_few(struct campaign *campaign) {
    struct trial clean = try_fault(campaign, (struct fault){"allocation", 0, false}, false);
    bool goes_on = !clean.tally.verdict.code && clean.tally.fuse_count;
    size_t count = 0;
    NOTES_EACH(note, &clean.sights) {
        if (goes_on && note->kind == DAVIT_PROBE_FAULT && note_is_own(campaign->target, note) &&
            count++ < MOST_IN_CALLS)
            goes_on = fail_one(campaign, (struct fault){"allocation", note->count, false}, &clean);
    }
    struct script_builder dice = {.random = campaign->seed};
    for (int i = 0; goes_on && i < FEW_ELSEWHERE; i++) {
        uint64_t nth = 1 + random_below(&dice, (size_t)clean.tally.fuse_count);
        goes_on = fail_one(campaign, (struct fault){"allocation", nth, i % 2}, &clean);
    }
    trial_free(&clean);
}

void soak_actions(struct campaign *campaign) {
    fail_each(campaign, "action", campaign->faults);
}

bool allocations_all_fail(const struct campaign *campaign) {
    return campaign->faults || campaign->chosen.count;
}

void soak_allocations(struct campaign *campaign) {
    if (allocations_all_fail(campaign))
        fail_each(campaign, "allocation", true);
    else if (!campaign->interests.is_data && !campaign->target->is_experience)
        fail_a_few(campaign);
}
