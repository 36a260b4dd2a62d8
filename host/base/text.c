#include "base/text.h"

#include "base/memory.h"

#include <string.h>

enum { MALFORMED = 0xff };

static size_t utf8_write(uint32_t code, unsigned char *to) {
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, code >>= 6) to[i] = 0x80 | (code & 0x3f);
    to[0] = (unsigned char)(leads[length] | code);
    return length;
}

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
    bool is_surrogate = is_high_surrogate(*code) || is_low_surrogate(*code);
    return *code < smallest[length] || *code > 0x10ffff || is_surrogate ? 0 : length;
}

static uint32_t utf16_code(const unsigned char *bytes, bool big_endian) {
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static size_t utf16_decode(const unsigned char *bytes, size_t size, unsigned char *to) {
    bool big_endian = bytes[0] == 0xfe;
    size_t length = 0;
    for (size_t at = 2; at + 1 < size; at += 2) {
        uint32_t code = utf16_code(bytes + at, big_endian);
        uint32_t next = at + 3 < size ? utf16_code(bytes + at + 2, big_endian) : 0;
        if (is_high_surrogate(code) && is_low_surrogate(next)) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        length += utf8_write(code, to + length);
    }
    if (size % 2) to[length++] = MALFORMED;
    return length;
}

static bool starts_with(const void *bytes, size_t size, const char *prefix) {
    return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

davit_status text_decode(struct base *base, const void *bytes, size_t size,
                         struct decoded *decoded) {
    bool wide = starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff");
    char *text = mem_alloc(base, (wide ? size / 2 * 3 : size) + 1);
    if (!text) return DAVIT_NO_MEMORY;
    size_t length = size;
    if (wide)
        length = utf16_decode(bytes, size, (unsigned char *)text);
    else if (size)
        memcpy(text, bytes, size);

    /* A file that two tools have saved can have two marks. */
    size_t skipped = 0;
    while (starts_with(text + skipped, length - skipped, "\xef\xbb\xbf")) skipped += 3;
    memmove(text, text + skipped, length - skipped + 1);
    *decoded = (struct decoded){text, length - skipped, wide ? "UTF-16" : "UTF-8"};
    return DAVIT_OK;
}

const char *text_excerpt(const char *text, char excerpt[EXCERPT_SIZE]) {
    size_t used = 0;
    while (*text && used + 4 + sizeof "..." <= EXCERPT_SIZE) {
        uint32_t code = 0;
        size_t length = utf8_read(text, &code);
        if (!length || is_control(code)) code = '?';
        used += utf8_write(code, (unsigned char *)excerpt + used);
        text += length ? length : 1;
    }
    (void)snprintf(excerpt + used, EXCERPT_SIZE - used, "%s", *text ? "..." : "");
    return excerpt;
}

int text_compare(const char *a, const char *b) {
    for (; *a && fold_case(*a) == fold_case(*b); a++) b++;
    return fold_case(*a) - fold_case(*b);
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
