#include "world/storage/table.h"

#include <string.h>

static const uint64_t generation_step = UINT64_C(1) << 32;

static davit_status take_number(struct base *base, struct directory *directory, uint32_t *number) {
    if (directory->free_numbers.count) {
        *number = directory->free_numbers.items[--directory->free_numbers.count];
        return DAVIT_OK;
    }
    *number = directory->pages.count;
    if (*number >> (32 - ROW_BITS))
        return fail(base, DAVIT_LIMIT, "the host has run out of actor handles");
    TRY(VEC_RESERVE(base, &directory->free_numbers, *number + 1));
    TRY(VEC_RESERVE(base, &directory->found, *number));
    TRY(VEC_EXTEND(base, &directory->generations, *number + 1));
    return VEC_EXTEND(base, &directory->pages, *number + 1);
}

static davit_status page_open(struct table *table, uint32_t index) {
    struct base *base = table->world->base;
    struct directory *directory = &table->world->runtime->directory;
    TRY(VEC_EXTEND(base, &table->pages, index + 1));
    uint32_t rows = page_rows(index);
    uint32_t words = (rows + 63) / 64;
    size_t zeroed = 3 * sizeof(uint64_t) * words + rows * sizeof(struct row_state);
    struct page *page = mem_resize(base, NULL, sizeof *page + rows * sizeof(davit_actor) + zeroed);
    if (!page) return DAVIT_NO_MEMORY;
    *page = (struct page){
        .table = table, .world = table->world, .index = index, .rows = rows, .words = words};
    page->ended = memset(page->actors + rows, 0, zeroed);
    page->doomed = page->ended + words;
    page->found = page->doomed + words;
    page->states = (struct row_state *)(page->found + words);
    davit_status status = take_number(base, directory, &page->number);
    if (status) {
        mem_free(base, page);
        return status;
    }
    uint64_t next =
        directory->generations.items[page->number] * generation_step + (page->number << ROW_BITS);
    for (uint32_t row = 0; row < rows; row++) page->actors[row].id = next++;
    table->pages.items[index] = directory->pages.items[page->number] = page;
    return DAVIT_OK;
}

static void page_close(struct page *page) {
    struct table *table = page->table;
    struct directory *directory = &table->world->runtime->directory;
    uint32_t generation = 0;
    for (uint32_t row = 0; row < page->rows; row++) {
        if (page->actors[row].id >> 32 > generation)
            generation = (uint32_t)(page->actors[row].id >> 32);
    }
    directory->generations.items[page->number] = generation;
    table->class->definition.symbol->open_page = NULL;
    accessors_forget(directory);
    directory->pages.items[page->number] = table->pages.items[page->index] = NULL;
    if (generation < UINT32_MAX)
        directory->free_numbers.items[directory->free_numbers.count++] = page->number;

    VEC_EACH(column, &table->columns) {
        if (column_chunk(*column, page)) column_free_chunk(*column, page->index, false);
        column_free_reserve(*column);
    }
    for (unsigned side = 0; side < SIDE_COUNT; side++)
        dispatch_retire(table->world->ledger, page->sides[side]);
    dispatch_retire(table->world->ledger, page->cache);
    dispatch_retire(table->world->ledger, page);
}

davit_status page_make_side(struct page *page, enum side side) {
    static const size_t sizes[] = {sizeof(struct hierarchy), sizeof(struct membership),
                                   sizeof(void *), sizeof(struct link)};
    page->world->departures++;
    page->sides[side] = mem_alloc(page->table->world->base,
                                  page->rows * sizes[side < SIDE_ENTRIES ? side : SIDE_ENTRIES]);
    if (!page->sides[side]) return DAVIT_NO_MEMORY;
    if (side >= SIDE_ENTRIES) page->entry_lists |= 1U << (side - SIDE_ENTRIES);
    return DAVIT_OK;
}

