#include "world/actor/query.h"

#include "world/actor/hierarchy.h"
#include "world/actor/label.h"

static bool matches(const struct query *query, const struct column *column, struct row row) {
    return row_is_visible(row) && (!column || column_bytes(column, row)) &&
           (!query->tag || tag_holds(row, *query->tag)) &&
           (!query->root.page || row_equal(actor_root(row), query->root));
}

size_t query_run(const struct world *world, const struct query *query, davit_actor *actors,
                 size_t capacity) {
    size_t count = 0;
    VEC_EACH(table, &world->tables) {
        const struct column *column = query->with ? table_column(*table, query->with) : NULL;
        if (!(*table)->class->receiver || (query->with && !column) ||
            (query->of && !class_is_a((*table)->class, query->of)))
            continue;
        if (table_is_hidden_from(*table, query->reload_phase)) continue;
        VEC_EACH(page, &(*table)->pages) {
            if (!*page || (query->tag && !(*page)->sides[SIDE_ENTRIES + ON_ACTOR_LABELS])) continue;
            ROWS_EACH(index, &(*page)->live) {
                if (!matches(query, column, (struct row){*page, index})) continue;
                if (count < capacity) actors[count] = (*page)->actors[index];
                count++;
            }
        }
    }
    return count;
}
