/* What a finding says when its feature is a Lua script. */
#ifndef DAVIT_TOOLS_SOAK_LUA_FINDINGS_H
#define DAVIT_TOOLS_SOAK_LUA_FINDINGS_H

#include "tools/soak/verdict.h"

#include <davit/host.h>

/* If the script raised the error, and did not merely log it, its "FILE:LINE" becomes the topic. */
bool lua_error_place(struct verdict *error);
/* If a payload might have spared the script this error, it becomes a warning that says so. */
bool lua_error_excuse(struct verdict *error, const char *event);
/* Gives a verdict if the line of the log tells of a quarantine. */
void lua_quarantine_judge(const davit_message *message, struct verdict *verdict);
/* Puts the cure in a script's terms. */
void lua_cure_give(struct verdict *verdict);

#endif
