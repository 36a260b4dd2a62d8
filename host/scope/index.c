#include "scope/index.h"

/* The index of one list. */
struct index {
    struct map rings; /* by key: the oldest link */
    uint32_t entries;
};

/* The links of one entry. */
struct index_links {
    struct index *index;
    uint32_t count;
    struct index_link items[];
};

static struct index_links **links_of(const struct ledger *ledger, const struct entry *entry) {
    return &ledger->index_links.items[(uint32_t)entry->id];
}

static struct index *index_of(const struct ledger *ledger, const struct link *head) {
    return (*links_of(ledger, CONTAINER_OF(head->next, struct entry, in_subject)))->index;
}

struct link *index_ring(const struct ledger *ledger, const struct link *head, uint64_t key) {
    return map_get(&index_of(ledger, head)->rings, key);
}

static void index_release(struct base *base, struct index *index) {
    if (--index->entries) return;
    map_free(base, &index->rings);
    mem_free(base, index);
}

void index_remove(struct ledger *ledger, struct entry *entry) {
    struct index_links *links = *links_of(ledger, entry);
    struct map *rings = &links->index->rings;
    for (struct index_link *link = links->items; link < links->items + links->count; link++) {
        void **oldest = map_place(rings, link->key);
        if (link->in_ring.next == &link->in_ring)
            map_remove(rings, link->key);
        else if (*oldest == link)
            *oldest = link->in_ring.next;
        walks_unlink(ledger, &link->in_ring);
    }
    index_release(ledger->base, links->index);
    mem_free(ledger->base, links);
    entry->flags &= ~(uint32_t)ENTRY_INDEXED;
}

/* After a failure the entry may be indexed under some of its keys. */
static davit_status link_entry(struct ledger *ledger, struct index *index, struct entry *entry,
                               entry_key *key_of) {
    uint32_t count = 0;
    while (key_of(entry, count)) count++;
    TRY(VEC_EXTEND(ledger->base, &ledger->index_links, ledger->slots));
    struct index_links *links =
        mem_alloc(ledger->base, sizeof *links + count * sizeof *links->items);
    if (!links) return DAVIT_NO_MEMORY;
    *links_of(ledger, entry) = links;
    links->index = index;
    index->entries++;
    entry->flags |= ENTRY_INDEXED;
    for (uint32_t n = 0; n < count; n++) {
        struct index_link *link = &links->items[links->count];
        *link = (struct index_link){{&link->in_ring, &link->in_ring}, entry, key_of(entry, n)};
        struct link *oldest = map_get(&index->rings, link->key);
        if (!oldest)
            TRY(map_put(ledger->base, &index->rings, link->key, link));
        else if (((struct index_link *)oldest->previous)->entry == entry)
            continue; /* it has this key twice */
        else
            list_insert_before(oldest, &link->in_ring);
        links->count++;
    }
    return DAVIT_OK;
}

static davit_status index_make(struct ledger *ledger, const struct link *head, entry_key *key_of) {
    struct index *index = mem_alloc(ledger->base, sizeof *index);
    if (!index) return DAVIT_NO_MEMORY;
    index->entries = 1; /* until it is whole */
    davit_status status = DAVIT_OK;
    LIST_EACH(struct entry, entry, head, in_subject)
        status = status ? status : link_entry(ledger, index, entry, key_of);
    LIST_EACH(struct entry, entry, status ? head : NULL, in_subject) {
        if (entry->flags & ENTRY_INDEXED) index_remove(ledger, entry);
    }
    index_release(ledger->base, index);
    return status;
}

davit_status index_add(struct ledger *ledger, const struct link *head, entry_key *key_of) {
    struct entry *newest = CONTAINER_OF(head->previous, struct entry, in_subject);
    if (list_is_indexed(head)) return link_entry(ledger, index_of(ledger, head), newest, key_of);
    uint32_t length = 0;
    for (const struct link *at = head->next; at != head; at = at->next) length++;
    bool is_long = length > SHORT_LIST || key_of(newest, SHORT_LIST);
    return is_long ? index_make(ledger, head, key_of) : DAVIT_OK;
}

uint64_t entry_scope_key(const struct entry *entry, uint32_t n) {
    return n ? 0 : (uintptr_t)entry->scope;
}

struct entry *entry_of_scope(const struct ledger *ledger, const struct link *head,
                             const struct scope *scope) {
    SEARCH_EACH(ledger, struct entry, entry, head, (uintptr_t)scope) {
        if (entry->scope == scope) return entry;
    }
    return NULL;
}
