#include "extension/handler.h"

#include "base/names.h"
#include "extension/class_override.h"
#include "extension/table_match.h"
#include "scope/billing.h"
#include "scope/start.h"
#include "world/actor/actor.h"
#include "world/actor/scopes.h"
#include "world/component/lifecycle.h"

static davit_name class_name_of(const struct request *handler) {
    return handler->class ? handler->class->name : (davit_name){0};
}

static void detach(struct ledger *ledger, struct entry *entry) {
    const struct scope *attachment = (struct scope *)entry;
    const struct request *handler = attachment->subject;
    if (!handler->detach || !(entry->flags & ENTRY_USED)) return;
    struct bill bill = bill_open(ledger->base, handler->origin, "detach", class_name_of(handler));
    WITNESS_RUN(ledger->base, handler->detach);
    handler->detach(scope_handle(ledger, attachment), attachment->actor, handler->user);
    bill_close(ledger->base, bill);
}

const struct entry_kind attachment_kind = {
    .name = "attachment", .flags = KIND_SCOPE | KIND_DERIVED, .closing = detach};

/* As request_has_facts(), for the types that it needs. */
static bool has_types(struct request *handler, struct row row) {
    for (uint32_t left = handler->needs.count; left; left--) {
        const struct type *type = (struct type *)symbol_view(
            handler->needs.items[handler->missed_need], handler->origin->holder->reload_phase);
        const struct column *column = type ? table_column(row.page->table, type) : NULL;
        if (!column_bytes(column, row) || component_is_ending(column, row) ||
            !component_is_constructed(column, row))
            return false;
        if (++handler->missed_need == handler->needs.count) handler->missed_need = 0;
    }
    return true;
}

/* An attach that is running, of a handler that has a `detach`. */
struct attaching {
    const struct request *handler;
    davit_actor actor;
    bool is_due_again; /* its attachment has ended meanwhile, and another is wanted */
    struct attaching *outer;
};

/* True if the handler has to wait for an attach of its own to return, and be detached. */
static bool waits_for_detach(const struct request *handler, struct row row) {
    for (struct attaching *at = row_world(row)->manager->attaching; at; at = at->outer) {
        if (at->handler == handler && at->actor.id == row_actor(row).id)
            return at->is_due_again = true;
    }
    return false;
}

/* `detach` follows an attach that has succeeded, and has the actor and the scope as they were. So
 * neither ends under an attach that has one. */
static davit_status call_attach(struct request *handler, struct scope *attachment, struct row row) {
    struct ledger *ledger = row_world(row)->ledger;
    ledger->base->error[0] = '\0';
    if (handler->field.id) return class_override_attach(handler, attachment, row);
    if (!handler->detach)
        return handler->attach(scope_handle(ledger, attachment), attachment->actor, handler->user);
    struct pin pin;
    struct manager *manager = row_world(row)->manager;
    struct attaching attaching = {handler, attachment->actor, false, manager->attaching};
    actor_pin(&pin, row);
    attachment->entry.flags |= ENTRY_PINNED;
    manager->attaching = &attaching;
    davit_status status =
        handler->attach(scope_handle(ledger, attachment), attachment->actor, handler->user);
    attachment->entry.flags &= ~(uint32_t)(ENTRY_PINNED | (status ? ENTRY_USED : 0));
    manager->attaching = attaching.outer;
    if (attachment->entry.flags & ENTRY_HELD) entry_release(ledger, &attachment->entry);
    if (attaching.is_due_again) {
        dispatch_enter(ledger, "attach", class_name_of(handler)); /* so that a loop is stopped */
        handler_settle(handler, row);
        dispatch_leave(ledger);
    }
    actor_unpin(&pin);
    return status;
}

static davit_status attach(struct request *handler, struct row row) {
    struct ledger *ledger = row_world(row)->ledger;
    struct scope *attachment;
    struct column *covered =
        handler->field.id ? class_override_column(handler, row.page->table) : NULL;
    if (covered) return class_override_cover_row(handler, covered, row);
    TRY(ACTOR_ENTRY_ADD(handler->scope, &attachment_kind, row, ON_ACTOR_SCOPES, &attachment));
    attachment->origin = handler->origin;
    attachment->actor = row_actor(row);
    attachment->subject = handler;
    attachment->specificity = handler->specificity;
    if (!list_is_alone(&attachment->entry.in_subject))
        TRY(entry_index(ledger, row_entries(row, ON_ACTOR_SCOPES), scope_on_actor_key));
    attachment->entry.flags |= ENTRY_USED;
    handler->scope->entry.flags |= ENTRY_USED;
    if (!handler->attach && !handler->field.id) return DAVIT_OK;

    uint64_t id = attachment->entry.id;
    struct start outer = start_begin(ledger, ON_ATTACH);
    struct bill bill = bill_open(ledger->base, handler->origin, "attach", class_name_of(handler));
    if (handler->attach) WITNESS_RUN(ledger->base, handler->attach);
    davit_status status = call_attach(handler, attachment, row);
    bill_close(ledger->base, bill);
    start_end(ledger, outer);
    if (!status || attachment->entry.id != id) return DAVIT_OK;

    /* An empty attachment keeps it from being tried again, unless more memory might help. */
    struct fault fault = {0};
    fault_keep(&fault, ledger->base,
               fail_within(ledger->base, status, "a handler of '%s' failed on a %s",
                           name_text(ledger->base, handler->origin->holder->name),
                           row_class_name(row)));
    attachment->entry.flags &= ~(uint32_t)ENTRY_USED;
    if (status == DAVIT_NO_MEMORY)
        entry_release(ledger, &attachment->entry);
    else
        scope_empty(ledger, attachment);
    if (status == DAVIT_REPEATED) fault.status = ledger->recording ? DAVIT_FAILED : DAVIT_OK;
    return fault_raise(&fault, ledger->base);
}

