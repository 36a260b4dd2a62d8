#include "base/tree.h"

#include "base/hash.h"
#include "base/memory.h"

/* Whether the key is higher than the node's, and so the side of it that it belongs on. */
static bool is_higher(const uint64_t key[2], const struct tree *node) {
    return key[0] != node->key[0] ? key[0] > node->key[0] : key[1] > node->key[1];
}

static bool goes_above(const struct tree *a, const struct tree *b) {
    return a->priority != b->priority ? a->priority > b->priority : is_higher(a->key, b);
}

struct tree *tree_find(struct tree *root, const uint64_t key[2]) {
    while (root && (root->key[0] != key[0] || root->key[1] != key[1]))
        root = root->below[is_higher(key, root)];
    return root;
}

/* NOLINTBEGIN(misc-no-recursion): a tree is about as deep as the logarithm of its size. */
struct tree *tree_insert(struct tree *root, struct tree *node, tree_summarize *summarize) {
    if (!root) {
        node->below[0] = node->below[1] = NULL;
        node->priority = hash_pair(node->key[0], node->key[1]);
        summarize(node);
        return node;
    }
    bool side = is_higher(node->key, root);
    struct tree *child = root->below[side] = tree_insert(root->below[side], node, summarize);
    if (goes_above(child, root)) {
        root->below[side] = child->below[!side];
        summarize(root);
        child->below[!side] = root;
        root = child;
    }
    summarize(root);
    return root;
}

static struct tree *join(struct tree *low, struct tree *high, tree_summarize *summarize) {
    if (!low || !high) return low ? low : high;
    struct tree *root = goes_above(low, high) ? low : high;
    if (root == low)
        low->below[1] = join(low->below[1], high, summarize);
    else
        high->below[0] = join(low, high->below[0], summarize);
    summarize(root);
    return root;
}

struct tree *tree_remove(struct tree *root, const struct tree *node, tree_summarize *summarize) {
    if (root == node) return join(root->below[0], root->below[1], summarize);
    bool side = is_higher(node->key, root);
    root->below[side] = tree_remove(root->below[side], node, summarize);
    summarize(root);
    return root;
}

void tree_update(struct tree *root, const struct tree *node, tree_summarize *summarize) {
    if (root != node) tree_update(root->below[is_higher(node->key, root)], node, summarize);
    summarize(root);
}

void tree_free(struct base *base, struct tree *root) {
    if (!root) return;
    tree_free(base, root->below[0]);
    tree_free(base, root->below[1]);
    mem_free(base, root);
}
/* NOLINTEND(misc-no-recursion) */
