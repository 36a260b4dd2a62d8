#include "extension/plain_request.h"

#include "extension/column_request.h"
#include "world/actor/actor.h"

static uint64_t reference_key(const struct entry *entry, uint32_t n) {
    const struct request *shared = ((const struct request_reference *)entry)->request;
    return n < 2 ? plain_reference_key(n ? entry->scope : NULL, shared->type) : 0;
}

uint64_t shared_request_key(const struct entry *entry, uint32_t n) {
    const struct request *shared = ((const struct scope *)entry)->subject;
    return n ? 0 : shared_key_for(shared->origin, shared->type);
}

/* Most have no rival, and are for a type that has no callbacks. This gives what such a one has on
 * its column, and otherwise NULL. */
ALWAYS_INLINE const struct column_request *unopposed(const struct request *shared, struct row row) {
    const struct column_request *item =
        LIST_FIRST(struct column_request, &shared->columns, in_request);
    if (!item || !list_is_alone(&item->in_request)) return NULL;
    const struct column_requests *requests = item->column->requests;
    return !requests->best && list_is_empty(&requests->conditional) && !row_has_requests(row) &&
                   component_is_silent(item->column, row)
               ? item
               : NULL;
}

/* A callback may end the shared request, which empties its list. */
static davit_status settle(const struct request *shared, struct row row) {
    LIST_EACH(const struct column_request, item, &shared->columns, in_request) {
        item->column->requests->revision++;
        TRY(column_settle_row(item->column, row));
        if (shared->ended) break;
    }
    return DAVIT_OK;
}

/* What a change has made, it also takes away. */
ALWAYS_INLINE void end_if_idle(struct request *shared) {
    struct world *world = shared->table->world;
    uint32_t epoch = shared->scope->entry.epoch;
    if (UNLIKELY(epoch) && !shared->ended && request_is_idle(shared) && epoch == world_touch(world))
        entry_release(world->ledger, &shared->scope->entry);
}

/* Has the handle of a retained request find another of its references, and says if it has one. */
COLD static bool pass_on_handle(const struct plain_reference *plain) {
    struct map *retained = &row_world(plain->row)->runtime->retained_requests;
    struct plain_reference *other =
        plain_reference_find(NULL, plain->row, plain->reference.request->type);
    if (other)
        *map_place(retained, plain->handle.id) = other;
    else
        map_remove(retained, plain->handle.id);
    return other;
}

NO_INLINE static void settle_without(struct request *shared, struct row row) {
    /* Components can hold each other's requests, in a chain too long for the stack. */
    if (dispatch_is_too_deep(row_world(row)->ledger) && !row_has(row, ROW_DEAD)) {
        row_hold_back(row);
    } else {
        dispatch_enter(row_world(row)->ledger, "request", shared->scope->label);
        manager_fault(row_world(row), settle(shared, row), shared->origin->holder);
        dispatch_leave(row_world(row)->ledger);
    }
}

static void drop_reference(struct ledger *ledger, struct entry *entry) {
    struct plain_reference *plain = (struct plain_reference *)entry;
    struct request *shared = plain->reference.request;
    (void)ledger;
    list_remove(&plain->in_members);
    if (UNLIKELY(plain->is_retained) && pass_on_handle(plain)) return;
    const struct column_request *item = unopposed(shared, plain->row);
    if (!item || !component_remove_silently(item->column, plain->row))
        settle_without(shared, plain->row);
    end_if_idle(shared);
}

static davit_name reference_label(const struct entry *entry) {
    return ((const struct request_reference *)entry)->request->scope->label;
}

const struct entry_kind plain_reference_kind = {.name = "request reference",
                                                .flags = KIND_LINGERS,
                                                .undo = drop_reference,
                                                .label = reference_label};

