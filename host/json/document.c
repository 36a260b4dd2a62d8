#include "json/document.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

void document_free(struct base *base, struct document *document) {
    if (!document) return;
    arena_free(base, &document->arena);
    mem_free(base, document);
}

const struct node *node_get(const struct node *object, const char *key) {
    const struct node *member = NULL;
    for (uint32_t i = 0; (member = node_member_at(object, i)) != NULL; i++) {
        if (davit_text_equal(member->key, key)) break;
    }
    return member && member->type != NODE_NULL ? member : NULL;
}

void node_path(const struct node *node, char *text, size_t size) {
    *text = '\0';
    if (!node->parent) return;
    node_path(node->parent, text, size);
    size_t used = strlen(text);
    /* Steps that might not fit are left out whole: the line and column still say where. */
    if (size - used <= EXCERPT_SIZE) return;
    if (node->key)
        (void)snprintf(text + used, size - used, "%s%s", used ? "." : "", EXCERPT(node->key));
    else
        (void)snprintf(text + used, size - used, "[%td]", node - node->parent->items);
}

const char *node_describe(const struct node *node) {
    static const char *const names[] = {
        [NODE_NULL] = "null",   [NODE_BOOL] = "a boolean", [NODE_NUMBER] = "a number",
        [NODE_STRING] = "text", [NODE_ARRAY] = "a list",   [NODE_OBJECT] = "an object"};
    return names[node->type];
}