davit_status table_open(struct world *world, struct class *class, struct type *carried,
                        struct table **table) {
    uint64_t key = table_key(carried ? &carried->definition : &class->definition);
    *table = map_get(&world->table_by_key, key);
    if (*table) return DAVIT_OK;

    world_touch(world);
    TRY(VEC_RESERVE(world->base, &world->tables, world->tables.count + 1));
    TRY(VEC_RESERVE(world->base, &world->found, world->tables.count + 1));
    struct table *opened = mem_alloc(world->base, sizeof *opened);
    if (!opened) return DAVIT_NO_MEMORY;
    /* Until a reload commits, actors are of the class's old version, which a failure goes back to;
     * but not in a world that has only the new one. */
    struct class *current = (struct class *)symbol_view(class->definition.symbol, RELOAD_STEADY);
    bool is_here = current && contributor_is_in(current->definition.contributor, world->index);
    *opened = (struct table){.world = world,
                             .class = is_here ? current : class,
                             .carried = carried,
                             .key = key,
                             .serial = ++world->runtime->serial};
    world->tables.items[world->tables.count++] = opened;

    struct column *column;
    davit_status status = map_put(world->base, &world->table_by_key, key, opened);
    if (!status && carried) status = column_open(opened, carried, &column);
    if (!status && class->receiver) status = world->runtime->hooks->table_opened(opened);
    if (status)
        table_close(opened);
    else
        *table = opened;
    return status;
}

void table_close(struct table *table) {
    struct world *world = table->world;
    directory_reclaim(&world->runtime->directory);
    if (table->class->receiver) world->runtime->hooks->table_closing(table);
    VEC_EACH(page, &table->pages) {
        if (*page) page_close(*page);
    }
    while (table->columns.count) column_close(table->columns.items[table->columns.count - 1]);
    map_remove(&world->table_by_key, table->key);
    VEC_DROP(&world->tables, table);
    VEC_FREE(world->base, &table->pages);
    VEC_FREE(world->base, &table->columns);
    map_free(world->base, &table->by_type);
    dispatch_retire(world->ledger, table);
}

davit_status table_find_room(struct table *table, struct page **page) {
    for (;; table->first_open++) {
        uint32_t index = table->first_open;
        if (index >= table->pages.count || !table->pages.items[index]) TRY(page_open(table, index));
        *page = table->pages.items[index];
        if ((*page)->used_count < (*page)->rows) return DAVIT_OK;
    }
}

davit_status table_take_row_at(struct table *table, uint32_t position, struct row *row) {
    uint32_t at = position < PAGE_ROWS ? 0 : position / PAGE_ROWS + SMALL_PAGES - 1;
    uint32_t index = position % PAGE_ROWS;
    for (; index >= page_rows(at); at++) index -= page_rows(at);
    if (at >= table->pages.count || !table->pages.items[at]) TRY(page_open(table, at));
    struct page *page = table->pages.items[at];
    *row = (struct row){mask_has(&page->used, index) ? NULL : page, index};
    if (row->page) page_take_rows(page, index, 1);
    return DAVIT_OK;
}

void table_forget_shortcuts(struct table *table) {
    PAGES_EACH(page, table) memset(page->shortcuts, 0, sizeof page->shortcuts);
}

void page_end_rows(struct page *page, uint32_t word, uint64_t rows) {
    struct runtime *runtime = page->world->runtime;
    page->ended[word] |= rows;
    if (!page->ended_words) {
        page->next_to_reclaim = runtime->directory.needs_cleanup;
        runtime->directory.needs_cleanup = page;
        runtime->ledger.needs_cleanup = true;
    }
    page->ended_words |= 1U << word;
}

void directory_reclaim(struct directory *directory) {
    for (struct page *page = directory->needs_cleanup; page; page = page->next_to_reclaim) {
        for (; page->ended_words; page->ended_words &= page->ended_words - 1) {
            uint32_t word = (uint32_t)__builtin_ctz(page->ended_words);
            page->used.words[word] &= ~page->ended[word];
            for (; page->ended[word]; page->ended[word] &= page->ended[word] - 1)
                page->used_count--;
            if (word < page->first_open_word) page->first_open_word = word;
        }
        if (page->index < page->table->first_open) page->table->first_open = page->index;
    }
    directory->needs_cleanup = NULL;
}

void table_trim(struct table *table, uint32_t kept) {
    for (uint32_t index = kept; index < table->pages.count; index++) {
        if (table->pages.items[index] && !table->pages.items[index]->used_count)
            page_close(table->pages.items[index]);
    }
    while (table->pages.count && !table->pages.items[table->pages.count - 1]) table->pages.count--;
}

void directory_free(struct base *base, struct directory *directory) {
    directory_spare_freed(directory);
    spares_free(base, &directory->spares);
    VEC_FREE(base, &directory->pages);
    VEC_FREE(base, &directory->generations);
    VEC_FREE(base, &directory->free_numbers);
    VEC_FREE(base, &directory->found);
}
