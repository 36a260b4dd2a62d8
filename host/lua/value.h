/* Between Lua's values and the host's. Each way makes a copy. */
#ifndef DAVIT_LUA_VALUE_H
#define DAVIT_LUA_VALUE_H

#include "lua/object.h"

enum { NESTING_LIMIT = 30 };

/* A list is a table: its keyed items by their keys, and the others as its array. */
void push_value(lua_State *L, const davit_value *value);
void push_values(lua_State *L, const davit_value *list);

/* False for a table, and for what has no davit_value. A text is borrowed from the stack. */
bool plain_value_at(lua_State *L, int index, davit_value *value);
/* These push a table that holds what the result points to. nil is no actor, and the empty list. */
davit_value need_value(lua_State *L, int index, const char *what);
const davit_value *need_values(lua_State *L, int index, const char *what);
const davit_value *option_values(lua_State *L, int index, const char *key);
/* A list of all that is on the stack from `first` on. */
const davit_value *need_arguments(lua_State *L, int first);

/* Takes the value on top of the stack into the table at `holder`. */
void hold(lua_State *L, int holder);

/* vector.c */
void push_vector(lua_State *L, const davit_value *value);
bool vector_at(lua_State *L, int index, davit_value *value);
int vector_make(lua_State *L);
void vectors_define(lua_State *L);

#endif
