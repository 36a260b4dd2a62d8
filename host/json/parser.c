#include "json/parser.h"

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"
#include "base/vec.h"
#include "os/system.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <iconv.h>
#include <string.h>

/* Bytes of text for one parser_advance(); and the depth at which a longer text is cut up. */
enum { SLICE = 4096, PIECE_DEPTH = 2 };

/* A list or an object that has been parsed by itself, such as one actor of a level. */
struct piece {
    struct node node;
    uint32_t start, located; /* the offsets of its bracket, and of the last key or value in it */
    struct place place;      /* of that last one */
};

/* cJSON parses a plain copy of the text, in which everything keeps its offset. Comments and
 * trailing commas are spaces there, and every number is 0, since cJSON would round it and read it
 * in the process's locale. The copy ends early at anything that cJSON would misread in silence.
 *
 * cJSON cannot be interrupted, so it is given a long text in pieces, as the copying passes them.
 * Each is then empty in the copy. One with a fault is left there, for the whole to be refused. */
struct parser {
    struct base *base;
    struct document *document;
    davit_status status; /* of the copying */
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
    bool cuts_pieces;
    uint32_t piece_start; /* in `starts`, of the one that is being copied */
    VEC(struct piece) pieces;
    uint32_t pieces_built; /* how many of those are in the tree */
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
    size_t length = utf8_span(start, (size_t)(end - start));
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
    if (parser->depth == PIECE_DEPTH) parser->piece_start = parser->starts.count - 1;
    parser->openers[parser->depth++] = at;
    parser->last = LAST_OTHER;
    return DAVIT_OK;
}

static davit_status cut_piece(struct parser *parser);

static davit_status copy_token(struct parser *parser) {
    size_t at = parser->copied;
    char c = parser->plain[at] = parser->text[at];
    bool is_key = parser->last == LAST_OTHER && closer(parser) == '}';
    /* cJSON would refuse this too, but a byte further on. */
    if (is_key && c != '"' && c != '}') return refuse_token(parser, at);

    bool closes = c == closer(parser);
    if (closes) {
        if (parser->comma) *parser->comma = ' ';
        parser->depth--;
    }
    parser->comma = c == ',' && parser->last == LAST_VALUE ? &parser->plain[at] : NULL;
    parser->last = is_key && c == '"' ? LAST_KEY : LAST_VALUE;
    if (c == ',' || c == ':') parser->last = c == ':' ? LAST_COLON : LAST_OTHER;
    if (c == ',' || c == ':' || c == '}' || c == ']') {
        parser->copied++;
        return closes && parser->depth == PIECE_DEPTH && parser->cuts_pieces ? cut_piece(parser)
                                                                             : DAVIT_OK;
    }
    TRY(VEC_PUSH(parser->base, &parser->starts, (uint32_t)at));
    if (c == '{' || c == '[') return copy_opener(parser);
    return c == '"' ? copy_string(parser) : copy_word(parser);
}

/* Goes on with the plain copy, through all that starts before `end`. */
static davit_status copy_text(struct parser *parser, size_t end) {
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

/* `*json` is NULL if the text has a fault, and `*end` is then where. */
static davit_status call_cjson(struct parser *parser, const char *text, size_t size, bool is_whole,
                               cJSON **json, const char **end) {
    /* Every parse writes cJSON's process-wide error pointer, so hosts on two threads must take
     * turns. The lock carries nothing from one host to another. */
    static struct mutex turn = {MUTEX_UNLOCKED};
    mutex_lock(&turn);
    errno = 0;
    *json = cJSON_ParseWithLengthOpts(text, size, end, is_whole);
    bool lacks_memory = !*json && errno == ENOMEM;
    mutex_unlock(&turn);
    return lacks_memory ? fail(parser->base, DAVIT_NO_MEMORY, "out of memory in cJSON") : DAVIT_OK;
}

/* Of a fault that the copying met and one that cJSON meets, the first in the text counts. */
static davit_status parse(struct parser *parser, cJSON **json) {
    davit_status status = parser->status;
    const char *end = NULL;
    if (status == DAVIT_NO_MEMORY) return status;
    if (!status && parser->flaw)
        status = refuse(parser, parser->length, "%s; save the file as UTF-8", parser->flaw);
    parser->plain[parser->copied] = '\0';
    TRY(call_cjson(parser, parser->plain, parser->copied + 1, true, json, &end));
    if (*json || (status && !*end)) return status;

    size_t at = (size_t)(end - parser->plain);
    if (*end == '\\') return refuse_escape(parser, at);
    parser->copied = parser->depth = parser->starts.count = 0;
    parser->last = LAST_OTHER;
    parser->comma = NULL;
    parser->cuts_pieces = false;
    TRY(copy_text(parser, at)); /* again, to learn what came before */
    return refuse_token(parser, at);
}

static davit_status keep_text(struct parser *parser, const char *text, size_t length,
                              const char **kept) {
    char *copy = arena_alloc(parser->base, &parser->document->arena, length + 1);
    if (!copy) return DAVIT_NO_MEMORY;
    *kept = memcpy(copy, text, length);
    return DAVIT_OK;
}

/* The tree and the starts are both in the order of the text. */
static uint32_t next_start(struct parser *parser) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): cJSON accepts no empty text. */
    return parser->starts.items[parser->built++];
}

