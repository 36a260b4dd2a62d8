#include "world/component/lifecycle.h"

#include "scope/journal.h"
#include "scope/start.h"
#include "world/actor/actor.h"
#include "world/actor/hierarchy.h"
#include "world/actor/scopes.h"
#include "world/component/cover.h"
#include "world/component/reload.h"

#include <string.h>

static bool is_arriving(const struct column *column) {
    return UNLIKELY(column->type->definition.contributor->reload_phase == RELOAD_ARRIVING);
}

/* A copy that a reload makes is switched on or off as the old component is. */
static bool starts_active(const struct column *column, struct row row) {
    struct component old =
        is_arriving(column) ? component_predecessor(column->type, row) : (struct component){0};
    if (!old.bytes || row_state(old.row)->stage <= STAGE_ACTIVATE_COMPONENTS)
        return type_starts_active(column->type);
    return component_is_active(old);
}

static bool holds_only(const struct chunk *chunk, uint32_t row) {
    uint32_t first = bits_next(chunk->present, chunk->words, 0);
    return first == PAGE_ROWS ||
           (first == row && bits_next(chunk->present, chunk->words, row + 1) == PAGE_ROWS);
}

static davit_status note_recipe(const struct page *page, struct chunk *chunk, uint32_t row,
                                uint64_t fingerprint) {
    if (!chunk->made_from_each) {
        if (chunk->made_from == fingerprint) return DAVIT_OK;
        page->table->cache_revision++;
        if (holds_only(chunk, row)) {
            chunk->made_from = fingerprint;
            return DAVIT_OK;
        }
        uint32_t rows = page->rows;
        chunk->made_from_each = mem_resize(page->world->base, NULL, rows * sizeof(uint64_t));
        if (!chunk->made_from_each) return DAVIT_NO_MEMORY;
        for (uint32_t i = 0; i < rows; i++) chunk->made_from_each[i] = chunk->made_from;
    }
    chunk->made_from_each[row] = fingerprint;
    return DAVIT_OK;
}

uint64_t component_made_from(const struct column *column, struct row row) {
    const struct chunk *chunk = column_chunk(column, row.page);
    return chunk->made_from_each ? chunk->made_from_each[row.index] : chunk->made_from;
}

void column_compact(struct column *column, const struct page *page) {
    struct chunk *chunk = column_chunk(column, page);
    if (!chunk || !chunk->made_from_each) return;
    uint32_t first = bits_next(chunk->present, chunk->words, 0) % PAGE_ROWS;
    BITS_EACH(row, chunk->present, chunk->words) {
        if (chunk->made_from_each[row] != chunk->made_from_each[first]) return;
    }
    chunk->made_from = chunk->made_from_each[first];
    mem_free(page->table->world->base, chunk->made_from_each);
    chunk->made_from_each = NULL;
    column->table->cache_revision++;
}

/* The old values are carried unless the reload changed those that it is made from. */
static davit_status write_component(struct column *column, struct row row,
                                    const struct recipe *recipe, void *bytes) {
    copy_small(bytes, recipe->bytes, column->stride);
    if (UNLIKELY(row.page->sides[SIDE_ENTRIES + ON_ACTOR_OVERRIDES]))
        overrides_rebase((struct component){column, row, bytes});
    if (!is_arriving(column)) return DAVIT_OK;
    if (!(column->steps & (1U << STEP_ACTIVATE)) && !starts_active(column, row))
        column_switch(column, row, true);
    struct component old = component_predecessor(column->type, row);
    if (!old.bytes || component_made_from(old.column, old.row) != recipe->old_fingerprint)
        return DAVIT_OK;
    return component_carry(old, (struct component){column, row, bytes});
}

static davit_status place_carrier(const struct column *column, struct row row,
                                  const struct recipe *recipe, void *bytes) {
    struct row carrier;
    TRY(carrier_allocate(row, column->type, &carrier));
    davit_status status = component_place(carrier.page->table->columns.items[0], carrier, recipe);
    if (status)
        actor_end(carrier, DAVIT_END_DESTROYED);
    else
        memcpy(bytes, &carrier.page->actors[carrier.index], sizeof(davit_actor));
    return status;
}

davit_status component_place(struct column *column, struct row row, const struct recipe *recipe) {
    struct chunk *chunk = column_chunk(column, row.page);
    if (UNLIKELY(!chunk)) TRY(column_need_chunk(column, row.page, &chunk));
    if (column_is_sliced(column)) TRY(column_need_slice(column, chunk, row));
    void *bytes = chunk_bytes(column, chunk, row.index);
    TRY(note_recipe(row.page, chunk, row.index, recipe->fingerprint));
    TRY(UNLIKELY(column->proxy) ? place_carrier(column, row, recipe, bytes)
                                : write_component(column, row, recipe, bytes));
    bits_set(chunk->present, row.index);
    if (UNLIKELY(column->table->world->runtime->removals)) column->table->world->departures++;
    return DAVIT_OK;
}

