#include "json/reader.h"

#include "base/kind.h"
#include "base/names.h"
#include "base/text.h"
#include "os/file.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

/* Finding the nearest name takes time, so a file that is all faults would take its square. */
enum { FAULT_LIMIT = 1000, KEY_PATH_SIZE = 256 };

static bool is_flooded(const struct report *report) {
    return report->hear && report->errors >= FAULT_LIMIT;
}

void reader_init(struct reader *reader, struct report *report, const struct document *document) {
    reader->report = report;
    reader->base = report->base;
    reader->document = document;
    reader->faults = 0;
    reader->lacked_memory = false;
    reader->first.status = DAVIT_OK;
    if (is_flooded(report))
        reader_absorb(reader, fail(report->base, DAVIT_LIMIT, "too many faults to go on"));
}

davit_status reader_finish(const struct reader *reader) {
    return fault_raise(&reader->first, reader->base);
}

bool reader_is_spent(const struct reader *reader) {
    return reader->faults && (!reader->report->hear || is_flooded(reader->report));
}

bool reader_absorb(struct reader *reader, davit_status status) {
    if (!status) return true;
    reader->faults++;
    if (status == DAVIT_NO_MEMORY) reader->lacked_memory = true;
    fault_keep(&reader->first, reader->base, status);
    return false;
}

static void prefix_place(const struct reader *reader, const struct node *node, struct place place) {
    char path[KEY_PATH_SIZE] = "";
    if (node) node_path(node, path, sizeof path);
    if (*path) error_prefix(reader->base, "%s", path);
    if (place.line)
        error_prefix(reader->base, "%s:%u:%u", reader->document->label, place.line, place.column);
    else
        error_prefix(reader->base, "%s", reader->document->label);
}

static bool check_at(struct reader *reader, const struct node *node, struct place place,
                     davit_status status) {
    if (!status) return true;
    if (reader_is_spent(reader)) return reader_absorb(reader, status);
    const char *file = reader->document ? reader->document->file : NULL;
    if (reader->document) prefix_place(reader, node, place);
    reader_absorb(reader, status);
    report_error(reader->report, status, file);
    if (is_flooded(reader->report))
        report_warning(reader->report, DAVIT_LIMIT, file, "only the first %d faults are shown",
                       FAULT_LIMIT);
    return false;
}

bool reader_check(struct reader *reader, const struct node *node, davit_status status) {
    return check_at(reader, node, node ? node->place : (struct place){0}, status);
}

void report_warning_at(struct report *report, const struct document *document,
                       const struct node *node, davit_status code) {
    prefix_place(&(struct reader){.base = report->base, .document = document}, node, node->place);
    report_warning(report, code, document->file, "%s", report->base->error);
}

bool reader_check_key(struct reader *reader, const struct node *node, davit_status status) {
    return check_at(reader, node, node->key ? node->key_place : node->place, status);
}

static void *check_memory(struct reader *reader, void *memory) {
    if (!memory) reader_check(reader, NULL, DAVIT_NO_MEMORY);
    return memory;
}

void *reader_alloc(struct reader *reader, struct arena *arena, size_t count, size_t size) {
    return check_memory(reader, arena_alloc(reader->base, arena, count * size));
}

static int compare_members(const void *left, const void *right) {
    const struct node *a = *(const struct node *const *)left;
    const struct node *b = *(const struct node *const *)right;
    int order = text_compare(a->key, b->key);
    return order ? order : (a > b) - (a < b);
}

static void refuse_duplicate_keys(struct reader *reader, const struct node *object) {
    const struct node **sorted = mem_alloc(reader->base, object->count * sizeof *sorted);
    if (!check_memory(reader, sorted)) return;
    for (uint32_t i = 0; i < object->count; i++) sorted[i] = &object->items[i];
    qsort(sorted, object->count, sizeof *sorted, compare_members);
    for (uint32_t i = 1; i < object->count && !reader_is_spent(reader); i++) {
        const struct node *earlier = sorted[i - 1];
        if (!davit_text_equal(earlier->key, sorted[i]->key)) continue;
        error_set(reader->base, "duplicate key; '%s' is also at line %u, column %u",
                  EXCERPT(earlier->key), earlier->key_place.line, earlier->key_place.column);
        reader_check_key(reader, sorted[i], DAVIT_DUPLICATE);
    }
    mem_free(reader->base, sorted);
}

