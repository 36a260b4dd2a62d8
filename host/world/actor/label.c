#include "world/actor/label.h"

#include "base/hash.h"
#include "scope/start.h"
#include "world/actor/actor.h"

static void withdraw(struct ledger *ledger, struct entry *entry) {
    struct row row = ((struct label *)entry)->row;
    if (row_has(row, ROW_DEAD)) return;
    entry_note_loss(ledger, entry, ENTRY_LOST_LABEL);
    row_note_change(row);
}

static void withdraw_fact(struct ledger *ledger, struct entry *entry) {
    const struct label *label = (struct label *)entry;
    withdraw(ledger, entry);
    if (!row_has(label->row, ROW_RECEIVER) || fact_holds(label->row, label->name)) return;
    /* Attachments can state each other's facts, in a chain too long for the stack. */
    if (dispatch_is_too_deep(ledger) && !row_has(label->row, ROW_DEAD))
        row_hold_back(label->row);
    else
        runtime_of(ledger)->hooks->fact_changed(label->row, label->name, false);
}

static davit_name label_name(const struct entry *entry) {
    return ((const struct label *)entry)->name;
}

const struct entry_kind fact_kind = {
    .name = "fact", .flags = KIND_LINGERS, .undo = withdraw_fact, .label = label_name};
const struct entry_kind tag_kind = {.name = "tag", .undo = withdraw, .label = label_name};

static uint64_t key_for(const struct scope *scope, const struct entry_kind *kind, davit_name name) {
    uint64_t word = (uint64_t)name.key << 1 | (kind == &fact_kind);
    return scope ? hash_pair(word, (uintptr_t)scope) | 1 : word;
}

static uint64_t label_key(const struct entry *entry, uint32_t n) {
    return n < 2 ? key_for(n ? entry->scope : NULL, entry->kind, label_name(entry)) : 0;
}

struct label *label_find(const struct scope *scope, const struct entry_kind *kind, struct row row,
                         davit_name name) {
    SEARCH_EACH(row_world(row)->ledger, struct label, label, row_entries(row, ON_ACTOR_LABELS),
                key_for(scope, kind, name)) {
        if (label->name.key == name.key && label->entry.kind == kind &&
            (!scope || label->entry.scope == scope))
            return label;
    }
    return NULL;
}

bool fact_holds(struct row row, davit_name fact) {
    if (fact.key == row_world(row)->runtime->actor_ready.key) return row_has(row, ROW_READY);
    return label_find(NULL, &fact_kind, row, fact);
}

bool tag_holds(struct row row, davit_name tag) {
    return row_state(row)->stage >= STAGE_PRE_INITIALIZE && label_find(NULL, &tag_kind, row, tag);
}

davit_status label_add(struct scope *scope, const struct entry_kind *kind, struct row row,
                       davit_name name, davit_entry *handle) {
    struct runtime *runtime = row_world(row)->runtime;
    bool is_fact = kind == &fact_kind;
    if (is_fact && name.key == runtime->actor_ready.key)
        return fail(runtime->base, DAVIT_INVALID, "only the host states " DAVIT_ACTOR_READY);
    struct label *label = label_find(scope, kind, row, name);
    if (label) {
        entry_keep(&runtime->ledger, &label->entry, handle);
        return DAVIT_OK;
    }
    TRY(dispatch_check(&runtime->ledger));
    bool is_news = is_fact && row_has(row, ROW_RECEIVER) && !fact_holds(row, name);
    TRY(ACTOR_ENTRY_ADD(scope, kind, row, ON_ACTOR_LABELS, &label));
    label->row = row;
    label->name = name;
    row_note_change(row);
    if (!list_is_alone(&label->entry.in_subject))
        TRY(entry_index(&runtime->ledger, row_entries(row, ON_ACTOR_LABELS), label_key));
    entry_give(&label->entry, handle);
    if (!is_news) return DAVIT_OK;
    dispatch_enter(&runtime->ledger, "fact", name);
    runtime->hooks->fact_changed(row, name, true);
    dispatch_leave(&runtime->ledger);
    return DAVIT_OK;
}
