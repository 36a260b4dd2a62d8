/* Hashing and random numbers that are the same on every run. */
#ifndef DAVIT_BASE_HASH_H
#define DAVIT_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* The finalizer of SplitMix64. */
static inline uint64_t hash_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

static inline uint64_t hash_pair(uint64_t a, uint64_t b) {
    return hash_mix(a * 0x9e3779b97f4a7c15U + b + 1);
}

/* FNV-1a, continued from `hash`. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

/* The state of SplitMix64 after so many more draws. */
static inline uint64_t random_skip(uint64_t state, uint64_t draws) {
    return state + draws * 0x9e3779b97f4a7c15U;
}

static inline uint64_t random_next(uint64_t *state) {
    *state = random_skip(*state, 1);
    return hash_mix(*state);
}

#endif
