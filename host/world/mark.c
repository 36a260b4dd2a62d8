#include "world/mark.h"

#include "scope/dispatch.h"
#include "world/actor.h"

static void withdraw_fact(struct ledger *ledger, struct entry *entry) {
    const struct mark *mark = (struct mark *)entry;
    if (!row_has(mark->row, ROW_RECEIVER) || fact_holds(mark->row, mark->name)) return;
    /* Attachments can state each other's facts, in a chain too long for the stack. */
    if (dispatch_is_too_deep(ledger) && !row_has(mark->row, ROW_DEAD))
        row_hold_back(mark->row);
    else
        realm_of(ledger)->hooks->fact_changed(mark->row, mark->name, false);
}

static davit_name mark_label(const struct entry *entry) {
    return ((const struct mark *)entry)->name;
}

const struct entry_kind fact_kind = {.name = "fact", .undo = withdraw_fact, .label = mark_label};
const struct entry_kind tag_kind = {.name = "tag", .label = mark_label};

struct mark *mark_find(const struct scope *scope, const struct entry_kind *kind, struct row row,
                       davit_name name) {
    LIST_EACH(struct mark, mark, row_ties(row, TIE_MARKS), entry.tie) {
        if (mark->name.key == name.key && mark->entry.kind == kind &&
            (!scope || mark->entry.scope == scope))
            return mark;
    }
    return NULL;
}

bool fact_holds(struct row row, davit_name fact) {
    if (fact.key == row_world(row)->realm->actor_ready.key) return row_has(row, ROW_READY);
    return mark_find(NULL, &fact_kind, row, fact);
}

bool tag_holds(struct row row, davit_name tag) {
    return row_state(row)->stage >= STAGE_PRE_INITIALIZE && mark_find(NULL, &tag_kind, row, tag);
}

davit_status mark_add(struct scope *scope, const struct entry_kind *kind, struct row row,
                      davit_name name, davit_entry *handle) {
    struct realm *realm = row_world(row)->realm;
    bool is_fact = kind == &fact_kind;
    if (is_fact && name.key == realm->actor_ready.key)
        return fail(realm->base, DAVIT_INVALID, "only the host states " DAVIT_ACTOR_READY);
    struct mark *mark = mark_find(scope, kind, row, name);
    if (mark) {
        entry_give(&mark->entry, handle);
        return DAVIT_OK;
    }
    TRY(dispatch_check(&realm->ledger));
    bool is_news = is_fact && row_has(row, ROW_RECEIVER) && !fact_holds(row, name);
    TRY(TIED_ADD(scope, kind, row, TIE_MARKS, &mark));
    mark->row = row;
    mark->name = name;
    entry_give(&mark->entry, handle);
    if (!is_news) return DAVIT_OK;
    dispatch_enter(&realm->ledger, "fact", name);
    realm->hooks->fact_changed(row, name, true);
    dispatch_leave(&realm->ledger);
    return DAVIT_OK;
}
