#include "base/varint.h"
#include "suite.h"

TEST(a_varint_comes_back_and_every_shorter_start_of_it_is_cut_short) {
    for (unsigned bits = 0; bits <= 64; bits++) {
        const uint64_t number = bits ? UINT64_MAX >> (64 - bits) : 0;
        uint8_t bytes[VARINT_LONGEST];
        uint64_t read;
        size_t length;
        const size_t size = (size_t)(varint_put(bytes, number) - bytes);
        ck_assert_uint_eq(size, bits ? (bits + 6) / 7 : 1);
        ck_assert_int_eq(varint_take(bytes, size, &read, &length), VARINT_GOOD);
        ck_assert_uint_eq(read, number);
        ck_assert_uint_eq(length, size);
        for (size_t cut = 0; cut < size; cut++)
            ck_assert_int_eq(varint_take(bytes, cut, &read, &length), VARINT_CUT_SHORT);
    }
}

TEST(a_varint_of_more_than_64_bits_is_too_large) {
    uint8_t bytes[VARINT_LONGEST];
    uint64_t read;
    size_t length;
    varint_put(bytes, UINT64_MAX)[-1] = 2;
    ck_assert_int_eq(varint_take(bytes, sizeof bytes, &read, &length), VARINT_TOO_LARGE);
}
