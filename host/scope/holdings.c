#include "scope/holdings.h"

#include "base/names.h"
#include "scope/dispatch.h"

const struct entry_kind child_scope_kind = {.name = "scope", .flags = KIND_SCOPE};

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
    (void)ledger;
    const struct undo *undo = (struct undo *)entry;
    undo->run(undo->data);
}

static davit_name undo_label(const struct entry *entry) {
    return ((const struct undo *)entry)->label;
}

static const struct entry_kind undo_kind = {.name = "undo", .undo = run_undo, .label = undo_label};

davit_status undo_add(struct ledger *ledger, struct scope *scope, const char *label,
                      void (*undo)(void *), void *data, davit_entry *handle) {
    davit_name name = {0};
    if (label && *label) TRY(name_intern(ledger->base, label, &name));
    struct undo *added;
    TRY(ENTRY_ADD(ledger, scope, &undo_kind, &added));
    added->run = undo;
    added->data = data;
    added->label = name;
    entry_give(&added->entry, handle);
    return DAVIT_OK;
}

struct allocation {
    struct entry entry;
    void *memory;
};

static void free_allocation(struct ledger *ledger, struct entry *entry) {
    dispatch_retire(ledger, ((struct allocation *)entry)->memory);
}

static const struct entry_kind allocation_kind = {.name = "memory", .undo = free_allocation};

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

/* A binding is two halves, one beside the entry and one in the other scope. Either takes both. */
struct half {
    struct entry entry;
    uint64_t other_half, bound;
};

static void undo_half(struct ledger *ledger, struct entry *entry) {
    const struct half *half = (struct half *)entry;
    struct entry *other = entry_find(ledger, half->other_half);
    if (other) entry_discard(ledger, other);
    struct entry *bound = entry_find(ledger, half->bound);
    if (bound) entry_release(ledger, bound);
}

static const struct entry_kind half_kind = {
    .name = "binding", .flags = KIND_WEIGHTLESS, .undo = undo_half};

davit_status entry_bind(struct ledger *ledger, struct entry *entry, struct scope *other) {
    struct scope *inside = entry_as_scope(entry);
    struct half *near;
    struct half *far;
    TRY(ENTRY_ADD(ledger, inside ? inside : entry->scope, &half_kind, &near));
    davit_status status = ENTRY_ADD(ledger, other, &half_kind, &far);
    if (status) {
        entry_discard(ledger, &near->entry);
        return status;
    }
    near->other_half = far->entry.id;
    far->other_half = near->entry.id;
    far->bound = entry->id;
    return DAVIT_OK;
}
