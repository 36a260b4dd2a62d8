/* Lua in the program. A build may lack it, and only scripting.c knows whether this one does. */
#ifndef DAVIT_TOOLS_SCRIPTING_H
#define DAVIT_TOOLS_SCRIPTING_H

#include <davit/host.h>

/* As in davit_lua_desc. Zero is the default. */
struct script_limits {
    uint64_t instructions, bytes, failures;
};

/* Why this program runs no scripts, or NULL if it does. */
const char *scripting_lack(void);
/* Has the host run scripts, if this program can. */
davit_status scripting_enable(davit_host *host, struct script_limits limits);

#endif
