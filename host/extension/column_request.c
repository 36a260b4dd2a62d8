#include "extension/column_request.h"

#include "extension/winner.h"
#include "world/tick/tick.h"

#include <string.h>

void column_note_use(const struct column *column) {
    if (!column->requests->best && requests_are_uniform(column->requests))
        column->requests->hold = world_touch(column->table->world);
}

static davit_status column_request_write(struct base *base, struct column_request *column_request,
                                         const struct type *type, const davit_value *values) {
    const struct type *old = (struct type *)definition_predecessor(&type->definition);
    unsigned char *old_bytes = column_request->bytes + type->size;
    davit_status status = type_write_values(base, type, values, column_request->bytes);
    column_request->recipe.fingerprint = type_fingerprint(base, type, column_request->recipe.bytes);
    if (status || !old) return status;
    status = type_write_values(base, old, values, old_bytes);
    column_request->recipe.old_fingerprint = type_fingerprint(base, old, old_bytes);
    return status;
}

/* Makes a column request with these values over the type's defaults, and its column if that is new.
 * It is in no list yet. One that never `gets_values` needs no copy of the defaults, but in a
 * reload. */
static davit_status column_request_make(struct table *table, struct type *type,
                                        const davit_value *values, bool gets_values,
                                        struct column_request **made) {
    struct world *world = table->world;
    const struct type *old = (struct type *)definition_predecessor(&type->definition);
    struct column *column = table_column(table, type);
    if (!column && type->desc.tick)
        TRY(tick_start_for_type(contributor_origin(type->definition.contributor, world->index),
                                type));
    size_t copied = old ? (size_t)type->size + old->size : gets_values ? type->size : 0;
    struct column_request *column_request = mem_alloc(world->base, sizeof *column_request + copied);
    if (!column_request) return DAVIT_NO_MEMORY;
    column_request->recipe.bytes =
        copied ? memcpy(column_request->bytes, type->defaults, type->size) : type->defaults;
    if (old) memcpy(column_request->bytes + type->size, old->defaults, old->size);
    struct column_requests *requests = column ? NULL : mem_alloc(world->base, sizeof *requests);
    davit_status status = column || requests
                              ? column_request_write(world->base, column_request, type, values)
                              : DAVIT_NO_MEMORY;
    if (!status) status = column_open(table, type, &column);
    if (status) {
        mem_free(world->base, column_request);
        mem_free(world->base, requests);
        return status;
    }
    if (requests) {
        requests->hold = world_touch(world);
        column->requests = requests;
        column->watched = is_needed(world->manager, type->definition.symbol);
    } else if (!list_is_empty(&column->requests->shared)) {
        column_note_use(column);
    }
    column->requests->revision++;
    table->world->departures++;
    column_request->column = column;
    *made = column_request;
    return DAVIT_OK;
}

/* Where a column keeps the request of its table's class, or of that class's arriving version. */
static struct column_request **own_request(const struct column *column, const struct class *class) {
    return class == column->table->class ? &column->requests->own : &column->requests->next_own;
}

/* A subclass that lists a component again writes its values over those of its ancestors. */
static davit_status add_own(struct table *table, const struct class *class,
                            const struct class_component *component, uint32_t *rank) {
    const struct column *column = table_column(table, component->type);
    struct column_request *own = column ? *own_request(column, class) : NULL;
    if (own)
        return column_request_write(table->world->base, own, component->type, component->values);
    TRY(column_request_make(table, component->type, component->values, true, &own));
    own->own_rank = ++*rank;
    *own_request(own->column, class) = own;
    column_choose(own->column);
    return DAVIT_OK;
}

davit_status column_requests_add_class(struct table *table, const struct class *class) {
    struct base *base = table->world->base;
    VEC(const struct class *) line = {0};
    davit_status status = DAVIT_OK;
    for (const struct class *at = class; at && !status; at = at->furnisher)
        status = VEC_PUSH(base, &line, at);
    if (!status && class != table->class) table->has_successor = true;
    for (uint32_t level = line.count, rank = 0; level-- > 0;) {
        VEC_EACH(component, &line.items[level]->components)
            status = status ? status : add_own(table, class, component, &rank);
    }
    VEC_FREE(base, &line);
    return status;
}

static struct link *list_for(const struct request *request, struct column_requests *requests) {
    return request->is_shared    ? &requests->shared
           : !request->class     ? &requests->personal
           : request->when.count ? &requests->conditional
                                 : &requests->standing;
}

static struct column_request *column_request_find(const struct request *request,
                                                  const struct column *column) {
    if (!column) return NULL;
    if (request->class)
        return (struct column_request *)tree_find(column->requests->on_classes,
                                                  (uint64_t[2]){request->serial});
    LIST_EACH(struct column_request, column_request, &request->columns, in_request) {
        if (column_request->column == column) return column_request;
    }
    return NULL;
}

struct column_request *column_request_for(const struct request *request, const struct table *table,
                                          size_t version) {
    const struct type *type = (struct type *)request->type->versions[version];
    return type ? column_request_find(request, table_column(table, type)) : NULL;
}

