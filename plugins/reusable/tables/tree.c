#include "tree.h"

#include <stdbool.h>
#include <stddef.h>

static bool goes_above(const node *a, const node *b) {
    return scramble((uintptr_t)a) > scramble((uintptr_t)b);
}

void tree_insert(node **root, node *item, tree_order order) {
    while (*root && goes_above(*root, item)) root = &(*root)->below[order(*root, item) < 0];
    node *rest = *root;
    node **ends[2] = {&item->below[0], &item->below[1]};
    *root = item;
    while (rest) {
        int side = order(rest, item) > 0;
        *ends[side] = rest;
        ends[side] = &rest->below[!side];
        rest = rest->below[!side];
    }
    *ends[0] = *ends[1] = NULL;
}

void tree_remove(node **root, node *item, tree_order order) {
    while (*root != item) root = &(*root)->below[order(*root, item) < 0];
    node *rest[2] = {item->below[0], item->below[1]};
    while (rest[0] && rest[1]) {
        int side = goes_above(rest[1], rest[0]);
        *root = rest[side];
        root = &rest[side]->below[!side];
        rest[side] = *root;
    }
    *root = rest[0] ? rest[0] : rest[1];
}

/* The first node whose order is at least `least`. */
static node *first_from(node *root, const void *key, tree_order order, int least) {
    node *first = NULL;
    while (root) {
        bool is_early = order(root, key) < least;
        if (!is_early) first = root;
        root = root->below[is_early];
    }
    return first;
}

void *tree_find(node *root, const void *key, tree_order order) {
    node *first = first_from(root, key, order, 0);
    return first && order(first, key) == 0 ? first : NULL;
}

void *tree_after(node *root, const void *key, tree_order order) {
    return first_from(root, key, order, 1);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth grows with the logarithm of the count. */
void tree_visit(node *root, const void *key, tree_order order,
                void (*visit)(void *item, void *user), void *user) {
    while (root) {
        int side = order(root, key);
        if (side == 0) {
            tree_visit(root->below[0], key, order, visit, user);
            visit(root, user);
        }
        root = root->below[side <= 0];
    }
}
