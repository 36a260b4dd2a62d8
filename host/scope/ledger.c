#include "scope/ledger.h"

#include <string.h>

enum { PAGE_SLOTS = 1 << ENTRY_PAGE_BITS, LATE_ENTRY_LIMIT = 10000 };
static const uint64_t generation_step = UINT64_C(1) << 32;

static const struct entry_kind root_kind = {.name = "host", .flags = KIND_SCOPE};

COLD static struct entry *take_new_slot(struct ledger *ledger) {
    if (ledger->slots == ledger->pages.count * PAGE_SLOTS) {
        if (VEC_RESERVE(ledger->base, &ledger->pages, ledger->pages.count + 1)) return NULL;
        unsigned char *page = mem_resize(ledger->base, NULL, (size_t)PAGE_SLOTS * ENTRY_SIZE);
        if (!page) return NULL;
        ledger->pages.items[ledger->pages.count++] = page;
    }
    uint32_t index = ledger->slots++;
    struct entry *entry = ledger_slot(ledger, index);
    entry->id = generation_step | index;
    return entry;
}

static struct entry *take_slot(struct ledger *ledger) {
    struct entry *entry = ledger->free;
    if (!entry) return take_new_slot(ledger);
    ledger->free = (struct entry *)entry->in_scope.next;
    return entry;
}

/* A slot whose generation is spent is never used again, so no handle can come back to life. */
static void free_slot(struct ledger *ledger, struct entry *entry) {
    entry->scope = NULL;
    if (UNLIKELY(entry->id >> 32 == UINT32_MAX || (entry->flags & ENTRY_QUEUED))) return;
    entry->in_scope.next = (struct link *)ledger->free;
    ledger->free = entry;
}

davit_status ledger_init(struct ledger *ledger, struct base *base, const davit_table *table,
                         struct origin *origin) {
    ledger->calls =
        (struct callback_table){.table = *table, .ledger = ledger, .recent = &ledger->nobody};
    ledger->calls.next = &ledger->calls;
    ledger->nobody = (struct scope){.entry.id = UINT64_MAX, .origin = origin};
    ledger->base = base;
    ledger->depth_limit = DEPTH_LIMIT;
    struct scope *root = (struct scope *)take_slot(ledger);
    if (!root) return DAVIT_NO_MEMORY;
    *root = (struct scope){.entry = {.kind = &root_kind, .id = root->entry.id, .scope = root},
                           .origin = origin};
    ledger->root = origin->home = root;
    return DAVIT_OK;
}

void ledger_free(struct ledger *ledger) {
    if (ledger->root) scope_empty(ledger, ledger->root);
    VEC_EACH(page, &ledger->pages) mem_free(ledger->base, *page);
    VEC_FREE(ledger->base, &ledger->pages);
    VEC_FREE(ledger->base, &ledger->journal);
    map_free_blocks(ledger->base, &ledger->places);
    VEC_FREE(ledger->base, &ledger->index_links);
    map_free(ledger->base, &ledger->bindings);
}

void entry_release_noted(struct ledger *ledger, const struct note *note) {
    struct entry *entry = entry_find(ledger, note->id);
    if (entry) entry_release(ledger, entry);
}

/* Counts an entry against the scope whose undoing set it off. */
COLD static davit_status admit_late(struct ledger *ledger, struct scope *scope,
                                    const struct entry_kind *kind) {
    while (scope->entry.flags & ENTRY_LATE) scope = scope->entry.scope;
    if (++scope->late_entries <= LATE_ENTRY_LIMIT) return DAVIT_OK;
    return fail(ledger->base, DAVIT_RECURSION, "undos keep adding a %s to their closing scope",
                kind->name);
}

static void release_unless_restated(struct ledger *ledger, const struct note *note) {
    struct entry *entry = entry_find(ledger, note->id);
    if (entry && !(entry->flags & ENTRY_RESTATED)) entry_release(ledger, entry);
}

static void release_unless_paused(struct ledger *ledger, const struct note *note) {
    if (ledger->recording) entry_release_noted(ledger, note);
}

/* Notes an entry that would not go with the scopes of the change that is adding it. */
static davit_status note_addition(struct ledger *ledger, const struct entry *entry) {
    struct note note = {.id = entry->id};
    for (struct scope_log *log = ledger->scope_logs; log && entry_as_scope(entry); log = log->next)
        TRY(VEC_PUSH(ledger->base, &log->ids, entry->id));
    if (entry_is_older(ledger, &entry->scope->entry) && !(entry->kind->flags & KIND_DERIVED))
        note.rollback = release_unless_restated;
    else if ((entry->kind->flags & KIND_LINGERS) &&
             entry_is_older(ledger, &entry->scope->origin->home->entry))
        note.rollback = release_unless_paused;
    return note.rollback ? VEC_PUSH(ledger->base, &ledger->journal, note) : DAVIT_OK;
}

