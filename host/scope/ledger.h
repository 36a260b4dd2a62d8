/* Adding entries to scopes, finding them, and undoing them. */
#ifndef DAVIT_SCOPE_LEDGER_H
#define DAVIT_SCOPE_LEDGER_H

#include "scope/dispatch.h"
#include "scope/index.h"

davit_status ledger_init(struct ledger *ledger, struct base *base, const davit_table *table,
                         struct origin *origin);
/* Closes the root first. */
void ledger_free(struct ledger *ledger);

/* Adds a zeroed T to a scope, and gives its address in `*result`. */
#define ENTRY_ADD(ledger, scope, kind, result) entry_add(ledger, scope, kind, ENTRY_OUT(result))
/* Passes the address of a pointer to a T on, and does not compile if a T would not fit in a slot.
 */
#define ENTRY_OUT(result)                                                                          \
    ((void)sizeof(char[sizeof(**(result)) <= ENTRY_SIZE ? 1 : -1]), (void *)(result))
/* For the entries that have to be counted, noted or told of, or that need a new slot. */
davit_status entry_add_checked(struct ledger *ledger, struct scope *scope,
                               const struct entry_kind *kind, void *result);

enum { SCOPE_IS_UNDOING = ENTRY_CLOSING | ENTRY_EMPTYING | ENTRY_LATE };

ALWAYS_INLINE void entry_begin(const struct ledger *ledger, struct entry *entry,
                               struct scope *scope, const struct entry_kind *kind) {
    *entry = (struct entry){.kind = kind,
                            .id = entry->id,
                            .scope = scope,
                            .epoch = ledger->recording,
                            .flags = ledger->start.flags};
    memset(entry + 1, 0, ENTRY_SIZE - sizeof *entry);
    list_append(&scope->entries, &entry->in_scope);
}

ALWAYS_INLINE davit_status entry_add(struct ledger *ledger, struct scope *scope,
                                     const struct entry_kind *kind, void *result) {
    struct entry *entry = ledger->free;
    bool is_noted = ledger->recording &&
                    (scope->entry.epoch != ledger->recording ||
                     (scope->entry.flags & ENTRY_RESTATED) || (kind->flags & KIND_LINGERS));
    if (UNLIKELY(!entry || (scope->entry.flags & SCOPE_IS_UNDOING) || is_noted ||
                 ledger->scope_logs || ledger->base->witness))
        return entry_add_checked(ledger, scope, kind, result);
    ledger->free = (struct entry *)entry->in_scope.next;
    entry_begin(ledger, entry, scope, kind);
    memcpy(result, &entry, sizeof(void *));
    return DAVIT_OK;
}

/* Undoes it now, whatever locks or changes there are. Closing a closing scope does nothing. */
void entry_release(struct ledger *ledger, struct entry *entry);
/* The same for one whose call has failed with `status`. That error outlasts the undo. */
void entry_abandon(struct ledger *ledger, struct entry *entry, davit_status status);
/* A note's `commit` or `rollback` that releases the entry in its `id`, if that is still there. */
void entry_release_noted(struct ledger *ledger, const struct note *note);
/* Puts off a release. Neither needs memory. */
void held_add(struct ledger *ledger, struct held *held, struct entry *entry);
void held_release_oldest(struct ledger *ledger, struct held *held);

/* Whether its holder has let go of it, and the release waits. */
static inline bool entry_is_released(const struct entry *entry) {
    return entry->flags & (ENTRY_HELD | ENTRY_NOTED);
}

/* Whether a caller may release it. Play may release what a paused change has, since that may yet
 * fail. */
static inline bool entry_can_be_released(const struct ledger *ledger, const struct entry *entry) {
    return !(entry->flags & ENTRY_HELD) && !(ledger->recording && (entry->flags & ENTRY_NOTED));
}

/* For what a scope says only once, and now says again: a release that waits is called off. If it
 * is play that says so, the entry no longer belongs to the change that made it. */
static inline void entry_keep(const struct ledger *ledger, struct entry *entry,
                              davit_entry *handle) {
    entry->flags &= ~(uint32_t)(ENTRY_HELD | ENTRY_NOTED);
    if (!ledger->recording) entry->flags |= ENTRY_RESTATED;
    if (handle) handle->id = entry->id;
}

