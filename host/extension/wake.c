#include "extension/wake.h"

#include "extension/column_request.h"
#include "extension/handler.h"
#include "extension/table_match.h"
#include "extension/winner.h"
#include "world/event.h"

/* The handlers, or the columns, that a change to one actor has woken and that have yet to be
 * settled. A change that a callback makes meanwhile takes them over, and settles them in one order
 * with its own. */
struct waking {
    struct manager *manager;
    struct row row;
    uint32_t bottom;     /* of its part of the manager's `woken` */
    uint32_t first, end; /* what is left of that part */
    bool is_everything;  /* all that the actor has, in place of that part */
    struct waking *outer;
};

/* Only deep nesting can use more than this, and then everything is looked at. */
davit_status wake_reserve(struct manager *manager) {
    return VEC_RESERVE(manager->world->base, &manager->woken, 2 * (manager->request_count + 1));
}

static void waking_begin(struct waking *waking, struct waking **stack, struct row row,
                         bool is_everything) {
    struct manager *manager = row_world(row)->manager;
    uint32_t top = manager->woken.count;
    *waking = (struct waking){manager, row, top, top, top, is_everything, *stack};
    *stack = waking;
}

static void waking_end(const struct waking *waking, struct waking **stack) {
    waking->manager->woken.count = waking->bottom;
    *stack = waking->outer;
}

/* For the newest waking. */
static void waking_add(struct waking *waking, void *item) {
    struct manager *manager = waking->manager;
    if (manager->woken.count == manager->woken.capacity) waking->is_everything = true;
    if (waking->is_everything) return;
    manager->woken.items[manager->woken.count++] = item;
    waking->end++;
}

/* Each handler that states a fact would nest one deeper, so past some depth they wait their turn.
 */
static void take_over(struct waking *waking) {
    if (waking->manager->world->ledger->depth > DEPTH_LIMIT / 2) return;
    for (struct waking *outer = waking->outer; outer; outer = outer->outer) {
        if (!row_equal(outer->row, waking->row)) continue;
        waking->is_everything = waking->is_everything || outer->is_everything;
        outer->is_everything = false;
        while (outer->first < outer->end)
            waking_add(waking, waking->manager->woken.items[outer->first++]);
    }
}

static void waking_sort(const struct waking *waking,
                        bool (*before)(const void *a, const void *b, const void *context)) {
    if (waking->end - waking->first > 1 && !waking->is_everything)
        sort_pointers((void *)(waking->manager->woken.items + waking->first),
                      waking->end - waking->first, before, NULL);
}

static void *waking_take(struct waking *waking, bool forwards) {
    if (waking->first == waking->end) return NULL;
    return waking->manager->woken.items[forwards ? waking->first++ : --waking->end];
}

static bool handler_is_before(const void *first, const void *second, const void *context) {
    const struct request *a = first;
    const struct request *b = second;
    (void)context;
    return a->specificity != b->specificity ? a->specificity < b->specificity
                                            : a->serial < b->serial;
}

static bool column_is_before(const void *a, const void *b, const void *context) {
    (void)context;
    return column_starts_before(a, b);
}

static void add_handler(struct request *handler, struct row row, void *waking) {
    (void)row;
    waking_add(waking, handler);
}

static void add_columns(struct request *request, struct row row, void *waking) {
    for (size_t version = 0; version < COUNT_OF(request->type->versions); version++) {
        struct column_request *column_request =
            column_request_for(request, row.page->table, version);
        if (!column_request) continue;
        contest_offer(column_request, row);
        waking_add(waking, column_request->column);
    }
}

static void wake_handlers(struct waking *waking, struct row row, uint64_t key, bool is_everything) {
    waking_begin(waking, &row_world(row)->manager->handlers_due, row, is_everything);
    requests_visit(row, key, true, add_handler, waking);
    take_over(waking);
    waking_sort(waking, handler_is_before);
}

static void settle_if_waiting(struct request *handler, struct row row, void *context) {
    (void)context;
    if (handler->when.count || handler->needs.count) handler_settle(handler, row);
}

static void settle_handlers(struct waking *waking, bool forwards) {
    if (waking->is_everything) {
        waking->first = waking->end;
        requests_visit(waking->row, HANDLERS, forwards, settle_if_waiting, NULL);
        waking->is_everything = false;
    }
    for (struct request *handler; (handler = waking_take(waking, forwards)) != NULL;)
        handler_settle(handler, waking->row);
}

static void settle_columns(struct waking *waking, bool forwards) {
    if (waking->is_everything) {
        waking->first = waking->end;
        row_sync(waking->row, forwards);
        waking->is_everything = false;
    }
    for (struct column *column; (column = waking_take(waking, forwards)) != NULL;) {
        if (!column->dropped)
            manager_fault(waking->manager->world, column_settle_row(column, waking->row),
                          column->type->definition.contributor);
    }
}

/* Components come before handlers, and go after them. */
NO_INLINE static void settle_for_fact(struct row row, davit_name fact, bool holds) {
    struct manager *manager = row_world(row)->manager;
    struct waking columns;
    struct waking handlers;
    waking_begin(&columns, &manager->columns_due, row, !fact.key);
    if (row.page->table->match->conditional || row_has_requests(row))
        requests_visit(row, request_key_for(COMPONENTS_BY_FACT, fact.key), true, add_columns,
                       &columns);
    take_over(&columns);
    waking_sort(&columns, column_is_before);
    wake_handlers(&handlers, row, request_key_for(HANDLERS_BY_FACT, fact.key), !fact.key);

    if (holds) settle_columns(&columns, true);
    settle_handlers(&handlers, holds);
    if (!holds) settle_columns(&columns, false);
    waking_end(&handlers, &manager->handlers_due);
    waking_end(&columns, &manager->columns_due);
}

void wake_for_fact(struct row row, davit_name fact, bool holds) {
    const struct manager *manager = row_world(row)->manager;
    const struct table_match *match = row.page->table->match;
    if (!fact.key || match->conditional || match->handlers.waiting || row_has_requests(row) ||
        manager->handlers_due || manager->columns_due)
        settle_for_fact(row, fact, holds);
    if (holds && !row_has(row, ROW_DEAD) && fact_holds(row, fact))
        journal_fault(row_world(row)->ledger, event_emit(row_world(row), row, fact, NULL),
                      (davit_name){0});
}

void wake_for_component(struct row row, const struct type *type, bool present) {
    struct waking handlers;
    wake_handlers(&handlers, row, request_key_for(HANDLERS_BY_NEED, type->definition.symbol->id),
                  false);
    settle_handlers(&handlers, present);
    waking_end(&handlers, &handlers.manager->handlers_due);
}

void wake_for_receiver(struct row row) {
    struct manager *manager = row_world(row)->manager;
    struct waking columns;
    struct waking handlers;
    waking_begin(&columns, &manager->columns_due, row, true);
    waking_begin(&handlers, &manager->handlers_due, row, true);
    if (row_may_differ(row)) row_sync(row, true);
    columns.is_everything = false;
    handlers_receiver_added(row);
    waking_end(&handlers, &manager->handlers_due);
    waking_end(&columns, &manager->columns_due);
}

void wake_for_review(struct row row) {
    struct waking handlers;
    waking_begin(&handlers, &row_world(row)->manager->handlers_due, row, true);
    handlers_review(row);
    waking_end(&handlers, &handlers.manager->handlers_due);
}
