/* Giving every actor of a table a component, and taking it from them all, a page at a time.
 *
 * The tight loops trust what they saw at their start only while the world's `departures` stands
 * still. What they leave is done one row at a time. */
#include "scope/start.h"
#include "world/component/batch.h"
#include "world/component/lifecycle.h"
#include "world/component/override.h"

#include <string.h>

/* One step of a type, as the tight loops need it. */
struct call {
    uint64_t *mask;
    davit_lifecycle_callback callback;
    uint32_t step;
};

static uint32_t list_calls(const struct column *column, struct chunk *chunk, bool starting,
                           struct call calls[STEP_COUNT]) {
    const uint32_t steps = starting ? column_starting_steps(column) : column->steps;
    uint32_t count = 0;
    for (unsigned i = 0; i < STEP_COUNT; i++) {
        unsigned step = starting ? i : STEP_COUNT - 1 - i;
        if (steps & (1U << step))
            calls[count++] =
                (struct call){chunk_steps(chunk, step),
                              (starting ? column->type->start : column->type->stop)[step], step};
    }
    return count;
}

/* The rows that a loop takes through its calls. It clears from `rows` those that it finishes. */
struct pass {
    const struct column *column;
    struct chunk *chunk;
    struct page *page;
    struct mask rows;
    struct removal *removal; /* NULL if it starts them; or else it is kept on the row being ended */
    /* Where a departure stopped it: the row, and the steps that come after the last call. */
    uint32_t stopped_row, steps_left;
};

ALWAYS_INLINE void call_rows(struct pass *pass, const struct call *calls, uint32_t count,
                             bool starting) {
    const struct page *page = pass->page;
    const uint32_t departures = page->world->departures;
    const uint32_t *latest = &page->world->departures;
    const size_t stride = pass->column->stride;
    struct start *start = &page->world->ledger->start;
    davit_lifecycle event =
        component_event(pass->column, pass->chunk, (struct row){pass->page, 0},
                        starting ? DAVIT_END_NONE : removal_reason(page->world));
    struct removal *const removal = pass->removal;
    if (starting) start->occasion = (uint16_t)step_stage(calls[0].step);
    for (uint32_t i = 0; i < count; i++) WITNESS_RUN(page->world->base, calls[i].callback);
    for (uint32_t word = 0; word < page->words; word++) {
        if (word + 1 < page->words)
            prefetch(&page->actors[(size_t)(word + 1) * 64], 64 * sizeof(davit_actor));
        uint64_t *present = &pass->chunk->present[word];
        const uint64_t rows = pass->rows.words[word];
        unsigned char *bytes = pass->chunk->bytes + (size_t)word * 64 * stride;
        const davit_actor *actor = &page->actors[(size_t)word * 64];
        for (uint64_t bit = 1; bit; bit <<= 1, actor++, bytes += stride) {
            if (UNLIKELY(!(rows & bit))) {
                if (bit > rows) break;
                continue;
            }
            event.scope.id = event.actor.id = actor->id;
            event.component = bytes;
            if (!starting) removal->row.index = (uint32_t)actor->id % PAGE_ROWS;
            for (uint32_t i = 0; i < count; i++) {
                calls[i].mask[word] ^= bit;
                if (starting && count > 1) start->occasion = (uint16_t)step_stage(calls[i].step);
                if (calls[i].callback) calls[i].callback(&event);
                if (!UNLIKELY(*latest != departures)) continue;
                pass->rows.words[word] &= -bit;
                pass->stopped_row = (uint32_t)event.actor.id % PAGE_ROWS;
                pass->steps_left = UINT32_MAX << (calls[i].step + 1);
                return;
            }
            if (!starting) *present ^= bit;
        }
        pass->rows.words[word] = 0;
    }
}

/* Most types have one step, with a callback, and get a loop of their own. */
NO_INLINE static void run_pass(struct pass *pass, const struct call *calls, uint32_t count) {
    const struct call first = calls[0];
    if (count > 1 || !first.callback)
        call_rows(pass, calls, count, !pass->removal);
    else if (pass->removal)
        call_rows(pass, &first, 1, false);
    else
        call_rows(pass, &first, 1, true);
}

/* A pass stops at the first component that does not suit it, so callbacks come in the order of the
 * rows whether or not the shortcut is taken. */
static void end_at_first_gap(struct pass *pass) {
    uint64_t before_gap = UINT64_MAX;
    for (uint32_t word = 0; word < pass->page->words; word++) {
        uint64_t gaps = pass->chunk->present[word] & ~pass->rows.words[word];
        pass->rows.words[word] &= before_gap & (gaps - 1) & ~gaps;
        if (gaps) before_gap = 0;
    }
}

