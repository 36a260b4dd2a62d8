#include "extension/column_sync.h"

#include "base/names.h"
#include "extension/winner.h"
#include "world/component/cover.h"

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
        /* Whoever is ending it, or starting its batch, looks again afterwards. */
        if (column->dropped || row_has(row, ROW_DEAD) || component_removal(column, row))
            return DAVIT_OK;
        const struct column_request *winner = column_winner_kept(column, row);
        if (winner && winner->request) winner->request->scope->entry.flags |= ENTRY_USED;
        if (!column_bytes(column, row))
            return winner ? component_add(column, row, &winner->recipe) : DAVIT_OK;
        if (!winner) {
            component_remove(column, row);
        } else if (component_made_from(column, row) == winner->recipe.fingerprint) {
            return DAVIT_OK;
        } else if (world_touch(manager->world) &&
                   manager->world->ledger->epoch != column->requests->hold) {
            manager->has_held = column->requests->held = true;
            return DAVIT_OK;
        } else {
            TRY(component_remake(column, row, &winner->recipe));
        }
    }
    return refuse_loop(column);
}

/* The request that fails for it may have ended meanwhile, and so not look at the row again. */
davit_status column_settle_row(struct column *column, struct row row) {
    davit_status status = settle_row(column, row);
    if (status == DAVIT_NO_MEMORY) row_world(row)->needs_retry = true;
    return status;
}

static davit_status settle_page(struct column *column, struct page *page, bool uniform) {
    const struct chunk *chunk = column_chunk(column, page);
    if (uniform && (!chunk || !column->standing ||
                    (!chunk->made_from_each && chunk->made_from == column->standing->fingerprint)))
        return DAVIT_OK;
    ROWS_EACH(index, &page->live) TRY(column_settle_row(column, (struct row){page, index}));
    column_compact(column, page);
    return DAVIT_OK;
}

static davit_status settle_column(struct column *column) {
    const struct column_requests *requests = column->requests;
    bool uniform = requests_are_uniform(requests);
    if (uniform && !requests->best) {
        column_remove_all(column);
        return DAVIT_OK;
    }
    if (uniform) TRY(column_add_standing(column));
    PAGES_EACH(page, column->table) TRY(settle_page(column, page, uniform));
    return DAVIT_OK;
}

void column_retire(struct column *column) {
    column_drop_covers(column);
    dispatch_retire(column->table->world->ledger, column->requests);
    column_close(column);
}

davit_status column_sync(struct column *column) {
    for (unsigned pass = 0; pass < PASS_LIMIT; pass++) {
        if (column->dropped) return DAVIT_OK;
        uint32_t revision = column->requests->revision;
        TRY(settle_column(column));
        if (column->dropped || revision != column->requests->revision) continue;
        if (requests_are_empty(column->requests)) column_retire(column);
        return DAVIT_OK;
    }
    return refuse_loop(column);
}

davit_status column_sync_row(struct column *column, struct row row) {
    TRY(column_settle_row(column, row));
    return !column->dropped && requests_are_empty(column->requests) ? column_sync(column)
                                                                    : DAVIT_OK;
}

void row_sync(struct row row, bool forwards) {
    const struct table *table = row.page->table;
    if (!row_may_differ(row)) return;
    uint32_t revision = table->revision;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        struct column *column = table->columns.items[forwards ? i : table->columns.count - 1 - i];
        if (list_is_empty(&column->requests->conditional) &&
            list_is_empty(&column->requests->personal) && list_is_empty(&column->requests->shared))
            continue;
        manager_fault(table->world, column_settle_row(column, row),
                      column->type->definition.contributor);
        if (table->revision == revision) continue;
        revision = table->revision;
        i = UINT32_MAX;
    }
}

davit_status table_sync(struct table *table, bool only_held) {
    uint32_t revision = table->revision;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        struct column *column = table->columns.items[i];
        if (only_held && !column->requests->held) continue;
        column->requests->held = false;
        TRY(column_sync(column));
        if (table->revision == revision) continue;
        revision = table->revision;
        i = UINT32_MAX;
    }
    return DAVIT_OK;
}