/* Takes back an entry that was never set up: its undo does not run. */
void entry_discard(struct ledger *ledger, struct entry *entry);
/* Makes it the newest entry of another scope. */
void entry_move(struct entry *entry, struct scope *to);
/* The same, as the oldest. */
void entry_move_first(struct entry *entry, struct scope *to);
/* Ends its ENTRY_BOUND, and gives the binding. */
struct entry *entry_unbind(struct ledger *ledger, struct entry *entry);
/* As index_add(), and discards the entry if that fails. */
davit_status entry_index(struct ledger *ledger, const struct link *head, entry_key *key_of);
/* Moves it to the end of its subject's list. If that fails, it is released. */
davit_status entry_make_newest(struct ledger *ledger, struct entry *entry, struct link *head,
                               entry_key *key_of);
/* Takes it out of its subject's list. */
void entry_leave_subject(struct ledger *ledger, struct entry *entry);

static inline struct entry *ledger_slot(const struct ledger *ledger, uint32_t index) {
    size_t offset = (size_t)(index & ((1U << ENTRY_PAGE_BITS) - 1)) * ENTRY_SIZE;
    return (struct entry *)(void *)(ledger->pages.items[index >> ENTRY_PAGE_BITS] + offset);
}

static inline struct entry *entry_find(const struct ledger *ledger, uint64_t id) {
    if ((uint32_t)id >= ledger->slots) return NULL;
    struct entry *entry = ledger_slot(ledger, (uint32_t)id);
    return entry->id == id && entry->scope ? entry : NULL;
}

/* Whether a hook is being recorded, and the entry was there before the change. */
static inline bool entry_is_older(const struct ledger *ledger, const struct entry *entry) {
    return UNLIKELY(ledger->recording) &&
           (entry->epoch != ledger->recording || (entry->flags & ENTRY_RESTATED));
}

static inline struct scope *entry_as_scope(const struct entry *entry) {
    return entry && (entry->kind->flags & KIND_SCOPE) ? (struct scope *)entry : NULL;
}

/* What it is about, for listings; or none. */
static inline davit_name entry_label(const struct entry *entry) {
    if (entry->kind->label) return entry->kind->label(entry);
    return entry_as_scope(entry) ? entry_as_scope(entry)->label : (davit_name){0};
}

/* What it adds to the ledger's count. */
static inline uint64_t entry_weight(const struct entry *entry) {
    if (entry->kind->flags & KIND_WEIGHTLESS) return 0;
    return entry->kind->weight ? entry->kind->weight(entry) : 1;
}

/* Hands an entry to a caller who may not want it. */
static inline void entry_give(const struct entry *entry, davit_entry *handle) {
    if (handle) handle->id = entry->id;
}

/* Opens a child that shares its parent's origin, actor and specificity. */
davit_status scope_open(struct ledger *ledger, struct scope *parent, const struct entry_kind *kind,
                        struct scope **child);

static inline davit_scope scope_handle(const struct ledger *ledger, const struct scope *scope) {
    return (davit_scope){&ledger->calls.table, scope->entry.id};
}

/* Each takes the other's place, origin and entries, and keeps its handle. Neither holds the other.
 */
void scope_exchange(struct scope *a, struct scope *b);

/* Undoes all that a scope holds, and leaves it open. */
void scope_empty(struct ledger *ledger, struct scope *scope);

/* Visits what is below `top` in tree order: start with `at` as &top->entry. `depth`, if given, is
 * kept up to date. NULL at the end. */
struct entry *scope_next(const struct scope *top, const struct entry *at, uint32_t *depth);
#define ENTRIES_EACH(at, top)                                                                      \
    for (const struct entry *at = &(top)->entry; ((at) = scope_next(top, at, NULL)) != NULL;)

/* How many things `top` holds, at any depth. */
uint64_t scope_count(const struct scope *top);

/* WALK_EACH(ledger, T, item, head) { ... } for entries of type T. Leave it by `continue` only. */
#define WALK_EACH(ledger, T, item, head)                                                           \
    for (struct entry_walk item##_walk,                                                            \
         *item##_once = entry_walk_begin(ledger, &item##_walk, head);                              \
         item##_once; item##_once = NULL, (ledger)->walks = item##_walk.outer)                     \
        for (T * item; ((item) = (T *)entry_walk_next(&item##_walk)) != NULL;)

static inline struct entry_walk *entry_walk_begin(struct ledger *ledger, struct entry_walk *walk,
                                                  const struct link *head) {
    *walk = search_list(head).rest;
    walk->outer = ledger->walks;
    return ledger->walks = walk;
}

static inline struct entry *entry_walk_next(struct entry_walk *walk) {
    struct link *at = walk->next;
    if (!at) return NULL;
    walk->next = at == walk->last ? NULL : at->next;
    return CONTAINER_OF(at, struct entry, in_subject);
}

#endif
