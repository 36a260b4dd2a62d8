/* Texts: UTF-8, comparing without case, and finding the word that was meant. */
#ifndef DAVIT_BASE_TEXT_H
#define DAVIT_BASE_TEXT_H

#include "base/base.h"

/* The length of the character that a NUL-terminated text starts with; 0 if it is malformed. */
size_t utf8_read(const char *text, uint32_t *code);
/* How many of `size` bytes, which need no NUL after them, are characters other than NUL. */
size_t utf8_span(const char *text, size_t size);

enum { EXCERPT_SIZE = 64 };
/* The start of a text, fit to be quoted in a message: one short line of well-formed UTF-8. */
const char *text_excerpt(const char *text, char excerpt[EXCERPT_SIZE]);
#define EXCERPT(text) text_excerpt(text, (char[EXCERPT_SIZE]){0})

static inline bool is_control(uint32_t code) {
    return code < 0x20 || code == 0x7f;
}

static inline unsigned char fold_case(char c) {
    return (unsigned char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

/* As strcmp, without ASCII case, in any locale. */
int text_compare(const char *a, const char *b);
/* Equal for texts that compare equal. Saves depend on it. */
uint64_t text_hash(const char *text);

/* Finds the known word nearest to a mistyped one: offer each, then print nearest_hint(). */
struct nearest {
    const char *wanted;
    const char *best;
    size_t distance;
    char hint[2 * NAME_LIMIT + 32];
};

void nearest_offer(struct nearest *nearest, const char *known);
/* "; did you mean 'best'?", or "" if nothing was offered. */
const char *nearest_hint(struct nearest *nearest);

bool text_has_control(const char *text);

#endif