static void start_page(struct column *column, struct chunk *chunk, struct page *page) {
    struct mask left = {0};
    struct pass pass = {column, chunk, page, page->playing, .stopped_row = PAGE_ROWS};
    const struct world *world = page->world;
    /* A component that is ending further up the stack must not start until that is over. */
    if (column->watched || world->mirror_component || world->restorer || world->runtime->removals) {
        left = page->live;
    } else if (column->type->is_batched) {
        for (uint32_t word = 0; word < page->words; word++)
            left.words[word] = chunk->present[word] & ~page->playing.words[word];
        batches_start(column, chunk, page);
    } else {
        struct call calls[STEP_COUNT];
        uint32_t count = list_calls(column, chunk, true, calls);
        if (count == 0) return;
        end_at_first_gap(&pass);
        for (uint32_t word = 0; word < page->words; word++)
            left.words[word] = chunk->present[word] & ~pass.rows.words[word];
        struct start outer = start_begin(world->ledger, STAGE_CREATE_COMPONENTS);
        run_pass(&pass, calls, count);
        start_end(world->ledger, outer);
        for (uint32_t word = 0; word < page->words; word++)
            left.words[word] |= pass.rows.words[word];
    }
    /* One that has switched itself off must not be activated a second time. */
    BITS_EACH(index, left.words, page->words) {
        component_start(column, chunk, (struct row){page, index},
                        index == pass.stopped_row ? pass.steps_left : UINT32_MAX);
    }
}

static davit_status add_to_page(struct column *column, struct page *page,
                                const struct recipe *recipe) {
    struct chunk *chunk;
    TRY(column_need_chunk(column, page, &chunk));
    uint64_t lacking = 0;
    for (uint32_t word = 0; word < page->words; word++)
        lacking |= page->live.words[word] & ~chunk->present[word];
    if (!lacking) return DAVIT_OK;
    column_compact(column, page);
    bool is_plain = !column->proxy && !column_is_sliced(column) &&
                    column->type->definition.contributor->reload_phase != RELOAD_ARRIVING;
    if (!is_plain || chunk->made_from_each ||
        bits_next(chunk->present, chunk->words, 0) < PAGE_ROWS) {
        ROWS_EACH(index, &page->live) {
            if (column->standing != recipe) break;
            if (!bits_has(chunk->present, index))
                TRY(component_add(column, (struct row){page, index}, recipe));
        }
        return DAVIT_OK;
    }

    /* Only runs are written, since a callback further up may still read a row that is not live. */
    for (uint32_t word = 0; word < page->words; word++)
        chunk->present[word] = page->live.words[word];
    chunk->made_from = recipe->fingerprint;
    page->table->cache_revision++;
    for (uint32_t first = bits_next(page->live.words, page->words, 0), end; first < PAGE_ROWS;
         first = bits_next(page->live.words, page->words, end)) {
        end = bits_run_end(page->live.words, page->words, first);
        copy_repeated(chunk->bytes + (size_t)first * column->stride, recipe->bytes, column->stride,
                      end - first);
    }
    start_page(column, chunk, page);
    return DAVIT_OK;
}

davit_status column_add_standing(struct column *column) {
    const struct recipe *recipe = column->standing;
    PAGES_EACH(page, column->table) {
        if (column->standing != recipe) break;
        if (bits_next(page->live.words, page->words, 0) < PAGE_ROWS)
            TRY(add_to_page(column, page, recipe));
    }
    return DAVIT_OK;
}

/* For a page with no scopes or overrides: a callback that makes the first counts as a departure. */
static void stop_page(struct column *column, struct chunk *chunk, struct page *page) {
    struct runtime *runtime = page->world->runtime;
    struct call calls[STEP_COUNT];
    uint32_t count = list_calls(column, chunk, false, calls);
    if (count == 0) {
        memset(chunk->present, 0, (1 + STEP_COUNT) * sizeof(uint64_t) * chunk->words);
        return;
    }
    struct removal removal = {column, {page, PAGE_ROWS}, 1, REMOVAL_ENDS, runtime->removals};
    struct pass pass = {column, chunk, page, .removal = &removal};
    for (uint32_t word = 0; word < page->words; word++)
        pass.rows.words[word] = chunk->present[word];
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t word = 0; word < page->words; word++)
            pass.rows.words[word] &= calls[i].mask[word];
    }
    end_at_first_gap(&pass);
    runtime->removals = &removal;
    run_pass(&pass, calls, count);
    runtime->removals = removal.outer;
    /* One that it had begun is finished, whatever has been asked for since. */
    if (removal.row.index < PAGE_ROWS && bits_has(chunk->present, removal.row.index))
        component_remove(column, removal.row);
}

static void remove_from_page(struct column *column, struct chunk *chunk, struct page *page,
                             const struct recipe *standing) {
    bool has_entries =
        page->sides[SIDE_ENTRIES + ON_ACTOR_SCOPES] || page_may_be_overridden(page, column);
    bool is_plain = !column->watched && !column->proxy && !column_is_sliced(column);
    if (is_plain && column->type->is_batched)
        batches_stop(column, chunk, page);
    else if (is_plain && !has_entries && !(column->is_switched && column->steps))
        stop_page(column, chunk, page);
    BITS_EACH(index, chunk->present, chunk->words) {
        if (column->standing != standing) break;
        component_remove(column, (struct row){page, index});
    }
}

/* A thousand rows at a time, from the last thousand to the first: the small pages count as one. */
void column_remove_all(struct column *column) {
    const struct recipe *standing = column->standing;
    column->table->world->departures++;
    uint32_t small = column->chunks.count < SMALL_PAGES ? column->chunks.count : SMALL_PAGES;
    for (uint32_t left = column->chunks.count; left-- > 0 && column->standing == standing;) {
        uint32_t i = left < small ? small - 1 - left : left;
        struct chunk *chunk = i < column->chunks.count ? column->chunks.items[i] : NULL;
        if (chunk) remove_from_page(column, chunk, column->table->pages.items[i], standing);
    }
}