/* Most objects are too small to be worth sorting. */
static bool may_have_duplicates(const struct node *object) {
    enum { FEW = 8 };
    for (uint32_t i = 1; i < object->count && object->count <= FEW; i++) {
        for (uint32_t j = 0; j < i; j++) {
            if (davit_text_equal(object->items[i].key, object->items[j].key)) return true;
        }
    }
    return object->count > FEW;
}

static void refuse_duplicates(struct reader *reader, const struct node *node) {
    if (node->type == NODE_OBJECT && may_have_duplicates(node)) refuse_duplicate_keys(reader, node);
    for (uint32_t i = 0; i < node->count; i++) refuse_duplicates(reader, &node->items[i]);
}

/* Comes first: the other faults of a later format would only mislead. */
static bool format_is_known(struct reader *reader, const struct node *root) {
    const struct node *node = node_get(root, "format");
    int32_t format = read_i32(reader, node, DOCUMENT_FORMAT);
    if (format > DOCUMENT_FORMAT)
        reader_fail(reader, node, DAVIT_NEWER_FORMAT,
                    "format %d needs a newer davit; this one reads format %d", format,
                    DOCUMENT_FORMAT);
    if (format < 1) reader_fail(reader, node, DAVIT_OUT_OF_RANGE, "formats start at 1");
    return format <= DOCUMENT_FORMAT;
}

static struct document *document_start(struct reader *reader, const char *label, bool is_file) {
    size_t size = strlen(label) + 1;
    struct document *document = mem_alloc(reader->base, sizeof *document + size);
    if (!check_memory(reader, document)) return NULL;
    document->label = memcpy(document + 1, label, size);
    document->file = is_file ? document->label : NULL;
    reader->document = document;
    return document;
}

static struct document *document_abandon(struct reader *reader, struct document *document) {
    document_free(reader->base, document);
    reader->document = NULL;
    return NULL;
}

/* Abandons the document unless `is_good`, and it can be parsed. */
static struct opening_file begin_parsing(struct reader *reader, struct document *document,
                                         bool is_good, const void *bytes, size_t size) {
    struct opening_file opening = {document, NULL};
    if (!is_good ||
        !reader_check(reader, NULL,
                      parser_open(reader->base, document, bytes, size, &opening.parser)))
        opening.document = document_abandon(reader, document);
    return opening;
}

struct document *reader_end_open(struct reader *reader, struct opening_file opening) {
    struct document *document = opening.document;
    struct place place;
    if (!document) return NULL;
    davit_status status = parser_finish(opening.parser, &place);
    parser_free(opening.parser);
    if (!check_at(reader, NULL, place, status) || !read_object(reader, &document->root, NULL) ||
        !format_is_known(reader, &document->root))
        return document_abandon(reader, document);
    refuse_duplicates(reader, &document->root);
    return document;
}

struct document *reader_parse(struct reader *reader, struct report *report, const char *label,
                              const void *bytes, size_t size) {
    reader_init(reader, report, NULL);
    struct document *document = document_start(reader, label, false);
    return reader_end_open(reader, begin_parsing(reader, document, document, bytes, size));
}

struct document *reader_parse_value(struct reader *reader, struct report *report, const char *label,
                                    const char *text) {
    struct place place = {0};
    reader_init(reader, report, NULL);
    struct document *document = document_start(reader, label, false);
    if (!document) return NULL;
    davit_status status = document_parse(reader->base, document, text, strlen(text), &place);
    if (!check_at(reader, NULL, place, status)) return document_abandon(reader, document);
    refuse_duplicates(reader, &document->root);
    return document;
}

