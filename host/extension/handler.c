#include "extension/handler.h"

#include "base/names.h"
#include "extension/table_match.h"
#include "world/actor/actor.h"
#include "world/component/lifecycle.h"

static void detach(struct ledger *ledger, struct entry *entry) {
    const struct scope *attachment = (struct scope *)entry;
    const struct request *handler = attachment->subject;
    if (handler->detach && (entry->flags & ENTRY_USED))
        handler->detach(scope_handle(ledger, attachment), attachment->actor, handler->user);
}

const struct entry_kind attachment_kind = {
    .name = "attachment", .flags = KIND_SCOPE | KIND_DERIVED, .closing = detach};

struct scope *attachment_find(const struct request *handler, struct row row) {
    LIST_EACH(struct scope, scope, row_entries(row, ON_ACTOR_SCOPES), entry.in_subject) {
        if (scope->subject == handler) return scope;
    }
    return NULL;
}

const struct symbol *handler_missing_type(const struct request *handler, struct row row) {
    VEC_EACH(need, &handler->needs) {
        const struct type *type =
            (struct type *)symbol_view(*need, handler->origin->holder->reload_phase);
        const struct column *column = type ? table_column(row.page->table, type) : NULL;
        if (!column_bytes(column, row) || component_is_ending(column, row) ||
            !component_is_constructed(column, row))
            return *need;
    }
    return NULL;
}

static davit_status attach(struct request *handler, struct row row) {
    struct ledger *ledger = row_world(row)->ledger;
    struct scope *attachment;
    TRY(ACTOR_ENTRY_ADD(handler->scope, &attachment_kind, row, ON_ACTOR_SCOPES, &attachment));
    attachment->origin = handler->origin;
    attachment->actor = row_actor(row);
    attachment->subject = handler;
    attachment->specificity = handler->specificity;
    attachment->entry.flags |= ENTRY_USED;
    handler->scope->entry.flags |= ENTRY_USED;
    if (!handler->attach) return DAVIT_OK;

    uint64_t id = attachment->entry.id;
    ledger->base->error[0] = '\0';
    davit_status status =
        handler->attach(scope_handle(ledger, attachment), attachment->actor, handler->user);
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
    return fault_raise(&fault, ledger->base);
}

static bool is_hidden(const struct request *handler, struct row row) {
    return table_is_hidden_from(row.page->table, handler->origin->holder->reload_phase);
}

static davit_status settle(struct request *handler, struct row row) {
    if (handler->ended) return DAVIT_OK;
    bool is_due = row_has(row, ROW_RECEIVER) &&
                  (!handler->when.count || !request_missing_fact(handler, row)) &&
                  (!handler->needs.count || !handler_missing_type(handler, row));
    struct scope *attachment = attachment_find(handler, row);
    if (attachment && !is_due) entry_release(row_world(row)->ledger, &attachment->entry);
    if (attachment || !is_due || row_has(row, ROW_DEAD) || is_hidden(handler, row)) return DAVIT_OK;
    /* In a reload, the old version does not take up what the new one spawns or makes ready. */
    bool is_superseded = handler->origin->holder->reload_phase == RELOAD_LEAVING &&
                         row_world(row)->ledger->recording;
    if (!is_superseded) return attach(handler, row);
    row_world(row)->manager->has_skipped = true;
    return DAVIT_OK;
}

