/* Running ticks over runs of adjacent rows. */
#include "scope/billing.h"
#include "world/tick/tick.h"

/* A tick on its way through one table. */
struct pass {
    struct tick *tick;
    davit_batch batch;
    const struct column *columns[DAVIT_TICK_COLUMNS];
    uint32_t count; /* of columns */
    bool is_sliced; /* one of them is */
};

static const struct type *type_of(const struct tick *tick, uint32_t column) {
    return (struct type *)symbol_view(tick->types[column], tick->origin->holder->reload_phase);
}

/* Those of the type that the fewest tables have. NULL if one of its types has had none. */
static const struct column_list *fewest_columns(const struct tick *tick) {
    const struct column_list *fewest = NULL;
    for (uint32_t i = 0; i < tick->type_count; i++) {
        const struct type *type = type_of(tick, i);
        const struct column_list *list = type ? world_columns(tick->origin->world, type) : NULL;
        if (!list) return NULL;
        if (!fewest || list->all.count < fewest->all.count) fewest = list;
    }
    return fewest;
}

static bool find_columns(struct pass *pass, const struct table *table) {
    pass->is_sliced = false;
    for (uint32_t i = 0; i < pass->count; i++) {
        const struct type *type = type_of(pass->tick, i);
        pass->columns[i] = type ? table_column(table, type) : NULL;
        if (!pass->columns[i] || pass->columns[i]->proxy) return false;
        pass->is_sliced = pass->is_sliced || column_is_sliced(pass->columns[i]);
    }
    return true;
}

/* Leaves in `due` the rows that have every column present and active. False if one has no chunk. */
ALWAYS_INLINE bool narrow(const struct pass *pass, const struct page *page, struct mask *due,
                          size_t words) {
    for (uint32_t i = 0; i < pass->count; i++) {
        const struct chunk *chunk = column_chunk(pass->columns[i], page);
        if (!chunk) return false;
        const uint64_t *switched = chunk_steps(chunk, STEP_ACTIVATE);
        uint64_t flip = pass->columns[i]->steps & (1U << STEP_ACTIVATE) ? 0 : UINT64_MAX;
        for (size_t word = 0; word < words; word++)
            due->words[word] &= chunk->present[word] & (switched[word] ^ flip);
    }
    return true;
}

/* Points the batch at a run's components, and returns where the first of their slices ends. */
static uint32_t point_at_slices(struct pass *pass, const struct page *page, uint32_t first,
                                uint32_t end) {
    for (uint32_t i = 0; i < pass->count; i++) {
        const struct column *column = pass->columns[i];
        uint32_t rows = column_is_sliced(column) ? column_slice_rows(column) : PAGE_ROWS;
        if (end > (first / rows + 1) * rows) end = (first / rows + 1) * rows;
        pass->batch.columns[i] = chunk_bytes(column, column_chunk(column, page), first);
    }
    return end;
}

/* `count` is that of the columns, or 0 if one is sliced. */
ALWAYS_INLINE void run_batches(struct pass *pass, const struct page *page, struct mask *due,
                               uint32_t first, uint32_t count) {
    const struct world *world = page->world;
    const uint32_t words = page->words;
    unsigned char *bytes[DAVIT_TICK_COLUMNS];
    size_t strides[DAVIT_TICK_COLUMNS];
    for (uint32_t i = 0; i < count; i++) {
        bytes[i] = pass->columns[i]->chunks.items[page->index]->bytes;
        strides[i] = pass->columns[i]->stride;
    }
    for (uint32_t departures = world->departures; first < PAGE_ROWS;) {
        uint32_t end = bits_run_end(due->words, words, first);
        if (!count) end = point_at_slices(pass, page, first, end);
        pass->batch.count = end - first;
        pass->batch.actors = &page->actors[first];
        for (uint32_t i = 0; i < count; i++) pass->batch.columns[i] = bytes[i] + first * strides[i];
        pass->tick->run(&pass->batch);
        if (UNLIKELY(departures != world->departures)) {
            departures = world->departures;
            for (uint32_t word = 0; word < words; word++)
                due->words[word] &= page->ticking.words[word];
            if (!pass->tick->entry || !narrow(pass, page, due, words)) return;
        }
        first = bits_next(due->words, words, end);
    }
}

/* Most ticks have one column or two, and get a loop of their own. */
static void run_page(struct pass *pass, const struct page *page) {
    struct mask due = page->ticking;
    bool has_chunks = page->words == PAGE_WORDS ? narrow(pass, page, &due, PAGE_WORDS)
                                                : narrow(pass, page, &due, page->words);
    if (!pass->tick->entry || !has_chunks) return;
    uint32_t first = bits_next(due.words, page->words, 0);
    if (first == PAGE_ROWS) return;
    WITNESS_RUN(page->world->base, pass->tick->run);
    pass->tick->entry->flags |= ENTRY_USED;
    uint32_t count = pass->is_sliced ? 0 : pass->count;
    if (count == 1)
        run_batches(pass, page, &due, first, 1);
    else if (count == 2)
        run_batches(pass, page, &due, first, 2);
    else
        run_batches(pass, page, &due, first, count);
}

static void run_table(struct pass *pass, const struct table *table) {
    for (uint32_t p = 0; p < table->pages.count; p++) {
        if (table->pages.items[p]) run_page(pass, table->pages.items[p]);
    }
}

static void run_tick(struct world *world, struct tick *tick, uint64_t elapsed) {
    struct pass pass = {tick,
                        {.size = sizeof(davit_batch),
                         .scope = {&world->ledger->calls.table, tick->scope_id},
                         .user = tick->user,
                         .state = tick->origin->state,
                         .dt = (float)((double)elapsed * 1e-9),
                         .group = tick->group},
                        {NULL},
                        tick->type_count,
                        false};
    if (!pass.count) {
        tick->entry->flags |= ENTRY_USED;
        WITNESS_RUN(world->base, tick->run);
        tick->run(&pass.batch);
        return;
    }
    const struct column_list *list = fewest_columns(tick);
    for (uint32_t i = 0; list && i < list->all.count && tick->entry;) {
        const struct column *column = list->all.items[i];
        if (find_columns(&pass, column->table)) run_table(&pass, column->table);
        /* Its callbacks may have added columns, or removed them. */
        bool has_moved = i >= list->all.count || list->all.items[i] != column;
        i = has_moved ? column_list_after(list, column->table) : i + 1;
    }
}

void ticks_run(struct world *world, davit_tick_group group) {
    for (uint32_t i = group ? world->group_ends[group - 1] : 0; i < world->group_ends[group]; i++) {
        const struct tick_entry *entry =
            (struct tick_entry *)entry_find(world->ledger, world->tick_order.items[i]);
        struct tick *tick = entry ? entry->tick : NULL;
        if (!tick || tick_is_disabled(tick)) continue;
        tick->elapsed += world->dt;
        if (tick->elapsed < tick->interval) continue;
        uint64_t elapsed = tick->elapsed;
        tick->elapsed = 0;
        if (!tick->run) continue;

        struct bill bill = bill_open(world->base, tick->origin, "tick", tick->name);
        dispatch_enter(world->ledger, "tick", tick->name);
        run_tick(world, tick, elapsed);
        dispatch_leave(world->ledger);
        bill_close(world->base, bill);
    }
}
