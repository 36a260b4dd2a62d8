#include "scope/dispatch.h"

#include "base/names.h"

void dispatch_clean_up(struct ledger *ledger) {
    ledger->depth++;
    while (ledger->needs_cleanup) {
        ledger->needs_cleanup = false;
        if (ledger->clean_up) ledger->clean_up(ledger);
    }
    mem_collect(ledger->base);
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

static bool repeats_every(const struct frame *end, int period) {
    for (int i = 1; i <= DEPTH_LIMIT / 2; i++) {
        const struct frame *a = end - i;
        const struct frame *b = a - period;
        if (a->what != b->what || a->name.key != b->name.key) return false;
    }
    return true;
}

davit_status dispatch_overflow(struct ledger *ledger) {
    enum { LONGEST_SHOWN = 16 };
    const struct frame *end = ledger->frames + DEPTH_LIMIT;
    int period = 1;
    while (period < LONGEST_SHOWN && !repeats_every(end, period)) period++;

    error_set(ledger->base, "callbacks nest more than %d deep, in the loop", DEPTH_LIMIT);
    for (const struct frame *at = end - period - 1; at < end; at++) {
        const char *name = name_text(ledger->base, at->name);
        error_set(ledger->base, "%s%s %s%s%s", ledger->base->error,
                  at == end - period - 1 ? ":" : " ->", at->what, *name ? " " : "", name);
    }
    return DAVIT_RECURSION;
}