ALWAYS_INLINE davit_status add_reference(struct scope *scope, struct request *shared,
                                         struct row row, struct plain_reference **added) {
    TRY(ACTOR_ENTRY_ADD(scope, &plain_reference_kind, row, ON_ACTOR_PLAIN_REQUESTS, added));
    (*added)->reference.request = shared;
    (*added)->row = row;
    if (!list_is_alone(&(*added)->reference.entry.in_subject))
        TRY(entry_index(row_world(row)->ledger, row_entries(row, ON_ACTOR_PLAIN_REQUESTS),
                        reference_key));
    list_append(&shared->members, &(*added)->in_members);
    return DAVIT_OK;
}

/* While it was idle, it was not kept up with the versions of its type. */
static bool is_up_to_date(const struct request *shared) {
    const struct symbol *type = shared->type;
    return !list_is_empty(&shared->columns) && !type->versions[!type->current];
}

NO_INLINE static davit_status put_into_effect(struct request *shared,
                                              const struct plain_reference *plain) {
    const struct row row = plain->row;
    struct ledger *ledger = row_world(row)->ledger;
    const uint64_t id = plain->reference.entry.id;
    dispatch_enter(ledger, "request for", shared->scope->label);
    davit_status status =
        is_up_to_date(shared) ? DAVIT_OK : column_request_add(shared, shared->table, false);
    if (!status) status = settle(shared, row);
    if (status && entry_find(ledger, id)) entry_abandon(ledger, entry_find(ledger, id), status);
    dispatch_leave(ledger);
    return status;
}

davit_status plain_request_make(struct scope *scope, struct request *shared, struct row row,
                                davit_request *handle) {
    const struct ledger *ledger = row_world(row)->ledger;
    struct plain_reference *plain;
    if (UNLIKELY(ledger->recording)) {
        LIST_EACH(const struct column_request, item, &shared->columns, in_request)
            column_note_use(item->column);
    }
    davit_status status = add_reference(scope, shared, row, &plain);
    if (UNLIKELY(status)) {
        end_if_idle(shared);
        return status;
    }
    const davit_request made = plain->handle = (davit_request){plain->reference.entry.id};
    plain->is_started = ledger->start.flags;
    const struct column_request *item = unopposed(shared, row);
    if (item && component_add_silently(item->column, row, &item->recipe))
        item->column->requests->revision++;
    else
        TRY(put_into_effect(shared, plain));
    if (handle) *handle = made;
    return DAVIT_OK;
}

struct plain_reference *plain_request_find(const struct world *world, davit_request handle) {
    struct entry *entry = entry_find(world->ledger, handle.id);
    struct plain_reference *plain = (struct plain_reference *)entry;
    if (entry)
        return entry->kind == &plain_reference_kind && plain->handle.id == handle.id ? plain : NULL;
    return map_get(&world->runtime->retained_requests, handle.id);
}

davit_status plain_request_retain(struct scope *scope, struct plain_reference *other,
                                  bool is_started) {
    struct world *world = row_world(other->row);
    struct plain_reference *plain;
    TRY(map_put(world->base, &world->runtime->retained_requests, other->handle.id, other));
    other->is_retained = true;
    TRY(add_reference(scope, other->reference.request, other->row, &plain));
    plain->handle = other->handle;
    plain->is_started = is_started;
    plain->is_retained = true;
    return DAVIT_OK;
}

void plain_requests_discard(struct request *shared) {
    struct world *world = shared->table->world;
    shared->had_members = !list_is_empty(&shared->members);
    while (!list_is_empty(&shared->members)) {
        struct plain_reference *plain =
            LIST_LAST(struct plain_reference, &shared->members, in_members);
        list_remove(&plain->in_members);
        if (plain->is_retained) map_remove(&world->runtime->retained_requests, plain->handle.id);
        entry_discard(world->ledger, &plain->reference.entry);
    }
}

void plain_requests_trim(const struct table *table) {
    WALK_EACH(table->world->ledger, struct scope, scope,
              table->match ? &table->match->shared : NULL) {
        if (request_is_idle(scope->subject)) entry_release(table->world->ledger, &scope->entry);
    }
}
