/* The one topological sort: it puts parents first, and otherwise keeps the order given. It is
 * linear, and needs neither memory nor recursion, since its nodes are members of what is sorted. */
#ifndef DAVIT_BASE_ORDER_H
#define DAVIT_BASE_ORDER_H

#include "base/base.h"

/* A zeroed one is in no order. */
struct order_node {
    struct order_node *next; /* in the order; before it has a place, the child that waits for it */
    struct order_node *parent; /* the one that it was waiting for last */
    uint64_t pass;
    bool is_placed;
};

struct order {
    uint64_t pass; /* above that of any earlier order of these nodes */
    /* The node's parent that comes after `node->parent`, or its first if that is NULL. */
    struct order_node *(*next_parent)(const struct order *order, const struct order_node *node);
    /* Told that `parent` leads from `first` to `last`, and back. That step is ignored. Optional. */
    void (*cycle)(const struct order *order, struct order_node *first, struct order_node *last);
    void *user;
    struct order_node *first, *last;
};

/* Appends the node, after those of its ancestors that have no place yet. False if it met a cycle.
 */
bool order_add(struct order *order, struct order_node *node);

#define ORDER_EACH(T, item, order, member)                                                         \
    for (T *item = order_item((order)->first, offsetof(T, member)); item;                          \
         item = order_item((item)->member.next, offsetof(T, member)))

static inline void *order_item(struct order_node *node, size_t offset) {
    return node ? (char *)node - offset : NULL;
}

static inline uint32_t cycle_length(const struct order_node *first, const struct order_node *last) {
    uint32_t length = 1;
    for (; first != last; first = first->parent) length++;
    return length;
}

/* Records "`what` form a cycle: a -> b -> a", leaving out the middle of a long one. */
davit_status cycle_fail(struct base *base, const char *what, uint32_t length,
                        const char *(*name_at)(const void *user, uint32_t index), const void *user);

#endif
