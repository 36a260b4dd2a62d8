#include "world/actor/query.h"

#include "world/actor/hierarchy.h"
#include "world/actor/label.h"
#include "world/storage/table_search.h"

static bool table_matches(const struct query *query, const struct table *table) {
    return table->class->receiver && (!query->with || table_column(table, query->with)) &&
           (!query->of || class_is_a(table->class, query->of)) &&
           !table_is_hidden_from(table, query->reload_phase);
}

struct results {
    davit_actor *actors;
    size_t capacity, count;
};

/* Whether the next match is to be written. */
static bool is_wanted(const struct query *query, const struct results *results) {
    return results->count >= query->skip && results->count - query->skip < results->capacity;
}

/* Counts a page by its sets alone, if they tell and none of its matches is to be written. */
static bool pass_over(const struct query *query, const struct page *page, const uint64_t *rows,
                      const struct chunk *chunk, struct results *results) {
    if (is_wanted(query, results) || query->tag ||
        (query->is_unowned && page->sides[SIDE_HIERARCHY]))
        return false;
    size_t count = results->count;
    for (uint32_t word = 0; word < page->words; word++) {
        if (rows[word] & ~page->playing.words[word]) return false;
        const uint64_t matches = chunk ? rows[word] & chunk->present[word] : rows[word];
        count += matches == UINT64_MAX ? 64 : (size_t)__builtin_popcountll(matches);
    }
    if (results->count < query->skip && count > query->skip) return false;
    results->count = count;
    return true;
}

static bool is_owned(struct row row) {
    const struct row owner = actor_owner(row);
    return owner.page && owner.page->table->class->receiver;
}

static void add_matches(const struct query *query, struct page *page, const uint64_t *rows,
                        struct results *results) {
    if (query->tag && !page->sides[SIDE_ENTRIES + ON_ACTOR_LABELS]) return;
    const struct chunk *chunk =
        query->with ? column_chunk(table_column(page->table, query->with), page) : NULL;
    if ((query->with && !chunk) || pass_over(query, page, rows, chunk, results)) return;
    BITS_EACH(index, rows, page->words) {
        struct row row = {page, index};
        if (!row_is_visible(row) || (chunk && !bits_has(chunk->present, index)) ||
            (query->tag && !tag_holds(row, *query->tag)) || (query->is_unowned && is_owned(row)))
            continue;
        if (is_wanted(query, results))
            results->actors[results->count - query->skip] = row_actor(row);
        results->count++;
    }
}

static void note_found(struct row row) {
    struct directory *directory = &row_world(row)->runtime->directory;
    if (bits_next(row.page->found, row.page->words, 0) == PAGE_ROWS)
        directory->found.items[directory->found.count++] = row.page;
    bits_set(row.page->found, row.index);
}

static bool page_is_before(const void *first, const void *second, const void *context) {
    const struct page *a = first;
    const struct page *b = second;
    (void)context;
    return a->table == b->table ? a->index < b->index : a->table->serial < b->table->serial;
}

/* In the same order as a search of the whole world. */
static void search_root(const struct query *query, struct results *results) {
    struct directory *directory = &row_world(query->root)->runtime->directory;
    root_visit(query->root, note_found);
    sort_pointers(directory->found.items, directory->found.count, page_is_before, NULL);
    VEC_EACH(page, &directory->found) {
        if (table_matches(query, (*page)->table))
            add_matches(query, *page, (*page)->found, results);
        memset((*page)->found, 0, (*page)->words * sizeof(uint64_t));
    }
    directory->found.count = 0;
}

static void search_table(const struct table *table, const struct query *query,
                         struct results *results) {
    if (!table_matches(query, table)) return;
    PAGES_EACH(page, table) add_matches(query, page, page->live.words, results);
}

/* Each way goes through the tables oldest first. */
static void search_world(struct world *world, const struct query *query, struct results *results) {
    if (query->of) {
        tables_find_by_class(world, query->of);
        VEC_EACH(table, &world->found) search_table(*table, query, results);
    } else if (query->with) {
        const struct column_list *list = world_columns(world, query->with);
        if (!list) return;
        VEC_EACH(column, &list->all) search_table((*column)->table, query, results);
    } else {
        VEC_EACH(table, &world->tables) search_table(*table, query, results);
    }
}

size_t query_run(struct world *world, const struct query *query, davit_actor *actors,
                 size_t capacity) {
    struct results results = {.capacity = capacity};
    results.actors = actors;
    if (query->root.page)
        search_root(query, &results);
    else
        search_world(world, query, &results);
    return results.count;
}
