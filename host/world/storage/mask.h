/* Sets of the rows of one page. */
#ifndef DAVIT_WORLD_STORAGE_MASK_H
#define DAVIT_WORLD_STORAGE_MASK_H

#include <stdbool.h>
#include <stdint.h>

enum { ROW_BITS = 10, PAGE_ROWS = 1 << ROW_BITS, PAGE_WORDS = PAGE_ROWS / 64 };

/* One bit for each row of a page. */
struct mask {
    uint64_t words[PAGE_WORDS];
};

static inline bool mask_has(const struct mask *mask, uint32_t row) {
    return (mask->words[row / 64] >> (row % 64)) & 1;
}

static inline void mask_set(struct mask *mask, uint32_t row) {
    mask->words[row / 64] |= UINT64_C(1) << (row % 64);
}

static inline void mask_clear(struct mask *mask, uint32_t row) {
    mask->words[row / 64] &= ~(UINT64_C(1) << (row % 64));
}

/* The first set row at or after `row`, or PAGE_ROWS. */
static inline uint32_t mask_next(const struct mask *mask, uint32_t row) {
    if (row >= PAGE_ROWS) return PAGE_ROWS;
    uint64_t bits = mask->words[row / 64] >> (row % 64);
    if (bits) return row + (uint32_t)__builtin_ctzll(bits);
    for (uint32_t word = row / 64 + 1; word < PAGE_WORDS; word++) {
        if (mask->words[word]) return word * 64 + (uint32_t)__builtin_ctzll(mask->words[word]);
    }
    return PAGE_ROWS;
}

/* The first row after `row` that is not set, or PAGE_ROWS. */
static inline uint32_t mask_run_end(const struct mask *mask, uint32_t row) {
    uint64_t bits = ~mask->words[row / 64] >> (row % 64);
    if (bits) return row + (uint32_t)__builtin_ctzll(bits);
    for (uint32_t word = row / 64 + 1; word < PAGE_WORDS; word++) {
        if (~mask->words[word]) return word * 64 + (uint32_t)__builtin_ctzll(~mask->words[word]);
    }
    return PAGE_ROWS;
}

/* Each row that is set when its turn comes, so the mask may change meanwhile. */
#define ROWS_EACH(row, mask)                                                                       \
    for (uint32_t row = mask_next(mask, 0); (row) < PAGE_ROWS; (row) = mask_next(mask, (row) + 1))

#endif