/* The step is marked before its callback runs, so that it is undone if that destroys the actor. */
static inline void take_step(struct column *column, struct chunk *chunk, struct row row,
                             enum step step) {
    const struct type *type = column->type;
    if (!bits_has(chunk->present, row.index) || bits_has(chunk_steps(chunk, step), row.index))
        return;
    if (step == STEP_ACTIVATE && !starts_active(column, row)) return;
    if (UNLIKELY(column->table->world->runtime->removals) && component_is_ending(column, row))
        return;
    bits_set(chunk_steps(chunk, step), row.index);

    davit_lifecycle_callback callback = type->start[step];
    if (step == STEP_CREATE && row_has(row, ROW_PLACED) &&
        row_state(row)->stage == STAGE_CREATE_COMPONENTS)
        callback = type->desc.post_load;
    if (!callback) return;
    bool again = is_arriving(column) && component_predecessor(type, row).bytes;
    davit_lifecycle event =
        component_event(column, chunk, row, again ? DAVIT_END_RELOADED : DAVIT_END_NONE);
    struct start *start = &row_world(row)->ledger->start;
    uint16_t outer = start->occasion;
    start->occasion = (uint16_t)step_stage(step);
    WITNESS_RUN(row_world(row)->base, callback);
    callback(&event);
    start->occasion = outer;
}

static inline void take_steps(struct column *column, struct chunk *chunk, struct row row,
                              uint32_t steps) {
    for (; steps; steps &= steps - 1) {
        enum step step = (enum step)__builtin_ctz(steps);
        if (row_has(row, ROW_DEAD) || row_state(row)->stage < step_stage(step)) return;
        take_step(column, chunk, row, step);
    }
}

static const uint32_t construction_steps = 1U << STEP_CREATE | 1U << STEP_REGISTER;

bool component_is_constructed(const struct column *column, struct row row) {
    const struct chunk *chunk = column_chunk(column, row.page);
    const struct removal *batch = component_removal(column, row);
    if (batch && batch->phase == REMOVAL_CONSTRUCTS) return false;
    for (uint32_t steps = column->steps & construction_steps; steps; steps &= steps - 1) {
        if (!bits_has(chunk_steps(chunk, (enum step)__builtin_ctz(steps)), row.index)) return false;
    }
    return true;
}

bool column_list_constructed(const struct column *column, const struct page *page,
                             struct mask *rows) {
    const struct chunk *chunk = column_chunk(column, page);
    uint64_t any = 0;
    *rows = page->playing;
    for (uint32_t word = 0; chunk && word < page->words; word++) {
        rows->words[word] &= chunk->present[word];
        for (uint32_t steps = column->steps & construction_steps; steps; steps &= steps - 1)
            rows->words[word] &= chunk_steps(chunk, (enum step)__builtin_ctz(steps))[word];
        any |= rows->words[word];
    }
    return any;
}

void components_step(struct row row, enum step step) {
    struct table *table = row.page->table;
    uint32_t revision = table->revision;
    for (uint32_t i = 0; i < table->columns.count;) {
        struct column *column = table->columns.items[i++];
        struct chunk *chunk = column->steps & (1U << step) ? column_chunk(column, row.page) : NULL;
        if (!chunk) continue;
        /* A half-built actor can be let go while a component that came late is still behind. */
        take_steps(column, chunk, row, 1U << step | (column->steps & construction_steps));
        if (row_has(row, ROW_DEAD)) return;
        if (table->revision == revision) continue;
        revision = table->revision;
        i = 0;
    }
}

/* Takes it as far as its actor is, or up to `last` if that comes first. */
static void catch_up_to(struct column *column, struct row row, enum stage last) {
    if (!column->proxy) {
        struct chunk *chunk = column_chunk(column, row.page);
        if (chunk)
            take_steps(column, chunk, row,
                       last < STAGE_PLAY_COMPONENTS ? column->steps & ~(1U << STEP_PLAY)
                                                    : column->steps);
        return;
    }
    struct row carrier = component_find(row, column->type).row;
    if (carrier.page)
        actor_advance(carrier, row_state(row)->stage < last ? row_state(row)->stage : last);
}

void component_catch_up(struct column *column, struct row row) {
    catch_up_to(column, row, STAGE_PLAYING);
}

void component_start(struct column *column, struct chunk *chunk, struct row row, uint32_t steps) {
    struct world *world = column->table->world;
    struct start outer = start_begin(world->ledger, STAGE_CREATE_COMPONENTS);
    if (UNLIKELY(world->restorer)) world->restorer->fill(world->restorer, row, column);
    if (UNLIKELY(row_has(row, ROW_MIRRORED)) && world->mirror_component &&
        row_state(row)->stage >= STAGE_POST_INITIALIZE) {
        catch_up_to(column, row, STAGE_POST_INITIALIZE);
        if (!row_has(row, ROW_DEAD) && column_bytes(column, row))
            world->mirror_component(row, column->type);
    }
    if (UNLIKELY(column->proxy))
        component_catch_up(column, row);
    else
        take_steps(column, chunk, row, column->steps & steps);
    start_end(world->ledger, outer);
    if (column->watched && row_has(row, ROW_RECEIVER) && column_bytes(column, row))
        world->runtime->hooks->component_changed(row, column->type, true);
}

