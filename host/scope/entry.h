/* What the ledger is made of: every acquisition is an entry in a scope, and a scope is an entry in
 * its parent.
 *
 * An entry is a struct of at most ENTRY_SIZE bytes that starts with `struct entry`. Its slot is
 * never unmapped, so a pointer kept across a callback can be checked by comparing `id`. */
#ifndef DAVIT_SCOPE_ENTRY_H
#define DAVIT_SCOPE_ENTRY_H

#include "base/error.h"
#include "base/list.h"
#include "base/map.h"
#include "scope/contributor.h"

enum { ENTRY_SIZE = 128, ENTRY_PAGE_BITS = 8, DEPTH_LIMIT = 128 };

struct ledger;
struct entry;

enum {
    KIND_SCOPE = 1,
    KIND_DERIVED = 2,    /* follows from other entries, so a failed change need not release it */
    KIND_WEIGHTLESS = 4, /* bookkeeping that users do not see in counts */
    /* Could outlast a failed change in any scope of an older holder: it is made on demand, or can
     * keep up the very attachment that holds it. It is taken back, unless the change has paused and
     * play may have come to need it. */
    KIND_LINGERS = 8,
    /* Points at nothing of its world, so the game keeps it, as it is, when a load replaces that. */
    KIND_PORTABLE = 16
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
    /* For what the game keeps when a load replaces a world: acquires the same in a scope of the new
     * world. It makes nothing for an entry that is about an actor. Optional. */
    davit_status (*copy)(const struct entry *entry, struct scope *to, davit_entry *copy);
};

enum {
    ENTRY_CLOSING = 1,
    ENTRY_USED = 2,      /* its callback has run, or its request has reached an actor */
    ENTRY_HELD = 4,      /* released, but that waits: for an unlock, say */
    ENTRY_NOTED = 8,     /* released, but the change that did so has not committed */
    ENTRY_BOUND = 16,    /* it also ends with another scope; see entry_bind() */
    ENTRY_QUEUED = 32,   /* its slot is in a `struct held`, which keeps it from being reused */
    ENTRY_EMPTYING = 64, /* a scope in scope_empty() */
    ENTRY_LATE = 128,    /* added while a scope above it was closing or being emptied */
    ENTRY_INDEXED = 256, /* its subject's list is a long one; see index.h */
    ENTRY_PINNED = 512,  /* a scope that closing only sets aside, as ENTRY_HELD and with a new id */
    ENTRY_STARTED = 1024, /* start code made it; see start.h */
    /* A scope has lost one of these that start code made. */
    ENTRY_LOST_ACTOR = 2048,
    ENTRY_LOST_LABEL = 4096,
    ENTRY_LOST_TIMER = 8192,
    ENTRY_LOST = ENTRY_LOST_ACTOR | ENTRY_LOST_LABEL | ENTRY_LOST_TIMER,
    ENTRY_RESTATED = 16384, /* said again in play, so no change that fails takes it back */
    ENTRY_CACHE = 32768 /* whether it is there depends on what has been, so no listing shows it */
};

struct entry {
    const struct entry_kind *kind;
    uint64_t id; /* the generation, over the slot's index */
    struct scope *scope;
    struct link in_scope;
    struct link in_subject; /* in one list of its subject's, if any; see entry_walk */
    union {
        uint32_t epoch;     /* of the change that made it, or 0 */
        uint32_t next_held; /* while it is ENTRY_QUEUED */
    };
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
    uint32_t late_entries; /* added, at any depth, while it closes or is emptied */
};

/* What a davit_scope's `table` points into. Besides the ledger's own there is one for each class
 * and component type with callbacks, whose scopes are named by an actor and made on first use. */
struct callback_table {
    davit_table table;
    struct ledger *ledger;
    const void *subject; /* NULL in the ledger's own */
    struct scope
        *recent; /* the open scope that was last found through it, or the ledger's `nobody` */
    /* From the ledger's own, round all that scopes have been made from. NULL until one has. */
    struct callback_table *next;
};

/* A walk over a subject's list that callbacks may change: what is released is skipped, and what is
 * added after the start is not reached. */
struct entry_walk {
    struct link *next, *last;
    struct entry_walk *outer;
};

/* Releases that wait, oldest first, by slot. The entries stay in their scopes, so that none
 * outlives its scope. A zeroed one is empty. */
struct held {
    uint32_t first, last;
};

/* One step of a change that the ledger alone could not take back, or that waits for the commit. */
struct note {
    void (*commit)(struct ledger *ledger, const struct note *note);   /* optional */
    void (*rollback)(struct ledger *ledger, const struct note *note); /* optional */
    void *subject;
    uint64_t id, detail;
    uint64_t bytes[2];
    uint64_t place; /* of the value that `rollback` puts back, or 0; see journal_place() */
};

struct entry_ids {
    uint64_t *items;
    uint32_t count, capacity;
};

/* Gets the id of each scope that is opened, in any world, while it is among a ledger's. */
struct scope_log {
    struct entry_ids ids;
    struct scope_log *next;
};

struct ledger {
    struct callback_table calls;
    struct base *base;
    struct scope *root;
    struct scope nobody; /* in no world, and no handle has its id */

    VEC(unsigned char *) pages;
    uint32_t slots; /* handed out so far */
    struct entry *free;
    struct entry_walk *walks;
    struct map bindings;                   /* by the id of the entry that each binds */
    VEC(struct index_links *) index_links; /* by slot, for the entries with ENTRY_INDEXED */

    /* The callbacks that are running; see dispatch.h. */
    uint32_t depth;
    uint32_t depth_limit; /* DEPTH_LIMIT, unless a frame is halted */
    uint32_t refusals;    /* for depth, since the outermost callback began */
    struct frame {
        const char *what;
        davit_name name;
    } frames[DEPTH_LIMIT];
    char loop[MESSAGE_SIZE]; /* why the halted frame was */
    uint32_t refused_undos;  /* that are running; see undo_run_now() */
    bool drops_undos;
    bool needs_cleanup;
    void (*clean_up)(struct ledger *ledger);

    /* See start.h. */
    struct start {
        uint32_t run;      /* tells it from the start code that it is inside, or has followed */
        uint16_t flags;    /* ENTRY_STARTED while start code runs; otherwise 0 */
        uint16_t occasion; /* see start.h */
    } start;
    uint32_t runs;
    struct {
        uint64_t key; /* of the latest count, or 0 */
        uint32_t count;
        struct map others;
    } made;
    struct scope_log *scope_logs; /* the first, or NULL */

    /* The change that is activating; see journal.h. */
    uint32_t epoch;
    uint32_t recording; /* the epoch, while one of its hooks runs; otherwise 0 */
    bool is_undoing;    /* it has failed, and what that sets off is recorded too */
    VEC(struct note) journal;
    struct map places; /* that its notes put values back in */
    uint32_t pauses;   /* counts up whenever play may go on in the middle of a change */
    struct fault fault;
};

/* Takes a link out of its list, and out of the walks that are under way. */
static inline void walks_unlink(const struct ledger *ledger, struct link *link) {
    for (struct entry_walk *walk = ledger->walks; walk; walk = walk->outer) {
        if (walk->next == link) walk->next = link == walk->last ? NULL : link->next;
        if (walk->last == link) walk->last = link->previous;
    }
    list_remove(link);
}

#endif
