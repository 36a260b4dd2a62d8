#include "world/tick/batch.h"

#include "world/tick/match.h"

void tick_pass_begin(struct tick_pass *pass, struct tick *tick, uint64_t elapsed) {
    const struct world *world = tick->origin->world;
    *pass = (struct tick_pass){.tick = tick,
                               .world = world,
                               .batch = {.size = sizeof(davit_batch),
                                         .scope = {&world->ledger->calls.table, tick->scope_id},
                                         .user = tick->user,
                                         .state = tick->origin->state,
                                         .dt = (float)((double)elapsed * 1e-9),
                                         .group = tick->group,
                                         .progress = &pass->progress},
                               .progress.departures =
                                   tick->flags & DAVIT_TICK_PARALLEL ? NULL : &world->departures};
}

void tick_pass_announce(struct tick_pass *pass) {
    if (pass->has_run) return;
    pass->has_run = true;
    pass->tick->entry->flags |= ENTRY_USED;
    WITNESS_RUN(pass->world->base, pass->tick->run);
}

/* Leaves in `due` the rows that have every column present and active. False if a
 * column has no chunk. Here and below, `words` is the page's and `count` is that of the columns.
 * Both are constants where it pays. */
ALWAYS_INLINE bool narrow(const struct tick_pass *pass, const struct page *page, uint64_t *due,
                          uint32_t words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const struct chunk *chunk = column_chunk(pass->columns[i], page);
        if (!chunk) return false;
        if (words == 1 && chunk->words != 1) __builtin_unreachable();
        const uint64_t *switched = chunk_steps(chunk, STEP_ACTIVATE);
        uint64_t flip = pass->columns[i]->steps & (1U << STEP_ACTIVATE) ? 0 : UINT64_MAX;
        for (size_t word = 0; word < words; word++)
            due[word] &= chunk->present[word] & (switched[word] ^ flip);
    }
    return true;
}

ALWAYS_INLINE bool find_rows(const struct tick_pass *pass, const struct page *page, uint64_t *due,
                             uint32_t words, uint32_t count) {
    for (size_t word = 0; word < words; word++) due[word] = page->ticking.words[word];
    return narrow(pass, page, due, words, count) && bits_next(due, words, 0) < PAGE_ROWS;
}

/* Points the batch at a row's components, and returns where the first of their slices ends. */
static uint32_t point_at(struct tick_pass *pass, const struct page *page, uint32_t row) {
    uint32_t end = page->rows;
    for (uint32_t i = 0; i < pass->tick->type_count; i++) {
        const struct column *column = pass->columns[i];
        pass->batch.columns[i] = chunk_bytes(column, column_chunk(column, page), row);
        if (!column_is_sliced(column)) continue;
        uint32_t slice_end = (row / column_slice_rows(column) + 1) * column_slice_rows(column);
        if (slice_end < end) end = slice_end;
    }
    return end;
}

/* Copies the rows from `first`, which is set, up to `end`, so that `first` becomes 0. Returns how
 * many that is without the unset rows at the end. */
static uint32_t take_rows(uint64_t *mask, const uint64_t *due, uint32_t first, uint32_t end) {
    const uint32_t shift = first % 64, last = (end - first - 1) / 64;
    for (uint32_t word = 0, from = first / 64; word <= last; word++, from++) {
        bool straddles = shift && (from + 1) * 64 < end;
        mask[word] = due[from] >> shift | (straddles ? due[from + 1] << (64 - shift) : 0);
    }
    mask[last] &= UINT64_MAX >> (63 - (end - first - 1) % 64);
    uint32_t word = last;
    while (word && !mask[word]) word--;
    return word * 64 + 64 - (uint32_t)__builtin_clzll(mask[word]);
}

/* Runs the batch that `pass` points at, and returns how many of its places were dealt with. */
ALWAYS_INLINE uint32_t run_batch(struct tick_pass *pass, const davit_actor *actors,
                                 uint32_t count) {
    pass->batch.count = pass->progress.done = count;
    pass->batch.actors = actors;
    pass->tick->run(&pass->batch);
    return UNLIKELY(pass->progress.done - 1 < count - 1) ? pass->progress.done : count;
}

/* Runs one batch of any shape, and returns the row after the last that it dealt with. */
NO_INLINE static uint32_t run_any_batch(struct tick_pass *pass, const struct page *page,
                                        const uint64_t *due, uint32_t first) {
    uint64_t mask[PAGE_WORDS] = {0};
    uint32_t limit = point_at(pass, page, first);
    uint32_t run_end = bits_run_end(due, page->words, first);
    uint32_t count = (run_end < limit ? run_end : limit) - first;
    if ((pass->tick->flags & DAVIT_TICK_MASKED) && bits_next(due, page->words, run_end) < limit) {
        count = take_rows(mask, due, first, limit);
        pass->batch.mask = mask;
    }
    count = run_batch(pass, &page->actors[first], count);
    pass->batch.mask = NULL;
    return first + count;
}

