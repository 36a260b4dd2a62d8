#include "base/text.h"

#include "base/hash.h"

#include <string.h>

size_t utf8_read(const char *text, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (*code < 0x80) return 1;
    if (*code < 0xc0 || *code >= 0xf8) return 0;
    size_t length = 2U + (*code >= 0xe0) + (*code >= 0xf0);
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code < smallest[length] || *code > 0x10ffff || is_surrogate ? 0 : length;
}

size_t utf8_span(const char *text, size_t size) {
    size_t at = 0;
    for (size_t length = 1; at < size && text[at] && length; at += length) {
        char character[5] = {0};
        length = 1;
        if ((unsigned char)text[at] < 0x80) continue;
        memcpy(character, text + at, size - at < 4 ? size - at : 4);
        length = utf8_read(character, &(uint32_t){0});
    }
    return at;
}

const char *text_excerpt(const char *text, char excerpt[EXCERPT_SIZE]) {
    size_t used = 0;
    while (*text && used + 4 + sizeof "..." <= EXCERPT_SIZE) {
        uint32_t code = 0;
        size_t length = utf8_read(text, &code);
        bool is_shown = length && !is_control(code);
        if (!is_shown) length = 1;
        memcpy(excerpt + used, is_shown ? text : "?", length);
        used += length;
        text += length;
    }
    (void)snprintf(excerpt + used, EXCERPT_SIZE - used, "%s", *text ? "..." : "");
    return excerpt;
}

int text_compare(const char *a, const char *b) {
    for (; *a && fold_case(*a) == fold_case(*b); a++) b++;
    return fold_case(*a) - fold_case(*b);
}

uint64_t text_hash(const char *text) {
    uint64_t hash = 0;
    for (; *text; text++) hash = hash_pair(hash, fold_case(*text));
    return hash;
}

/* Levenshtein's distance, over at most the length of a qualified name. It gives up, with some
 * greater number, once that must be over `limit`. */
static size_t edit_distance(const char *a, const char *b, size_t limit) {
    size_t row[QUALIFIED_LIMIT + 1];
    size_t width = strnlen(b, QUALIFIED_LIMIT);
    for (size_t j = 0; j <= width; j++) row[j] = j;
    for (size_t i = 0; a[i] && i < QUALIFIED_LIMIT; i++) {
        size_t diagonal = row[0]++;
        size_t least = row[0];
        for (size_t j = 1; j <= width; j++) {
            size_t replace = diagonal + (fold_case(a[i]) != fold_case(b[j - 1]));
            size_t skip = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replace < skip ? replace : skip;
            if (row[j] < least) least = row[j];
        }
        if (least > limit) return least;
    }
    return row[width];
}

void nearest_offer(struct nearest *nearest, const char *known) {
    size_t distance =
        edit_distance(nearest->wanted, known, nearest->best ? nearest->distance : SIZE_MAX);
    if (nearest->best && distance > nearest->distance) return;
    if (nearest->best && distance == nearest->distance && text_compare(known, nearest->best) >= 0)
        return;
    nearest->best = known;
    nearest->distance = distance;
}

const char *nearest_hint(struct nearest *nearest) {
    if (!nearest->best) return "";
    bool close = 2 * nearest->distance <= strlen(nearest->wanted) + 1;
    (void)snprintf(nearest->hint, sizeof nearest->hint,
                   close ? "; did you mean '%s'?" : "; the nearest is '%s'", nearest->best);
    return nearest->hint;
}

bool text_has_control(const char *text) {
    while (*text && !is_control((unsigned char)*text)) text++;
    return *text != '\0';
}
