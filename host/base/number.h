/* Numbers as people spell them, in any locale, and as bytes for any machine. */
#ifndef DAVIT_BASE_NUMBER_H
#define DAVIT_BASE_NUMBER_H

#include "base/base.h"

/* The length of the decimal number that `text` starts with; 0 if there is none. */
size_t literal_number_length(const char *text);
/* The same, but it also takes "inf" and "infinity", in any case and with a sign. */
size_t literal_real_length(const char *text);

struct integer {
    uint64_t magnitude;
    bool negative, overflows, has_fraction;
};

/* These read the number that a text starts with. With `single`, it is rounded as a float. */
struct integer integer_read(const char *number);
double real_read(const char *number, bool single);

enum { NUMBER_SIZE = 32 };
/* The shortest spelling that reads back as the same double or, with `single`, the same float. */
void real_print(char text[NUMBER_SIZE], double number, bool single);

/* To nanoseconds. Refuses what is negative, not a number, or over a century. */
davit_status seconds_to_time(struct base *base, const char *what, double seconds, uint64_t *time);

static inline void little_endian_store(uint8_t *bytes, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(number >> (8 * i));
}

static inline uint64_t little_endian_load(const uint8_t *bytes, size_t size) {
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++) number |= (uint64_t)bytes[i] << (8 * i);
    return number;
}

#endif
