#include "lua/value.h"

#include "lua/order.h"

#include <string.h>

enum { VALUE_COST = 4, MOST_HOLES = 1024 };

static void push_list(lua_State *L, const davit_value *list, int depth);

static void push_nested(lua_State *L, const davit_value *value, int depth) {
    switch (value->kind) {
    case DAVIT_KIND_BOOL: lua_pushboolean(L, value->as.boolean); break;
    case DAVIT_KIND_I32: lua_pushinteger(L, value->as.i32); break;
    case DAVIT_KIND_I64:
    case DAVIT_KIND_U64: lua_pushinteger(L, value->as.i64); break;
    case DAVIT_KIND_F32: lua_pushnumber(L, (double)value->as.f32); break;
    case DAVIT_KIND_F64: lua_pushnumber(L, value->as.f64); break;
    case DAVIT_KIND_VEC2:
    case DAVIT_KIND_VEC3:
    case DAVIT_KIND_VEC4: push_vector(L, value); break;
    case DAVIT_KIND_NAME:
        lua_pushstring(L, davit_name_text(interpreter_of(L)->home, value->as.name));
        break;
    case DAVIT_KIND_TEXT: lua_pushstring(L, value->as.text ? value->as.text : ""); break;
    case DAVIT_KIND_ACTOR: push_actor(L, value->as.actor); break;
    case DAVIT_KIND_LIST: push_list(L, value->as.items, depth + 1); break;
    default: lua_pushnil(L); break;
    }
}

static void push_list(lua_State *L, const davit_value *list, int depth) {
    lua_Integer count = 0;
    if (depth > 2 * NESTING_LIMIT) guard_raise(L, DAVIT_LIMIT, "a list nests too deep");
    luaL_checkstack(L, 6, NULL);
    lua_newtable(L);
    DAVIT_VALUE_EACH(item, list) {
        guard_charge(L, VALUE_COST);
        push_nested(L, item, depth);
        if (item->key)
            lua_setfield(L, -2, item->key);
        else
            lua_rawseti(L, -2, ++count);
    }
}

void push_value(lua_State *L, const davit_value *value) {
    push_nested(L, value, 0);
}

void push_values(lua_State *L, const davit_value *list) {
    push_list(L, list, 0);
}

/* A plugin of release 1.0 knows no I64, so that is only for what needs it. */
bool plain_value_at(lua_State *L, int index, davit_value *value) {
    lua_Integer whole;
    size_t length;
    switch (lua_type(L, index)) {
    case LUA_TNUMBER:
        whole = lua_isinteger(L, index) ? lua_tointeger(L, index) : 0;
        *value = !lua_isinteger(L, index)  ? davit_value_f64(NULL, lua_tonumber(L, index))
                 : whole == (int32_t)whole ? davit_value_i32(NULL, (int32_t)whole)
                                           : davit_value_i64(NULL, whole);
        return true;
    case LUA_TBOOLEAN: *value = davit_value_bool(NULL, lua_toboolean(L, index)); return true;
    case LUA_TSTRING:
        *value = davit_value_text(NULL, lua_tolstring(L, index, &length));
        return strlen(value->as.text) == length;
    case LUA_TUSERDATA: return vector_at(L, index, value);
    default:
        *value = davit_value_actor(NULL, actor_at(L, index));
        return value->as.actor.id || lua_isnoneornil(L, index);
    }
}

void hold(lua_State *L, int holder) {
    lua_rawseti(L, holder, (lua_Integer)lua_rawlen(L, holder) + 1);
}

static const davit_value *read_list(lua_State *L, int holder, const char *what, int depth);

/* Takes the value from the stack. */
static davit_value read_value(lua_State *L, int holder, const char *what, int depth) {
    davit_value value;
    guard_charge(L, VALUE_COST);
    if (lua_istable(L, -1))
        value = davit_value_list(NULL, read_list(L, holder, what, depth + 1));
    else if (lua_type(L, -1) == LUA_TSTRING)
        value = davit_value_text(NULL, need_text(L, -1, what));
    else if (!plain_value_at(L, -1, &value))
        refuse_value(L, -1, what, "a number, a boolean, a string, a vector, an actor or a table");
    if (value.kind == DAVIT_KIND_TEXT)
        hold(L, holder);
    else
        lua_pop(L, 1);
    return value;
}

/* How long the array is. Its keys come first, and its holes are actors that are none. */
static lua_Integer measure_array(lua_State *L, int keys, const char *what, lua_Integer *numbered) {
    lua_Integer length = 0;
    for (*numbered = 0; lua_rawgeti(L, keys, *numbered + 1) == LUA_TNUMBER; ++*numbered) {
        length = lua_isinteger(L, -1) ? lua_tointeger(L, -1) : 0;
        if (length < 1 || length > *numbered + MOST_HOLES)
            guard_raise(L, DAVIT_INVALID,
                        "%s: a table's keys have to be strings, or 1, 2, 3 and so on", what);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return length;
}

/* Of the table on top, which stays there. */
static const davit_value *read_list(lua_State *L, int holder, const char *what, int depth) {
    const int table = lua_gettop(L), keys = table + 1;
    if (depth > NESTING_LIMIT)
        guard_raise(L, DAVIT_LIMIT, "%s: a table contains itself, or nests more than %d deep", what,
                    NESTING_LIMIT);
    lua_Integer count = keys_push(L, table), numbered;
    lua_Integer length = measure_array(L, keys, what, &numbered);
    davit_value *list = scratch_push(L, (size_t)(length + count - numbered) + 1, sizeof *list);
    davit_value *next = list;
    hold(L, holder);
    for (lua_Integer i = 1; i <= length; i++) {
        lua_rawgeti(L, table, i);
        *next++ = read_value(L, holder, what, depth);
    }
    for (lua_Integer i = numbered + 1; i <= count; i++, next++) {
        lua_rawgeti(L, keys, i);
        const char *key = need_text(L, -1, "the key of a value");
        lua_rawget(L, table);
        *next = read_value(L, holder, key, depth);
        next->key = key;
    }
    hold(L, holder);
    return list;
}

davit_value need_value(lua_State *L, int index, const char *what) {
    bool is_given = !lua_isnone(L, index);
    index = lua_absindex(L, index);
    lua_newtable(L);
    is_given ? lua_pushvalue(L, index) : lua_pushnil(L);
    return read_value(L, lua_gettop(L) - 1, what, 0);
}

const davit_value *need_values(lua_State *L, int index, const char *what) {
    if (lua_isnoneornil(L, index)) return NULL;
    need_table(L, index, what);
    return need_value(L, index, what).as.items;
}

const davit_value *need_arguments(lua_State *L, int first) {
    const int count = lua_gettop(L) - first + 1;
    lua_newtable(L);
    const int holder = lua_gettop(L);
    davit_value *list = scratch_push(L, (size_t)count + 1, sizeof *list);
    hold(L, holder);
    for (int i = 0; i < count; i++) {
        lua_pushvalue(L, first + i);
        list[i] = read_value(L, holder, "an argument", 0);
    }
    return list;
}

const davit_value *option_values(lua_State *L, int index, const char *key) {
    option_push(L, index, key);
    return need_values(L, -1, key);
}
