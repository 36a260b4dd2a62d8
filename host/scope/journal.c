#include "scope/journal.h"

#include "base/names.h"

/* What is known of a place that notes put values back in. */
struct noted_place {
    uint32_t standing; /* how many of its notes, from the newest, are still to be taken back */
    uint32_t newest;   /* in the journal */
    uint32_t pauses;   /* the ledger's, when it held `fingerprint` */
    uint64_t fingerprint;
};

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

void journal_pause(struct ledger *ledger) {
    ledger->pauses++;
}

void journal_commit(struct ledger *ledger) {
    map_free_blocks(ledger->base, &ledger->places);
    VEC_EACH(note, &ledger->journal) {
        if (note->commit) note->commit(ledger, note);
    }
    VEC_FREE(ledger->base, &ledger->journal);
}

static void take_back(struct ledger *ledger, const struct note *note) {
    struct noted_place *place = note->place ? map_get(&ledger->places, note->place) : NULL;
    if (place && !place->standing) return;
    if (place) place->standing--;
    if (note->rollback) note->rollback(ledger, note);
}

/* What a rollback's callbacks do is newer than all that is left, so it is taken back first. That is
 * an echo, and may have echoes of its own. Once they are too deep or too many, callbacks are
 * refused all that could bring on another. */
static void roll_back_to(struct ledger *ledger, uint32_t floor, unsigned depth, uint64_t *allowed) {
    enum { DEEPEST_ECHO = 4 };
    while (ledger->journal.count > floor) {
        uint32_t left = --ledger->journal.count;
        const struct note note = ledger->journal.items[left];
        dispatch_enter(ledger, "rollback", (davit_name){0});
        if (depth && *allowed) --*allowed;
        if (depth >= DEEPEST_ECHO || !*allowed)
            dispatch_halt(ledger, ledger->depth,
                          "callbacks keep redoing what a failed change takes back");
        take_back(ledger, &note);
        dispatch_leave(ledger);
        roll_back_to(ledger, left, depth + 1, allowed);
    }
}

void journal_rollback(struct ledger *ledger, bool goes_on_recording) {
    enum { ECHOES = 10000, ECHOES_FOR_EACH_NOTE = 16 };
    uint64_t allowed = ECHOES + (uint64_t)ECHOES_FOR_EACH_NOTE * ledger->journal.count;
    if (goes_on_recording) ledger->recording = ledger->epoch;
    ledger->is_undoing = true;
    roll_back_to(ledger, 0, 0, &allowed);
    map_free_blocks(ledger->base, &ledger->places);
    VEC_FREE(ledger->base, &ledger->journal);
    ledger->is_undoing = goes_on_recording;
    if (!goes_on_recording) ledger->recording = 0;
}

static davit_status count_in_place(struct ledger *ledger, uint64_t key) {
    struct noted_place *place = map_open(ledger->base, &ledger->places, key, sizeof *place);
    if (!place) return DAVIT_NO_MEMORY;
    place->standing++;
    place->newest = ledger->journal.count - 1;
    return DAVIT_OK;
}

davit_status journal_note(struct ledger *ledger, struct note note) {
    if (!ledger->recording) return DAVIT_OK;
    TRY(VEC_PUSH(ledger->base, &ledger->journal, note));
    davit_status status = note.place ? count_in_place(ledger, note.place) : DAVIT_OK;
    if (status) ledger->journal.count--;
    return status;
}

bool journal_overrule(struct ledger *ledger, uint64_t place) {
    struct noted_place *noted = map_get(&ledger->places, place);
    if (!noted || !noted->standing || ledger->recording || ledger->is_undoing) return false;
    noted->standing = 0;
    return true;
}

struct note *journal_newest(const struct ledger *ledger, uint64_t place) {
    const struct noted_place *noted = map_get(&ledger->places, place);
    return noted && noted->standing ? &ledger->journal.items[noted->newest] : NULL;
}

void journal_leave(struct ledger *ledger, uint64_t place, uint64_t fingerprint) {
    struct noted_place *noted = map_get(&ledger->places, place);
    if (!noted) return;
    noted->pauses = ledger->pauses;
    noted->fingerprint = fingerprint;
}

bool journal_compare(struct ledger *ledger, uint64_t place, uint64_t fingerprint) {
    struct noted_place *noted = map_get(&ledger->places, place);
    if (!noted) return false;
    bool differs = noted->pauses != ledger->pauses && noted->fingerprint != fingerprint;
    if (differs) noted->standing = 0;
    journal_leave(ledger, place, fingerprint);
    return differs;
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
