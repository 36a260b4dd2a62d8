#include "world/storage/table_search.h"

bool table_is_older(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const struct table *)a)->serial < ((const struct table *)b)->serial;
}

/* Gives up when the subclasses outnumber the world's tables. */
static bool search_subclasses(struct world *world, const struct symbol *class) {
    uint32_t steps = 0;
    for (size_t version = 0; version < COUNT_OF(class->versions); version++) {
        const struct class *top = (struct class *)class->versions[version];
        for (const struct class *at = top; at; at = class_next_below(top, at)) {
            if (steps++ == world->tables.count) return false;
            struct table *table = map_get(&world->table_by_key, table_key(&at->definition));
            if (table && table->class == at) world->found.items[world->found.count++] = table;
        }
    }
    sort_pointers(world->found.items, world->found.count, table_is_older, NULL);
    return true;
}

void tables_find_by_class(struct world *world, const struct symbol *class) {
    world->found.count = 0;
    if (search_subclasses(world, class)) return;
    world->found.count = 0;
    VEC_EACH(table, &world->tables) {
        if (class_is_a((*table)->class, class)) world->found.items[world->found.count++] = *table;
    }
}

static struct table *choose(struct table *table, struct table *chosen) {
    if (!table || table->is_chosen) return chosen;
    table->is_chosen = true;
    table->next_chosen = chosen;
    return table;
}

struct table *tables_choose(const struct world *world, const struct contributor *contributor,
                            struct table *chosen) {
    LIST_EACH(const struct definition, definition, &contributor->definitions, in_contributor) {
        enum symbol_kind kind = definition->symbol->kind;
        if (kind == SYMBOL_CLASS)
            chosen = choose(map_get(&world->table_by_key, table_key(definition)), chosen);
        const struct column_list *list =
            kind == SYMBOL_TYPE ? world_columns(world, (const struct type *)definition) : NULL;
        if (!list) continue;
        VEC_EACH(column, &list->all) chosen = choose((*column)->table, chosen);
    }
    return chosen;
}

struct table *tables_sort_chosen(struct world *world, struct table *chosen) {
    world->found.count = 0;
    CHOSEN_TABLES_EACH(table, chosen) world->found.items[world->found.count++] = table;
    sort_pointers(world->found.items, world->found.count, table_is_older, NULL);
    struct table *first = NULL;
    while (world->found.count) {
        struct table *table = world->found.items[--world->found.count];
        table->is_chosen = false;
        table->next_chosen = first;
        first = table;
    }
    return first;
}

static bool column_is_before(const void *a, const void *b, const void *context) {
    return table_is_older(((const struct column *)a)->table, ((const struct column *)b)->table,
                          context);
}

void world_sort_tables(struct world *world) {
    sort_pointers((void *)world->tables.items, world->tables.count, table_is_older, NULL);
    MAP_EACH(struct column_list, list, &world->columns_by_type)
        sort_pointers((void *)list->all.items, list->all.count, column_is_before, NULL);
}
