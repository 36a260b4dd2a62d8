/* The ledger: every acquisition is an entry in a scope, and a scope is an entry in its parent.
 *
 * An entry is a struct of at most ENTRY_SIZE bytes that starts with `struct entry`. Its slot is
 * never unmapped, so a pointer kept across a callback can be checked by comparing `id`. */
#ifndef DAVIT_SCOPE_LEDGER_H
#define DAVIT_SCOPE_LEDGER_H

#include "base/error.h"
#include "base/list.h"
#include "base/map.h"
#include "scope/owner.h"

enum { ENTRY_SIZE = 128, ENTRY_PAGE_BITS = 8, DEPTH_LIMIT = 128 };

struct ledger;
struct entry;

enum {
    KIND_SCOPE = 1,
    KIND_DERIVED = 2,   /* follows from other entries, so a failed change need not release it */
    KIND_WEIGHTLESS = 4 /* bookkeeping that users do not see in counts */
};

struct entry_kind {
    const char *name;
    uint32_t flags;
    /* Runs once the entry is stale and in no list: for a scope, after all that it held. */
    void (*undo)(struct ledger *ledger, struct entry *entry);
    /* For a scope: runs first, while it is whole and can still be used. */
    void (*closing)(struct ledger *ledger, struct entry *entry);
    /* What it is about, for listings. Optional. */
    davit_name (*label)(const struct entry *entry);
    /* How many things it stands for, if not one. */
    uint64_t (*weight)(const struct entry *entry);
};

enum {
    ENTRY_CLOSING = 1,
    ENTRY_USED = 2,  /* its callback has run, or its request has reached an actor */
    ENTRY_HELD = 4,  /* released, but its world is locked */
    ENTRY_NOTED = 8, /* released, but the change that did so has not committed */
    ENTRY_BOUND = 16 /* it also ends with another scope; see entry_bind() */
};

struct entry {
    const struct entry_kind *kind;
    uint64_t id; /* the generation, over the slot's index */
    struct scope *scope;
    struct link in_scope;
    struct link tie; /* in one list of its subject's, if any; see tie_walk */
    uint32_t epoch;  /* of the change that made it, or 0 */
    uint32_t flags;
};

struct scope {
    struct entry entry;
    struct link entries; /* oldest first */
    struct origin *origin;
    davit_actor actor; /* that it is about, if any */
    void *subject;     /* for its kind to use */
    davit_name label;
    uint32_t specificity;  /* for ranking overrides; see struct rank */
    uint32_t late_entries; /* added while it closes */
};

/* What a davit_scope's `table` points into. Besides the ledger's own there is one for each class
 * and component type with callbacks, whose scopes are named by an actor and made on first use. */
struct port {
    davit_table table;
    struct ledger *ledger;
    const void *subject; /* NULL in the ledger's own */
    struct scope
        *recent; /* the open scope that was last found through it, or the ledger's `nobody` */
};

/* A walk over a list of ties that callbacks may change: what is released is skipped, and what is
 * added after the start is not reached. */
struct tie_walk {
    struct link *next, *last;
    struct tie_walk *outer;
};

/* One step of a change that the ledger alone could not take back, or that waits for the commit. */
struct note {
    void (*commit)(struct ledger *ledger, const struct note *note);   /* optional */
    void (*rollback)(struct ledger *ledger, const struct note *note); /* optional */
    void *subject;
    uint64_t id, detail;
    uint64_t bytes[2];
};

struct ledger {
    struct port port;
    struct base *base;
    struct scope *root;
    struct scope nobody; /* in no world, and no handle has its id */

    VEC(unsigned char *) pages;
    uint32_t slots; /* handed out so far */
    struct entry *free;
    struct tie_walk *walks;
    struct map bindings; /* by the id of the entry that each binds */

    /* The callbacks that are running; see dispatch.h. */
    uint32_t depth;
    struct frame {
        const char *what;
        davit_name name;
    } frames[DEPTH_LIMIT];
    bool unswept;
    void (*sweep)(struct ledger *ledger);

