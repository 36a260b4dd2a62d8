/* Declaring tests, and asserting. Each test runs in a process of its own, so statics start fresh.
 *
 * `test_NAME WORD...` runs the tests whose name or file has one of the words in it. CK_FORK=no
 * suits a debugger, and CK_TIMEOUT_MULTIPLIER a slow machine. */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include <check.h>
#undef fail /* a deprecated macro of Check's, whose name the host uses */

#include <davit/host.h>

/* TEST(name) { ... } registers itself. TEST_EACH runs once for each `_i` below `count`. */
#define TEST(name) TEST_DEFINE(name, 1, NULL)
#define TEST_EACH(name, count) TEST_DEFINE(name, count, NULL)

#define TEST_DEFINE(name, count, setup)                                                            \
    static void name(int _i);                                                                      \
    __attribute__((constructor)) static void name##_register(void) {                               \
        static struct test test = {{#name, name, __FILE__, __LINE__}, count, setup, NULL};         \
        test_register(&test);                                                                      \
    }                                                                                              \
    static void name(int _i __attribute__((unused)))

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

struct test {
    TTest check;
    int count;
    void (*setup)(void);
    struct test *next;
};

void test_register(struct test *test);

/* Runs `cleanup(data)` when the test has passed, newest first. */
void test_defer(void (*cleanup)(void *data), void *data);

/* As printf, into memory that lasts until the test ends. */
DAVIT_PRINTF(1, 2) char *text_of(const char *format, ...);
/* Takes over memory from malloc until the test ends. */
void *test_keep(void *memory);

/* Unlike Check's own, these cost nothing when they hold, so they suit long loops. */
#define assert_that(condition)                                                                     \
    ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, "not true: %s", #condition))
#define assert_ok(call) assert_fails(call, DAVIT_OK, "")
#define assert_status(call, status) assert_fails(call, status, "")
/* The call gives `status`, and davit_error() has `part` in it. */
#define assert_fails(call, status, part) status_check(__FILE__, __LINE__, #call, call, status, part)
#define assert_contains(text, part) text_check(__FILE__, __LINE__, text, part, true)
#define assert_lacks(text, part) text_check(__FILE__, __LINE__, text, part, false)

/* Any scope of the host whose davit_error() the assertions read. fixture_open() sets it. */
extern davit_scope test_error_scope;

DAVIT_PRINTF(3, 4) _Noreturn void test_fail(const char *file, int line, const char *format, ...);
void status_check(const char *file, int line, const char *call, davit_status got,
                  davit_status wanted, const char *part);
void text_check(const char *file, int line, const char *text, const char *part, bool wanted);

#endif
