/* Running a tick over each run of adjacent rows that is due it. */
#include "base/names.h"
#include "scope/dispatch.h"
#include "world/tick.h"

/* A tick on its way through one table. */
struct pass {
    struct tick *tick;
    davit_batch batch;
    const struct column *columns[DAVIT_TICK_COLUMNS];
    uint32_t count; /* of columns */
};

static bool find_columns(struct pass *pass, const struct table *table) {
    for (uint32_t i = 0; i < pass->count; i++) {
        const struct type *type =
            (struct type *)symbol_view(pass->tick->types[i], pass->tick->origin->holder->era);
        pass->columns[i] = type ? table_column(table, type) : NULL;
        if (!pass->columns[i] || pass->columns[i]->proxy) return false;
    }
    return true;
}

/* Leaves in `due` the rows that still tick, and have every column present and active. */
static void narrow(const struct pass *pass, const struct page *page, struct mask *due) {
    for (uint32_t i = 0; i < pass->count; i++) {
        const struct chunk *chunk = pass->tick->entry ? column_chunk(pass->columns[i], page) : NULL;
        if (!chunk) {
            *due = (struct mask){0};
            return;
        }
        uint64_t flip = pass->columns[i]->steps & (1U << STEP_ACTIVATE) ? 0 : UINT64_MAX;
        for (uint32_t word = 0; word < PAGE_WORDS; word++)
            due->words[word] &= page->ticking.words[word] & chunk->present.words[word] &
                                (chunk->steps[STEP_ACTIVATE].words[word] ^ flip);
    }
}

static void run_page(struct pass *pass, const struct page *page) {
    const struct world *world = page->table->world;
    struct tick *tick = pass->tick;
    struct mask due = page->ticking;
    narrow(pass, page, &due);
    uint32_t first = mask_next(&due, 0);
    if (first == PAGE_ROWS) return;
    tick->entry->flags |= ENTRY_USED;

    const uint32_t type_count = pass->count;
    unsigned char *bytes[DAVIT_TICK_COLUMNS];
    size_t strides[DAVIT_TICK_COLUMNS];
    for (uint32_t i = 0; i < type_count; i++) {
        bytes[i] = column_chunk(pass->columns[i], page)->bytes;
        strides[i] = pass->columns[i]->stride;
    }
    for (uint32_t departures = world->departures; first < PAGE_ROWS;) {
        uint32_t end = mask_run_end(&due, first);
        pass->batch.count = end - first;
        pass->batch.actors = &page->actors[first];
        for (uint32_t i = 0; i < type_count; i++)
            pass->batch.columns[i] = bytes[i] + first * strides[i];
        tick->run(&pass->batch);
        if (UNLIKELY(departures != world->departures)) {
            departures = world->departures;
            narrow(pass, page, &due);
        }
        first = mask_next(&due, end);
    }
}

/* The processor cannot guess where the next page's masks are. */
static void prefetch_page(const struct pass *pass, const struct page *page) {
    prefetch(&page->ticking, sizeof page->ticking);
    for (uint32_t i = 0; i < pass->count; i++) {
        const struct chunk *chunk = column_chunk(pass->columns[i], page);
        if (!chunk) continue;
        prefetch(&chunk->present, sizeof chunk->present);
        prefetch(&chunk->steps[STEP_ACTIVATE], sizeof chunk->present);
    }
}

static void run_tick(struct world *world, struct tick *tick, uint64_t elapsed) {
    struct pass pass = {tick,
                        {.size = sizeof(davit_batch),
                         .scope = {&world->ledger->port.table, tick->scope_id},
                         .user = tick->user,
                         .state = tick->origin->state,
                         .dt = (float)((double)elapsed * 1e-9),
                         .group = tick->group},
                        {NULL},
                        tick->type_count};
    if (!pass.count) {
        tick->entry->flags |= ENTRY_USED;
        tick->run(&pass.batch);
        return;
    }
    for (uint32_t t = 0; t < world->tables.count; t++) {
        const struct table *table = world->tables.items[t];
        if (!find_columns(&pass, table)) continue;
        for (uint32_t p = 0; p < table->pages.count; p++) {
            if (p + 1 < table->pages.count && table->pages.items[p + 1])
                prefetch_page(&pass, table->pages.items[p + 1]);
            if (table->pages.items[p]) run_page(&pass, table->pages.items[p]);
        }
    }
}

void ticks_run(struct world *world, davit_tick_group group) {
    for (uint32_t i = 0; i < world->tick_order.count; i++) {
        const struct tick_entry *entry =
            (struct tick_entry *)entry_find(world->ledger, world->tick_order.items[i]);
        struct tick *tick = entry ? entry->tick : NULL;
        if (!tick || tick->group != group || tick_is_disabled(world, tick)) continue;
        tick->elapsed += world->dt;
        if (tick->elapsed < tick->interval) continue;
        uint64_t elapsed = tick->elapsed;
        tick->elapsed = 0;
        if (!tick->run) continue;

        const char *name = name_text(world->base, tick->name);
        const char *holder = name_text(world->base, tick->origin->holder->name);
        base_trace(world->base, true, "tick", name, holder);
        dispatch_enter(world->ledger, "tick", tick->name);
        run_tick(world, tick, elapsed);
        dispatch_leave(world->ledger);
        base_trace(world->base, false, "tick", name, holder);
    }
}
