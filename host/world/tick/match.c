#include "world/tick/match.h"

static const struct type *type_of(const struct tick *tick, uint32_t column) {
    return (struct type *)symbol_view(tick->types[column], tick->origin->holder->reload_phase);
}

/* NULL if the type has had no column. */
static const struct column_list *list_of(const struct tick *tick, uint32_t column) {
    const struct type *type = type_of(tick, column);
    return type ? world_columns(tick->origin->world, type) : NULL;
}

/* Those of the type that the fewest tables have. NULL if one of its types has had none. */
static const struct column_list *fewest_columns(const struct tick *tick) {
    const struct column_list *fewest = NULL;
    for (uint32_t i = 0; i < tick->type_count; i++) {
        const struct column_list *list = list_of(tick, i);
        if (!list) return NULL;
        if (!fewest || list->all.count < fewest->all.count) fewest = list;
    }
    return fewest;
}

bool tick_match_table(const struct tick *tick, const struct table *table,
                      const struct column **columns) {
    for (uint32_t i = 0; i < tick->type_count; i++) {
        const struct type *type = type_of(tick, i);
        columns[i] = type ? table_column(table, type) : NULL;
        if (!columns[i] || columns[i]->proxy) return false;
    }
    return true;
}

/* No two lists, and no two states of one, have the same revision. So this also notices that a type
 * has come to mean its other version in a reload. */
static bool is_up_to_date(const struct tick *tick) {
    for (uint32_t i = 0; i < tick->type_count; i++) {
        const struct column_list *list = list_of(tick, i);
        if (tick->matches.revisions[i] != (list ? list->revision : 0)) return false;
    }
    return true;
}

static bool remember(struct tick *tick) {
    struct tick_matches *matches = &tick->matches;
    const struct column_list *fewest = fewest_columns(tick);
    size_t tables = fewest ? fewest->all.count : 0;
    if (VEC_RESERVE(tick->origin->world->base, &matches->columns, tables * tick->type_count))
        return false;
    matches->columns.count = 0;
    for (size_t i = 0; i < tables; i++) {
        const struct column **next = matches->columns.items + matches->columns.count;
        if (tick_match_table(tick, fewest->all.items[i]->table, next))
            matches->columns.count += tick->type_count;
    }
    for (uint32_t i = 0; i < tick->type_count; i++) {
        const struct column_list *list = list_of(tick, i);
        matches->revisions[i] = list ? list->revision : 0;
    }
    return true;
}

void match_walk_begin(struct match_walk *walk, struct tick *tick) {
    bool is_known = is_up_to_date(tick) || remember(tick);
    walk->tick = tick;
    walk->next = walk->end = tick->matches.columns.items;
    if (walk->end) walk->end += tick->matches.columns.count;
    walk->revision = is_known ? tick->origin->world->column_revision : 0;
    walk->last = NULL;
}

const struct column *const *match_walk_search(struct match_walk *walk) {
    const struct column_list *list = fewest_columns(walk->tick);
    if (!list) return NULL;
    for (uint32_t i = walk->last ? column_list_after(list, walk->last) : 0; i < list->all.count;
         i++) {
        walk->last = list->all.items[i]->table;
        if (tick_match_table(walk->tick, walk->last, walk->found)) return walk->found;
    }
    return NULL;
}
