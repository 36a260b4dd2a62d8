#include "scope/journal.h"

#include "base/names.h"

void journal_begin(struct ledger *ledger) {
    if (++ledger->epoch == 0) ledger->epoch = 1;
}

void journal_record(struct ledger *ledger) {
    ledger->recording = ledger->epoch;
    ledger->fault.status = DAVIT_OK;
    dispatch_enter(ledger, "activation", (davit_name){0});
}

davit_status journal_stop(struct ledger *ledger, davit_status status) {
    fault_keep(&ledger->fault, ledger->base, status);
    dispatch_leave(ledger);
    ledger->recording = 0;
    return fault_raise(&ledger->fault, ledger->base);
}

void journal_commit(struct ledger *ledger) {
    VEC_EACH(note, &ledger->journal) {
        if (note->commit) note->commit(ledger, note);
    }
    VEC_FREE(ledger->base, &ledger->journal);
}

/* What a rollback's callbacks do is newer than all that is left, so it is taken back first. */
static void roll_back_to(struct ledger *ledger, uint32_t floor, unsigned echoes) {
    enum { ECHO_LIMIT = 4 };
    while (ledger->journal.count > floor) {
        uint32_t left = --ledger->journal.count;
        const struct note note = ledger->journal.items[left];
        dispatch_enter(ledger, "rollback", (davit_name){0});
        if (echoes >= ECHO_LIMIT)
            dispatch_halt(ledger, ledger->depth,
                          "callbacks keep redoing what a failed change takes back");
        if (note.rollback) note.rollback(ledger, &note);
        dispatch_leave(ledger);
        roll_back_to(ledger, left, echoes + 1);
    }
}

void journal_rollback(struct ledger *ledger, bool goes_on_recording) {
    if (goes_on_recording) ledger->recording = ledger->epoch;
    ledger->is_undoing = true;
    roll_back_to(ledger, 0, 0);
    VEC_FREE(ledger->base, &ledger->journal);
    ledger->is_undoing = goes_on_recording;
    if (!goes_on_recording) ledger->recording = 0;
}

davit_status journal_note(struct ledger *ledger, struct note note) {
    return ledger->recording ? VEC_PUSH(ledger->base, &ledger->journal, note) : DAVIT_OK;
}

static void keep_noted(struct ledger *ledger, const struct note *note) {
    struct entry *entry = entry_find(ledger, note->id);
    if (entry) entry->flags &= ~(uint32_t)ENTRY_NOTED;
}

bool journal_note_removal(struct ledger *ledger, struct note note) {
    davit_status status = journal_note(ledger, note);
    journal_fault(ledger, status, (davit_name){0});
    return !status;
}

static void release_unless_kept(struct ledger *ledger, const struct note *note) {
    struct entry *entry = entry_find(ledger, note->id);
    if (entry && (entry->flags & ENTRY_NOTED)) entry_release(ledger, entry);
}

void journal_note_release(struct ledger *ledger, struct entry *entry) {
    struct note note = {.commit = release_unless_kept, .rollback = keep_noted, .id = entry->id};
    if (journal_note_removal(ledger, note)) entry->flags |= ENTRY_NOTED;
}

void journal_fault(struct ledger *ledger, davit_status status, davit_name feature) {
    struct base *base = ledger->base;
    if (ledger->recording && !ledger->is_undoing)
        fault_keep(&ledger->fault, base, status);
    else if (status)
        base_log(base, DAVIT_LOG_ERROR, status, feature.key ? name_text(base, feature) : NULL, "%s",
                 base->error);
}
