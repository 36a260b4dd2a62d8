/* What makes a change a transaction. Closing its new scopes takes back most of it. The journal has
 * the rest: entries added to older scopes, values set, and removals that wait for the commit.
 *
 * Only what runs inside the change's own hooks is recorded. Frames that go on during a pause are
 * ordinary play, and stand whatever becomes of the change. So when play sets a value that the
 * change has set, it overrules the notes that would put an older one back. */
#ifndef DAVIT_SCOPE_JOURNAL_H
#define DAVIT_SCOPE_JOURNAL_H

#include "base/hash.h"
#include "scope/ledger.h"

void journal_begin(struct ledger *ledger);
/* Brackets one hook. Stopping gives the hook's status, or else that of a fault within it. */
void journal_record(struct ledger *ledger);
davit_status journal_stop(struct ledger *ledger, davit_status status);
/* Play may go on from here until the next hook. */
void journal_pause(struct ledger *ledger);
void journal_commit(struct ledger *ledger);
/* Undoing calls plugins too, and so does closing the change's scopes. With `goes_on_recording`,
 * what they do is recorded until a second call takes that back. */
void journal_rollback(struct ledger *ledger, bool goes_on_recording);

/* Does nothing unless a hook is being recorded. */
davit_status journal_note(struct ledger *ledger, struct note note);
/* For a removal, which cannot fail: if it cannot be noted, the change fails in its place. */
bool journal_note_removal(struct ledger *ledger, struct note note);
/* Releases it on commit. */
void journal_note_release(struct ledger *ledger, struct entry *entry);

/* Names where a value is kept, for a note's `place`: by the function that puts such values back,
 * and by what else tells them apart. */
static inline uint64_t journal_place(void (*restore)(struct ledger *, const struct note *),
                                     uint64_t owner, uint64_t part) {
    return hash_pair(hash_pair((uintptr_t)restore, owner), part) | 1;
}

/* Call it when a value is set, even to what it was. Says whether that overruled any note. */
bool journal_overrule(struct ledger *ledger, uint64_t place);
/* The newest note for the place that has been neither overruled nor taken back, or NULL. In a
 * rollback, it says only whether there is one. */
struct note *journal_newest(const struct ledger *ledger, uint64_t place);
/* For a value that play can also write unseen. The first says what the change leaves in a place
 * that it has noted. The second, given what is there now, overrules if a pause has changed it. */
void journal_leave(struct ledger *ledger, uint64_t place, uint64_t fingerprint);
bool journal_compare(struct ledger *ledger, uint64_t place, uint64_t fingerprint);

/* For a failure that no caller can be told of: it fails the change being recorded, or is logged. */
void journal_fault(struct ledger *ledger, davit_status status, davit_name feature);

#endif