static bool is_hidden(const struct request *handler, struct row row) {
    return table_is_hidden_from(row.page->table, handler->origin->holder->reload_phase);
}

static davit_status settle(struct request *handler, struct row row) {
    if (handler->ended) return DAVIT_OK;
    bool is_due =
        row_has(row, ROW_RECEIVER) && request_has_facts(handler, row) && has_types(handler, row);
    struct scope *attachment = attachment_find(handler, row);
    if (attachment && !is_due) entry_release(row_world(row)->ledger, &attachment->entry);
    if (attachment || !is_due || row_has(row, ROW_DEAD) || is_hidden(handler, row)) return DAVIT_OK;
    /* In a reload, the old version does not take up what the new one spawns or makes ready. */
    bool is_superseded = handler->origin->holder->reload_phase == RELOAD_LEAVING &&
                         row_world(row)->ledger->recording;
    if (!is_superseded) return waits_for_detach(handler, row) ? DAVIT_OK : attach(handler, row);
    row_world(row)->manager->has_skipped = true;
    return DAVIT_OK;
}

static void hear(struct request *handler, struct row row, const davit_event *event) {
    const struct scope *attachment = attachment_find(handler, row);
    if (!attachment && is_hidden(handler, row)) return;
    handler->scope->entry.flags |= ENTRY_USED;
    const struct ledger *ledger = row_world(row)->ledger;
    struct bill bill = bill_open(ledger->base, handler->origin, "handler", event->name);
    WITNESS_RUN(ledger->base, handler->event);
    handler->event(scope_handle(ledger, attachment ? attachment : handler->scope), event,
                   handler->user);
    bill_close(ledger->base, bill);
}

static void hear_raw(struct request *handler, struct row row, davit_name name) {
    if (!handler->event) return;
    hear(handler, row,
         &(davit_event){.size = sizeof(davit_event),
                        .name = name,
                        .text = name_text(row_world(row)->base, name),
                        .actor = row_actor(row)});
}

static davit_status greet(struct request *handler, struct row row) {
    if (handler->ended || !row_has(row, ROW_RECEIVER)) return DAVIT_OK;
    hear_raw(handler, row, row_world(row)->manager->extension_added);
    return settle(handler, row);
}

static void part(struct request *handler, struct row row, davit_name event) {
    struct scope *attachment = attachment_find(handler, row);
    bool had_ended = handler->ended;
    if (attachment) entry_release(row_world(row)->ledger, &attachment->entry);
    if (handler->ended == had_ended) hear_raw(handler, row, event);
}

static davit_status bid_farewell(struct request *handler, struct row row) {
    if (row_has(row, ROW_RECEIVER)) part(handler, row, row_world(row)->manager->extension_removed);
    return DAVIT_OK;
}

/* A component that is ending further up the stack is not told apart from the others at once. */
static bool can_cover_at_once(const struct request *handler, const struct table *table) {
    return class_override_is_due(handler, table) && !table->world->runtime->removals;
}

static struct mask rows_to_visit(const struct page *page, bool but_playing) {
    struct mask rows = {0};
    for (uint32_t word = 0; page && word < page->words; word++)
        rows.words[word] = page->used.words[word] & ~(but_playing ? page->playing.words[word] : 0);
    return rows;
}

/* Actors that become receivers meanwhile are told by their own spawn, so each page is taken as it
 * was before its first callback, and pages and tables that come later are left out. */
static davit_status visit_receivers(struct request *handler,
                                    davit_status (*visit)(struct request *handler,
                                                          struct row row)) {
    if (!handler->class) return visit(handler, handler->row);
    const struct class_node *node = node_find(handler->origin->world->manager, handler->class);
    for (uint32_t t = 0, tables = node->tables.count; t < tables; t++) {
        const struct table *table = node->tables.items[t];
        struct column *covered =
            can_cover_at_once(handler, table) ? class_override_column(handler, table) : NULL;
        struct mask small[SMALL_PAGES]; /* which count as one page */
        if (covered) TRY(class_override_cover_playing(handler, covered));
        for (uint32_t p = 0; p < SMALL_PAGES && p < table->pages.count; p++)
            small[p] = rows_to_visit(table->pages.items[p], covered);
        for (uint32_t p = 0, pages = table->pages.count; p < pages; p++) {
            struct page *page = table->pages.items[p];
            if (!page) continue;
            const struct mask rows = p < SMALL_PAGES ? small[p] : rows_to_visit(page, covered);
            ROWS_EACH(index, &rows) TRY(visit(handler, (struct row){page, index}));
        }
    }
    return DAVIT_OK;
}

