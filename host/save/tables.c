#include "save/tables.h"

#include "extension/table_match.h"
#include "world/storage/table_search.h"

static davit_status open_table(const struct restoration *restoration, uint32_t index) {
    struct world *world = restoration->world;
    const struct saved_table *saved = &restoration->save.tables.items[index];
    struct class *class = restoration->tables[index].class;
    struct type *carried = NULL;
    struct table *table;
    struct page *page;
    if (saved->sort == TABLE_CARRIER)
        carried = (struct type *)restoration_find(restoration, SYMBOL_TYPE, saved->name);
    if (carried && carried->reroots) class = world->runtime->carrier_class;
    if (!class) return DAVIT_OK;
    TRY(table_open(world, class, carried, &table));
    /* Its first page stays for good, and so has the next save list it. */
    return table->pages.count && table->pages.items[0] ? DAVIT_OK : table_find_room(table, &page);
}

/* One that only surplus actors have used takes its place when play first spawns into it. */
static bool is_unused(const struct restoration *restoration, const struct table *table) {
    VEC_EACH(page, &table->pages) {
        if (*page && (*page)->used_count) return false;
    }
    return !first_saved_table(restoration, table);
}

davit_status tables_restore_order(struct restoration *restoration) {
    struct world *world = restoration->world;
    uint32_t saved_count = restoration->save.tables.count;
    for (uint32_t i = 0; i < saved_count; i++) TRY(open_table(restoration, i));
    for (uint32_t i = world->tables.count; i-- > 0;) {
        if (is_unused(restoration, world->tables.items[i])) table_close(world->tables.items[i]);
    }
    uint64_t before = world->runtime->serial;
    world->runtime->serial += saved_count;
    VEC_EACH(table, &world->tables) {
        uint32_t saved = first_saved_table(restoration, *table);
        (*table)->serial = saved ? before + saved : ++world->runtime->serial;
    }
    world_sort_tables(world);
    nodes_sort_tables(world->manager);
    return DAVIT_OK;
}
