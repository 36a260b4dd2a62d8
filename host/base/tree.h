/* An intrusive search tree whose nodes each keep a summary of those below, such as their sum or the
 * best of them. It is a treap whose priorities are hashes of the keys, so its shape depends on the
 * keys alone and not on the order that they came or went. NULL is an empty tree. */
#ifndef DAVIT_BASE_TREE_H
#define DAVIT_BASE_TREE_H

#include "base/base.h"

struct tree {
    struct tree *below[2]; /* the lower keys, and the higher */
    uint64_t key[2];       /* no two nodes have the same */
    uint64_t priority;
};

/* Works out a node's summary from its own value and the summaries of the two below it. */
typedef void tree_summarize(struct tree *node);

struct tree *tree_find(struct tree *root, const uint64_t key[2]);
/* Each gives the new root. A node comes with its `key` set. */
struct tree *tree_insert(struct tree *root, struct tree *node, tree_summarize *summarize);
struct tree *tree_remove(struct tree *root, const struct tree *node, tree_summarize *summarize);
/* The node's own value has changed. */
void tree_update(struct tree *root, const struct tree *node, tree_summarize *summarize);
/* For nodes that are each the start of a block from mem_alloc(). */
void tree_free(struct base *base, struct tree *root);

/* A node of a tree that keeps the best of its items. */
struct contender {
    struct tree node;
    void *item; /* NULL if it takes no part */
    void *best;
};

static inline void *contender_best(const struct tree *root) {
    return root ? ((const struct contender *)root)->best : NULL;
}

/* The body of such a tree's tree_summarize. */
static inline void contender_choose(struct tree *node, bool (*beats)(const void *, const void *)) {
    void *best = ((struct contender *)node)->item;
    for (int side = 0; side < 2; side++) {
        void *other = contender_best(node->below[side]);
        if (other && (!best || beats(other, best))) best = other;
    }
    ((struct contender *)node)->best = best;
}

#endif
