#include "scope/holdings.h"

#include "base/names.h"
#include "scope/billing.h"
#include "scope/start.h"

const struct entry_kind child_scope_kind = {
    .name = "scope", .flags = KIND_SCOPE | KIND_PORTABLE, .undo = scope_note_closed};

davit_status child_scope_open(struct ledger *ledger, struct scope *parent, const char *label,
                              struct scope **child) {
    davit_name name = {0};
    if (label && *label) TRY(name_intern(ledger->base, label, &name));
    TRY(scope_open(ledger, parent, &child_scope_kind, child));
    (*child)->label = name;
    return DAVIT_OK;
}

struct undo {
    struct entry entry;
    void (*run)(void *data);
    void *data;
    davit_name label;
};

static void run_undo(struct ledger *ledger, struct entry *entry) {
    const struct undo *undo = (struct undo *)entry;
    struct bill bill =
        bill_open(ledger->base, entry->scope->origin, entry->kind->name, undo->label);
    WITNESS_RUN(ledger->base, undo->run);
    undo->run(undo->data);
    bill_close(ledger->base, bill);
}

static davit_name undo_label(const struct entry *entry) {
    return ((const struct undo *)entry)->label;
}

static const struct entry_kind undo_kind = {
    .name = "undo", .flags = KIND_PORTABLE, .undo = run_undo, .label = undo_label};

davit_status undo_add(struct ledger *ledger, struct scope *scope, const char *label,
                      void (*undo)(void *), void *data, davit_entry *handle) {
    davit_name name = {0};
    if (label && *label) TRY(name_intern(ledger->base, label, &name));
    TRY(dispatch_check(ledger));
    struct undo *added;
    TRY(ENTRY_ADD(ledger, scope, &undo_kind, &added));
    added->run = undo;
    added->data = data;
    added->label = name;
    entry_give(&added->entry, handle);
    return DAVIT_OK;
}

/* One that adds itself again is refused again, so such a chain has to be cut somewhere. */
davit_status undo_run_now(struct ledger *ledger, davit_status status, void (*undo)(void *),
                          void *data) {
    if (!ledger->drops_undos && ledger->refused_undos == DEPTH_LIMIT) {
        ledger->drops_undos = true;
        base_log(ledger->base, DAVIT_LOG_ERROR, DAVIT_RECURSION, NULL,
                 "undos that were refused keep adding more, %d deep; the rest do not run",
                 DEPTH_LIMIT);
    }
    if (ledger->drops_undos) return status;
    struct fault fault = {0};
    fault_keep(&fault, ledger->base, status);
    ledger->refused_undos++;
    dispatch_enter(ledger, undo_kind.name, (davit_name){0});
    undo(data);
    if (--ledger->refused_undos == 0) ledger->drops_undos = false;
    dispatch_leave(ledger);
    return fault_raise(&fault, ledger->base);
}

struct allocation {
    struct entry entry;
    void *memory;
};

static void free_allocation(struct ledger *ledger, struct entry *entry) {
    dispatch_retire(ledger, ((struct allocation *)entry)->memory);
}

static const struct entry_kind allocation_kind = {
    .name = "memory", .flags = KIND_PORTABLE, .undo = free_allocation};

void *scoped_alloc(struct ledger *ledger, struct scope *scope, size_t size, davit_entry *handle) {
    void *memory = mem_alloc(ledger->base, size);
    struct allocation *added;
    if (!memory || ENTRY_ADD(ledger, scope, &allocation_kind, &added)) {
        mem_free(ledger->base, memory);
        return NULL;
    }
    added->memory = memory;
    entry_give(&added->entry, handle);
    return memory;
}

void *scoped_memory(const struct entry *entry) {
    return entry->kind == &allocation_kind ? ((const struct allocation *)entry)->memory : NULL;
}

/* Stands in the other scope, and is discarded when the entry that it binds goes first. */
struct binding {
    struct entry entry;
    struct entry *bound;
};

static void undo_binding(struct ledger *ledger, struct entry *entry) {
    struct entry *bound = ((struct binding *)entry)->bound;
    entry_unbind(ledger, bound);
    entry_release(ledger, bound);
}

static const struct entry_kind binding_kind = {
    .name = "binding", .flags = KIND_WEIGHTLESS | KIND_PORTABLE, .undo = undo_binding};

davit_status entry_bind(struct ledger *ledger, struct entry *entry, struct scope *other) {
    struct binding *binding;
    TRY(ENTRY_ADD(ledger, other, &binding_kind, &binding));
    binding->bound = entry;
    davit_status status = map_put(ledger->base, &ledger->bindings, entry->id, binding);
    if (status)
        entry_discard(ledger, &binding->entry);
    else
        entry->flags |= ENTRY_BOUND;
    return status;
}
