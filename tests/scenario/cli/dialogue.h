/* Running the davit program, and holding its replies against what a script expects. */
#ifndef TESTS_CLI_DIALOGUE_H
#define TESTS_CLI_DIALOGUE_H

#include "support.h"

#include <cJSON.h>

#define PROJECT DAVIT_TEST_FIXTURES "/cli/project"
#define BUILT DAVIT_TEST_BUILT "/cli/plugins"
#define DAY PROJECT "/experiences/day.json"
#define NIGHT PROJECT "/experiences/night.json"

#define DAVIT(...) RUN(DAVIT_TEST_PROGRAM, __VA_ARGS__)
#define ARGUMENTS(...) .arguments = DAVIT_NAMES(DAVIT_TEST_PROGRAM, __VA_ARGS__)

/* Asserts that the text is one line of JSON. The tree lasts until the test ends. */
cJSON *json_parsed(const char *line);
const char *text_at(const cJSON *object, const char *key);

/* The reply has each member of `wanted`. Of "error" it need only have part, and without one the
 * reply must not be a failure. ` may stand for ". */
void reply_check(const char *reply, const char *wanted, const char *asked);

/* Runs a script with --json on these arguments of `run`. A line may end with "# => " and what its
 * reply must hold; any other must succeed. The exit status must agree with the replies. */
struct outcome dialogue_run(const char *const *arguments, const char *script);
#define DIALOGUE(script) dialogue_run(DAVIT_NAMES(DAY, "--path", BUILT), script)

/* Runs a script on `day` without --json. */
struct outcome script_run(const char *script);

int count_of(const char *text, const char *part);

#endif
