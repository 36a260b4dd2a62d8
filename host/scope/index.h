/* Finding entries by key in the list of their subject, such as the facts of one name on an actor.
 *
 * A short list is simply searched. One that grows long gets an index, which lasts until the list is
 * empty and has a ring of entries for each key, oldest first. A search goes over the ring if there
 * is one, and otherwise over the list, so whoever searches still tests each entry that it meets. */
#ifndef DAVIT_SCOPE_INDEX_H
#define DAVIT_SCOPE_INDEX_H

#include "scope/entry.h"

enum { SHORT_LIST = 12 };

/* Gives an entry's keys for n = 0, 1 and so on, and 0 for every n beyond. The index keeps those
 * that it first had. */
typedef uint64_t entry_key(const struct entry *entry, uint32_t n);
/* The one key of an entry that is found by the address of its scope. */
entry_key entry_scope_key;

/* For the newest entry of a list, once it has its keys. Every entry needs this, but one that is
 * alone and has few keys. */
davit_status index_add(struct ledger *ledger, const struct link *head, entry_key *key_of);
/* For an entry with ENTRY_INDEXED. */
void index_remove(struct ledger *ledger, struct entry *entry);

/* `head` may be NULL. */
static inline bool list_is_indexed(const struct link *head) {
    const struct entry *first = LIST_FIRST(const struct entry, head, in_subject);
    return first && UNLIKELY(first->flags & ENTRY_INDEXED);
}

/* An entry's place in the ring of one key. */
struct index_link {
    struct link in_ring;
    struct entry *entry;
    uint64_t key;
};

/* The oldest link of a key in an indexed list, or NULL. */
struct link *index_ring(const struct ledger *ledger, const struct link *head, uint64_t key);

/* What is left of a search. */
struct entry_search {
    struct entry_walk rest;
    bool in_ring;
};

static inline struct entry_search search_ring(struct link *first) {
    return (struct entry_search){{first, first ? first->previous : NULL, NULL}, true};
}

static inline struct entry_search search_list(const struct link *head) {
    bool any = head && !list_is_empty(head);
    return (struct entry_search){{any ? head->next : NULL, any ? head->previous : NULL, NULL},
                                 false};
}

/* `key` is worked out only for a long list. */
#define SEARCH(ledger, head, key)                                                                  \
    (list_is_indexed(head) ? search_ring(index_ring(ledger, head, key)) : search_list(head))

/* Takes the oldest that is left, or the newest. NULL at the end. */
static inline void *search_take(struct entry_search *search, bool oldest) {
    struct entry_walk *rest = &search->rest;
    if (!rest->next) return NULL;
    struct link *at = oldest ? rest->next : rest->last;
    if (rest->next == rest->last)
        rest->next = NULL;
    else if (oldest)
        rest->next = at->next;
    else
        rest->last = at->previous;
    return search->in_ring ? ((struct index_link *)at)->entry
                           : CONTAINER_OF(at, struct entry, in_subject);
}

/* `item` is each T in turn that may have the key. The list must not change meanwhile, and the loop
 * is left by `return` only. */
#define SEARCH_EACH(ledger, T, item, head, key)                                                    \
    for (struct entry_search item##_search = SEARCH(ledger, head, key); item##_search.rest.next;)  \
        for (T * item; ((item) = search_take(&item##_search, true)) != NULL;)

/* The oldest entry that a scope has in a list that can be searched by scope, or NULL. */
struct entry *entry_of_scope(const struct ledger *ledger, const struct link *head,
                             const struct scope *scope);

/* As SEARCH_EACH, for a list that callbacks may change, like WALK_EACH. Leave it by `continue`
 * only. Its struct entry_search is called ITEM_search. */
#define SEARCH_WALK(ledger, T, item, head, key, forwards)                                          \
    for (struct entry_search item##_search = SEARCH(ledger, head, key),                            \
                             *item##_once = search_guard(ledger, &item##_search);                  \
         item##_once; item##_once = NULL, (ledger)->walks = item##_search.rest.outer)              \
        for (T * item; ((item) = search_take(&item##_search, forwards)) != NULL;)

static inline struct entry_search *search_guard(struct ledger *ledger,
                                                struct entry_search *search) {
    search->rest.outer = ledger->walks;
    ledger->walks = &search->rest;
    return search;
}

#endif
