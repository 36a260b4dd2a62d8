#include "extension/table_match.h"

#include "extension/column_request.h"

/* Gives the zeroed block of `size` bytes that a map keeps for a symbol. */
static davit_status open_for(struct base *base, struct map *map, const struct symbol *symbol,
                             size_t size, void **block) {
    *block = map_get(map, symbol->id);
    if (*block) return DAVIT_OK;
    *block = mem_alloc(base, size);
    if (*block && !map_put(base, map, symbol->id, *block)) return DAVIT_OK;
    mem_free(base, *block);
    return DAVIT_NO_MEMORY;
}

davit_status node_open(struct manager *manager, const struct symbol *class,
                       struct class_node **node) {
    void *block;
    TRY(open_for(manager->world->base, &manager->nodes, class, sizeof **node, &block));
    *node = block;
    (*node)->class = class;
    return DAVIT_OK;
}

davit_status needed_reserve(struct manager *manager, const struct symbol *type) {
    void *block;
    return open_for(manager->world->base, &manager->needed, type, sizeof(int64_t), &block);
}

void needed_count(struct manager *manager, const struct symbol *type, int change) {
    int64_t *count = map_get(&manager->needed, type->id);
    bool before = *count;
    *count += change;
    if (before == (*count != 0)) return;
    manager->world->departures++;
    VEC_EACH(table, &manager->world->tables) {
        for (size_t version = 0; version < COUNT_OF(type->versions); version++) {
            struct column *column =
                type->versions[version]
                    ? table_column(*table, (struct type *)type->versions[version])
                    : NULL;
            if (column) column->watched = !before;
        }
    }
}

bool handler_runs_before(const struct request *a, const struct request *b) {
    return a->specificity != b->specificity ? a->specificity < b->specificity
                                            : a->serial < b->serial;
}

uint32_t table_match_place(const struct table_match *match, const struct request *handler) {
    uint32_t low = 0;
    for (uint32_t high = match->handlers.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (handler_runs_before(match->handlers.items[middle], handler))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

davit_status table_match_add_handler(struct table *table, struct request *handler) {
    struct table_match *match = table->match;
    uint32_t place = table_match_place(match, handler);
    if (place < match->handlers.count && match->handlers.items[place] == handler) return DAVIT_OK;
    TRY(VEC_INSERT(table->world->base, &match->handlers, place, handler));
    table_match_update(table);
    return DAVIT_OK;
}

static void leave_nodes(struct table *table) {
    VEC_EACH(node, &table->match->nodes) VEC_DROP(&(*node)->tables, table);
    table->match->nodes.count = 0;
}

static bool has_its_nodes(const struct table *table) {
    const struct class *class = table->class;
    if (table->match->nodes.count != class->depth + 1) return false;
    VEC_EACH(node, &table->match->nodes) {
        if ((*node)->class != class->definition.symbol) return false;
        class = class->parent;
    }
    return true;
}

/* The class is new, or a reload gave it other ancestors. What no longer reaches it is dropped. */
static davit_status join_nodes(struct table *table) {
    struct world *world = table->world;
    struct table_match *match = table->match;
    leave_nodes(table);
    match->handlers.count = 0;
    table_match_update(table);
    for (uint32_t i = 0; i < table->columns.count; i++) {
        struct column_requests *requests = table->columns.items[i]->requests;
        struct link *lists[] = {&requests->standing, &requests->conditional};
        for (size_t list = 0; list < COUNT_OF(lists); list++) {
            for (struct link *at = lists[list]->next; at && at != lists[list];) {
                struct column_request *column_request =
                    CONTAINER_OF(at, struct column_request, in_column);
                at = at->next;
                if (!class_is_a(table->class, column_request->request->class))
                    column_request_drop(column_request);
            }
        }
    }
    TRY(VEC_RESERVE(world->base, &match->nodes, table->class->depth + 1));
    for (const struct class *class = table->class; class; class = class->parent) {
        struct class_node *node;
        TRY(node_open(world->manager, class->definition.symbol, &node));
        TRY(VEC_PUSH(world->base, &node->tables, table));
        match->nodes.items[match->nodes.count++] = node;
    }
    return DAVIT_OK;
}

static davit_status gather(struct table *table, bool is_new) {
    if (!has_its_nodes(table)) TRY(join_nodes(table));
    uint32_t depth = table->class->depth;
    VEC_EACH(node, &table->match->nodes) {
        LIST_EACH(struct scope, scope, &(*node)->requests, entry.in_subject) {
            struct request *request = scope->subject;
            request->specificity = class_specificity(depth);
            TRY(request->is_handler ? table_match_add_handler(table, request)
                                    : column_request_add(request, table, is_new));
        }
        depth--;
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
    const struct definition *next =
        table->class->definition.contributor->reload_phase == RELOAD_LEAVING
            ? definition_twin(&table->class->definition)
            : NULL;
    if (next && contributor_is_in(next->contributor, table->world->index))
        TRY(column_requests_add_class(table, (const struct class *)next));
    table->is_migrated = table->has_successor;
    return gather(table, true);
}

void table_match_close(struct table *table) {
    struct world *world = table->world;
    if (!table->match) return;
    while (table->columns.count) {
        struct column *column = table->columns.items[table->columns.count - 1];
        column_drop_requests(column);
        dispatch_retire(world->ledger, column->requests);
        column_close(column);
    }
    leave_nodes(table);
    VEC_FREE(world->base, &table->match->nodes);
    VEC_FREE(world->base, &table->match->handlers);
    mem_free(world->base, table->match);
    table->match = NULL;
}
