/* Brackets all work that may call a plugin. Inside a bracket nothing that was removed is freed or
 * reused, so code that holds pointers across a callback has only to check that they still apply. */
#ifndef DAVIT_SCOPE_DISPATCH_H
#define DAVIT_SCOPE_DISPATCH_H

#include "scope/entry.h"

static inline void dispatch_enter(struct ledger *ledger, const char *what, davit_name name) {
    if (ledger->depth < DEPTH_LIMIT) ledger->frames[ledger->depth] = (struct frame){what, name};
    ledger->depth++;
}

void dispatch_clean_up(struct ledger *ledger);

static inline void dispatch_leave(struct ledger *ledger) {
    if (--ledger->depth == 0 && ledger->needs_cleanup) dispatch_clean_up(ledger);
}

/* Frees when the outermost bracket closes. */
void dispatch_retire(struct ledger *ledger, void *memory);

davit_status dispatch_overflow(struct ledger *ledger);

/* Has dispatch_check() refuse all new work, for that reason, until the frame at `depth` has left.
 */
void dispatch_halt(struct ledger *ledger, uint32_t depth, const char *reason);

/* Whether undoing has nested so deep that the rest must wait for the outermost callback. That is
 * well past where new work is refused, so a loop is stopped and not just put off. */
static inline bool dispatch_is_too_deep(const struct ledger *ledger) {
    return UNLIKELY(ledger->depth >= 2 * DEPTH_LIMIT);
}

/* Refuses to start more work when callbacks have nested too deep, and names the loop. Undoing
 * never asks, since it cannot fail. */
static inline davit_status dispatch_check(struct ledger *ledger) {
    return UNLIKELY(ledger->depth >= ledger->depth_limit) ? dispatch_overflow(ledger) : DAVIT_OK;
}

#endif
