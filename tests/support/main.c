#include "suite.h"

#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 120 };

struct cleanup {
    void (*run)(void *data);
    void *data;
    struct cleanup *older;
};

static struct test *tests, **tests_end = &tests;
static struct cleanup *cleanups;

void test_register(struct test *test) {
    *tests_end = test;
    tests_end = &test->next;
}

void test_defer(void (*cleanup)(void *data), void *data) {
    struct cleanup *newest = malloc(sizeof *newest);
    assert_that(newest);
    *newest = (struct cleanup){cleanup, data, cleanups};
    cleanups = newest;
}

static void cleanups_run(void) {
    while (cleanups) {
        struct cleanup newest = *cleanups;
        free(cleanups);
        cleanups = newest.older;
        newest.run(newest.data);
    }
}

static bool test_is_chosen(const struct test *test, char **words) {
    const char *slash = strrchr(test->check.file, '/');
    const char *file = slash ? slash + 1 : test->check.file;
    for (char **word = words; *word; word++)
        if (strstr(test->check.name, *word) || strstr(file, *word)) return true;
    return !*words;
}

static TCase *case_create(const struct test *test) {
    TCase *tcase = tcase_create(test->check.name);
    tcase_set_timeout(tcase, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tcase, test->setup, cleanups_run);
    tcase_add_loop_test(tcase, &test->check, 0, test->count);
    return tcase;
}

int main(int argc, char **argv) {
    Suite *suite = suite_create(argv[0]);
    for (const struct test *test = tests; test; test = test->next)
        if (test_is_chosen(test, argv + (argc > 0))) suite_add_tcase(suite, case_create(test));

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int ran = srunner_ntests_run(runner);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);

    /* Check calls a run of nothing a success, which would hide a mistyped name. */
    if (ran == 0) fputs("no test ran\n", stderr);
    return ran > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
