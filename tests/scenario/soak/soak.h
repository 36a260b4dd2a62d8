/* Running `davit soak` on the fixtures, and reading its report. */
#ifndef TESTS_SOAK_H
#define TESTS_SOAK_H

#include "support.h"

#include <cJSON.h>

#define FAULTY(name) DAVIT_TEST_BUILT "/soak/faulty/" name
#define FIXED(name) DAVIT_TEST_BUILT "/soak/fixed/" name
#define GROUND DAVIT_TEST_FIXTURES "/soak/ground"
#define HONEST DAVIT_TEST_BUILT "/soak/honest"

/* A copy of a faulty or a fixed feature, with no other beside it. Soak searches a target's folder
 * first, so each of its trials would read the manifests of the whole shelf. */
const char *apart(const char *fixture);

/* With the fixtures' ground in reach, short loops, and the test's folder as TMPDIR. */
struct outcome soak_run(const char *program, const char *const *arguments);
#define SOAK(...) soak_run(DAVIT_TEST_PROGRAM, DAVIT_NAMES(__VA_ARGS__))
/* A whole command, with that TMPDIR but no arguments added. */
struct outcome soak_run_bare(const char *const *command);

/* In a coverage build, the test's later runs write no counts, which takes most of a short run's
 * time. It is for those that go over the same lines of davit's as others do. */
void coverage_stop(void);

/* Asserts the exit status, and that `ok` agrees. The report lasts until the test ends. */
const cJSON *report_of(struct outcome outcome, int status);
/* The item at `index` of a list in `object`, or NULL. */
const cJSON *item_of(const cJSON *object, const char *list, int index);
int count_of(const cJSON *object, const char *list);
/* A member's text, or "". */
const char *text_in(const cJSON *object, const char *key);
double number_in(const cJSON *object, const char *key);

/* Asserts that it has that one finding, and no other. */
void assert_finding(const cJSON *report, const char *code, const char *feature);
/* "/FILE:LINE" of the line in a fixture's source that has `mark` as a comment; or NULL. */
const char *line_marked(const char *feature, const char *mark);
void assert_where(const cJSON *finding, const char *line);

#endif