static davit_status add_for_type(struct request *request, struct table *table, struct type *type,
                                 bool is_new) {
    if (!type || !contributor_is_in(type->definition.contributor, table->world->index))
        return DAVIT_OK;
    enum reload_phase reload_phase = type->definition.contributor->reload_phase;
    if (reload_phase == RELOAD_STEADY) reload_phase = request->origin->holder->reload_phase;
    bool is_migrating = reload_phase == RELOAD_ARRIVING && table->has_successor;
    if (reload_phase != RELOAD_STEADY && !is_migrating && table_is_hidden_from(table, reload_phase))
        return DAVIT_OK;
    struct column_request *column_request =
        is_new ? NULL : column_request_find(request, table_column(table, type));
    const struct class *class = class_ancestor(table->class, request->class);
    uint32_t specificity = class ? class_specificity(class->depth) : request->specificity;
    if (column_request && column_request->specificity != specificity) {
        column_request->specificity = specificity;
        contest_rerank(column_request);
    }
    if (column_request) return DAVIT_OK;
    bool has_values = request->values && request->values->kind != DAVIT_KIND_NONE;
    TRY(column_request_make(table, type, request->values, has_values, &column_request));
    column_request->request = request;
    column_request->specificity = specificity;
    struct column_requests *requests = column_request->column->requests;
    struct link *list = list_for(request, requests);
    list_append(list, &column_request->in_column);
    list_append(&request->columns, &column_request->in_request);
    contest_enter(column_request);
    if (list == &requests->conditional) table->match->conditional++;
    table_match_update(table);
    return DAVIT_OK;
}

/* A request that is no part of a reload is for both versions of its type, until the commit. */
davit_status column_request_add(struct request *request, struct table *table, bool is_new) {
    if (request_is_idle(request)) return DAVIT_OK;
    enum reload_phase reload_phase = request->origin->holder->reload_phase;
    struct definition *own = symbol_view(request->type, reload_phase);
    struct definition *next =
        reload_phase == RELOAD_STEADY ? symbol_view(request->type, RELOAD_ARRIVING) : NULL;
    TRY(add_for_type(request, table, (struct type *)own, is_new));
    return next && next != own ? add_for_type(request, table, (struct type *)next, is_new)
                               : DAVIT_OK;
}

void column_request_drop(struct column_request *column_request) {
    struct column *column = column_request->column;
    struct column_requests *requests = column->requests;
    if (column_request->request &&
        list_for(column_request->request, requests) == &requests->conditional)
        column->table->match->conditional--;
    if (requests->own == column_request) requests->own = NULL;
    if (requests->next_own == column_request) requests->next_own = NULL;
    list_remove(&column_request->in_column);
    list_remove(&column_request->in_request);
    requests->revision++;
    if (column_request->request) contest_leave(column_request);
    if (requests->best == column_request) column_choose(column);
    table_match_update(column->table);
    dispatch_retire(column->table->world->ledger, column_request);
}

void column_drop_requests(struct column *column) {
    struct column_requests *requests = column->requests;
    struct link *lists[] = COLUMN_REQUEST_LISTS(requests);
    column_set_best(column, NULL);
    if (requests->own) column_request_drop(requests->own);
    if (requests->next_own) column_request_drop(requests->next_own);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        while (!list_is_empty(lists[i]))
            column_request_drop(LIST_FIRST(struct column_request, lists[i], in_column));
    }
}

/* Whether the column request can make a difference to any actor. */
static bool matters(const struct column_request *column_request) {
    return column_request == column_request->column->requests->best ||
           column_request->request->when.count || !column_request->request->class;
}

static davit_status sync_for(const struct request *request, struct column *column) {
    if (request->row.page) return column_sync_row(column, request->row);
    /* A shared one that has reached no actor for a while only kept the column open. */
    bool was_idle = request->is_shared && !request->had_members;
    return was_idle && !requests_are_empty(column->requests) ? DAVIT_OK : column_sync(column);
}

davit_status component_request_apply(struct request *request) {
    if (request->class) {
        VEC_EACH(table, &node_find(request->origin->world->manager, request->class)->tables)
            TRY(column_request_add(request, *table, true));
    } else {
        TRY(column_request_add(request, request->table, true));
    }
    /* A callback may end the request, which empties this list; it cannot change it otherwise, but
     * by adding column requests that are in effect already. */
    LIST_EACH(struct column_request, column_request, &request->columns, in_request) {
        if (matters(column_request)) TRY(sync_for(request, column_request->column));
        if (request->ended) break;
    }
    return DAVIT_OK;
}

void component_request_withdraw(struct request *request) {
    for (struct column_request *column_request;
         (column_request = LIST_LAST(struct column_request, &request->columns, in_request)) !=
         NULL;) {
        struct column *column = column_request->column;
        bool mattered = matters(column_request);
        column_request_drop(column_request);
        if (mattered)
            manager_fault(request->origin->world, sync_for(request, column),
                          column->type->definition.contributor);
    }
}
