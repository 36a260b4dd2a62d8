#include "extension/manager.h"

#include "base/names.h"
#include "extension/column_request.h"
#include "extension/handler.h"
#include "extension/late_set.h"
#include "extension/request.h"
#include "extension/table_match.h"
#include "extension/wake.h"
#include "extension/winner.h"
#include "scope/journal.h"
#include "world/setting.h"
#include "world/storage/table_search.h"

davit_status manager_create(struct world *world) {
    struct manager *manager = world->manager = mem_alloc(world->base, sizeof *manager);
    if (!manager) return DAVIT_NO_MEMORY;
    manager->world = world;
    TRY(name_intern(world->base, "receiver_added", &manager->receiver_added));
    TRY(name_intern(world->base, "receiver_removed", &manager->receiver_removed));
    TRY(name_intern(world->base, "extension_added", &manager->extension_added));
    return name_intern(world->base, "extension_removed", &manager->extension_removed);
}

void manager_free(struct world *world) {
    struct manager *manager = world->manager;
    if (!manager) return;
    MAP_EACH(struct class_node, node, &manager->nodes) VEC_FREE(world->base, &node->tables);
    map_free_blocks(world->base, &manager->by_type);
    map_free_blocks(world->base, &manager->nodes);
    map_free(world->base, &manager->needed);
    VEC_FREE(world->base, &manager->woken);
    VEC_FREE(world->base, &manager->late_sets);
    mem_free(world->base, manager);
}

