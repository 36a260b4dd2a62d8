/* One order for the keys of a table in every run, where Lua's own goes by addresses. */
#ifndef DAVIT_LUA_ORDER_H
#define DAVIT_LUA_ORDER_H

#include "lua/interpreter.h"

/* Pushes an array of the table's keys, and gives their count. The order is numbers, strings,
 * booleans, actors as queries list them, and then all else as it was made. */
lua_Integer keys_push(lua_State *L, int table);

/* What scripts have for `pairs`, `next` and `table.sort`. */
int order_pairs(lua_State *L);
int order_next(lua_State *L);
int order_sort(lua_State *L);

#endif
