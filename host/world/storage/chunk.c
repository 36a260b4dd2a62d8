/* The memory of columns: a chunk for each page in which a row has had the component. */
#include "world/storage/table.h"

#include <stdalign.h>
#include <string.h>

static size_t header_size(size_t words) {
    size_t size = sizeof(struct chunk) + (1 + STEP_COUNT) * words * sizeof(uint64_t);
    return (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
}

static uint32_t slice_count(const struct column *column, uint32_t rows) {
    return column_is_sliced(column) ? (rows - 1) / column_slice_rows(column) + 1 : 0;
}

static size_t chunk_size(const struct column *column, uint32_t rows) {
    size_t slices = slice_count(column, rows);
    return header_size((rows + 63) / 64) +
           (slices ? slices * sizeof(void *) : (size_t)rows * column->stride);
}

/* A tick is a fifth faster over chunks that lie side by side, and an allocator lays out so those
 * that it is asked for in a row. So a large table that grows takes each column's several at a time.
 * Getting fewer is no error. */
static void fill_reserve(struct column *column, uint32_t pages) {
    enum { SHARE = 8, MOST = 32 };
    struct chunk **end = &column->reserve;
    for (uint32_t i = 0; i < pages / SHARE && i < MOST; i++, end = &(*end)->idle.next) {
        *end = mem_resize(column->table->world->base, NULL, chunk_size(column, PAGE_ROWS));
        if (!*end) return;
    }
    *end = NULL;
}

static struct chunk *take_reserve(struct column *column) {
    struct chunk *chunk = column->reserve;
    if (chunk) column->reserve = chunk->idle.next;
    return chunk;
}

void column_free_reserve(struct column *column) {
    while (column->reserve) mem_free(column->table->world->base, take_reserve(column));
}

/* For a page of full size: a spare or one from the reserve, or else NULL. */
static davit_status take_idle(struct column *column, const struct page *page,
                              struct chunk **chunk) {
    struct spares *spares = &page->world->runtime->directory.spares;
    TRY(spares_expect(page->world->base, spares, chunk_size(column, PAGE_ROWS)));
    *chunk = spares_take(spares, chunk_size(column, PAGE_ROWS));
    bool is_growing = page->used_count <= 1 && page->index + 1 == column->table->pages.count;
    if (!*chunk && !column->reserve && is_growing)
        fill_reserve(column, page->index + 1 - SMALL_PAGES);
    if (!*chunk) *chunk = take_reserve(column);
    return DAVIT_OK;
}

static davit_status make_room(struct base *base, struct column *column, uint32_t index) {
    if (index && column->chunks.items == &column->first) {
        __typeof__(column->chunks) chunks = {0};
        TRY(VEC_EXTEND(base, &chunks, index + 1));
        chunks.items[0] = column->first;
        column->chunks = chunks;
    }
    return VEC_EXTEND(base, &column->chunks, index + 1);
}

/* For a chunk that comes or goes. */
static void forget_chunk(const struct column *column, uint32_t page_index) {
    const struct table *table = column->table;
    struct page *page = page_index < table->pages.count ? table->pages.items[page_index] : NULL;
    if (page)
        page->shortcuts[column->type->definition.symbol->id % PAGE_SHORTCUTS] =
            (struct shortcut){0};
    accessors_forget(&table->world->runtime->directory);
}

davit_status column_need_chunk(struct column *column, const struct page *page,
                               struct chunk **chunk) {
    *chunk = column_chunk(column, page);
    if (*chunk) return DAVIT_OK;
    struct base *base = page->world->base;
    TRY(make_room(base, column, page->index));
    if (page->index >= SMALL_PAGES) TRY(take_idle(column, page, chunk));
    if (!*chunk) *chunk = mem_resize(base, NULL, chunk_size(column, page->rows));
    column->table->cache_revision++;
    if (!*chunk) return DAVIT_NO_MEMORY;
    size_t header = header_size(page->words);
    memset(*chunk, 0, header + slice_count(column, page->rows) * sizeof(void *));
    (*chunk)->bytes = (unsigned char *)*chunk + header;
    (*chunk)->words = page->words;
    column->chunks.items[page->index] = *chunk;
    forget_chunk(column, page->index);
    return DAVIT_OK;
}

davit_status column_need_slice(const struct column *column, struct chunk *chunk, struct row row) {
    uint32_t rows = column_slice_rows(column);
    unsigned char **slice = &chunk->slices[row.index / rows];
    if (*slice) return DAVIT_OK;
    uint32_t left = row.page->rows - row.index / rows * rows;
    *slice = mem_resize(row_world(row)->base, NULL,
                        (size_t)(left < rows ? left : rows) * column->stride);
    return *slice ? DAVIT_OK : DAVIT_NO_MEMORY;
}

void column_free_chunk(struct column *column, uint32_t page_index, bool as_spare) {
    struct runtime *runtime = column->table->world->runtime;
    struct chunk *chunk = column->chunks.items[page_index];
    if (!chunk) return;
    column->chunks.items[page_index] = NULL;
    forget_chunk(column, page_index);
    column->table->cache_revision++;
    if (chunk->made_from_each) dispatch_retire(&runtime->ledger, chunk->made_from_each);
    for (uint32_t i = slice_count(column, page_rows(page_index)); i-- > 0;)
        dispatch_retire(&runtime->ledger, chunk->slices[i]);
    if (!as_spare || page_index < SMALL_PAGES) {
        dispatch_retire(&runtime->ledger, chunk);
        return;
    }
    chunk->idle.size = chunk_size(column, PAGE_ROWS);
    chunk->idle.next = runtime->directory.freed;
    runtime->directory.freed = chunk;
    runtime->ledger.needs_cleanup = true;
}

void directory_spare_freed(struct directory *directory) {
    for (struct chunk *chunk; (chunk = directory->freed) != NULL;) {
        directory->freed = chunk->idle.next;
        spares_keep(&directory->spares, chunk, chunk->idle.size);
    }
}