davit_status entry_add_checked(struct ledger *ledger, struct scope *scope,
                               const struct entry_kind *kind, void *result) {
    bool is_late = scope->entry.flags & SCOPE_IS_UNDOING;
    if (UNLIKELY(is_late)) TRY(admit_late(ledger, scope, kind));
    struct entry *entry = take_slot(ledger);
    if (!entry) return DAVIT_NO_MEMORY;
    entry_begin(ledger, entry, scope, kind);
    if (UNLIKELY(is_late)) entry->flags |= ENTRY_LATE;
    if (UNLIKELY(ledger->recording || ledger->scope_logs) && note_addition(ledger, entry)) {
        entry_discard(ledger, entry);
        return DAVIT_NO_MEMORY;
    }
    WITNESS(ledger->base, acquires, entry);
    memcpy(result, &entry, sizeof(void *));
    return DAVIT_OK;
}

davit_status scope_open(struct ledger *ledger, struct scope *parent, const struct entry_kind *kind,
                        struct scope **child) {
    TRY(ENTRY_ADD(ledger, parent, kind, child));
    (*child)->origin = parent->origin;
    (*child)->actor = parent->actor;
    (*child)->specificity = parent->specificity;
    return DAVIT_OK;
}

ALWAYS_INLINE void leave_subject(struct ledger *ledger, struct entry *entry) {
    if (!entry->in_subject.next) return;
    walks_unlink(ledger, &entry->in_subject);
    if (UNLIKELY(entry->flags & ENTRY_INDEXED)) index_remove(ledger, entry);
}

void entry_leave_subject(struct ledger *ledger, struct entry *entry) {
    leave_subject(ledger, entry);
}

davit_status entry_index(struct ledger *ledger, const struct link *head, entry_key *key_of) {
    davit_status status = index_add(ledger, head, key_of);
    if (status) entry_discard(ledger, CONTAINER_OF(head->previous, struct entry, in_subject));
    return status;
}

davit_status entry_make_newest(struct ledger *ledger, struct entry *entry, struct link *head,
                               entry_key *key_of) {
    entry_leave_subject(ledger, entry);
    list_append(head, &entry->in_subject);
    davit_status status = index_add(ledger, head, key_of);
    if (status) entry_release(ledger, entry);
    return status;
}

struct entry *entry_unbind(struct ledger *ledger, struct entry *entry) {
    struct entry *binding = map_get(&ledger->bindings, entry->id);
    map_remove(&ledger->bindings, entry->id);
    entry->flags &= ~(uint32_t)ENTRY_BOUND;
    return binding;
}

ALWAYS_INLINE void unlink_entry(struct ledger *ledger, struct entry *entry) {
    if (UNLIKELY(entry->flags & ENTRY_BOUND)) entry_discard(ledger, entry_unbind(ledger, entry));
    leave_subject(ledger, entry);
    list_remove(&entry->in_scope);
    entry->flags |= ENTRY_CLOSING;
    entry->id += generation_step;
}

void entry_discard(struct ledger *ledger, struct entry *entry) {
    if (entry == &ledger->calls.recent->entry) ledger->calls.recent = &ledger->nobody;
    unlink_entry(ledger, entry);
    free_slot(ledger, entry);
}

ALWAYS_INLINE void undo_entry(struct ledger *ledger, struct entry *entry) {
    unlink_entry(ledger, entry);
    if (entry->kind->undo) entry->kind->undo(ledger, entry);
    free_slot(ledger, entry);
}

/* A loop, so that scopes may nest to any depth. An undo may close the scope being worked on, by
 * closing one above it; then the ids differ, and the walk starts again from what is left. */
static void close_scope(struct ledger *ledger, struct scope *top) {
    uint64_t top_id = top->entry.id;
    struct scope *at = top;
    while (top->entry.id == top_id) {
        struct entry *newest = LIST_LAST(struct entry, &at->entries, in_scope);
        uint64_t id = at->entry.id;
        if (UNLIKELY(at->entry.flags & ENTRY_PINNED)) {
            struct entry *pinned = &at->entry;
            at = pinned->scope;
            pinned->flags |= ENTRY_HELD;
            entry_leave_subject(ledger, pinned);
            entry_move(pinned, ledger->root);
            pinned->id += generation_step;
            if (pinned == &top->entry) return;
            continue;
        }
        if (!(at->entry.flags & ENTRY_CLOSING)) {
            at->entry.flags |= ENTRY_CLOSING;
            leave_subject(ledger, &at->entry);
            if (at->entry.kind->closing) at->entry.kind->closing(ledger, &at->entry);
        } else if (!newest) {
            struct entry *emptied = &at->entry;
            at = emptied->scope;
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a live entry has a scope. */
            id = at->entry.id;
            ledger->calls.recent = &ledger->nobody;
            undo_entry(ledger, emptied);
        } else if (newest->kind->flags & KIND_SCOPE) {
            at = (struct scope *)newest;
            continue;
        } else {
            undo_entry(ledger, newest);
        }
        if (at->entry.id != id) at = top;
    }
}

