/* The checked reads of reader.h. */
#include "document/reader.h"

#include "base/names.h"
#include "base/values.h"
#include "document/encoding.h"
#include "document/literal.h"
#include "document/path.h"

#include <string.h>

static bool refuse_type(struct reader *reader, const struct node *node, const char *expected) {
    reader_fail(reader, node, DAVIT_WRONG_TYPE, "expected %s, not %s", expected,
                node_describe(node));
    return false;
}

static int word_index(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++) {
        if (davit_text_equal(words[i], word)) return i;
    }
    return -1;
}

static void offer_all(struct nearest *nearest, const char *const *words) {
    while (*words) nearest_offer(nearest, *words++);
}

void read_key(struct reader *reader, const struct node *member, const char *const *keys) {
    static const char *const root_keys[] = {"format", "$schema", NULL};
    bool in_root = !member->parent->parent;
    if (word_index(keys, member->key) >= 0) return;
    if (in_root && word_index(root_keys, member->key) >= 0) return;
    struct nearest nearest = {.wanted = member->key};
    offer_all(&nearest, keys);
    if (in_root) offer_all(&nearest, root_keys);
    error_set(reader->base, "unknown key '%s'%s", EXCERPT(member->key), nearest_hint(&nearest));
    reader_check_key(reader, member, DAVIT_UNKNOWN_KEY);
}

bool read_object(struct reader *reader, const struct node *node, const char *const *keys) {
    if (!node) return false;
    if (node->type != NODE_OBJECT) return refuse_type(reader, node, "an object");
    for (uint32_t i = 0; keys && i < node->count && !reader_is_spent(reader); i++)
        read_key(reader, &node->items[i], keys);
    return true;
}

const struct node *read_required(struct reader *reader, const struct node *object,
                                 const char *key) {
    const struct node *member = node_get(object, key);
    if (object && !member)
        reader_fail(reader, object, DAVIT_MISSING_KEY, "the key '%s' is required", key);
    return member;
}

const char *read_text(struct reader *reader, const struct node *node, const char *fallback) {
    if (node && node->type == NODE_STRING) return node->text;
    if (node) refuse_type(reader, node, "text");
    return fallback;
}

bool read_bool(struct reader *reader, const struct node *node, bool fallback) {
    davit_value value;
    return read_value(reader, node, DAVIT_KIND_BOOL, NULL, &value) ? value.as.boolean : fallback;
}

int32_t read_i32(struct reader *reader, const struct node *node, int32_t fallback) {
    davit_value value;
    return read_value(reader, node, DAVIT_KIND_I32, NULL, &value) ? value.as.i32 : fallback;
}

static bool has_control(const char *text) {
    while (*text && !is_control((unsigned char)*text)) text++;
    return *text != '\0';
}

davit_status name_check(struct base *base, const char *text, const char *forbidden) {
    size_t length = strlen(text);
    const char *bad = strpbrk(text, forbidden);
    if (!length) return fail(base, DAVIT_INVALID, "a name cannot be empty");
    if (length > NAME_LIMIT)
        return fail(base, DAVIT_LIMIT, "a name has %zu bytes; the limit is %d", length, NAME_LIMIT);
    if (bad) return fail(base, DAVIT_INVALID, "the name '%s' cannot contain '%c'", text, *bad);
    if (has_control(text))
        return fail(base, DAVIT_INVALID, "the name '%s' has a control character", EXCERPT(text));
    if (text[0] == ' ' || text[length - 1] == ' ')
        return fail(base, DAVIT_INVALID, "the name '%s' starts or ends with a space", text);
    return DAVIT_OK;
}

const char *read_name(struct reader *reader, const struct node *node, const char *forbidden) {
    const char *text = read_text(reader, node, NULL);
    return text && reader_check(reader, node, name_check(reader->base, text, forbidden)) ? text
                                                                                         : NULL;
}

const char *read_key_name(struct reader *reader, const struct node *node, const char *forbidden) {
    bool good =
        node && reader_check_key(reader, node, name_check(reader->base, node->key, forbidden));
    return good ? node->key : NULL;
}

