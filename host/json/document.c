#include "json/document.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "json/scan.h"

#include <cjson/cJSON.h>
#include <pthread.h>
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

struct builder {
    struct base *base;
    struct arena *arena;
    const struct token *token; /* the next */
};

/* Every parse writes cJSON's process-wide error pointer, so hosts on two threads must take turns.
 * The lock carries nothing from one host to another. */
static cJSON *parse_in_turn(const struct decoded *decoded) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    (void)pthread_mutex_lock(&turn);
    cJSON *json = cJSON_ParseWithLengthOpts(decoded->text, decoded->length + 1, NULL, true);
    (void)pthread_mutex_unlock(&turn);
    return json;
}

static davit_status copy_text(struct builder *builder, const char *text, const char **copy) {
    *copy = arena_copy_text(builder->base, builder->arena, text);
    return *copy ? DAVIT_OK : DAVIT_NO_MEMORY;
}

static davit_status build_node(struct builder *builder, const cJSON *json, struct node *node);

static davit_status build_items(struct builder *builder, const cJSON *json, struct node *node) {
    node->count = (uint32_t)cJSON_GetArraySize(json);
    if (!node->count) return DAVIT_OK;
    struct node *item = arena_alloc(builder->base, builder->arena, node->count * sizeof *item);
    if (!item) return DAVIT_NO_MEMORY;
    node->items = item;
    for (const cJSON *child = json->child; child; child = child->next, item++) {
        item->parent = node;
        if (node->type == NODE_OBJECT) {
            item->key_place = builder->token++->place;
            TRY(copy_text(builder, child->string, &item->key));
        }
        TRY(build_node(builder, child, item));
    }
    return DAVIT_OK;
}

/* The tree and the tokens are both in the order of the text. The scanner has limited the depth. */
static davit_status build_node(struct builder *builder, const cJSON *json, struct node *node) {
    const struct token *token = builder->token++;
    node->place = token->place;
    if (cJSON_IsArray(json) || cJSON_IsObject(json)) {
        node->type = cJSON_IsArray(json) ? NODE_ARRAY : NODE_OBJECT;
        return build_items(builder, json, node);
    }
    if (cJSON_IsString(json)) {
        node->type = NODE_STRING;
        return copy_text(builder, json->valuestring, &node->text);
    }
    if (cJSON_IsBool(json)) {
        node->type = NODE_BOOL;
        node->text = cJSON_IsTrue(json) ? "true" : "false";
    } else if (cJSON_IsNumber(json)) {
        node->type = NODE_NUMBER;
        node->text = token->spelling;
    }
    return DAVIT_OK;
}

static davit_status build_tree(struct base *base, struct document *document,
                               const struct decoded *decoded, const struct scan *scan) {
    cJSON *json = parse_in_turn(decoded);
    /* The scanner lets through nothing that cJSON refuses. */
    if (!json) return fail(base, DAVIT_NO_MEMORY, "out of memory in cJSON");
    struct builder builder = {base, &document->arena, scan->tokens.items};
    davit_status status = build_node(&builder, json, &document->root);
    cJSON_Delete(json);
    return status;
}

davit_status document_parse(struct base *base, struct document *document, const void *bytes,
                            size_t size, struct place *fault) {
    *fault = (struct place){0};
    if (size > FILE_LIMIT)
        return fail(base, DAVIT_LIMIT, "it is larger than the limit of %d MiB", FILE_LIMIT >> 20);
    struct decoded decoded;
    TRY(text_decode(base, bytes, size, &decoded));
    struct scan scan = {0};
    davit_status status = scan_text(base, &decoded, &document->arena, &scan);
    if (status && status != DAVIT_NO_MEMORY) *fault = scan.at;
    if (!status) status = build_tree(base, document, &decoded, &scan);
    VEC_FREE(base, &scan.tokens);
    mem_free(base, decoded.text);
    return status;
}
