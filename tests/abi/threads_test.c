#include "support.h"

#include "expected.h"
#include "v1/game/parade.h"

#include <pthread.h>
#include <string.h>

enum { ROUNDS = 20 };

static void *parades_run(void *good_rounds) {
    for (int round = 0; round < ROUNDS; round++) {
        char report[PARADE_REPORT_SIZE];
        if (parade_run(ABI_BUILT "/v1", report) == DAVIT_OK && !strcmp(report, PARADE_REPORT))
            ++*(int *)good_rounds;
    }
    return NULL;
}

TEST(two_hosts_on_two_threads_load_and_reload_the_same_plugin) {
    pthread_t threads[2];
    int good_rounds[2] = {0};

    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, parades_run, &good_rounds[i]), 0);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);

    ck_assert_int_eq(good_rounds[0], ROUNDS);
    ck_assert_int_eq(good_rounds[1], ROUNDS);
}