/* Fills the node, if it is the next piece. */
static bool take_piece(struct parser *parser, uint32_t start, struct node *node) {
    if (parser->pieces_built == parser->pieces.count) return false;
    const struct piece *piece = &parser->pieces.items[parser->pieces_built];
    if (piece->start != start) return false;
    parser->pieces_built++;
    node->type = piece->node.type;
    node->place = piece->node.place;
    node->items = piece->node.items;
    node->count = piece->node.count;
    for (uint32_t i = 0; i < node->count; i++) ((struct node *)node->items)[i].parent = node;
    parser->located = piece->located;
    parser->place = piece->place;
    return true;
}

/* The copying has limited the depth. */
static davit_status build_node(struct parser *parser, const cJSON *json, struct node *node) {
    if (json->string) {
        node->key_place = locate(parser, next_start(parser));
        TRY(keep_text(parser, json->string, strlen(json->string), &node->key));
    }
    uint32_t start = next_start(parser);
    if (take_piece(parser, start, node)) return DAVIT_OK;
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
    struct node *item =
        arena_alloc(parser->base, &parser->document->arena, node->count * sizeof *item);
    if (!item) return DAVIT_NO_MEMORY;
    node->items = item;
    for (const cJSON *child = json->child; child; child = child->next, item++) {
        item->parent = node;
        TRY(build_node(parser, child, item));
    }
    return DAVIT_OK;
}

/* The copying has just closed it. */
static davit_status cut_piece(struct parser *parser) {
    struct piece piece = {.start = (uint32_t)parser->openers[PIECE_DEPTH]};
    char *plain = parser->plain + piece.start;
    size_t size = parser->copied - piece.start;
    cJSON *json;
    TRY(call_cjson(parser, plain, size, false, &json, NULL));
    if (!json) return DAVIT_OK;
    parser->built = parser->piece_start;
    davit_status status = build_node(parser, json, &piece.node);
    cJSON_Delete(json);
    TRY(status);
    piece.located = (uint32_t)parser->located;
    piece.place = parser->place;
    parser->starts.count = parser->piece_start + 1;
    memset(plain + 1, ' ', size - 2);
    TRY(VEC_PUSH(parser->base, &parser->pieces, piece));
    parser->pieces_built = parser->pieces.count;
    return DAVIT_OK;
}

davit_status parser_open(struct base *base, struct document *document, const void *bytes,
                         size_t size, struct parser **result) {
    *result = NULL;
    if (size > FILE_LIMIT)
        return fail(base, DAVIT_LIMIT, "it is larger than the limit of %d MiB", FILE_LIMIT >> 20);
    struct parser *parser = mem_alloc(base, sizeof *parser);
    if (!parser) return DAVIT_NO_MEMORY;
    parser->base = base;
    parser->document = document;
    davit_status status = decode(parser, bytes, size);
    if (!status) parser->plain = mem_resize(base, NULL, parser->length + 2);
    if (!parser->plain) {
        parser_free(parser);
        return status ? status : DAVIT_NO_MEMORY;
    }
    memset(parser->plain, ' ', parser->length + 2);
    parser->cuts_pieces = parser->length > SLICE;
    *result = parser;
    return DAVIT_OK;
}

bool parser_advance(struct parser *parser) {
    size_t left = parser->copied < parser->length ? parser->length - parser->copied : 0;
    if (!parser->status)
        parser->status = copy_text(parser, parser->copied + (left < SLICE ? left : SLICE));
    return !parser->status && parser->copied < parser->length;
}

davit_status parser_finish(struct parser *parser, struct place *fault) {
    cJSON *json = NULL;
    while (parser_advance(parser)) continue;
    davit_status status = parse(parser, &json);
    *fault = status && status != DAVIT_NO_MEMORY ? parser->place : (struct place){0};
    parser->built = parser->pieces_built = 0;
    if (!status) status = build_node(parser, json, &parser->document->root);
    cJSON_Delete(json);
    return status;
}

void parser_free(struct parser *parser) {
    if (!parser) return;
    struct base *base = parser->base;
    VEC_FREE(base, &parser->pieces);
    VEC_FREE(base, &parser->starts);
    mem_free(base, parser->plain);
    mem_free(base, parser->text);
    mem_free(base, parser);
}

davit_status document_parse(struct base *base, struct document *document, const void *bytes,
                            size_t size, struct place *fault) {
    struct parser *parser;
    *fault = (struct place){0};
    TRY(parser_open(base, document, bytes, size, &parser));
    davit_status status = parser_finish(parser, fault);
    parser_free(parser);
    return status;
}
