/* Start code is what runs when something starts: a feature's hooks and actions, an experience
 * listener, an attach, and the callbacks that start an actor or a component, with all that
 * these cause. Loading a save runs it again, and so does a reload. The rest is play.
 *
 * So that a load can tell what start code has made again, its entries have ENTRY_STARTED, and its
 * actors and timers get a stamp that is the same on each run. */
#ifndef DAVIT_SCOPE_START_H
#define DAVIT_SCOPE_START_H

#include "scope/entry.h"

/* Which callback runs. The numbers between the first two are the stages of schema/class.h. They are
 * in saves, and so permanent. */
enum { ON_ACTIVATE, ON_COMMIT = 16, ON_LOADED, ON_ATTACH };

/* A stamp is an occasion and a count from 1, or the hash of a name that a level gave. Play's stamp
 * is 0. One that is counted for its owner is `stamp_moved` once it is given an owner anew. */
enum { STAMP_COUNT = (1 << 24) - 1, STAMP_NUMBER = (1 << 29) - 1 };
enum { STAMP_NAMED = 1 << 29, STAMP_OWNED = 1 << 30 };
static const uint32_t stamp_moved = 1U << 31;

static inline uint32_t stamp_after_move(uint32_t stamp) {
    return stamp & STAMP_OWNED ? (stamp ^ STAMP_OWNED) | stamp_moved : stamp;
}

void start_forget(struct ledger *ledger);

/* These bracket start code. Give the one what the other returned. Code that takes an actor or a
 * component through its stages sets the occasion as it goes. */
static inline struct start start_begin(struct ledger *ledger, uint16_t occasion) {
    struct start outer = ledger->start;
    ledger->start = (struct start){++ledger->runs, ENTRY_STARTED, occasion};
    return outer;
}

static inline void start_end(struct ledger *ledger, struct start outer) {
    ledger->start = outer;
    if (UNLIKELY(ledger->made.key) && !outer.flags) start_forget(ledger);
}

/* Inside start code: counts one more thing of a `sort` (a class, say) in a scope, and for an owner
 * if that is not none. Each callback counts by itself, since a load does not run them as play did.
 */
davit_status start_stamp(struct ledger *ledger, const struct scope *scope, uint32_t sort,
                         davit_actor owner, uint32_t *stamp);

/* The same again, where no other stamp has been given since this one. */
static inline uint32_t start_stamp_after(struct ledger *ledger, uint32_t stamp) {
    ledger->made.count += ledger->made.count < STAMP_COUNT;
    return (stamp & ~(uint32_t)STAMP_COUNT) | ledger->made.count;
}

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
