#include "tools/track/resources.h"

#include "tools/text.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { BUCKET_BITS = 16, MOST_NODES = 1 << 20 };

struct node {
    struct resource resource; /* of the kind RESOURCE_KINDS while the node is free */
    uint32_t next;
};

/* A hash table with chains. The node 0 stands for none. */
static struct {
    pthread_mutex_t lock;
    uint32_t *buckets;
    struct node *nodes;
    uint32_t used, free;
    atomic_size_t counts[RESOURCE_KINDS];
} table = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void lock(void) {
    pthread_mutex_lock(&table.lock);
}

static void unlock(void) {
    pthread_mutex_unlock(&table.lock);
}

void resources_begin(void) {
    table.buckets = pages_reserve(sizeof *table.buckets << BUCKET_BITS);
    table.nodes = pages_reserve(MOST_NODES * sizeof *table.nodes);
    pthread_atfork(lock, unlock, unlock);
}

/* What holds the number of its node, or the 0 at the end of its chain. Near addresses have near
 * buckets, so a short run touches few pages. */
static uint32_t *link_to(enum resource_kind kind, uintptr_t key) {
    uint32_t *link = &table.buckets[(key ^ key >> 6 ^ key >> 22) % (1U << BUCKET_BITS)];
    while (*link &&
           (table.nodes[*link].resource.key != key || table.nodes[*link].resource.kind != kind))
        link = &table.nodes[*link].next;
    return link;
}

void resource_note(struct resource resource) {
    lock();
    uint32_t *link = link_to(resource.kind, resource.key);
    if (!*link && (table.free || table.used + 1 < MOST_NODES)) {
        *link = table.free ? table.free : ++table.used;
        table.free = table.nodes[*link].next;
        table.nodes[*link].next = 0;
        table.counts[resource.kind]++;
    }
    if (*link) table.nodes[*link].resource = resource;
    unlock();
}

static void unlink_node(uint32_t *link) {
    uint32_t number = *link;
    struct node *node = &table.nodes[number];
    table.counts[node->resource.kind]--;
    *link = node->next;
    *node = (struct node){.resource.kind = RESOURCE_KINDS, .next = table.free};
    table.free = number;
}

void resource_forget(enum resource_kind kind, uintptr_t key) {
    if (!table.counts[kind]) return;
    lock();
    uint32_t *link = link_to(kind, key);
    if (*link) unlink_node(link);
    unlock();
}

bool resource_take_within(enum resource_kind kind, uintptr_t start, uintptr_t end,
                          struct resource *taken) {
    if (!table.counts[kind]) return false;
    lock();
    uint32_t number = table.used;
    for (; number; number--) {
        *taken = table.nodes[number].resource;
        if (taken->kind == kind && taken->key < end && start < taken->key + taken->size) break;
    }
    if (number) unlink_node(link_to(kind, taken->key));
    unlock();
    return number;
}

bool resource_find(enum resource_kind kind, uintptr_t key, struct resource *found) {
    if (!table.counts[kind]) return false;
    lock();
    uint32_t number = *link_to(kind, key);
    if (number) *found = table.nodes[number].resource;
    unlock();
    return number;
}

/* The memory is taken first, since that may call here. */
struct resource *resources_list(enum resource_kind kind, size_t *count) {
    size_t room = table.counts[kind];
    struct resource *list = must_have(calloc(room + 1, sizeof *list));
    *count = 0;
    lock();
    for (uint32_t number = 1; number <= table.used && *count < room; number++) {
        if (table.nodes[number].resource.kind == kind)
            list[(*count)++] = table.nodes[number].resource;
    }
    unlock();
    return list;
}
