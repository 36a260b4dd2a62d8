/* Sets of the rows of one page. */
#ifndef DAVIT_WORLD_STORAGE_MASK_H
#define DAVIT_WORLD_STORAGE_MASK_H

#include <stdbool.h>
#include <stdint.h>

enum { ROW_BITS = 10, PAGE_ROWS = 1 << ROW_BITS, PAGE_WORDS = PAGE_ROWS / 64 };

/* A set is a bit for each row, in as many words as its page needs. */
static inline bool bits_has(const uint64_t *bits, uint32_t row) {
    return (bits[row / 64] >> (row % 64)) & 1;
}

static inline void bits_set(uint64_t *bits, uint32_t row) {
    bits[row / 64] |= UINT64_C(1) << (row % 64);
}

static inline void bits_clear(uint64_t *bits, uint32_t row) {
    bits[row / 64] &= ~(UINT64_C(1) << (row % 64));
}

/* Takes off the front of a run the part that is in one word, and gives that part's bits. */
static inline uint64_t run_take_word(uint32_t *first, uint32_t *count) {
    uint32_t offset = *first % 64;
    uint32_t taken = *count < 64 - offset ? *count : 64 - offset;
    *first += taken;
    *count -= taken;
    return UINT64_MAX >> (64 - taken) << offset;
}

static inline void bits_set_run(uint64_t *bits, uint32_t first, uint32_t count) {
    for (bits += first / 64; count; bits++) *bits |= run_take_word(&first, &count);
}

static inline void bits_clear_run(uint64_t *bits, uint32_t first, uint32_t count) {
    for (bits += first / 64; count; bits++) *bits &= ~run_take_word(&first, &count);
}

/* The first set row at or after `row`, or PAGE_ROWS. */
static inline uint32_t bits_next(const uint64_t *bits, uint32_t words, uint32_t row) {
    if (row / 64 >= words) return PAGE_ROWS;
    uint64_t rest = bits[row / 64] >> (row % 64);
    if (rest) return row + (uint32_t)__builtin_ctzll(rest);
    for (uint32_t word = row / 64 + 1; word < words; word++) {
        if (bits[word]) return word * 64 + (uint32_t)__builtin_ctzll(bits[word]);
    }
    return PAGE_ROWS;
}

/* The first row after `row` that is not set, or the first beyond the words. */
static inline uint32_t bits_run_end(const uint64_t *bits, uint32_t words, uint32_t row) {
    uint64_t rest = ~bits[row / 64] >> (row % 64);
    if (rest) return row + (uint32_t)__builtin_ctzll(rest);
    for (uint32_t word = row / 64 + 1; word < words; word++) {
        if (~bits[word]) return word * 64 + (uint32_t)__builtin_ctzll(~bits[word]);
    }
    return words * 64;
}

static inline bool bits_have_run(const uint64_t *bits, uint32_t words, uint32_t first,
                                 uint32_t count) {
    return bits_has(bits, first) && bits_run_end(bits, words, first) >= first + count;
}

/* A set with room for the rows of any page. */
struct mask {
    uint64_t words[PAGE_WORDS];
};

static inline bool mask_has(const struct mask *mask, uint32_t row) {
    return bits_has(mask->words, row);
}

static inline void mask_set(struct mask *mask, uint32_t row) {
    bits_set(mask->words, row);
}

static inline void mask_clear(struct mask *mask, uint32_t row) {
    bits_clear(mask->words, row);
}

/* Each row that is set when its turn comes, so the mask may change meanwhile. */
#define BITS_EACH(row, bits, words)                                                                \
    for (uint32_t row = bits_next(bits, words, 0); (row) < PAGE_ROWS;                              \
         (row) = bits_next(bits, words, (row) + 1))
#define ROWS_EACH(row, mask) BITS_EACH(row, (mask)->words, PAGE_WORDS)

#endif
