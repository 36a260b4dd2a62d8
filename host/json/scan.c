#include "json/scan.h"

#include "base/error.h"
#include "base/kind.h"

#include <string.h>

/* What came last, which decides what may follow. */
enum last { LAST_NOTHING, LAST_OPENER, LAST_KEY, LAST_COLON, LAST_VALUE, LAST_COMMA };

struct scanner {
    struct base *base;
    struct arena *arena;
    struct scan *scan;
    const char *encoding;
    char *next, *end;
    enum last last;
    char *comma; /* the latest */
    uint32_t depth;
    struct opener {
        char closer;
        struct place place;
    } open[DOCUMENT_DEPTH_LIMIT];
};

#define refuse(scanner, ...) fail((scanner)->base, DAVIT_SYNTAX, __VA_ARGS__)

static void skip_ascii(struct scanner *scanner, size_t length) {
    scanner->next += length;
    scanner->scan->at.column += (uint32_t)length;
}

static davit_status skip_character(struct scanner *scanner) {
    uint32_t code = 0;
    size_t length = utf8_read(scanner->next, &code);
    if (!length) return refuse(scanner, "invalid %s; save the file as UTF-8", scanner->encoding);
    if (!code) return refuse(scanner, "a NUL byte; save the file as UTF-8");
    scanner->next += length;
    struct place *at = &scanner->scan->at;
    at->column++;
    if (code == '\n' || (code == '\r' && *scanner->next != '\n'))
        *at = (struct place){at->line + 1, 1};
    return DAVIT_OK;
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static davit_status scan_comment(struct scanner *scanner) {
    char *start = scanner->next;
    struct place place = scanner->scan->at;
    bool is_block = start[1] == '*';
    skip_ascii(scanner, 2);
    while (scanner->next < scanner->end &&
           !(is_block ? strncmp(scanner->next, "*/", 2) == 0 : is_line_end(*scanner->next)))
        TRY(skip_character(scanner));
    if (is_block && scanner->next == scanner->end) {
        scanner->scan->at = place;
        return refuse(scanner, "this comment is never closed");
    }
    if (is_block) skip_ascii(scanner, 2);
    memset(start, ' ', (size_t)(scanner->next - start));
    return DAVIT_OK;
}

/* Reads \uXXXX. */
static bool read_escaped_code(const char *text, uint32_t *code) {
    static const char digits[] = "0123456789abcdefABCDEF";
    if (text[0] != '\\' || text[1] != 'u') return false;
    *code = 0;
    for (int i = 2; i < 6; i++) {
        const char *digit = text[i] ? strchr(digits, text[i]) : NULL;
        if (!digit) return false;
        uint32_t index = (uint32_t)(digit - digits);
        *code = *code << 4 | (index < 16 ? index : index - 6);
    }
    return true;
}

static davit_status scan_escape(struct scanner *scanner) {
    const char *text = scanner->next;
    uint32_t code = 0;
    uint32_t second = 0;
    if (text[1] && strchr("\"\\/bfnrt", text[1])) {
        skip_ascii(scanner, 2);
        return DAVIT_OK;
    }
    if (!read_escaped_code(text, &code))
        return refuse(scanner, "a bad escape; %sa backslash is written \\\\",
                      text[1] == 'u' ? "\\u takes four hexadecimal digits, and " : "");
    if (!code) return refuse(scanner, "a NUL escape, \\u0000, which no text may hold");
    bool is_pair =
        is_high_surrogate(code) && read_escaped_code(text + 6, &second) && is_low_surrogate(second);
    if (!is_pair && (is_high_surrogate(code) || is_low_surrogate(code)))
        return refuse(scanner, "a bad escape: %.6s is half of a surrogate pair", text);
    skip_ascii(scanner, is_pair ? 12 : 6);
    return DAVIT_OK;
}

static davit_status scan_string(struct scanner *scanner) {
    struct place place = scanner->scan->at;
    skip_ascii(scanner, 1);
    for (char c; (c = *scanner->next) != '"';) {
        if (scanner->next == scanner->end || is_line_end(c)) {
            scanner->scan->at = place;
            return refuse(scanner, "this text is not closed on its line");
        }
        if (c && c != '\t' && (unsigned char)c < ' ')
            return refuse(scanner, "a control character, U+%04X, in a text", (unsigned)c);
        TRY(c == '\\' ? scan_escape(scanner) : skip_character(scanner));
    }
    skip_ascii(scanner, 1);
    return DAVIT_OK;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    for (char c; (c = text[length]) != '\0'; length++) {
        bool is_letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
        if (!is_letter && (c < '0' || c > '9') && !strchr("+-._", c)) break;
    }
    return length;
}

static davit_status refuse_unexpected(struct scanner *scanner, const char *expected) {
    const char *text = scanner->next;
    size_t length = word_length(text);
    uint32_t code = 0;
    if (!*text || !utf8_read(text, &code)) return skip_character(scanner);
    if (code >= 0x80 || is_control(code))
        return refuse(scanner, "expected %s, not the character U+%04X", expected, code);
    if (code == '"') return refuse(scanner, "expected %s before this text", expected);
    if (code == '\'') return refuse(scanner, "expected %s, not a single quote", expected);
    int shown = length < EXCERPT_SIZE ? (int)length : EXCERPT_SIZE;
    return refuse(scanner, "expected %s, not '%.*s'", expected, shown ? shown : 1, text);
}

static bool word_is(const char *text, size_t length, const char *word) {
    return length == strlen(word) && memcmp(text, word, length) == 0;
}

static davit_status scan_word(struct scanner *scanner, struct token *token) {
    char *text = scanner->next;
    size_t length = word_length(text);
    if (length && literal_number_length(text) == length) {
        char *spelling = arena_alloc(scanner->base, scanner->arena, length + 1);
        if (!spelling) return DAVIT_NO_MEMORY;
        token->spelling = memcpy(spelling, text, length);
        memset(text, ' ', length);
        *text = '0';
    } else if (!word_is(text, length, "true") && !word_is(text, length, "false") &&
               !word_is(text, length, "null")) {
        return refuse_unexpected(scanner,
                                 length || *text == '\''
                                     ? "a number, true, false, null or text in double quotes"
                                     : "a value");
    }
    skip_ascii(scanner, length);
    return DAVIT_OK;
}

static davit_status scan_opener(struct scanner *scanner) {
    if (scanner->depth == DOCUMENT_DEPTH_LIMIT)
        return fail(scanner->base, DAVIT_LIMIT, "nesting is deeper than the limit of %d levels",
                    DOCUMENT_DEPTH_LIMIT);
    scanner->open[scanner->depth++] =
        (struct opener){*scanner->next == '{' ? '}' : ']', scanner->scan->at};
    scanner->last = LAST_OPENER;
    skip_ascii(scanner, 1);
    return DAVIT_OK;
}

static davit_status scan_item(struct scanner *scanner, bool is_key) {
    char c = *scanner->next;
    if (is_key && c != '"') return refuse_unexpected(scanner, "a key in double quotes");
    struct scan *scan = scanner->scan;
    TRY(VEC_PUSH(scanner->base, &scan->tokens, (struct token){.place = scan->at}));
    if (c == '{' || c == '[') return scan_opener(scanner);
    scanner->last = is_key ? LAST_KEY : LAST_VALUE;
    if (c == '"') return scan_string(scanner);
    return scan_word(scanner, &scan->tokens.items[scan->tokens.count - 1]);
}

static davit_status scan_punctuation(struct scanner *scanner, enum last punctuation) {
    if (punctuation == LAST_COMMA) scanner->comma = scanner->next;
    scanner->last = punctuation;
    skip_ascii(scanner, 1);
    return DAVIT_OK;
}

static davit_status scan_closer(struct scanner *scanner) {
    if (scanner->last == LAST_COMMA) *scanner->comma = ' ';
    scanner->depth--;
    return scan_punctuation(scanner, LAST_VALUE);
}

/* cJSON says only that a text is wrong, so this follows the grammar far enough to say why. */
static davit_status scan_token(struct scanner *scanner) {
    char c = *scanner->next;
    if (scanner->last == LAST_NOTHING || scanner->last == LAST_COLON)
        return scan_item(scanner, false);
    if (!scanner->depth) return refuse(scanner, "text after the end of the document");
    if (scanner->last == LAST_KEY)
        return c == ':' ? scan_punctuation(scanner, LAST_COLON) : refuse_unexpected(scanner, "':'");
    char closer = scanner->open[scanner->depth - 1].closer;
    if (c == closer) return scan_closer(scanner);
    if (scanner->last != LAST_VALUE) return scan_item(scanner, closer == '}');
    if (c == ',') return scan_punctuation(scanner, LAST_COMMA);
    return refuse_unexpected(scanner, closer == '}' ? "',' or '}'" : "',' or ']'");
}

static davit_status scan_next(struct scanner *scanner) {
    const char *text = scanner->next;
    if (*text == ' ' || *text == '\t' || is_line_end(*text)) return skip_character(scanner);
    if (text[0] == '/' && (text[1] == '/' || text[1] == '*')) return scan_comment(scanner);
    return scan_token(scanner);
}

davit_status scan_text(struct base *base, struct decoded *decoded, struct arena *arena,
                       struct scan *scan) {
    struct scanner scanner = {.base = base,
                              .arena = arena,
                              .scan = scan,
                              .encoding = decoded->encoding,
                              .next = decoded->text,
                              .end = decoded->text + decoded->length};
    scan->at = (struct place){1, 1};
    while (scanner.next < scanner.end) TRY(scan_next(&scanner));
    if (scanner.last == LAST_NOTHING) return refuse(&scanner, "the file is empty; expected '{'");
    if (!scanner.depth) return DAVIT_OK;
    const struct opener *open = &scanner.open[scanner.depth - 1];
    return refuse(&scanner, "the file ends before the '%c' that closes line %u, column %u",
                  open->closer, open->place.line, open->place.column);
}
