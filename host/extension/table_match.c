#include "extension/table_match.h"

#include "extension/column_request.h"
#include "world/component/cover.h"
#include "world/storage/table_search.h"

davit_status needed_reserve(struct manager *manager, const struct symbol *type) {
    return map_reserve(manager->world->base, &manager->needed, type->id);
}

void needed_count(struct manager *manager, const struct symbol *type, int change) {
    uint32_t before = map_get_number(&manager->needed, type->id), count = before + (uint32_t)change;
    (void)map_put_number(manager->world->base, &manager->needed, type->id, count);
    if (before && count) return;
    manager->world->departures++;
    for (size_t version = 0; version < COUNT_OF(type->versions); version++) {
        const struct type *needed = (struct type *)type->versions[version];
        const struct column_list *list = needed ? world_columns(manager->world, needed) : NULL;
        if (!list) continue;
        VEC_EACH(column, &list->all) (*column)->watched = !before;
    }
}

uint64_t request_key(const struct entry *entry, uint32_t n) {
    const struct request *request = ((const struct scope *)entry)->subject;
    if (n < request->when.count)
        return request_key_for(request->is_handler ? HANDLERS_BY_FACT : COMPONENTS_BY_FACT,
                               request->when.items[n].key);
    n -= request->when.count;
    if (!request->is_handler) return n ? 0 : request_key_for(COMPONENTS_BY_TYPE, request->type->id);
    if (n < request->needs.count)
        return request_key_for(HANDLERS_BY_NEED, request->needs.items[n]->id);
    n -= request->needs.count;
    return n == 0 ? HANDLERS : n == 1 && request->event ? HANDLERS_THAT_HEAR : 0;
}

static void add_counts(struct handler_counts *counts, struct handler_counts more, int times) {
    counts->all += more.all * (uint32_t)times;
    counts->waiting += more.waiting * (uint32_t)times;
}

static void count_handlers(struct table *table, struct handler_counts more, int times) {
    add_counts(&table->match->handlers, more, times);
    table_match_update(table);
}

void node_count_handler(struct class_node *node, const struct request *handler, int change) {
    struct handler_counts one = {1, handler->when.count != 0};
    add_counts(&node->handlers, one, change);
    VEC_EACH(table, &node->tables) count_handlers(*table, one, change);
}

