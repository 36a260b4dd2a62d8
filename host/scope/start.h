/* Start code is what runs when something starts: a feature's hooks and actions, an experience
 * listener, an attach, and the callbacks that start an actor or a component, with all that
 * these cause. Loading a save runs it again, and so does a reload. The rest is play.
 *
 * So that a load can tell what start code has made again, its entries have ENTRY_STARTED, and its
 * actors and timers get a stamp that is the same on each run. */
#ifndef DAVIT_SCOPE_START_H
#define DAVIT_SCOPE_START_H

#include "scope/entry.h"

/* A stamp counts from 1, or is the hash of a name that a level gave. Play's stamp is 0. */
enum { STAMP_NUMBER = (1 << 29) - 1, STAMP_NAMED = 1 << 29, STAMP_OWNED = 1 << 30 };

void start_forget(struct ledger *ledger);

/* These bracket start code. Give the one what the other returned. */
static inline uint32_t start_begin(struct ledger *ledger) {
    uint32_t outer = ledger->starting;
    ledger->starting = ENTRY_STARTED;
    return outer;
}

static inline void start_end(struct ledger *ledger, uint32_t outer) {
    ledger->starting = outer;
    if (UNLIKELY(ledger->made.key) && !outer) start_forget(ledger);
}

/* Inside start code: counts one more thing of a `sort` (a class, say) in a scope, and for an owner
 * if that is not none. The counts last until the outermost start code ends. */
davit_status start_stamp(struct ledger *ledger, const struct scope *scope, uint32_t sort,
                         davit_actor owner, uint32_t *stamp);

/* Notes in a scope that something of start code's has ended before it. */
static inline void scope_note_loss(const struct ledger *ledger, struct scope *scope,
                                   uint32_t lost) {
    if (!ledger->is_undoing) scope->entry.flags |= lost;
}

static inline void entry_note_loss(const struct ledger *ledger, const struct entry *entry,
                                   uint32_t lost) {
    if (entry->flags & ENTRY_STARTED) scope_note_loss(ledger, entry->scope, lost);
}

/* The `undo` of a scope that can close early, with all that was in it. */
void scope_note_closed(struct ledger *ledger, struct entry *entry);

#endif