void entry_release(struct ledger *ledger, struct entry *entry) {
    if (entry->flags & ENTRY_CLOSING) return;
    struct scope *scope = entry_as_scope(entry);
    dispatch_enter(ledger, entry->kind->name, scope ? scope->label : (davit_name){0});
    if (scope)
        close_scope(ledger, scope);
    else
        undo_entry(ledger, entry);
    dispatch_leave(ledger);
}

void entry_abandon(struct ledger *ledger, struct entry *entry, davit_status status) {
    struct fault fault = {0};
    fault_keep(&fault, ledger->base, status);
    entry_release(ledger, entry);
    fault_raise(&fault, ledger->base);
}

void scope_empty(struct ledger *ledger, struct scope *scope) {
    uint64_t id = scope->entry.id;
    dispatch_enter(ledger, scope->entry.kind->name, scope->label);
    uint32_t outer = scope->entry.flags & (ENTRY_EMPTYING | ENTRY_CLOSING);
    scope->entry.flags |= ENTRY_EMPTYING;
    while (scope->entry.id == id && !list_is_empty(&scope->entries)) {
        struct entry *newest = LIST_LAST(struct entry, &scope->entries, in_scope);
        if (newest->kind->flags & KIND_SCOPE)
            close_scope(ledger, (struct scope *)newest);
        else
            undo_entry(ledger, newest);
    }
    if (scope->entry.id == id && !outer) {
        scope->entry.flags &= ~(uint32_t)ENTRY_EMPTYING;
        scope->late_entries = 0;
    }
    dispatch_leave(ledger);
}

void held_add(struct ledger *ledger, struct held *held, struct entry *entry) {
    bool is_queued = entry->flags & ENTRY_QUEUED;
    entry->flags |= ENTRY_HELD | ENTRY_QUEUED;
    if (is_queued) return;
    entry->next_held = 0;
    *(held->first ? &ledger_slot(ledger, held->last)->next_held : &held->first) =
        (uint32_t)entry->id;
    held->last = (uint32_t)entry->id;
}

void held_release_oldest(struct ledger *ledger, struct held *held) {
    struct entry *entry = ledger_slot(ledger, held->first);
    held->first = entry->next_held;
    entry->epoch = 0;
    entry->flags &= ~(uint32_t)ENTRY_QUEUED;
    if (!entry->scope)
        free_slot(ledger, entry);
    else if (entry->flags & ENTRY_HELD)
        entry_release(ledger, entry);
}

void entry_move(struct entry *entry, struct scope *to) {
    list_remove(&entry->in_scope);
    list_append(&to->entries, &entry->in_scope);
    entry->scope = to;
}

void entry_move_first(struct entry *entry, struct scope *to) {
    entry_move(entry, to);
    if (to->entries.next == &entry->in_scope) return;
    list_remove(&entry->in_scope);
    list_insert_before(to->entries.next, &entry->in_scope);
}

static void move_entries(struct scope *from, struct scope *to) {
    while (!list_is_empty(&from->entries))
        entry_move(LIST_FIRST(struct entry, &from->entries, in_scope), to);
}

static void take_place(struct scope *scope, struct scope *of) {
    list_insert_before(&of->entry.in_scope, &scope->entry.in_scope);
    list_remove(&of->entry.in_scope);
    scope->entry.scope = of->entry.scope;
    scope->origin = of->origin;
    scope->entry.flags =
        (scope->entry.flags & ~(uint32_t)ENTRY_LOST) | (of->entry.flags & ENTRY_LOST);
    move_entries(of, scope);
}

void scope_exchange(struct scope *a, struct scope *b) {
    struct scope aside = {0};
    take_place(&aside, a);
    take_place(a, b);
    take_place(b, &aside);
}

struct entry *scope_next(const struct scope *top, const struct entry *at, uint32_t *depth) {
    const struct scope *scope = entry_as_scope(at);
    if (scope && !list_is_empty(&scope->entries)) {
        if (depth) ++*depth;
        return LIST_FIRST(struct entry, &scope->entries, in_scope);
    }
    for (; at != &top->entry; at = &at->scope->entry) {
        if (at->in_scope.next != &at->scope->entries)
            return CONTAINER_OF(at->in_scope.next, struct entry, in_scope);
        if (depth) --*depth;
    }
    return NULL;
}

uint64_t scope_count(const struct scope *top) {
    uint64_t count = 0;
    ENTRIES_EACH(at, top) count += entry_weight(at);
    return count;
}
