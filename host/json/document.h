/* A JSON file as a tree whose nodes know where they were written. reader.h makes and checks one. */
#ifndef DAVIT_JSON_DOCUMENT_H
#define DAVIT_JSON_DOCUMENT_H

#include "base/memory.h"

enum { FILE_LIMIT = 16 << 20, DOCUMENT_DEPTH_LIMIT = 64, DOCUMENT_FORMAT = 1 };

enum node_type { NODE_NULL, NODE_BOOL, NODE_NUMBER, NODE_STRING, NODE_ARRAY, NODE_OBJECT };

/* Both count from 1, and the column counts characters. */
struct place {
    uint32_t line, column;
};

struct node {
    const struct node *parent;
    const char *key;          /* NULL unless its parent is an object */
    const char *text;         /* a string's content; how a number or a boolean was spelled */
    const struct node *items; /* of an array or an object */
    uint32_t count;
    enum node_type type;
    struct place place, key_place;
};

struct document {
    const char *file;   /* absolute; NULL if it was given as text */
    const char *route;  /* the path that led to `file`: absolute, with its links still in it */
    const char *label;  /* what messages call it */
    struct node root;   /* an object, in a file */
    struct arena arena; /* holds the tree; whoever reads it may keep results here too */
};

/* NULL is fine. */
void document_free(struct base *base, struct document *document);

/* An object's member, in any ASCII case. NULL if it is absent or null, or `object` is no object. */
const struct node *node_get(const struct node *object, const char *key);

/* Reads a node as a list: NULL and null are empty, and a lone value is a list of one. */
static inline uint32_t node_list_count(const struct node *list) {
    if (!list || list->type == NODE_NULL) return 0;
    return list->type == NODE_ARRAY ? list->count : 1;
}

static inline const struct node *node_list_at(const struct node *list, uint32_t index) {
    if (index >= node_list_count(list)) return NULL;
    return list->type == NODE_ARRAY ? &list->items[index] : list;
}

/* NULL past the end, and if `object` is NULL or no object. */
static inline const struct node *node_member_at(const struct node *object, uint32_t index) {
    return object && object->type == NODE_OBJECT && index < object->count ? &object->items[index]
                                                                          : NULL;
}

/* Writes a key path, such as "actions[2].class"; "" for the root. */
void node_path(const struct node *node, char *text, size_t size);
/* "a number", "a list" and so on. */
const char *node_describe(const struct node *node);

#endif
