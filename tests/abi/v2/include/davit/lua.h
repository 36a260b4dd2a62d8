/* Features in Lua, for a game that links davit::lua. docs/lua.md is the manual. */
#ifndef DAVIT_LUA_H
#define DAVIT_LUA_H

#include <davit/host.h>

/* A script that passes one of these limits is quarantined. */
typedef struct davit_lua_desc {
    uint32_t size;
    /* Frames with an error, unless 600 without one come between; 60 by default. */
    uint32_t max_failures;
    /* In one callback, with those of the same script that it causes; 50 million by default. */
    uint64_t max_instructions;
    /* That a script keeps in use, for each world that it is in; 64 MiB by default. */
    uint64_t max_bytes;
} davit_lua_desc;

/* Lets the host run features that have a "script". `desc` may be NULL. Calling it again sets the
 * limits of the scripts that are opened from then on. Their memory comes from malloc(). */
DAVIT_EXPORT davit_status davit_lua_enable(davit_host *host, const davit_lua_desc *desc);

#endif
