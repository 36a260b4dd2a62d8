/* What a script has in each world that it is in: above all `scope.state`, the table that crosses a
 * reload and a save. */
#ifndef DAVIT_LUA_STATE_H
#define DAVIT_LUA_STATE_H

#include "lua/interpreter.h"

struct in_world {
    struct interpreter *it;
    davit_scope feature;
    uint32_t failures; /* frames in which a callback has failed */
    uint64_t last_failure;
};

/* That of the scope's world, or NULL. It raises no error. */
struct in_world *in_world_find(lua_State *L, davit_scope scope);
/* Pushes the table. The first call in a world makes it, and has to come before all else there. */
void state_push(lua_State *L, davit_scope scope);

/* The hooks of a davit_script, in saved_state.c. */
davit_status state_save(davit_scope feature, const davit_value **state, void *interpreter);
davit_status state_restore(davit_scope feature, const davit_value *state, void *interpreter);

#endif
