#include "extension/plain_request.h"

#include "extension/column_request.h"
#include "world/actor/actor.h"

static uint64_t reference_key(const struct entry *entry, uint32_t n) {
    const struct request *shared = ((const struct reference *)entry)->request;
    return n < 2 ? plain_reference_key(n ? entry->scope : NULL, shared->type) : 0;
}

uint64_t shared_request_key(const struct entry *entry, uint32_t n) {
    const struct request *shared = ((const struct scope *)entry)->subject;
    return n ? 0 : shared_key_for(shared->origin, shared->type);
}

/* A callback may end the shared request, which empties its list. */
ALWAYS_INLINE davit_status settle(const struct request *shared, struct row row) {
    LIST_EACH(const struct column_request, item, &shared->columns, in_request) {
        item->column->requests->revision++;
        TRY(column_settle_row(item->column, row));
        if (shared->ended) break;
    }
    return DAVIT_OK;
}

/* What a change has made, it also takes away. */
static void end_if_idle(struct request *shared) {
    struct world *world = shared->table->world;
    uint32_t epoch = shared->scope->entry.epoch;
    if (UNLIKELY(epoch) && !shared->ended && request_is_idle(shared) && epoch == world_touch(world))
        entry_release(world->ledger, &shared->scope->entry);
}

/* Says whether the request has another reference. */
static bool leave_members(struct plain_reference *plain) {
    list_remove(&plain->in_members);
    if (!UNLIKELY(plain->is_retained)) return false;
    struct map *retained = &row_world(plain->row)->manager->retained;
    struct plain_reference *other =
        plain_reference_find(NULL, plain->row, plain->reference.request->type);
    if (other)
        *map_place(retained, plain->handle.id) = other;
    else
        map_remove(retained, plain->handle.id);
    return other;
}

static void drop_reference(struct ledger *ledger, struct entry *entry) {
    struct plain_reference *plain = (struct plain_reference *)entry;
    struct request *shared = plain->reference.request;
    if (leave_members(plain)) return;
    /* Components can hold each other's requests, in a chain too long for the stack. */
    if (dispatch_is_too_deep(ledger) && !row_has(plain->row, ROW_DEAD)) {
        row_hold_back(plain->row);
        return;
    }
    davit_status status = settle(shared, plain->row);
    if (UNLIKELY(status)) manager_fault(row_world(plain->row), status, shared->origin->holder);
    end_if_idle(shared);
}

static davit_name reference_label(const struct entry *entry) {
    return ((const struct reference *)entry)->request->scope->label;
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

COLD static davit_status take_back(struct ledger *ledger, uint64_t id, davit_status status) {
    struct fault fault = {0};
    fault_keep(&fault, ledger->base, status);
    entry_release_noted(ledger, &(struct note){.id = id});
    return fault_raise(&fault, ledger->base);
}

davit_status plain_request_make(struct scope *scope, struct request *shared, struct row row,
                                davit_request *handle) {
    struct ledger *ledger = row_world(row)->ledger;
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
    dispatch_enter(ledger, "request for", shared->scope->label);
    if (UNLIKELY(!is_up_to_date(shared))) status = column_request_add(shared, shared->table, false);
    if (!status) status = settle(shared, row);
    if (UNLIKELY(status)) take_back(ledger, made.id, status);
    dispatch_leave(ledger);
    if (handle && !status) *handle = made;
    return status;
}

struct plain_reference *plain_request_find(const struct world *world, davit_request handle) {
    struct entry *entry = entry_find(world->ledger, handle.id);
    struct plain_reference *plain = (struct plain_reference *)entry;
    if (entry)
        return entry->kind == &plain_reference_kind && plain->handle.id == handle.id ? plain : NULL;
    return map_get(&world->manager->retained, handle.id);
}

davit_status plain_request_retain(struct scope *scope, struct plain_reference *other) {
    struct world *world = row_world(other->row);
    struct plain_reference *plain;
    TRY(map_put(world->base, &world->manager->retained, other->handle.id, other));
    other->is_retained = true;
    TRY(add_reference(scope, other->reference.request, other->row, &plain));
    plain->handle = other->handle;
    plain->is_started = other->is_started;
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
        if (plain->is_retained) map_remove(&world->manager->retained, plain->handle.id);
        entry_discard(world->ledger, &plain->reference.entry);
    }
}

void plain_requests_trim(const struct table *table) {
    WALK_EACH(table->world->ledger, struct scope, scope,
              table->match ? &table->match->shared : NULL) {
        if (request_is_idle(scope->subject)) entry_release(table->world->ledger, &scope->entry);
    }
}
