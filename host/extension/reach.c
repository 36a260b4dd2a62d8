#include "extension/reach.h"

#include "extension/claim.h"
#include "scope/dispatch.h"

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

bool is_needed(const struct manager *manager, const struct symbol *type) {
    const int64_t *count = map_get(&manager->needed, type->id);
    return count && *count;
}

void needed_count(struct manager *manager, const struct symbol *type, int change) {
    int64_t *count = map_get(&manager->needed, type->id);
    bool before = *count;
    *count += change;
    if (before == (*count != 0)) return;
    manager->world->departures++;
    VEC_EACH(table, &manager->world->tables) {
        for (size_t side = 0; side < COUNT_OF(type->sides); side++) {
            struct column *column =
                type->sides[side] ? table_column(*table, (struct type *)type->sides[side]) : NULL;
            if (column) column->watched = !before;
        }
    }
}

void reach_update(struct table *table) {
    bool watched = table->reach->handlers.count || table->reach->conditional;
    table->plan_revision += watched != table->watched;
    table->world->departures += watched != table->watched;
    table->watched = watched;
}

bool handler_runs_before(const struct request *a, const struct request *b) {
    return a->specificity != b->specificity ? a->specificity < b->specificity
                                            : a->serial < b->serial;
}

uint32_t reach_place(const struct reach *reach, const struct request *handler) {
    uint32_t low = 0;
    for (uint32_t high = reach->handlers.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (handler_runs_before(reach->handlers.items[middle], handler))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

davit_status reach_add_handler(struct table *table, struct request *handler) {
    struct reach *reach = table->reach;
    uint32_t place = reach_place(reach, handler);
    if (place < reach->handlers.count && reach->handlers.items[place] == handler) return DAVIT_OK;
    TRY(VEC_INSERT(table->world->base, &reach->handlers, place, handler));
    reach_update(table);
    return DAVIT_OK;
}

static void leave_nodes(struct table *table) {
    VEC_EACH(node, &table->reach->nodes) VEC_DROP(&(*node)->tables, table);
    table->reach->nodes.count = 0;
}

static bool has_its_nodes(const struct table *table) {
    const struct class *class = table->class;
    if (table->reach->nodes.count != class->depth + 1) return false;
    VEC_EACH(node, &table->reach->nodes) {
        if ((*node)->class != class->definition.symbol) return false;
        class = class->parent;
    }
    return true;
}

/* The class is new, or a reload gave it other ancestors. What no longer reaches it is dropped. */
static davit_status join_nodes(struct table *table) {
    struct world *world = table->world;
    struct reach *reach = table->reach;
    leave_nodes(table);
    reach->handlers.count = 0;
    reach_update(table);
    for (uint32_t i = 0; i < table->columns.count; i++) {
        struct claims *claims = table->columns.items[i]->claims;
        struct link *lists[] = {&claims->standing, &claims->conditional};
        for (size_t list = 0; list < COUNT_OF(lists); list++) {
            for (struct link *at = lists[list]->next; at && at != lists[list];) {
                struct claim *claim = CONTAINER_OF(at, struct claim, in_column);
                at = at->next;
                if (!class_is_a(table->class, claim->request->class)) claim_drop(claim);
            }
        }
    }
    TRY(VEC_RESERVE(world->base, &reach->nodes, table->class->depth + 1));
    for (const struct class *class = table->class; class; class = class->parent) {
        struct class_node *node;
        TRY(node_open(world->manager, class->definition.symbol, &node));
        TRY(VEC_PUSH(world->base, &node->tables, table));
        reach->nodes.items[reach->nodes.count++] = node;
    }
    return DAVIT_OK;
}

static davit_status gather(struct table *table, bool is_new) {
    if (!has_its_nodes(table)) TRY(join_nodes(table));
    uint32_t depth = table->class->depth;
    VEC_EACH(node, &table->reach->nodes) {
        LIST_EACH(struct scope, scope, &(*node)->requests, entry.tie) {
            struct request *request = scope->subject;
            request->specificity = class_specificity(depth);
            TRY(request->is_handler ? reach_add_handler(table, request)
                                    : claims_stake(request, table, is_new));
        }
        depth--;
    }
    return DAVIT_OK;
}

davit_status reach_refresh(struct table *table) {
    return gather(table, false);
}

davit_status reach_open(struct table *table) {
    table->reach = mem_alloc(table->world->base, sizeof *table->reach);
    if (!table->reach) return DAVIT_NO_MEMORY;
    TRY(claims_stake_class(table, table->class));
    const struct definition *next = table->class->definition.owner->era == ERA_LEAVING
                                        ? definition_twin(&table->class->definition)
                                        : NULL;
    if (next && owner_is_in(next->owner, table->world->index))
        TRY(claims_stake_class(table, (const struct class *)next));
    table->is_migrated = table->has_successor;
    return gather(table, true);
}

void reach_close(struct table *table) {
    struct world *world = table->world;
    if (!table->reach) return;
    while (table->columns.count) {
        struct column *column = table->columns.items[table->columns.count - 1];
        claims_drop_all(column);
        dispatch_retire(world->ledger, column->claims);
        column_close(column);
    }
    leave_nodes(table);
    VEC_FREE(world->base, &table->reach->nodes);
    VEC_FREE(world->base, &table->reach->handlers);
    mem_free(world->base, table->reach);
    table->reach = NULL;
}
