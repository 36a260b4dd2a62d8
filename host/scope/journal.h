/* What makes a change a transaction. Closing its new scopes takes back most of it. The journal has
 * the rest: entries added to older scopes, values set, and removals that wait for the commit.
 *
 * Only what runs inside the change's own hooks is recorded. Frames that go on during a pause are
 * ordinary play, and stand whatever becomes of the change. */
#ifndef DAVIT_SCOPE_JOURNAL_H
#define DAVIT_SCOPE_JOURNAL_H

#include "scope/ledger.h"

void journal_begin(struct ledger *ledger);
/* Brackets one hook. Stopping gives the hook's status, or else that of a fault within it. */
void journal_record(struct ledger *ledger);
davit_status journal_stop(struct ledger *ledger, davit_status status);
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

/* For a failure that no caller can be told of: it fails the change being recorded, or is logged. */
void journal_fault(struct ledger *ledger, davit_status status, davit_name feature);

#endif