static bool keep_route(struct reader *reader, struct document *document, const char *route) {
    char *anchored = path_anchor(reader->base, route);
    if (anchored)
        document->route = strcmp(anchored, document->file) == 0
                              ? document->file
                              : arena_copy_text(reader->base, &document->arena, anchored);
    mem_free(reader->base, anchored);
    return reader_check(reader, NULL, document->route ? DAVIT_OK : DAVIT_NO_MEMORY);
}

static struct opening_file open_file(struct reader *reader, struct report *report, const char *path,
                                     const char *route) {
    reader_init(reader, report, NULL);
    char *file = check_memory(reader, path_absolute(reader->base, path));
    if (!file) return (struct opening_file){0};
    struct document *document = document_start(reader, file, true);
    char *bytes = NULL;
    size_t size = 0;
    bool good =
        document && keep_route(reader, document, route) &&
        reader_check(reader, NULL, file_load(reader->base, file, FILE_LIMIT, &bytes, &size));
    struct opening_file opening = begin_parsing(reader, document, good, bytes, size);
    mem_free(reader->base, bytes);
    mem_free(reader->base, file);
    return opening;
}

struct opening_file reader_begin_open(struct reader *reader, struct report *report,
                                      const char *path) {
    return open_file(reader, report, path, path);
}

struct document *reader_open(struct reader *reader, struct report *report, const char *path) {
    return reader_end_open(reader, reader_begin_open(reader, report, path));
}

struct document *reader_reopen(struct reader *reader, struct report *report,
                               const struct document *old) {
    return reader_end_open(reader, open_file(reader, report, document_path_now(old), old->route));
}

const char *document_path_now(const struct document *document) {
    bool is_direct = document->route == document->file;
    return is_direct || path_exists(document->route) ? document->route : document->file;
}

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
    if (!*text || text_has_control(text)) {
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
    uint32_t count = kind_of(value->kind)->parts;
    if (node->type != NODE_ARRAY) return read_literal(reader, node, value->kind, value);
    if (node->count != count) {
        reader_fail(reader, node, DAVIT_WRONG_TYPE, "a %s takes %u numbers, not %u",
                    kind_name(value->kind), count, node->count);
        return false;
    }
    bool good = true;
    for (uint32_t i = 0; i < count; i++) {
        davit_value part = {0};
        if (!read_literal(reader, &node->items[i], DAVIT_KIND_F32, &part)) good = false;
        kind_of(value->kind)->store(&value->as, i, (double)part.as.f32);
    }
    return good;
}

static bool read_any(struct reader *reader, const struct node *node, davit_kind any,
                     struct arena *arena, davit_value *value) {
    if (node->type == NODE_NULL) return refuse_type(reader, node, "a value");
    if (node->type == NODE_STRING) return read_literal(reader, node, DAVIT_KIND_TEXT, value);
    if (node->text) return read_literal(reader, node, any, value);
    davit_value *items = reader_alloc(reader, arena, node->count + 1, sizeof *items);
    if (!items) return false;
    *value = davit_value_list(NULL, items);
    bool good = true;
    for (uint32_t i = 0; i < node->count; i++) {
        const struct node *item = &node->items[i];
        if (item->key && item->type == NODE_NULL) continue;
        if (!read_any(reader, item, any, arena, &items[value->count])) good = false;
        items[value->count++].key = item->key;
    }
    return good;
}

bool read_value(struct reader *reader, const struct node *node, davit_kind kind,
                struct arena *arena, davit_value *value) {
    *value = (davit_value){.kind = kind};
    if (!node) return false;
    if (kind == DAVIT_KIND_ANY || kind == KIND_ANY_EXACT)
        return read_any(reader, node, kind, arena, value);
    if (kind_is_vector(kind)) return read_vector(reader, node, value);
    bool is_text = kind == DAVIT_KIND_NAME || kind == DAVIT_KIND_TEXT;
    return (!is_text || read_text(reader, node, NULL)) && read_literal(reader, node, kind, value);
}
