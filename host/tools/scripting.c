#include "tools/scripting.h"

#include <davit/lua.h>

#ifdef DAVIT_HAVE_LUA

const char *scripting_lack(void) {
    return NULL;
}

davit_status scripting_enable(davit_host *host, struct script_limits limits) {
    return davit_lua_enable(
        host, DAVIT_DESC(davit_lua_desc, .max_instructions = limits.instructions,
                         .max_bytes = limits.bytes, .max_failures = (uint32_t)limits.failures));
}

#else

const char *scripting_lack(void) {
    return "this program runs no Lua. Build davit with the package liblua5.4-dev installed";
}

davit_status scripting_enable(davit_host *host, struct script_limits limits) {
    (void)host;
    (void)limits;
    return DAVIT_OK;
}

#endif