davit_status handler_apply(struct request *handler) {
    struct manager *manager = handler->origin->world->manager;
    handler->is_counted = true;
    if (handler->event) manager->world->hearing_handlers++;
    VEC_EACH(need, &handler->needs) needed_count(manager, *need, 1);
    if (handler->class) node_count_handler(node_find(manager, handler->class), handler, 1);
    return visit_receivers(handler, greet);
}

void handler_withdraw(struct request *handler) {
    struct manager *manager = handler->origin->world->manager;
    if (!handler->is_counted) return;
    if (handler->event) manager->world->hearing_handlers--;
    VEC_EACH(need, &handler->needs) needed_count(manager, *need, -1);
    if (handler->class) node_count_handler(node_find(manager, handler->class), handler, -1);
    /* Otherwise closing its scope does all that there is to do. */
    if (handler->event) (void)visit_receivers(handler, bid_farewell);
}

void handler_settle(struct request *handler, struct row row) {
    manager_fault(row_world(row), settle(handler, row), handler->origin->holder);
}

/* Releases the actor's attachments, but for those whose handler reaches `kept`, if that is given.
 */
static void release_attachments(struct row row, const struct class *kept) {
    struct ledger *ledger = row_world(row)->ledger;
    WALK_EACH(ledger, struct scope, scope, row_entries(row, ON_ACTOR_SCOPES)) {
        if (scope->entry.kind != &attachment_kind) continue;
        const struct symbol *class = ((struct request *)scope->subject)->class;
        if (!kept || (class && !class_is_a(kept, class))) entry_release(ledger, &scope->entry);
    }
}

static bool needs_reloaded_type(const struct request *handler) {
    VEC_EACH(need, &handler->needs) {
        const struct definition *type = symbol_view(*need, RELOAD_STEADY);
        if (type && type->contributor->reload_phase != RELOAD_STEADY) return true;
    }
    return false;
}

void handlers_drop_pointers(struct row row) {
    struct ledger *ledger = row_world(row)->ledger;
    WALK_EACH(ledger, struct scope, scope, row_entries(row, ON_ACTOR_SCOPES)) {
        const struct request *handler = scope->subject;
        if (scope->entry.kind == &attachment_kind && handler->keeps_pointers &&
            handler->origin->holder->reload_phase == RELOAD_STEADY && needs_reloaded_type(handler))
            entry_release(ledger, &scope->entry);
    }
}

/* A round of an actor's handlers. Those that come during it are told by their own arrival. */
struct round {
    uint64_t serial;
    const davit_event *event;
};

ALWAYS_INLINE void go_round(struct row row, enum request_sort sort, bool forwards,
                            const davit_event *event,
                            void (*visit)(struct request *handler, struct row row, void *round)) {
    requests_visit(row, sort, forwards, visit,
                   &(struct round){row_world(row)->runtime->serial, event});
}

static bool is_in_round(const struct request *handler, const struct round *round) {
    return handler->serial <= round->serial;
}

static void review_one(struct request *handler, struct row row, void *round) {
    (void)round;
    handler_settle(handler, row);
}

void handlers_review(struct row row) {
    release_attachments(row, row.page->table->class);
    go_round(row, HANDLERS, true, NULL, review_one);
}

static void greet_arriving(struct request *handler, struct row row, void *round) {
    if (is_in_round(handler, round) && handler->origin->holder->reload_phase == RELOAD_ARRIVING)
        manager_fault(row_world(row), greet(handler, row), handler->origin->holder);
}

void handlers_greet_arriving(struct row row) {
    go_round(row, HANDLERS, true, NULL, greet_arriving);
}

static void tell_added(struct request *handler, struct row row, void *round) {
    if (!is_in_round(handler, round) || !row_has(row, ROW_RECEIVER)) return;
    hear_raw(handler, row, row_world(row)->manager->receiver_added);
    handler_settle(handler, row);
}

void handlers_receiver_added(struct row row) {
    go_round(row, HANDLERS, true, NULL, tell_added);
}

static void tell_removed(struct request *handler, struct row row, void *round) {
    if (is_in_round(handler, round)) part(handler, row, row_world(row)->manager->receiver_removed);
}

void handlers_receiver_removed(struct row row) {
    go_round(row, HANDLERS, false, NULL, tell_removed);
    release_attachments(row, NULL); /* of handlers that are themselves ending */
}

static void tell_event(struct request *handler, struct row row, void *round) {
    if (is_in_round(handler, round) && row_has(row, ROW_RECEIVER))
        hear(handler, row, ((struct round *)round)->event);
}

void handlers_hear(struct row row, const davit_event *event) {
    go_round(row, HANDLERS_THAT_HEAR, true, event, tell_event);
}
