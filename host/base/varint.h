/* Whole numbers in as few bytes as they need, for saves and packets: seven bits in each, the lowest
 * first, with the top bit set in all but the last. */
#ifndef DAVIT_BASE_VARINT_H
#define DAVIT_BASE_VARINT_H

#include <stddef.h>
#include <stdint.h>

enum { VARINT_LONGEST = 10, VARINT_MORE = 0x80 };

/* Gives the end of what it wrote. */
static inline uint8_t *varint_put(uint8_t *at, uint64_t number) {
    for (; number >= VARINT_MORE; number >>= 7) *at++ = (uint8_t)(number | VARINT_MORE);
    *at++ = (uint8_t)number;
    return at;
}

enum varint_fault { VARINT_GOOD, VARINT_CUT_SHORT, VARINT_TOO_LARGE };

/* Reads one from the start of `size` bytes. `length` is how many of them it looked at. */
static inline enum varint_fault varint_take(const uint8_t *bytes, size_t size, uint64_t *number,
                                            size_t *length) {
    *number = 0;
    for (*length = 0; *length < size;) {
        const unsigned shift = 7 * (unsigned)*length;
        const uint8_t byte = bytes[(*length)++];
        if (*length == VARINT_LONGEST && byte > 1) return VARINT_TOO_LARGE;
        *number |= (uint64_t)(byte & (VARINT_MORE - 1)) << shift;
        if (byte < VARINT_MORE) return VARINT_GOOD;
    }
    return VARINT_CUT_SHORT;
}

#endif
