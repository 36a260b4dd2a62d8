/* A base with the fixture's allocator and log, and no host. */
#ifndef TESTS_BARE_H
#define TESTS_BARE_H

#include "support.h"

#include "base/names.h"

#define BASE_TEST(name) TEST_DEFINE(name, 1, base_start)

static struct base base;

static inline void base_stop(void *stopped) {
    names_free(stopped);
    ck_assert_uint_eq(fx.bytes, 0);
}

static inline void base_start(void) {
    davit_host_desc desc = fixture_desc(&fx, NULL);
    base_init(&base, &desc);
    test_defer(base_stop, &base);
}

#endif
