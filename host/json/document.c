#include "json/document.h"

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"
#include "base/vec.h"
#include "os/system.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <iconv.h>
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

/* cJSON parses a plain copy of the text, in which everything keeps its offset. Comments and
 * trailing commas are spaces there, and every number is 0, since cJSON would round it and read it
 * in the process's locale. The copy ends early at anything that cJSON would misread in silence. */
struct parser {
    struct base *base;
    struct arena *arena;
    char *text, *plain;
    const char *flaw;      /* why `text` ends before the file does, or NULL */
    size_t length, copied; /* of `text` and of `plain` */
    VEC(uint32_t) starts;  /* the offset of each key and value */
    uint32_t built;        /* how many of those are in the tree */
    size_t located;        /* an offset, */
    struct place place;    /* and its place; after a failure, the fault's */
    enum last { LAST_OTHER, LAST_KEY, LAST_COLON, LAST_VALUE } last;
    char *comma; /* in `plain`, if it came last and followed a value */
    uint32_t depth;
    size_t openers[DOCUMENT_DEPTH_LIMIT];
};

/* Goes on from the previous offset, so that a whole file takes one pass. */
static struct place locate(struct parser *parser, size_t offset) {
    bool is_ahead = parser->located && parser->located <= offset;
    struct place place = is_ahead ? parser->place : (struct place){1, 1};
    const char *end = parser->text + offset;
    for (const char *at = parser->text + (is_ahead ? parser->located : 0); at < end; at++) {
        place.column += (*at & 0xc0) != 0x80;
        if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
            place = (struct place){place.line + 1, 1};
    }
    parser->located = offset;
    return parser->place = place;
}

#define refuse(parser, at, ...)                                                                    \
    (locate(parser, at), fail((parser)->base, DAVIT_SYNTAX, __VA_ARGS__))

/* Makes `text` of as much of the file as is well formed. */
static davit_status decode(struct parser *parser, const char *bytes, size_t size) {
    bool is_wide = size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
    size_t room = is_wide ? size / 2 * 3 : size;
    char *end = parser->text = mem_alloc(parser->base, room + 1);
    if (!end) return DAVIT_NO_MEMORY;
    if (is_wide) {
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter == -1)
            return fail(parser->base, errno == ENOMEM ? DAVIT_NO_MEMORY : DAVIT_IO,
                        "cannot convert it from UTF-16; save the file as UTF-8");
        (void)iconv(converter, (char **)&bytes, &size, &end, &room);
        (void)iconv_close(converter);
        if (size) parser->flaw = "invalid UTF-16";
    } else if (size) {
        end = mempcpy(end, bytes, size);
    }

    /* A file that two tools have saved can have two byte order marks. */
    char *start = parser->text;
    while (!strncmp(start, "\xef\xbb\xbf", 3)) start += 3;
    size_t length = 0;
    uint32_t code = 0;
    for (size_t step = 1; step && start[length]; length += step)
        step = start[length] & 0x80 ? utf8_read(start + length, &code) : 1;
    if (start + length < end) parser->flaw = start[length] ? "invalid UTF-8" : "a NUL byte";
    start[length] = '\0';
    memmove(parser->text, start, length + 1);
    parser->length = length;
    return DAVIT_OK;
}

static size_t word_length(const char *text) {
    const char *at = text;
    while ((fold_case(*at) >= 'a' && fold_case(*at) <= 'z') || (*at >= '0' && *at <= '9') ||
           (*at && strchr("+-._", *at)))
        at++;
    return (size_t)(at - text);
}

/* What closes the innermost list or object; NUL outside all. */
static char closer(const struct parser *parser) {
    if (!parser->depth) return '\0';
    return parser->text[parser->openers[parser->depth - 1]] == '{' ? '}' : ']';
}

/* Whether `text` starts with \uXXXX. */
static bool is_code_escape(const char *text) {
    return text[1] == 'u' && strspn(text + 2, "0123456789abcdefABCDEF") >= 4;
}

static davit_status refuse_escape(struct parser *parser, size_t at) {
    const char *text = parser->text + at;
    if (!is_code_escape(text))
        return refuse(parser, at, "a bad escape; %sa backslash is written \\\\",
                      text[1] == 'u' ? "\\u takes four hexadecimal digits, and " : "");
    if (!strncmp(text, "\\u0000", 6))
        return refuse(parser, at, "a NUL escape, \\u0000, which no text may hold");
    return refuse(parser, at, "a bad escape: %.6s is half of a surrogate pair", text);
}