/* `is_simple` says that the batches are plain runs: nothing is masked or sliced. */
ALWAYS_INLINE void run_rows(struct tick_pass *pass, const struct page *page, uint64_t *due,
                            uint32_t words, uint32_t count, bool is_simple) {
    unsigned char *bytes[DAVIT_TICK_COLUMNS];
    size_t strides[DAVIT_TICK_COLUMNS];
    for (uint32_t i = 0; is_simple && i < count; i++) {
        bytes[i] = pass->columns[i]->chunks.items[page->index]->bytes;
        strides[i] = pass->columns[i]->stride;
    }
    uint32_t departures = pass->world->departures;
    for (uint32_t first = bits_next(due, words, 0), end; first < PAGE_ROWS;) {
        if (is_simple) {
            for (uint32_t i = 0; i < count; i++)
                pass->batch.columns[i] = bytes[i] + first * strides[i];
            end = first +
                  run_batch(pass, &page->actors[first], bits_run_end(due, words, first) - first);
        } else {
            end = run_any_batch(pass, page, due, first);
        }
        if (UNLIKELY(departures != pass->world->departures)) {
            departures = pass->world->departures;
            for (size_t word = 0; word < words; word++) due[word] &= page->ticking.words[word];
            if (!pass->tick->entry || !narrow(pass, page, due, words, count)) return;
        }
        first = bits_next(due, words, end);
    }
}

ALWAYS_INLINE bool is_sliced(const struct tick_pass *pass, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (column_is_sliced(pass->columns[i])) return true;
    }
    return false;
}

ALWAYS_INLINE bool is_simple(const struct tick_pass *pass, uint32_t count) {
    return !(pass->tick->flags & DAVIT_TICK_MASKED) && !is_sliced(pass, count);
}

ALWAYS_INLINE void run_page(struct tick_pass *pass, const struct page *page, uint32_t words,
                            uint32_t count, bool is_simple) {
    uint64_t due[PAGE_WORDS];
    if (!find_rows(pass, page, due, words, count)) return;
    if (UNLIKELY(!pass->has_run)) tick_pass_announce(pass);
    run_rows(pass, page, due, words, count, is_simple);
}

/* Most ticks have one column or two, and get loops of their own. */
NO_INLINE static void run_any_page(struct tick_pass *pass, const struct page *page) {
    const uint32_t count = pass->tick->type_count;
    if (page->words == PAGE_WORDS && count == 1 && is_simple(pass, 1))
        run_page(pass, page, PAGE_WORDS, 1, true);
    else if (page->words == PAGE_WORDS && count == 2 && is_simple(pass, 2))
        run_page(pass, page, PAGE_WORDS, 2, true);
    else
        run_page(pass, page, page->words, count, is_simple(pass, count));
}

/* For a page of one word, if nothing is sliced. It is mostly one run from its first row. */
ALWAYS_INLINE void run_small_page(struct tick_pass *pass, const struct page *page, uint32_t count) {
    uint64_t due;
    if (!find_rows(pass, page, &due, 1, count)) return;
    if (UNLIKELY(!pass->has_run)) tick_pass_announce(pass);
    if (!UNLIKELY(due & (due + 1))) {
        for (uint32_t i = 0; i < count; i++)
            pass->batch.columns[i] = pass->columns[i]->chunks.items[page->index]->bytes;
        const uint32_t rows = 64 - (uint32_t)__builtin_clzll(due);
        const uint32_t done = run_batch(pass, page->actors, rows);
        if (!UNLIKELY(done < rows)) return;
        due &= UINT64_MAX << done & page->ticking.words[0];
        if (!pass->tick->entry || !narrow(pass, page, &due, 1, count)) return;
    }
    run_rows(pass, page, &due, 1, count, !(pass->tick->flags & DAVIT_TICK_MASKED));
}

/* With a few actors to a class, most of the time goes in waiting for the sets of rows. So those of
 * the first pages are asked for a table ahead. `columns` may be NULL. */
ALWAYS_INLINE void prefetch_table(const struct column *const *columns, uint32_t count) {
    enum { PAGES = 3, BYTES = 128 };
    for (uint32_t i = 0; columns && i < count; i++) {
        for (uint32_t p = 0; p < PAGES && p < columns[i]->chunks.count; p++) {
            const struct chunk *chunk = columns[i]->chunks.items[p];
            if (chunk) prefetch(&chunk->bytes, BYTES);
        }
    }
}

ALWAYS_INLINE void run_tables(struct tick_pass *pass, uint32_t count) {
    const struct tick *tick = pass->tick;
    struct match_walk walk;
    match_walk_begin(&walk, pass->tick);
    while (tick->entry && (pass->columns = match_walk_next(&walk, pass->world)) != NULL) {
        const struct table *table = pass->columns[0]->table;
        const bool sliced = is_sliced(pass, count);
        prefetch_table(match_walk_peek(&walk, pass->world), count);
        for (uint32_t p = 0; p < table->pages.count && tick->entry; p++) {
            const struct page *page = table->pages.items[p];
            if (page && page->words == 1 && !sliced)
                run_small_page(pass, page, count);
            else if (page)
                run_any_page(pass, page);
        }
    }
}

void tick_pass_run(struct tick_pass *pass) {
    switch (pass->tick->type_count) {
    case 0:
        tick_pass_announce(pass);
        pass->tick->run(&pass->batch);
        break;
    case 1: run_tables(pass, 1); break;
    case 2: run_tables(pass, 2); break;
    default: run_tables(pass, pass->tick->type_count);
    }
}

bool tick_pass_find_rows(const struct tick_pass *pass, const struct page *page, struct mask *due) {
    return find_rows(pass, page, due->words, page->words, pass->tick->type_count);
}

void tick_pass_run_rows(struct tick_pass *pass, const struct page *page, struct mask *due) {
    const uint32_t count = pass->tick->type_count;
    run_rows(pass, page, due->words, page->words, count, is_simple(pass, count));
}
