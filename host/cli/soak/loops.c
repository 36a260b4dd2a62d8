/* The scenarios that look for growth. Each round runs a frame, which is when what was queued goes.
 */
#include "cli/soak/draft.h"
#include "cli/soak/scenarios.h"

#include <inttypes.h>

/* In fewer, a small array can double without leaving the blocks that malloc rounds up to. */
enum { LEAST_ROUNDS = 16 };

static void begin_loop(struct draft *draft, uint64_t rounds) {
    script_add(&draft->script, "repeat %" PRIu64, rounds < LEAST_ROUNDS ? LEAST_ROUNDS : rounds);
}

static void come_and_go(struct draft *draft) {
    words_free(&draft->cast);
    draft_spawn(draft, CLASSES_ALL);
    draft_facts(draft, "ready");
    script_add(&draft->script, "tick");
    draft_events(draft);
}

/* Each load of a plugin with keep_mapped is meant to stay, so such a one is loaded only once. */
static struct draft begin_cycles(struct campaign *campaign) {
    if (!campaign->interests.keeps_mapped) return draft_begin(campaign);
    struct draft draft = draft_blank(campaign);
    draft_keeper(&draft);
    return draft;
}

void soak_cycles(struct campaign *campaign) {
    struct draft draft = begin_cycles(campaign);
    draft_spawn(&draft, CLASSES_EARLY);
    draft_crowd(&draft, CLASSES_EARLY);
    draft_facts(&draft, "ready");
    begin_loop(&draft, campaign->cycles);
    draft_enter(&draft);
    come_and_go(&draft);
    draft_leave(&draft);
    draft_destroy(&draft);
    script_add(&draft.script, "end");
    struct tally tally;
    draft_try(&draft, &tally);
    report_cycles(&campaign->report, &tally);
}

void soak_churn(struct campaign *campaign) {
    struct draft draft = draft_begin(campaign);
    draft_enter(&draft);
    begin_loop(&draft, campaign->cycles);
    come_and_go(&draft);
    draft_destroy(&draft);
    script_add(&draft.script, "end");
    draft_try(&draft, NULL);
    if (!campaign->interests.script.count) return;

    draft = begin_cycles(campaign);
    begin_loop(&draft, LEAST_ROUNDS);
    draft_enter(&draft);
    draft_own_script(&draft);
    draft_leave(&draft);
    script_add(&draft.script, "clear");
    script_add(&draft.script, "tick");
    script_add(&draft.script, "end");
    draft_try(&draft, NULL);
}

void soak_reloads(struct campaign *campaign) {
    if (campaign->interests.keeps_mapped) return;
    struct draft draft = draft_begin(campaign);
    draft_enter(&draft);
    draft_spawn(&draft, CLASSES_ALL);
    draft_facts(&draft, "ready");
    begin_loop(&draft, LEAST_ROUNDS);
    draft_reload(&draft);
    script_add(&draft.script, "tick");
    script_add(&draft.script, "end");
    draft_try(&draft, NULL);
}
