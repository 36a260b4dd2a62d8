/* Which columns a table has, and in which order. */
#include "base/names.h"
#include "world/storage/table.h"

static uint32_t depth_of(const struct column *column) {
    return column->origin ? column->origin->depth : 0;
}

bool column_starts_before(const struct column *a, const struct column *b) {
    const struct definition *first = &a->type->definition;
    const struct definition *second = &b->type->definition;
    struct base *base = a->table->world->base;
    if (a->own_rank != b->own_rank) return a->own_rank < b->own_rank;
    if (depth_of(a) != depth_of(b)) return depth_of(a) < depth_of(b);
    int order = name_compare(base, first->name, second->name);
    if (!order) order = name_compare(base, first->qualified, second->qualified);
    return order ? order < 0 : definition_predecessor(second) == first;
}

/* The place of the first column that starts after this one. */
static uint32_t place_after(const struct table *table, const struct column *column) {
    uint32_t low = 0;
    for (uint32_t high = table->columns.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (column_starts_before(column, table->columns.items[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* There is room for it already. */
static void column_insert(struct table *table, struct column *column) {
    uint32_t place = place_after(table, column);
    vec_open(table->columns.items, table->columns.count++, place, sizeof(void *));
    table->columns.items[place] = column;
    table->revision++;
    table->cache_revision++;
}

/* The search can miss, since a type's two versions have an order only while one is arriving. */
static void column_remove(struct table *table, const struct column *column) {
    enum { WORTH_A_SEARCH = 256 };
    uint32_t after = table->columns.count > WORTH_A_SEARCH ? place_after(table, column) : 0;
    if (after && table->columns.items[after - 1] == column)
        VEC_REMOVE(&table->columns, after - 1);
    else
        VEC_DROP(&table->columns, column);
}

uint32_t column_list_after(const struct column_list *list, const struct table *table) {
    uint32_t low = 0;
    for (uint32_t high = list->all.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (list->all.items[middle]->table->serial > table->serial)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static davit_status make_room_in_list(struct world *world, const struct type *type) {
    struct column_list *list =
        map_open(world->base, &world->columns_by_type, column_key(type), sizeof *list);
    return list ? VEC_RESERVE(world->base, &list->all, list->all.count + 1) : DAVIT_NO_MEMORY;
}

void world_free_columns(struct world *world) {
    MAP_EACH(struct column_list, list, &world->columns_by_type) VEC_FREE(world->base, &list->all);
    map_free_blocks(world->base, &world->columns_by_type);
}

/* Counts it into what its table's columns are together, or out of that. */
static void count_column(const struct column *column, int change) {
    struct table *table = column->table;
    table->proxy_count += column->proxy ? (uint32_t)change : 0;
    table->steps = 0;
    for (unsigned step = 0; step < STEP_COUNT; step++) {
        if (column->steps >> step & 1) table->step_counts[step] += (uint32_t)change;
        if (table->step_counts[step]) table->steps |= 1U << step;
    }
}

davit_status column_open(struct table *table, struct type *type, struct column **column) {
    struct world *world = table->world;
    *column = table_column(table, type);
    if (*column) return DAVIT_OK;

    struct origin *origin = contributor_origin(type->definition.contributor, world->index);
    TRY(VEC_RESERVE(world->base, &table->columns, table->columns.count + 1));
    TRY(make_room_in_list(world, type));
    struct column *opened = mem_alloc(world->base, sizeof *opened);
    struct column *twin = map_get(&table->by_type, type->definition.symbol->id);
    if (!opened || map_put(world->base, &table->by_type, type->definition.symbol->id, opened)) {
        mem_free(world->base, opened);
        return DAVIT_NO_MEMORY;
    }
    bool proxy = type->reroots && !table->carried;
    *opened = (struct column){.type = type,
                              .table = table,
                              .twin = twin,
                              .origin = origin,
                              .chunks = {&opened->first, 0, 1},
                              .stride = proxy ? sizeof(davit_actor) : type->size,
                              .steps = proxy ? 0 : (uint8_t)type->steps,
                              .proxy = proxy,
                              .own_rank = UINT32_MAX};
    if (twin) twin->twin = opened;
    column_insert(table, opened);
    struct column_list *list = world_columns(world, type);
    uint32_t place = column_list_after(list, table);
    vec_open(list->all.items, list->all.count++, place, sizeof(void *));
    list->all.items[place] = opened;
    list->revision = ++world->column_revision;
    count_column(opened, 1);
    *column = opened;
    return DAVIT_OK;
}

void column_rank(struct column *column, uint32_t own_rank) {
    if (column->own_rank == own_rank) return;
    column_remove(column->table, column);
    column->own_rank = own_rank;
    column_insert(column->table, column);
}

void column_close(struct column *column) {
    struct table *table = column->table;
    column_remove(table, column);
    struct column_list *list = world_columns(table->world, column->type);
    uint32_t place = column_list_after(list, table) - 1;
    VEC_REMOVE(&list->all, place);
    if (column->twin) {
        column->twin->twin = NULL;
        *map_place(&table->by_type, column->type->definition.symbol->id) = column->twin;
    } else {
        map_remove(&table->by_type, column->type->definition.symbol->id);
    }
    list->revision = ++table->world->column_revision;
    table->revision++;
    table->cache_revision++;
    table->world->departures++;
    count_column(column, -1);
    for (uint32_t i = column->chunks.count; i-- > 0;) column_free_chunk(column, i, true);
    column_free_reserve(column);
    if (column->chunks.items != &column->first) VEC_FREE(table->world->base, &column->chunks);
    column->chunks.count = 0;
    column->dropped = true;
    dispatch_retire(table->world->ledger, column);
}