/* Where in a table's line the class of some depth is, or would be. */
static uint32_t place_in_line(const struct table_match *match, uint32_t depth) {
    uint32_t low = 0;
    for (uint32_t high = match->line.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (match->line.items[middle].depth > depth)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Does nothing if the node is not of the table's line, or is in it already. */
static davit_status join_node(struct table *table, struct class_node *node) {
    struct base *base = table->world->base;
    struct table_match *match = table->match;
    const struct class *class = node ? class_ancestor(table->class, node->class) : NULL;
    if (!class) return DAVIT_OK;
    uint32_t place = place_in_line(match, class->depth);
    if (place < match->line.count && match->line.items[place].node == node) return DAVIT_OK;
    TRY(VEC_RESERVE(base, &node->tables, node->tables.count + 1));
    TRY(VEC_INSERT(base, &match->line, place, (struct ancestor){node, class->depth}));
    node->tables.items[node->tables.count++] = table;
    count_handlers(table, node->handlers, 1);
    return DAVIT_OK;
}

static void leave_node(struct table *table, uint32_t place) {
    struct class_node *node = table->match->line.items[place].node;
    VEC_DROP(&node->tables, table);
    VEC_REMOVE(&table->match->line, place);
    count_handlers(table, node->handlers, -1);
}

static davit_status find_tables(struct world *world, struct class_node *node) {
    tables_find_by_class(world, node->class);
    VEC_EACH(table, &world->found) {
        if ((*table)->match) TRY(join_node(*table, node));
    }
    return DAVIT_OK;
}

davit_status node_open(struct manager *manager, const struct symbol *class,
                       struct class_node **opened) {
    struct base *base = manager->world->base;
    *opened = node_find(manager, class);
    if (*opened) return DAVIT_OK;
    struct class_node *node = mem_alloc(base, sizeof *node);
    if (!node) return DAVIT_NO_MEMORY;
    node->class = class;
    if (!find_tables(manager->world, node) && !map_put(base, &manager->nodes, class->id, node)) {
        *opened = node;
        return DAVIT_OK;
    }
    while (node->tables.count) {
        struct table *table = node->tables.items[node->tables.count - 1];
        leave_node(table, place_in_line(table->match, class_ancestor(table->class, class)->depth));
    }
    VEC_FREE(base, &node->tables);
    mem_free(base, node);
    return DAVIT_NO_MEMORY;
}

void nodes_sort_tables(struct manager *manager) {
    MAP_EACH(struct class_node, node, &manager->nodes)
        sort_pointers((void *)node->tables.items, node->tables.count, table_is_older, NULL);
}

/* A reload may have given the class other ancestors. What no longer reaches it is dropped. */
static void leave_lost_nodes(struct table *table) {
    for (uint32_t place = table->match->line.count; place-- > 0;) {
        struct ancestor at = table->match->line.items[place];
        const struct class *class = class_ancestor(table->class, at.node->class);
        if (class && class->depth == at.depth) continue;
        leave_node(table, place);
        LIST_EACH(struct scope, scope, class ? NULL : &at.node->requests, entry.in_subject) {
            const struct request *request = scope->subject;
            if (request->field.id) table_drop_overrides(table, scope);
            for (size_t version = 0; request->type && version < 2; version++) {
                struct column_request *lost = column_request_for(request, table, version);
                if (lost) column_request_drop(lost);
            }
        }
    }
}

/* Goes over the class's ancestors or the world's nodes, whichever are fewer. */
static davit_status join_nodes(struct table *table) {
    const struct manager *manager = table->world->manager;
    if (table->class->depth < manager->nodes.capacity) {
        for (const struct class *class = table->class; class; class = class->parent)
            TRY(join_node(table, node_find(manager, class->definition.symbol)));
    } else {
        MAP_EACH(struct class_node, node, &manager->nodes) TRY(join_node(table, node));
    }
    return DAVIT_OK;
}

static davit_status gather(struct table *table, bool is_new) {
    leave_lost_nodes(table);
    TRY(join_nodes(table));
    VEC_EACH(at, &table->match->line) {
        LIST_EACH(struct scope, scope, &at->node->requests, entry.in_subject) {
            struct request *request = scope->subject;
            request->specificity = class_specificity(at->depth);
            if (!request->is_handler) TRY(column_request_add(request, table, is_new));
        }
    }
    return DAVIT_OK;
}

davit_status table_match_refresh(struct table *table) {
    return gather(table, false);
}

davit_status table_match_open(struct table *table) {
    table->match = mem_alloc(table->world->base, sizeof *table->match);
    if (!table->match) return DAVIT_NO_MEMORY;
    TRY(column_requests_add_class(table, table->class));
    const struct class *next = table_successor(table);
    if (next) TRY(column_requests_add_class(table, next));
    table->is_migrated = table->has_successor;
    return gather(table, true);
}

void table_match_close(struct table *table) {
    struct world *world = table->world;
    if (!table->match) return;
    while (!list_is_empty(&table->match->shared))
        entry_release(world->ledger, LIST_LAST(struct entry, &table->match->shared, in_subject));
    while (table->columns.count) {
        struct column *column = table->columns.items[table->columns.count - 1];
        column_drop_requests(column);
        column_retire(column);
    }
    while (table->match->line.count) leave_node(table, table->match->line.count - 1);
    VEC_FREE(world->base, &table->match->line);
    mem_free(world->base, table->match);
    table->match = NULL;
}