davit_status component_add(struct column *column, struct row row, const struct recipe *recipe) {
    TRY(component_place(column, row, recipe));
    component_start(column, column->chunks.items[row.page->index], row, UINT32_MAX);
    return DAVIT_OK;
}

/* Each step is cleared before its callback runs, so that one which re-enters undoes only the rest.
 */
static inline void undo_steps(const struct column *column, struct chunk *chunk, struct row row,
                              davit_end_reason reason) {
    for (uint32_t steps = column->steps; steps;) {
        uint32_t step = 31 - (uint32_t)__builtin_clz(steps);
        steps ^= 1U << step;
        if (!bits_has(chunk_steps(chunk, step), row.index) && !column_always_undoes(column, step))
            continue;
        bits_clear(chunk_steps(chunk, step), row.index);
        if (!column->type->stop[step]) continue;
        davit_lifecycle event = component_event(column, chunk, row, reason);
        WITNESS_RUN(row_world(row)->base, column->type->stop[step]);
        column->type->stop[step](&event);
    }
    bits_clear(chunk_steps(chunk, STEP_ACTIVATE), row.index);
}

static void end_carrier(const struct column *column, struct row row, davit_end_reason reason) {
    struct row carrier = component_carrier(column, row);
    if (carrier.page) actor_end(carrier, reason);
}

static inline void close_scope(const struct column *column, struct row row) {
    if (!row.page->sides[SIDE_ENTRIES + ON_ACTOR_SCOPES]) return;
    /* It is emptied first, or an undo that uses it would get a new one each time. */
    struct scope *scope = component_scope_find(column, row);
    if (scope) scope_empty(row_world(row)->ledger, scope);
    while (scope && (scope = component_scope_find(column, row)) != NULL)
        entry_release(row_world(row)->ledger, &scope->entry);
}

static inline void stop(struct column *column, struct chunk *chunk, struct row row,
                        davit_end_reason reason) {
    if (UNLIKELY(column->proxy)) end_carrier(column, row, reason);
    undo_steps(column, chunk, row, reason);
    close_scope(column, row);
}

static inline void take_off(struct column *column, struct chunk *chunk, struct row row) {
    if (row.page->sides[SIDE_ENTRIES + ON_ACTOR_OVERRIDES])
        overrides_drop((struct component){column, row, NULL});
    bits_clear(chunk->present, row.index);
}

void component_take_off(struct column *column, struct chunk *chunk, struct row row) {
    bits_clear(chunk_steps(chunk, STEP_ACTIVATE), row.index);
    close_scope(column, row);
    take_off(column, chunk, row);
}

/* Tells the layer above, runs the ending callbacks and closes the scope of a component whose actor
 * lives on, but leaves it in place. */
static void wind_down(struct column *column, struct chunk *chunk, struct row row) {
    struct world *world = column->table->world;
    struct removal removal = {column, row, 1, REMOVAL_ENDS, world->runtime->removals};
    world->runtime->removals = &removal;
    world->departures++;
    if (column->watched && row_has(row, ROW_RECEIVER))
        world->runtime->hooks->component_changed(row, column->type, false);
    if (UNLIKELY(!list_is_empty(&column->covers))) component_uncover(column, row);
    stop(column, chunk, row, removal_reason(world));
    world->runtime->removals = removal.outer;
}

void component_remove(struct column *column, struct row row) {
    struct chunk *chunk = column_chunk(column, row.page);
    wind_down(column, chunk, row);
    take_off(column, chunk, row);
}

davit_status component_remake(struct column *column, struct row row, const struct recipe *recipe) {
    struct chunk *chunk = column_chunk(column, row.page);
    if (column->proxy) {
        component_remove(column, row);
        return row_has(row, ROW_DEAD) || column->dropped ? DAVIT_OK
                                                         : component_add(column, row, recipe);
    }
    TRY(note_recipe(row.page, chunk, row.index, recipe->fingerprint));
    wind_down(column, chunk, row);
    void *bytes = column_bytes(column, row);
    if (!bytes) return DAVIT_OK;
    /* Its ending callbacks may have had it taken off, and put back from another recipe. */
    bool is_replaced = component_made_from(column, row) != recipe->fingerprint;
    davit_status status = is_replaced ? DAVIT_OK : write_component(column, row, recipe, bytes);
    component_start(column, chunk, row, UINT32_MAX);
    return status;
}

void components_end(struct row row, davit_end_reason reason) {
    struct table *table = row.page->table;
    uint32_t revision = table->revision;
    for (uint32_t i = table->columns.count; i-- > 0;) {
        struct column *column = table->columns.items[i];
        struct chunk *chunk = column_chunk(column, row.page);
        if (!chunk || !bits_has(chunk->present, row.index)) continue;
        stop(column, chunk, row, reason);
        take_off(column, chunk, row);
        if (table->revision == revision) continue;
        revision = table->revision;
        i = table->columns.count;
    }
}
