/* The yard, in a host that is lent threads in one of several ways. */
#ifndef TESTS_THREADS_H
#define TESTS_THREADS_H

#include "crowd.h"

enum lending {
    LEND_NOTHING,
    LEND_POOL,      /* the program's, with four threads */
    LEND_BACKWARDS, /* one item at a time, from the last, on the host's thread */
    LEND_ELSEWHERE, /* all on one other thread, which rounds as a new process does */
    LEND_BADLY,     /* some items twice, some never, and some that there are not */
    LENDINGS
};

/* Closes `fx` first, if an earlier call opened it. */
void threads_start(enum lending lending);

/* TEST(name), once for each way. */
#define THREADS_TEST(name)                                                                         \
    static void name##_body(void);                                                                 \
    TEST_EACH(name, LENDINGS) {                                                                    \
        threads_start(_i);                                                                         \
        name##_body();                                                                             \
    }                                                                                              \
    static void name##_body(void)

#endif
