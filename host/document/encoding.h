/* UTF-8, and turning what editors save into it. */
#ifndef DAVIT_DOCUMENT_ENCODING_H
#define DAVIT_DOCUMENT_ENCODING_H

#include "base/base.h"

struct decoded {
    char *text; /* followed by a NUL; for mem_free() */
    size_t length;
    const char *encoding; /* what it was, for messages */
};

/* Drops a byte order mark, and transcodes UTF-16. What is malformed becomes malformed UTF-8, so
 * that the scanner can say where it is. */
davit_status text_decode(struct base *base, const void *bytes, size_t size,
                         struct decoded *decoded);

/* The length of the character that a NUL-terminated text starts with; 0 if it is malformed. */
size_t utf8_read(const char *text, uint32_t *code);

enum { EXCERPT_SIZE = 64 };
/* The start of a text, fit to be quoted in a message: one short line of well-formed UTF-8. */
const char *text_excerpt(const char *text, char excerpt[EXCERPT_SIZE]);
#define EXCERPT(text) text_excerpt(text, (char[EXCERPT_SIZE]){0})

static inline bool is_high_surrogate(uint32_t code) {
    return code >= 0xd800 && code < 0xdc00;
}

static inline bool is_low_surrogate(uint32_t code) {
    return code >= 0xdc00 && code < 0xe000;
}

static inline bool is_control(uint32_t code) {
    return code < 0x20 || code == 0x7f;
}

#endif
