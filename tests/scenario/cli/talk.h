/* A davit program that a test talks to while it runs, over pipes or through a terminal. */
#ifndef TESTS_CLI_TALK_H
#define TESTS_CLI_TALK_H

#include "dialogue.h"

/* One at a time. Over pipes its stderr goes to a file. */
void talk_start(const char *const *arguments, bool in_terminal);
#define TALK(...) talk_start(DAVIT_NAMES(DAVIT_TEST_PROGRAM, __VA_ARGS__), false)

void talk_type(const char *text);
/* Waits for `part` in its output, and gives all that came since the last wait, up to its end. */
const char *talk_await(const char *part);
/* Sends a line, and gives its reply, which it holds against `wanted` as reply_check() does. */
const char *talk_ask(const char *line, const char *wanted);
/* What it has logged since the last call; if `part` is not NULL, once that is among it. */
const char *talk_log(const char *part);

void talk_close_input(void);
void talk_signal(int number);
/* Waits for its exit status. */
int talk_finish(void);

#endif
