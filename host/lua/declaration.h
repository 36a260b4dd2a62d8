/* Reading the fields of a component type and the parameters of an action, as a script writes them.
 * Each takes the table on top of the stack, by name, and leaves there what holds the result. */
#ifndef DAVIT_LUA_DECLARATION_H
#define DAVIT_LUA_DECLARATION_H

#include "lua/interpreter.h"

const davit_field_desc *fields_read(lua_State *L, uint32_t *struct_size);
const davit_param_desc *params_read(lua_State *L);

#endif