/* Says what may follow all that was copied, in place of what is at `at`. */
static davit_status refuse_token(struct parser *parser, size_t at) {
    const char *text = parser->text + at;
    if (!*text && !parser->depth) return refuse(parser, at, "the file is empty; expected '{'");
    if (!*text) {
        struct place opener = locate(parser, parser->openers[parser->depth - 1]);
        return refuse(parser, at, "the file ends before the '%c' that closes line %u, column %u",
                      closer(parser), opener.line, opener.column);
    }
    if (parser->last == LAST_VALUE && !parser->depth)
        return refuse(parser, at, "text after the end of the document");

    size_t length = word_length(text);
    bool in_object = closer(parser) == '}';
    const char *expected = "a value";
    if (length || *text == '\'') expected = "a number, true, false, null or text in double quotes";
    if (parser->last == LAST_OTHER && in_object) expected = "a key in double quotes";
    if (parser->last == LAST_KEY) expected = "':'";
    if (parser->last == LAST_VALUE) expected = in_object ? "',' or '}'" : "',' or ']'";
    uint32_t code = 0;
    (void)utf8_read(text, &code);
    if (code >= 0x80 || is_control(code))
        return refuse(parser, at, "expected %s, not the character U+%04X", expected, code);
    if (code == '"') return refuse(parser, at, "expected %s before this text", expected);
    if (code == '\'') return refuse(parser, at, "expected %s, not a single quote", expected);
    int shown = length < EXCERPT_SIZE ? (int)length : EXCERPT_SIZE;
    return refuse(parser, at, "expected %s, not '%.*s'", expected, shown ? shown : 1, text);
}

/* cJSON takes control characters as they come, and any bad \u for a NUL. A text with such a fault
 * is closed in front of it, so that cJSON can still find an earlier one. */
static davit_status copy_string(struct parser *parser) {
    const char *text = parser->text;
    size_t start = parser->copied, at = start + 1;
    for (; text[at] != '"' && ((unsigned char)text[at] >= ' ' || text[at] == '\t'); at++) {
        if (text[at] != '\\') continue;
        bool is_nul = !is_code_escape(text + at) || !strncmp(text + at, "\\u0000", 6);
        if (text[at + 1] == 'u' ? is_nul : (unsigned char)text[at + 1] < ' ') break;
        at++;
    }
    memcpy(parser->plain + start, text + start, at - start);
    parser->plain[at] = '"';
    parser->copied = at + 1;
    if (text[at] == '"' || (!text[at] && parser->flaw)) return DAVIT_OK;
    if (text[at] == '\\') return refuse_escape(parser, at);
    if (strchr("\r\n", text[at]))
        return refuse(parser, start, "this text is not closed on its line");
    return refuse(parser, at, "a control character, U+%04X, in a text", (unsigned)text[at]);
}

/* cJSON would take a control character for a space, and "1.2.0" for 1.2 and then a fault. */
static davit_status copy_word(struct parser *parser) {
    const char *text = parser->text + parser->copied;
    char *plain = parser->plain + parser->copied;
    size_t length = word_length(text);
    *plain = length && literal_number_length(text) == length ? '0' : '?';
    if ((length == 4 && (!memcmp(text, "true", 4) || !memcmp(text, "null", 4))) ||
        (length == 5 && !memcmp(text, "false", 5)))
        memcpy(plain, text, length);
    parser->copied += length ? length : 1;
    return DAVIT_OK;
}

static davit_status skip_comment(struct parser *parser) {
    const char *text = parser->text + parser->copied;
    const char *end = text[1] == '/' ? text + strcspn(text, "\r\n") : strstr(text + 2, "*/");
    if (!end && !parser->flaw)
        return refuse(parser, parser->copied, "this comment is never closed");
    parser->copied = end ? (size_t)(end - parser->text) + (*end == '*' ? 2 : 0) : parser->length;
    return DAVIT_OK;
}

static davit_status copy_opener(struct parser *parser) {
    size_t at = parser->copied++;
    if (parser->depth == DOCUMENT_DEPTH_LIMIT) {
        (void)locate(parser, at);
        return fail(parser->base, DAVIT_LIMIT, "nesting is deeper than the limit of %d levels",
                    DOCUMENT_DEPTH_LIMIT);
    }
    parser->openers[parser->depth++] = at;
    parser->last = LAST_OTHER;
    return DAVIT_OK;
}

static davit_status copy_token(struct parser *parser) {
    size_t at = parser->copied;
    char c = parser->plain[at] = parser->text[at];
    bool is_key = parser->last == LAST_OTHER && closer(parser) == '}';
    /* cJSON would refuse this too, but a byte further on. */
    if (is_key && c != '"' && c != '}') return refuse_token(parser, at);

    if (c == closer(parser)) {
        if (parser->comma) *parser->comma = ' ';
        parser->depth--;
    }
    parser->comma = c == ',' && parser->last == LAST_VALUE ? &parser->plain[at] : NULL;
    parser->last = is_key && c == '"' ? LAST_KEY : LAST_VALUE;
    if (c == ',' || c == ':') parser->last = c == ':' ? LAST_COLON : LAST_OTHER;
    if (c == ',' || c == ':' || c == '}' || c == ']') {
        parser->copied++;
        return DAVIT_OK;
    }
    TRY(VEC_PUSH(parser->base, &parser->starts, (uint32_t)at));
    if (c == '{' || c == '[') return copy_opener(parser);
    return c == '"' ? copy_string(parser) : copy_word(parser);
}