/* Callbacks may open tables meanwhile, and those are up to date from the start. */
#define TABLES_EACH(table, world)                                                                  \
    for (uint32_t table##_index = 0; table##_index < (world)->tables.count; table##_index++)       \
        for (struct table *table = (world)->tables.items[table##_index];                           \
             (table) && (table)->match; (table) = NULL)

static davit_status refresh(struct world *world) {
    struct manager *manager = world->manager;
    davit_status status = DAVIT_OK;
    TABLES_EACH(table, world) status = status ? status : table_match_refresh(table);
    LIST_EACH(struct request, request, &manager->requests, in_manager) {
        if (!status && !request->is_handler && !request->class)
            status = column_request_add(request, request->table, false);
    }
    TABLES_EACH(table, world) {
        davit_status synced = table_sync(table, false);
        status = status ? status : synced;
    }
    return status;
}

static void visit_extended_rows(const struct table *table, void (*visit)(struct row row)) {
    PAGES_EACH(page, table) {
        if (!(table->watched || page->sides[SIDE_ENTRIES + ON_ACTOR_SCOPES] ||
              page->sides[SIDE_ENTRIES + ON_ACTOR_REQUESTS]))
            continue;
        ROWS_EACH(index, &page->live) visit((struct row){page, index});
    }
}

static void review(struct world *world) {
    world->manager->has_skipped = false;
    dispatch_enter(world->ledger, "review", (davit_name){0});
    manager_fault(world, refresh(world), NULL);
    TABLES_EACH(table, world) visit_extended_rows(table, wake_for_review);
    dispatch_leave(world->ledger);
}

void manager_resume(struct world *world, bool has_failed) {
    struct manager *manager = world->manager;
    world->has_reloaded = false;
    if (manager->has_skipped) review(world);
    if (!manager->has_held) return;
    manager->has_held = false;
    dispatch_enter(world->ledger, "commit", (davit_name){0});
    TABLES_EACH(table, world) manager_fault(world, table_sync(table, true), NULL);
    late_sets_repeat(world, has_failed);
    dispatch_leave(world->ledger);
}

static bool is_succeeded_by(const struct table *table, const struct contributor *contributor) {
    const struct definition *twin = definition_twin(&table->class->definition);
    return contributor->reload_phase == RELOAD_ARRIVING && twin && twin->contributor == contributor;
}

static void add_listed_requests(struct table *table, const struct link *scopes) {
    LIST_EACH(const struct scope, scope, scopes, entry.in_subject) {
        struct request *request = scope->subject;
        if (!request->is_handler)
            manager_fault(table->world, column_request_add(request, table, false), NULL);
    }
}

static void add_row_requests(struct row row) {
    add_listed_requests(row.page->table, row_entries(row, ON_ACTOR_REQUESTS));
}

static void add_actor_requests(struct table *table) {
    add_listed_requests(table, &table->match->shared);
    visit_extended_rows(table, add_row_requests);
}

/* What one feature's entering touches, so that the cost does not grow with the other features. */
struct entrance {
    struct world *world;
    const struct contributor *contributor;
    VEC(struct table *) tables;   /* whose classes it has new versions of */
    VEC(struct column *) columns; /* of its types, that older requests have come to reach */
};

static davit_status enter_class(struct entrance *entrance, const struct definition *class) {
    struct table *table = map_get(&entrance->world->table_by_key, table_key(class));
    if (!table || !table->match || table->has_successor ||
        !is_succeeded_by(table, entrance->contributor))
        return DAVIT_OK;
    TRY(VEC_PUSH(entrance->world->base, &entrance->tables, table));
    TRY(column_requests_add_class(table, (const struct class *)class));
    add_actor_requests(table);
    return table_match_refresh(table);
}

static davit_status request_in_table(struct entrance *entrance, struct request *request,
                                     struct table *table, struct type *type) {
    TRY(column_request_add(request, table, false));
    struct column *column = table_column(table, type);
    return column ? VEC_PUSH(entrance->world->base, &entrance->columns, column) : DAVIT_OK;
}

static davit_status enter_type(struct entrance *entrance, struct type *type) {
    const struct manager *manager = entrance->world->manager;
    const struct link *requests = map_get(&manager->by_type, type->definition.symbol->id);
    LIST_EACH(struct request, request, requests, in_type) {
        const struct contributor *holder = request->origin->holder;
        if (holder == entrance->contributor || holder->reload_phase == RELOAD_LEAVING) continue;
        if (!request->class) {
            TRY(request_in_table(entrance, request, request->table, type));
            continue;
        }
        VEC_EACH(table, &node_find(manager, request->class)->tables)
            TRY(request_in_table(entrance, request, *table, type));
    }
    return DAVIT_OK;
}

/* Within a table, one feature's columns start in this order. */
static bool syncs_before(const void *a, const void *b, const void *base) {
    const struct column *first = a;
    const struct column *second = b;
    if (first->table != second->table) return first->table->key < second->table->key;
    if (first->own_rank != second->own_rank) return first->own_rank < second->own_rank;
    return name_compare(base, first->type->definition.name, second->type->definition.name) < 0;
}

static davit_status enter(struct entrance *entrance) {
    LIST_EACH(struct definition, definition, &entrance->contributor->definitions, in_contributor) {
        if (definition->symbol->kind == SYMBOL_CLASS) TRY(enter_class(entrance, definition));
        if (definition->symbol->kind == SYMBOL_TYPE)
            TRY(enter_type(entrance, (struct type *)definition));
    }
    VEC_EACH(table, &entrance->tables) TRY(table_sync(*table, false));
    sort_pointers((void *)entrance->columns.items, entrance->columns.count, syncs_before,
                  entrance->world->base);
    VEC_EACH(column, &entrance->columns) {
        if (column == entrance->columns.items || *column != column[-1]) TRY(column_sync(*column));
    }
    VEC_EACH(table, &entrance->tables) {
        (*table)->is_migrated = true;
        visit_extended_rows(*table, handlers_greet_arriving);
    }
    return DAVIT_OK;
}

davit_status manager_enter(struct world *world, const struct contributor *contributor) {
    if (list_is_empty(&contributor->definitions)) return DAVIT_OK;
    struct entrance entrance = {.world = world, .contributor = contributor};
    davit_status status = enter(&entrance);
    VEC_FREE(world->base, &entrance.tables);
    VEC_FREE(world->base, &entrance.columns);
    return status;
}

/* A reload has failed: the class's new version takes back the components that it gave. */
static void withdraw_successor(struct table *table) {
    table->has_successor = table->is_migrated = table->spawns_successor = false;
    for (uint32_t i = table->columns.count; i-- > 0;) {
        struct column *column = table->columns.items[i];
        if (!column->requests->next_own) continue;
        column_request_drop(column->requests->next_own);
        manager_fault(table->world, column_sync(column), NULL);
        i = table->columns.count;
    }
}

/* The actors that are there, and the new version's requests, still wait for manager_enter(). */
static davit_status spawn_successors(struct table *table, const struct class *class) {
    davit_status status = column_requests_add_class(table, class);
    table->has_successor = false;
    table->spawns_successor = true;
    if (status) withdraw_successor(table);
    return status;
}

const struct world_hooks manager_hooks = {
    .table_opened = table_match_open,
    .table_closing = table_match_close,
    .class_arrived = spawn_successors,
    .receiver_added = wake_for_receiver,
    .receiver_removed = handlers_receiver_removed,
    .fact_changed = wake_for_fact,
    .component_changed = wake_for_component,
    .event = handlers_hear,
    .setting_component = late_set_remember,
    .retry = review,
};

/* The newest of the type's columns that is in the world and has column requests, or NULL. */
static struct column *requested_column(const struct type *type, const struct world *world) {
    const struct column_list *list = world_columns(world, type);
    for (uint32_t i = list ? list->all.count : 0; i-- > 0;) {
        if (list->all.items[i]->requests) return list->all.items[i];
    }
    return NULL;
}

static void remove_type(struct world *world, const struct type *type) {
    for (struct column *column; (column = requested_column(type, world)) != NULL;) {
        column_drop_requests(column);
        manager_fault(world, column_sync(column), type->definition.contributor);
    }
}

static struct entry *newest_request(const struct scope *home, struct link *before) {
    for (struct link *at = before->previous; at && at != &home->entries; at = at->previous) {
        struct entry *entry = CONTAINER_OF(at, struct entry, in_scope);
        if (entry->kind == &request_kind) return entry;
    }
    return NULL;
}

static void end_requests(struct ledger *ledger, struct scope *home) {
    for (struct entry *request = newest_request(home, &home->entries); request;) {
        struct entry *older = newest_request(home, &request->in_scope);
        uint64_t older_id = older ? older->id : 0;
        entry_release(ledger, request);
        request = older && older->id == older_id ? older : newest_request(home, &home->entries);
    }
}

void manager_leave(struct world *world, const struct contributor *contributor) {
    dispatch_enter(world->ledger, "departure of", contributor->name);
    end_requests(world->ledger, contributor_origin(contributor, world->index)->home);
    LIST_EACH_BACK(const struct definition, definition, &contributor->definitions, in_contributor) {
        struct table *table = definition->symbol->kind == SYMBOL_CLASS
                                  ? map_get(&world->table_by_key, table_key(definition))
                                  : NULL;
        if (table && is_succeeded_by(table, contributor)) withdraw_successor(table);
        if (definition->symbol->kind == SYMBOL_TYPE)
            remove_type(world, (const struct type *)definition);
    }
    dispatch_leave(world->ledger);
}

/* The old version's own types keep their column requests, so that those components end with their
 * feature.
 */
static void promote_own_requests(struct table *table) {
    for (uint32_t i = 0; i < table->columns.count; i++) {
        struct column *column = table->columns.items[i];
        struct column_requests *requests = column->requests;
        if (requests->is_promoted ||
            column->type->definition.contributor->reload_phase == RELOAD_LEAVING)
            continue;
        requests->is_promoted = true;
        if (requests->own) column_request_drop(requests->own);
        requests->own = requests->next_own;
        requests->next_own = NULL;
        uint32_t revision = table->revision;
        column_choose(column);
        if (table->revision != revision || table->columns.items[i] != column) i = UINT32_MAX;
    }
    VEC_EACH(column, &table->columns) (*column)->requests->is_promoted = false;
}

/* As review(), for some tables. */
static void review_chosen(struct world *world, struct table *chosen) {
    dispatch_enter(world->ledger, "review", (davit_name){0});
    CHOSEN_TABLES_EACH(table, chosen) {
        if (!table->match) continue;
        manager_fault(world, table_match_refresh(table), NULL);
        add_actor_requests(table);
    }
    CHOSEN_TABLES_EACH(table, chosen) {
        if (table->match) manager_fault(world, table_sync(table, false), NULL);
    }
    CHOSEN_TABLES_EACH(table, chosen) {
        if (table->match) visit_extended_rows(table, wake_for_review);
    }
    dispatch_leave(world->ledger);
}

void manager_rebind(struct world *world, struct table *chosen) {
    world->has_reloaded = true;
    dispatch_enter(world->ledger, "reload", (davit_name){0});
    CHOSEN_TABLES_EACH(table, chosen) visit_extended_rows(table, handlers_drop_pointers);
    dispatch_leave(world->ledger);
    CHOSEN_TABLES_EACH(table, chosen) {
        if (table->was_rebound && table->match) promote_own_requests(table);
        table->was_rebound = false;
    }
    if (world->manager->has_skipped || world->needs_retry)
        review(world);
    else
        review_chosen(world, chosen);
}

void manager_rerank(const struct origin *origin) {
    struct world *world = origin->world;
    dispatch_enter(world->ledger, "commit", (davit_name){0});
    LIST_EACH(struct entry, entry, &origin->home->entries, in_scope) {
        const struct request *request =
            entry->kind == &request_kind ? ((struct scope *)entry)->subject : NULL;
        LIST_EACH(struct column_request, column_request, request ? &request->columns : NULL,
                  in_request) {
            struct column_requests *requests = column_request->column->requests;
            const struct column_request *best = requests->best;
            contest_rerank(column_request);
            bool is_alone =
                column_request->in_column.next == column_request->in_column.previous && !best;
            if (requests->best != best || (!list_is_empty(&requests->conditional) && !is_alone))
                world->manager->has_held = requests->held = true;
        }
    }
    overrides_rerank(origin->home);
    world->ticks_changed = true; /* those of one name go by rank */
    dispatch_leave(world->ledger);
}
