#include "extension/sync.h"

#include "base/names.h"
#include "scope/dispatch.h"

/* How often callbacks may undo what was just done before that is taken for a loop. */
enum { PASS_LIMIT = 64 };

static davit_status refuse_loop(const struct column *column) {
    struct base *base = column->table->world->base;
    return fail(base, DAVIT_RECURSION, "the callbacks of %s keep changing the requests for it",
                name_text(base, column->type->definition.name));
}

static davit_status settle_row(struct column *column, struct row row) {
    struct manager *manager = column->table->world->manager;
    for (unsigned pass = 0; pass < PASS_LIMIT; pass++) {
        /* Whoever is ending it looks again afterwards. */
        if (column->dropped || row_has(row, ROW_DEAD) || component_is_ending(column, row))
            return DAVIT_OK;
        const struct claim *winner = claims_winner(column, row);
        if (winner && winner->request) winner->request->scope->entry.flags |= ENTRY_USED;
        if (!column_bytes(column, row))
            return winner ? component_add(column, row, &winner->recipe) : DAVIT_OK;
        if (!winner) {
            component_remove(column, row);
        } else if (component_made_from(column, row) == winner->recipe.fingerprint) {
            return DAVIT_OK;
        } else if (manager->hold && manager->hold != column->claims->hold) {
            manager->has_held = column->claims->held = true;
            return DAVIT_OK;
        } else {
            TRY(component_remake(column, row, &winner->recipe));
        }
    }
    return refuse_loop(column);
}

static davit_status settle_page(struct column *column, struct page *page, bool uniform) {
    const struct chunk *chunk = column_chunk(column, page);
    if (uniform && (!chunk || !column->standing ||
                    (!chunk->made_from_each && chunk->made_from == column->standing->fingerprint)))
        return DAVIT_OK;
    ROWS_EACH(index, &page->live) TRY(settle_row(column, (struct row){page, index}));
    column_compact(column, page);
    return DAVIT_OK;
}

static davit_status settle_column(struct column *column) {
    const struct claims *claims = column->claims;
    const struct table *table = column->table;
    bool uniform = list_is_empty(&claims->conditional) && list_is_empty(&claims->personal);
    if (uniform && !claims->best) {
        column_remove_all(column);
        return DAVIT_OK;
    }
    if (uniform) TRY(column_add_standing(column));
    for (uint32_t i = 0; i < table->pages.count; i++) {
        if (table->pages.items[i]) TRY(settle_page(column, table->pages.items[i], uniform));
    }
    return DAVIT_OK;
}

davit_status column_sync(struct column *column) {
    for (unsigned pass = 0; pass < PASS_LIMIT; pass++) {
        if (column->dropped) return DAVIT_OK;
        uint32_t revision = column->claims->revision;
        TRY(settle_column(column));
        if (column->dropped || revision != column->claims->revision) continue;
        if (claims_are_empty(column->claims)) {
            dispatch_retire(column->table->world->ledger, column->claims);
            column_close(column);
        }
        return DAVIT_OK;
    }
    return refuse_loop(column);
}

davit_status column_sync_row(struct column *column, struct row row) {
    TRY(settle_row(column, row));
    return !column->dropped && claims_are_empty(column->claims) ? column_sync(column) : DAVIT_OK;
}

void row_sync(struct row row, bool forwards) {
    const struct table *table = row.page->table;
    if (!table->reach->conditional && !LIST_FIRST(struct entry, row_ties(row, TIE_REQUESTS), tie))
        return;
    uint32_t revision = table->revision;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        struct column *column = table->columns.items[forwards ? i : table->columns.count - 1 - i];
        if (list_is_empty(&column->claims->conditional) && list_is_empty(&column->claims->personal))
            continue;
        manager_fault(table->world, settle_row(column, row), column->type->definition.owner);
        if (table->revision == revision) continue;
        revision = table->revision;
        i = UINT32_MAX;
    }
}

davit_status table_sync(struct table *table, bool only_held) {
    uint32_t revision = table->revision;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        struct column *column = table->columns.items[i];
        if (only_held && !column->claims->held) continue;
        column->claims->held = false;
        TRY(column_sync(column));
        if (table->revision == revision) continue;
        revision = table->revision;
        i = UINT32_MAX;
    }
    return DAVIT_OK;
}
