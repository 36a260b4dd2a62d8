/* Ending components, and taking them off actors. */
#include "world/actor.h"
#include "world/override.h"
#include "world/scopes.h"
#include "world/step.h"

bool component_is_ending(const struct column *column, struct row row) {
    for (const struct removal *at = row_world(row)->realm->removals; at; at = at->outer) {
        if (at->column == column && row_equal(at->row, row)) return true;
    }
    return false;
}

/* Each step is cleared before its callback runs, so that one which re-enters undoes only the rest.
 */
static inline void undo_steps(const struct column *column, struct chunk *chunk, struct row row,
                              davit_end_reason reason) {
    for (uint32_t steps = column->steps; steps;) {
        uint32_t step = 31 - (uint32_t)__builtin_clz(steps);
        steps ^= 1U << step;
        if (!mask_has(&chunk->steps[step], row.index)) continue;
        mask_clear(&chunk->steps[step], row.index);
        if (!column->type->stop[step]) continue;
        davit_lifecycle event = component_event(column, chunk, row, reason);
        column->type->stop[step](&event);
    }
    mask_clear(&chunk->steps[STEP_ACTIVATE], row.index);
}

static void end_carrier(const struct column *column, struct row row, davit_end_reason reason) {
    const davit_actor *handle = column_bytes(column, row);
    struct row carrier =
        handle ? directory_find(&row_world(row)->realm->directory, *handle) : (struct row){0};
    if (carrier.page) actor_end(carrier, reason);
}

static inline void stop(struct column *column, struct chunk *chunk, struct row row,
                        davit_end_reason reason) {
    if (UNLIKELY(column->proxy)) end_carrier(column, row, reason);
    undo_steps(column, chunk, row, reason);
    if (!row_has(row, ROW_TIED)) return;
    for (struct scope *scope; (scope = component_scope_find(column, row)) != NULL;)
        entry_release(row_world(row)->ledger, &scope->entry);
}

static inline void take_off(struct column *column, struct chunk *chunk, struct row row) {
    if (row_has(row, ROW_TIED)) overrides_drop((struct component){column, row, NULL});
    mask_clear(&chunk->present, row.index);
}

void component_wind_down(struct column *column, struct chunk *chunk, struct row row) {
    struct world *world = column->table->world;
    struct removal removal = {column, row, world->realm->removals};
    world->realm->removals = &removal;
    world->departures++;
    if (column->watched && row_has(row, ROW_RECEIVER))
        world->realm->hooks->component_changed(row, column, false);
    stop(column, chunk, row, removal_reason(world));
    world->realm->removals = removal.outer;
}

void component_remove(struct column *column, struct row row) {
    struct chunk *chunk = column_chunk(column, row.page);
    component_wind_down(column, chunk, row);
    take_off(column, chunk, row);
}

void components_end(struct row row, davit_end_reason reason) {
    struct table *table = row.page->table;
    uint32_t revision = table->revision;
    for (uint32_t i = table->columns.count; i-- > 0;) {
        struct column *column = table->columns.items[i];
        struct chunk *chunk = column_chunk(column, row.page);
        if (!chunk || !mask_has(&chunk->present, row.index)) continue;
        stop(column, chunk, row, reason);
        take_off(column, chunk, row);
        if (table->revision == revision) continue;
        revision = table->revision;
        i = table->columns.count;
    }
}