/* Makes the plain copy of all that starts before `end`. */
static davit_status copy_text(struct parser *parser, size_t end) {
    parser->copied = parser->depth = parser->starts.count = 0;
    parser->last = LAST_OTHER;
    parser->comma = NULL;
    while (parser->copied < end) {
        const char *text = parser->text + parser->copied;
        if (*text == ' ' || *text == '\t' || *text == '\n' || *text == '\r')
            parser->copied++;
        else if (text[0] == '/' && (text[1] == '/' || text[1] == '*'))
            TRY(skip_comment(parser));
        else
            TRY(copy_token(parser));
    }
    return DAVIT_OK;
}

/* Of a fault that the copying met and one that cJSON meets, the first in the text counts. */
static davit_status parse(struct parser *parser, cJSON **json) {
    parser->plain = mem_alloc(parser->base, parser->length + 2);
    if (!parser->plain) return DAVIT_NO_MEMORY;
    memset(parser->plain, ' ', parser->length);
    davit_status status = copy_text(parser, parser->length);
    if (status == DAVIT_NO_MEMORY) return status;
    if (!status && parser->flaw)
        status = refuse(parser, parser->length, "%s; save the file as UTF-8", parser->flaw);
    parser->plain[parser->copied] = '\0';

    /* Every parse writes cJSON's process-wide error pointer, so hosts on two threads must take
     * turns. The lock carries nothing from one host to another. */
    static struct mutex turn = {MUTEX_UNLOCKED};
    const char *end = NULL;
    mutex_lock(&turn);
    errno = 0;
    *json = cJSON_ParseWithLengthOpts(parser->plain, parser->copied + 1, &end, true);
    bool lacks_memory = !*json && errno == ENOMEM;
    mutex_unlock(&turn);
    if (lacks_memory) return fail(parser->base, DAVIT_NO_MEMORY, "out of memory in cJSON");
    if (*json || (status && !*end)) return status;

    size_t at = (size_t)(end - parser->plain);
    if (*end == '\\') return refuse_escape(parser, at);
    TRY(copy_text(parser, at)); /* again, to learn what came before */
    return refuse_token(parser, at);
}

static davit_status keep_text(struct parser *parser, const char *text, size_t length,
                              const char **kept) {
    char *copy = arena_alloc(parser->base, parser->arena, length + 1);
    if (!copy) return DAVIT_NO_MEMORY;
    *kept = memcpy(copy, text, length);
    return DAVIT_OK;
}

/* The tree and the starts are both in the order of the text. */
static uint32_t next_start(struct parser *parser) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): cJSON accepts no empty text. */
    return parser->starts.items[parser->built++];
}

/* The copying has limited the depth. */
static davit_status build_node(struct parser *parser, const cJSON *json, struct node *node) {
    if (json->string) {
        node->key_place = locate(parser, next_start(parser));
        TRY(keep_text(parser, json->string, strlen(json->string), &node->key));
    }
    uint32_t start = next_start(parser);
    const char *word = parser->text + start;
    node->place = locate(parser, start);
    if (cJSON_IsString(json)) {
        node->type = NODE_STRING;
        return keep_text(parser, json->valuestring, strlen(json->valuestring), &node->text);
    }
    if (cJSON_IsNumber(json) || cJSON_IsBool(json)) {
        node->type = cJSON_IsBool(json) ? NODE_BOOL : NODE_NUMBER;
        return keep_text(parser, word, word_length(word), &node->text);
    }
    node->type = cJSON_IsArray(json) ? NODE_ARRAY : cJSON_IsObject(json) ? NODE_OBJECT : NODE_NULL;
    node->count = (uint32_t)cJSON_GetArraySize(json);
    if (!node->count) return DAVIT_OK;
    struct node *item = arena_alloc(parser->base, parser->arena, node->count * sizeof *item);
    if (!item) return DAVIT_NO_MEMORY;
    node->items = item;
    for (const cJSON *child = json->child; child; child = child->next, item++) {
        item->parent = node;
        TRY(build_node(parser, child, item));
    }
    return DAVIT_OK;
}

davit_status document_parse(struct base *base, struct document *document, const void *bytes,
                            size_t size, struct place *fault) {
    *fault = (struct place){0};
    if (size > FILE_LIMIT)
        return fail(base, DAVIT_LIMIT, "it is larger than the limit of %d MiB", FILE_LIMIT >> 20);
    struct parser parser = {.base = base, .arena = &document->arena};
    cJSON *json = NULL;
    davit_status status = decode(&parser, bytes, size);
    if (!status) status = parse(&parser, &json);
    if (status && status != DAVIT_NO_MEMORY) *fault = parser.place;
    if (!status) status = build_node(&parser, json, &document->root);
    cJSON_Delete(json);
    VEC_FREE(base, &parser.starts);
    mem_free(base, parser.plain);
    mem_free(base, parser.text);
    return status;
}