static void hear(struct request *handler, struct row row, const davit_event *event) {
    const struct scope *attachment = attachment_find(handler, row);
    if (!attachment && is_hidden(handler, row)) return;
    handler->scope->entry.flags |= ENTRY_USED;
    handler->event(scope_handle(row_world(row)->ledger, attachment ? attachment : handler->scope),
                   event, handler->user);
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

/* Actors that become receivers meanwhile are told by their own spawn, so each page is taken as it
 * was before its first callback, and pages and tables that come later are left out. */
static davit_status visit_receivers(struct request *handler,
                                    davit_status (*visit)(struct request *handler,
                                                          struct row row)) {
    if (!handler->class) return visit(handler, handler->row);
    const struct class_node *node = node_find(handler->origin->world->manager, handler->class);
    for (uint32_t t = 0, tables = node->tables.count; t < tables; t++) {
        const struct table *table = node->tables.items[t];
        for (uint32_t p = 0, pages = table->pages.count; p < pages; p++) {
            struct page *page = table->pages.items[p];
            if (!page) continue;
            const struct mask rows = page->used;
            ROWS_EACH(index, &rows) TRY(visit(handler, (struct row){page, index}));
        }
    }
    return DAVIT_OK;
}

davit_status handler_apply(struct request *handler) {
    struct manager *manager = handler->origin->world->manager;
    handler->is_counted = true;
    VEC_EACH(need, &handler->needs) needed_count(manager, *need, 1);
    if (handler->class) {
        VEC_EACH(table, &node_find(manager, handler->class)->tables)
            TRY(table_match_add_handler(*table, handler));
    }
    return visit_receivers(handler, greet);
}

void handler_withdraw(struct request *handler) {
    struct manager *manager = handler->origin->world->manager;
    if (!handler->is_counted) return;
    VEC_EACH(need, &handler->needs) needed_count(manager, *need, -1);
    if (handler->class) {
        VEC_EACH(table, &node_find(manager, handler->class)->tables) {
            VEC_DROP(&(*table)->match->handlers, handler);
            table_match_update(*table);
        }
    }
    /* Otherwise closing its scope does all that there is to do. */
    if (handler->event) (void)visit_receivers(handler, bid_farewell);
}

struct request *handler_next(struct row row, const struct request *after) {
    LIST_EACH(struct scope, scope,
              after && after->class ? NULL : row_entries(row, ON_ACTOR_REQUESTS),
              entry.in_subject) {
        struct request *own = scope->subject;
        if (own->is_handler && (!after || own->serial > after->serial)) return own;
    }
    const struct table_match *match = row.page->table->match;
    uint32_t place = after ? table_match_place(match, after) : 0;
    if (place < match->handlers.count && match->handlers.items[place] == after) place++;
    return place < match->handlers.count ? match->handlers.items[place] : NULL;
}

struct request *handler_previous(struct row row, const struct request *before) {
    const struct table_match *match = row.page->table->match;
    uint32_t place = before ? table_match_place(match, before) : match->handlers.count;
    if (place) return match->handlers.items[place - 1];
    struct request *found = NULL;
    LIST_EACH(struct scope, scope, row_entries(row, ON_ACTOR_REQUESTS), entry.in_subject) {
        struct request *own = scope->subject;
        if (own->is_handler && (!before || handler_runs_before(own, before))) found = own;
    }
    return found;
}

static void settle_or_fault(struct request *handler, struct row row) {
    manager_fault(row_world(row), settle(handler, row), handler->origin->holder);
}

void handlers_settle(struct row row, bool forwards) {
    for (struct request *at = NULL;
         (at = forwards ? handler_next(row, at) : handler_previous(row, at)) != NULL;) {
        if (at->when.count || at->needs.count) settle_or_fault(at, row);
    }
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

void handlers_review(struct row row) {
    release_attachments(row, row.page->table->class);
    for (struct request *at = NULL; (at = handler_next(row, at)) != NULL;) settle_or_fault(at, row);
}

void handlers_greet_arriving(struct row row) {
    uint64_t serial = row_world(row)->runtime->serial;
    for (struct request *at = NULL; (at = handler_next(row, at)) != NULL;) {
        if (at->serial <= serial && at->origin->holder->reload_phase == RELOAD_ARRIVING)
            manager_fault(row_world(row), greet(at, row), at->origin->holder);
    }
}

void handlers_receiver_added(struct row row) {
    struct world *world = row_world(row);
    uint64_t serial = world->runtime->serial;
    for (struct request *at = NULL;
         row_has(row, ROW_RECEIVER) && (at = handler_next(row, at)) != NULL;) {
        if (at->serial > serial) continue;
        hear_raw(at, row, world->manager->receiver_added);
        settle_or_fault(at, row);
    }
}

void handlers_receiver_removed(struct row row) {
    struct world *world = row_world(row);
    uint64_t serial = world->runtime->serial;
    for (struct request *at = NULL; (at = handler_previous(row, at)) != NULL;) {
        if (at->serial <= serial) part(at, row, world->manager->receiver_removed);
    }
    release_attachments(row, NULL); /* of handlers that are themselves ending */
}

void handlers_hear(struct row row, const davit_event *event) {
    uint64_t serial = row_world(row)->runtime->serial;
    for (struct request *at = NULL;
         row_has(row, ROW_RECEIVER) && (at = handler_next(row, at)) != NULL;) {
        if (at->event && at->serial <= serial) hear(at, row, event);
    }
}
