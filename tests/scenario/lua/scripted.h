/* Features whose scripts a test writes. Such a script has `record(text)`, as the test does. */
#ifndef TESTS_SCRIPTED_H
#define TESTS_SCRIPTED_H

#include "saving.h"

#include <davit/lua.h>

#define LUA_TEST(name) TEST_DEFINE(name, 1, scripted_start)
#define LUA_TEST_EACH(name, count) TEST_DEFINE(name, count, scripted_start)
void scripted_start(void);
/* For a harness that is open already. The limits are small, so that passing one is quick. */
void scripted_enable(void);
enum { TEST_INSTRUCTIONS = 300000, TEST_BYTES = 1 << 20, TEST_FAILURES = 5 };

/* `members` are more of the manifest's. Without "requires", it requires yard. */
void script_write(const char *feature, const char *members, const char *text);
/* One whose `activate` has this body, on line 2 and on, with its scope as `feature`. */
void activate_write(const char *feature, const char *members, const char *body);
/* One whose script is a file of tests/fixtures/lua. */
void script_copy(const char *feature, const char *members, const char *file);

void emit(const char *event);
int log_count(const char *part);

/* What sdk/lua/davit.lua says, as the function `api` of the import "host" gives it: `methods`, each
 * with `of`, `name` and the types of its `params`; and by class, the name and type of `options`. */
const davit_value *annotations_read(void);

#endif
