#include "scope/dispatch.h"

#include "base/names.h"

void dispatch_clean_up(struct ledger *ledger) {
    ledger->depth++;
    while (ledger->needs_cleanup) {
        ledger->needs_cleanup = false;
        if (ledger->clean_up) ledger->clean_up(ledger);
    }
    mem_collect(ledger->base);
    ledger->refusals = 0;
    ledger->depth--;
}

void dispatch_retire(struct ledger *ledger, void *memory) {
    if (!ledger->depth) {
        mem_free(ledger->base, memory);
        return;
    }
    mem_retire(ledger->base, memory);
    ledger->needs_cleanup = true;
}

/* Takes the place of a frame's `what`, so the next frame at that depth ends the halt. */
static const char halted[] = "halted";

void dispatch_halt(struct ledger *ledger, uint32_t depth, const char *reason) {
    ledger->frames[depth - 1].what = halted;
    ledger->depth_limit = depth;
    (void)snprintf(ledger->loop, sizeof ledger->loop, "%s", reason);
}

static bool is_same(const struct frame *a, const struct frame *b, bool by_name) {
    return a->what == b->what && (!by_name || a->name.key == b->name.key);
}

static bool repeats_every(const struct frame *end, int period) {
    for (int i = 1; i <= DEPTH_LIMIT / 2; i++) {
        if (!is_same(end - i, end - i - period, true)) return false;
    }
    return true;
}

/* The depth of the first frame that comes again among the deepest. */
static uint32_t loop_start(const struct frame *frames, bool by_name) {
    for (uint32_t start = 0; start < DEPTH_LIMIT / 2; start++) {
        for (uint32_t deep = DEPTH_LIMIT / 2; deep < DEPTH_LIMIT; deep++) {
            if (is_same(&frames[start], &frames[deep], by_name)) return start + 1;
        }
    }
    return by_name ? loop_start(frames, false) : DEPTH_LIMIT / 2;
}

/* A loop that branches would reach the limit 2^128 times, so one that keeps doing so is halted. */
davit_status dispatch_overflow(struct ledger *ledger) {
    enum { LONGEST_SHOWN = 16, REFUSAL_LIMIT = 128 };
    if (ledger->frames[ledger->depth_limit - 1].what == halted)
        return fail(ledger->base, DAVIT_RECURSION, "%s", ledger->loop);
    ledger->depth_limit = DEPTH_LIMIT;
    if (ledger->depth < DEPTH_LIMIT) return DAVIT_OK;
    const struct frame *end = ledger->frames + DEPTH_LIMIT;
    int period = 1;
    while (period < LONGEST_SHOWN && !repeats_every(end, period)) period++;

    error_set(ledger->base, "callbacks nest more than %d deep, in the loop", DEPTH_LIMIT);
    for (const struct frame *at = end - period - 1; at < end; at++) {
        const char *name = name_text(ledger->base, at->name);
        error_set(ledger->base, "%s%s %s%s%s", ledger->base->error,
                  at == end - period - 1 ? ":" : " ->", at->what, *name ? " " : "", name);
    }
    ledger->needs_cleanup = true;
    if (++ledger->refusals >= REFUSAL_LIMIT)
        dispatch_halt(ledger, loop_start(ledger->frames, true), ledger->base->error);
    return DAVIT_RECURSION;
}
