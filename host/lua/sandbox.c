/* The globals of a script: Lua's own, without what reaches outside or differs from run to run. */
#include "lua/bindings.h"

#include "base/text.h"
#include "lua/order.h"
#include "lua/value.h"

#include <lualib.h>

/* Calls the function that this one stands in for, which is its upvalue. */
static int call_original(lua_State *L) {
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

/* Lua would show an address. */
static void hide_address(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type != LUA_TTABLE && type != LUA_TFUNCTION && type != LUA_TTHREAD) return;
    if (luaL_getmetafield(L, index, "__tostring") != LUA_TNIL) {
        lua_pop(L, 1);
        return;
    }
    lua_pushstring(L, lua_typename(L, type));
    lua_replace(L, index);
}

static int without_addresses(lua_State *L) {
    for (int i = 1; i <= lua_gettop(L); i++) hide_address(L, i);
    return call_original(L);
}

static int print(lua_State *L) {
    const int count = lua_gettop(L);
    luaL_Buffer line;
    guard_charge(L, LOG_COST);
    for (int i = 1; i <= count; i++) hide_address(L, i);
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&line, ' ');
        luaL_tolstring(L, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    davit_log(guard_enter_host(L)->home, DAVIT_LOG_INFO, "%s", lua_tostring(L, -1));
    return 0;
}

static int load_text(lua_State *L) {
    if (lua_gettop(L) < 3) lua_settop(L, 3);
    lua_pushliteral(L, "t");
    lua_replace(L, 3);
    return call_original(L);
}

static int set_metatable(lua_State *L) {
    if (lua_istable(L, 2) && option_push(L, 2, "__gc"))
        guard_raise(L, DAVIT_INVALID, "a script can have no finalizer (__gc); use scope:undo()");
    if (lua_istable(L, 2) && option_push(L, 2, "__mode"))
        guard_raise(
            L, DAVIT_INVALID,
            "a script can have no weak table (__mode), since runs would differ in what it holds");
    if (lua_gettop(L) > 2) lua_settop(L, 2);
    return call_original(L);
}

/* Lua counts no instructions in a handler for the error of a limit. */
static int handle_unless_halting(lua_State *L) {
    if (interpreter_of(L)->is_halting) return 1;
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

static int call_with_handler(lua_State *L) {
    need_function(L, 2, "the handler");
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, handle_unless_halting, 1);
    lua_replace(L, 2);
    return call_original(L);
}

static lua_Integer need_bound(lua_State *L, int index) {
    return need_integer(L, index, "math.random", LUA_MININTEGER, LUA_MAXINTEGER);
}

static int draw(lua_State *L) {
    const int count = lua_gettop(L);
    davit_scope feature;
    struct interpreter *it = guard_enter_host(L);
    if (davit_world_describe(guard_scope(it), &(davit_world_info){0}) ||
        !davit_script_find(guard_scope(it), &feature))
        guard_raise(L, DAVIT_WRONG_STAGE,
                    "math.random draws from a world, so it works from `activate` on");
    const lua_Integer least = count > 1 ? need_bound(L, 1) : 1;
    const lua_Integer most = count ? need_bound(L, count > 1 ? 2 : 1) : 1;
    const bool wants_all = count == 1 && most == 0;
    if (least > most && !wants_all)
        guard_raise(L, DAVIT_INVALID, "math.random: the interval is empty");
    const uint64_t span = wants_all ? 0 : (uint64_t)most - (uint64_t)least + 1;
    uint64_t bits = davit_feature_random(feature);
    if (!count) {
        lua_pushnumber(L, (double)(bits >> 11) * 0x1p-53);
        return 1;
    }
    /* So that each number is as likely. A draw that fails is 0, and the guard then ends this. */
    for (; span && bits > UINT64_MAX - -span % span; bits = davit_feature_random(feature))
        guard_charge(L, 1);
    bits = (span ? bits % span : bits) + (uint64_t)least;
    lua_pushinteger(L, (lua_Integer)bits);
    return 1;
}

/* With no function, it is taken away. */
static const struct change {
    const char *library, *name;
    lua_CFunction function;
} changes[] = {
    {LUA_GNAME, "collectgarbage", NULL},
    {LUA_GNAME, "dofile", NULL},
    {LUA_GNAME, "load", load_text},
    {LUA_GNAME, "loadfile", NULL},
    {LUA_GNAME, "next", order_next},
    {LUA_GNAME, "pairs", order_pairs},
    {LUA_GNAME, "print", print},
    {LUA_GNAME, "require", require_module},
    {LUA_GNAME, "setmetatable", set_metatable},
    {LUA_GNAME, "tostring", without_addresses},
    {LUA_GNAME, "warn", NULL},
    {LUA_GNAME, "xpcall", call_with_handler},
    {LUA_MATHLIBNAME, "random", draw},
    {LUA_MATHLIBNAME, "randomseed", NULL},
    {LUA_STRLIBNAME, "dump", NULL},
    {LUA_STRLIBNAME, "format", without_addresses},
    {LUA_TABLIBNAME, "sort", order_sort},
};

static int refuse_function(lua_State *L) {
    struct nearest nearest = {.wanted = need_text(L, 2, "the name of a function")};
    offer_keys(L, lua_upvalueindex(1), &nearest);
    guard_raise(L, DAVIT_UNKNOWN_NAME, "davit has no function '%s'%s", nearest.wanted,
                nearest_hint(&nearest));
}

static int open_davit(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"vec", vector_make}, {"wait", task_wait}, {"wait_for", task_wait_for}, {0}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    lua_newtable(L);
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, refuse_function, 1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    return 1;
}

void sandbox_open(lua_State *L) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_COLIBNAME, luaopen_coroutine},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_UTF8LIBNAME, luaopen_utf8},
                                         {"davit", open_davit}};
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++, lua_pop(L, 1))
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++, lua_settop(L, 0)) {
        lua_getglobal(L, changes[i].library);
        lua_getfield(L, 1, changes[i].name);
        changes[i].function ? lua_pushcclosure(L, changes[i].function, 1) : lua_pushnil(L);
        lua_setfield(L, 1, changes[i].name);
    }
    scopes_define(L);
    fields_define(L);
    vectors_define(L);
}