int read_choice(struct reader *reader, const struct node *node, const char *what,
                const char *const *choices) {
    const char *text = read_text(reader, node, NULL);
    int index = text ? word_index(choices, text) : -1;
    if (!text || index >= 0) return index;
    struct nearest nearest = {.wanted = text};
    offer_all(&nearest, choices);
    reader_fail(reader, node, DAVIT_UNKNOWN_NAME, "unknown %s '%s'%s", what, EXCERPT(text),
                nearest_hint(&nearest));
    return -1;
}

const char *read_path(struct reader *reader, const struct node *node, struct arena *arena) {
    const char *text = read_text(reader, node, NULL);
    if (!text) return NULL;
    if (!*text || has_control(text)) {
        /* "sets\night.json" is good JSON, with a line break in it. */
        reader_fail(reader, node, DAVIT_INVALID, "%s",
                    *text ? "the path has a control character; a backslash is written \\\\"
                          : "a path cannot be empty");
        return NULL;
    }
    char *path = path_resolve(reader->base, reader->document->file, text);
    const char *kept = path ? arena_copy_text(reader->base, arena, path) : NULL;
    mem_free(reader->base, path);
    if (!kept) reader_check(reader, node, DAVIT_NO_MEMORY);
    return kept;
}

static bool read_literal(struct reader *reader, const struct node *node, davit_kind kind,
                         davit_value *value) {
    if (!node->text) return refuse_type(reader, node, kind_name(kind));
    return reader_check(reader, node, literal_parse(reader->base, node->text, kind, value));
}

static bool read_vector(struct reader *reader, const struct node *node, davit_value *value) {
    uint32_t count = kind_width(value->kind) / sizeof(float);
    if (node->type != NODE_ARRAY) return read_literal(reader, node, value->kind, value);
    if (node->count != count) {
        reader_fail(reader, node, DAVIT_WRONG_TYPE, "a %s takes %u numbers, not %u",
                    kind_name(value->kind), count, node->count);
        return false;
    }
    float parts[3] = {0};
    bool good = true;
    for (uint32_t i = 0; i < count; i++) {
        davit_value part = {0};
        if (!read_literal(reader, &node->items[i], DAVIT_KIND_F32, &part)) good = false;
        parts[i] = part.as.f32;
    }
    memcpy(value->as.raw, parts, sizeof parts);
    return good;
}

static bool read_any(struct reader *reader, const struct node *node, struct arena *arena,
                     davit_value *value);

static bool read_any_items(struct reader *reader, const struct node *node, struct arena *arena,
                           davit_value *value) {
    davit_value *items = reader_alloc(reader, arena, node->count + 1, sizeof *items);
    if (!items) return false;
    *value = davit_value_list(NULL, items);
    bool good = true;
    for (uint32_t i = 0; i < node->count; i++) {
        const struct node *item = &node->items[i];
        if (item->key && item->type == NODE_NULL) continue;
        if (!read_any(reader, item, arena, &items[value->count])) good = false;
        items[value->count++].key = item->key;
    }
    return good;
}

static bool read_any(struct reader *reader, const struct node *node, struct arena *arena,
                     davit_value *value) {
    switch (node->type) {
    case NODE_NULL: return refuse_type(reader, node, "a value");
    case NODE_STRING: return read_literal(reader, node, DAVIT_KIND_TEXT, value);
    case NODE_BOOL:
    case NODE_NUMBER: return read_literal(reader, node, DAVIT_KIND_ANY, value);
    default: return read_any_items(reader, node, arena, value);
    }
}

bool read_value(struct reader *reader, const struct node *node, davit_kind kind,
                struct arena *arena, davit_value *value) {
    *value = (davit_value){.kind = kind};
    if (!node) return false;
    switch (kind) {
    case DAVIT_KIND_ANY: return read_any(reader, node, arena, value);
    case DAVIT_KIND_VEC2:
    case DAVIT_KIND_VEC3: return read_vector(reader, node, value);
    case DAVIT_KIND_NAME:
    case DAVIT_KIND_TEXT:
        return read_text(reader, node, NULL) && read_literal(reader, node, kind, value);
    default: return read_literal(reader, node, kind, value);
    }
}