    /* The change that is activating; see journal.h. */
    uint32_t epoch;
    uint32_t recording; /* the epoch, while one of its hooks runs; otherwise 0 */
    VEC(struct note) journal;
    struct fault fault;
};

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
davit_status entry_add(struct ledger *ledger, struct scope *scope, const struct entry_kind *kind,
                       void *result);

/* Undoes it now, whatever locks or changes there are. Closing a closing scope does nothing. */
void entry_release(struct ledger *ledger, struct entry *entry);
/* Takes back an entry that was never set up: its undo does not run. */
void entry_discard(struct ledger *ledger, struct entry *entry);
/* Makes it the newest entry of another scope. */
void entry_move(struct entry *entry, struct scope *to);
/* Ends its ENTRY_BOUND, and gives the binding. */
struct entry *entry_unbind(struct ledger *ledger, struct entry *entry);
/* Takes it out of its subject's list. */
void entry_untie(struct ledger *ledger, struct entry *entry);

static inline struct entry *ledger_slot(const struct ledger *ledger, uint32_t index) {
    size_t offset = (size_t)(index & ((1U << ENTRY_PAGE_BITS) - 1)) * ENTRY_SIZE;
    return (struct entry *)(void *)(ledger->pages.items[index >> ENTRY_PAGE_BITS] + offset);
}

static inline struct entry *entry_find(const struct ledger *ledger, uint64_t id) {
    if ((uint32_t)id >= ledger->slots) return NULL;
    struct entry *entry = ledger_slot(ledger, (uint32_t)id);
    return entry->id == id && entry->scope ? entry : NULL;
}

static inline struct scope *entry_as_scope(const struct entry *entry) {
    return entry && (entry->kind->flags & KIND_SCOPE) ? (struct scope *)entry : NULL;
}

/* Hands an entry to a caller who may not want it. */
static inline void entry_give(const struct entry *entry, davit_entry *handle) {
    if (handle) handle->id = entry->id;
}

/* Opens a child that shares its parent's origin, actor and specificity. */
davit_status scope_open(struct ledger *ledger, struct scope *parent, const struct entry_kind *kind,
                        struct scope **child);

static inline davit_scope scope_handle(const struct ledger *ledger, const struct scope *scope) {
    return (davit_scope){&ledger->port.table, scope->entry.id};
}

/* Undoes all that a scope holds, and leaves it open. */
void scope_empty(struct ledger *ledger, struct scope *scope);

/* Visits what is below `top` in tree order: start with `at` as &top->entry. `depth`, if given, is
 * kept up to date. NULL at the end. */
struct entry *scope_next(const struct scope *top, const struct entry *at, uint32_t *depth);
/* How many things `top` holds, at any depth. */
uint64_t scope_count(const struct scope *top);

/* WALK_EACH(ledger, T, item, head) { ... } for entries of type T. Leave it by `continue` only. */
#define WALK_EACH(ledger, T, item, head)                                                           \
    for (struct tie_walk item##_walk, *item##_once = tie_walk_begin(ledger, &item##_walk, head);   \
         item##_once; item##_once = NULL, (ledger)->walks = item##_walk.outer)                     \
        for (T * item; ((item) = (T *)tie_walk_next(&item##_walk)) != NULL;)

static inline struct tie_walk *tie_walk_begin(struct ledger *ledger, struct tie_walk *walk,
                                              const struct link *head) {
    bool any = head && !list_is_empty(head);
    *walk = (struct tie_walk){any ? head->next : NULL, any ? head->previous : NULL, ledger->walks};
    return ledger->walks = walk;
}

static inline struct entry *tie_walk_next(struct tie_walk *walk) {
    struct link *at = walk->next;
    if (!at) return NULL;
    walk->next = at == walk->last ? NULL : at->next;
    return CONTAINER_OF(at, struct entry, tie);
}

#endif
