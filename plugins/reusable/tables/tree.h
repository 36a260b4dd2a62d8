/* A search tree whose nodes are members of what it sorts, so nothing here needs memory or can fail.
 * It is a treap: a hash of each node's address keeps it balanced. An empty one is NULL. */
#ifndef TABLES_TREE_H
#define TABLES_TREE_H

#include <stdint.h>

typedef struct node {
    struct node *below[2];
} node;

/* Below zero if the node comes before `key`, and above zero if it comes after. */
typedef int (*tree_order)(const void *item, const void *key);

/* For these two the key is a node, and no two nodes are equal. */
void tree_insert(node **root, node *item, tree_order order);
void tree_remove(node **root, node *item, tree_order order);

/* The first node that is equal to the key, and the first that comes after it; or NULL. */
void *tree_find(node *root, const void *key, tree_order order);
void *tree_after(node *root, const void *key, tree_order order);
/* Visits those that are equal to the key, in order. */
void tree_visit(node *root, const void *key, tree_order order,
                void (*visit)(void *item, void *user), void *user);

/* Spreads the bits of a number, as SplitMix64 does. */
static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

#endif
