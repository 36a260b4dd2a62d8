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

void journal_rollback(struct ledger *ledger) {
    for (uint32_t i = ledger->journal.count; i-- > 0;) {
        const struct note *note = &ledger->journal.items[i];
        if (note->rollback) note->rollback(ledger, note);
    }
    VEC_FREE(ledger->base, &ledger->journal);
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

void journal_note_release(struct ledger *ledger, struct entry *entry) {
    struct note note = {.commit = entry_release_noted, .rollback = keep_noted, .id = entry->id};
    if (journal_note_removal(ledger, note)) entry->flags |= ENTRY_NOTED;
}

void journal_fault(struct ledger *ledger, davit_status status, davit_name feature) {
    struct base *base = ledger->base;
    if (ledger->recording)
        fault_keep(&ledger->fault, base, status);
    else if (status)
        base_log(base, DAVIT_LOG_ERROR, status, feature.key ? name_text(base, feature) : NULL, "%s",
                 base->error);
}
