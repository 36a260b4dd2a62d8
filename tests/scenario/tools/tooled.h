/* The harness's host, with tools. */
#ifndef TESTS_TOOLED_H
#define TESTS_TOOLED_H

#include "harness.h"

#include <davit/tools.h>

#define TOOLS_TEST(name) TEST_DEFINE(name, 1, tooled_start)
#define TOOLS_TEST_EACH(name, count) TEST_DEFINE(name, count, tooled_start)
void tooled_start(void);

extern davit_tools *tools;
/* What the tools run as the game's frame. It is one of the harness's at first. */
extern davit_status (*game_frame)(void);

/* The reply to the latest line. */
extern davit_reply reply;
davit_status command(const char *line);
/* Lines that must succeed. It gives the text of the last one's reply. */
const char *say(const char *lines);

#endif
