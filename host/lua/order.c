#include "lua/order.h"

#include "lua/object.h"

#include <stdlib.h>
#include <string.h>

enum { KEY_COST = 8 }; /* in instructions */

enum key_sort { KEY_NUMBER, KEY_STRING, KEY_BOOLEAN, KEY_ACTOR, KEY_OTHER };

struct key {
    enum key_sort sort;
    double number;
    const char *text;
    uint64_t first, second; /* compared in turn; a string's length is the first */
    lua_Integer place;
};

static struct key key_at(lua_State *L, int index) {
    struct key key = {.sort = KEY_OTHER};
    size_t length;
    switch (lua_type(L, index)) {
    case LUA_TNUMBER: /* Integers that are too large for a double go by their bits. */
        return (struct key){KEY_NUMBER, lua_tonumber(L, index),
                            .first = (uint64_t)lua_tointeger(L, index),
                            .second = !lua_isinteger(L, index)};
    case LUA_TSTRING:
        key.text = lua_tolstring(L, index, &length);
        return (struct key){KEY_STRING, .text = key.text, .first = length};
    case LUA_TBOOLEAN: return (struct key){KEY_BOOLEAN, .first = (uint64_t)lua_toboolean(L, index)};
    case LUA_TLIGHTUSERDATA:
        return (struct key){KEY_ACTOR,
                            .first = davit_script_rank(interpreter_of(L)->home, actor_at(L, index)),
                            .second = light_bits(L, index)};
    case LUA_TUSERDATA: key.first = ((struct object *)lua_touserdata(L, index))->serial; return key;
    default:
        if (lua_iscfunction(L, index))
            guard_raise(L, DAVIT_INVALID,
                        "a key that is a built-in function has no place in the order of keys");
        key.first = guard_serial_of(L, index);
        return key;
    }
}

static int compare_keys(const void *left, const void *right) {
    const struct key *a = left, *b = right;
    if (a->sort != b->sort) return a->sort < b->sort ? -1 : 1;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    int order = a->text ? memcmp(a->text, b->text, a->first < b->first ? a->first : b->first) : 0;
    if (order) return order;
    if (a->first != b->first) return a->first < b->first ? -1 : 1;
    return (a->second > b->second) - (a->second < b->second);
}

lua_Integer keys_push(lua_State *L, int table) {
    lua_Integer count = 0;
    table = lua_absindex(L, table);
    luaL_checkstack(L, 8, NULL);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    guard_charge(L, KEY_COST * (size_t)count);
    lua_createtable(L, (int)count, 0);
    lua_createtable(L, (int)count, 0);
    const int sorted = lua_gettop(L) - 1, found = sorted + 1;
    struct key *keys = scratch_push(L, (size_t)count, sizeof *keys);
    /* A collection may have taken some out of a weak table. */
    count = 0;
    for (lua_pushnil(L); lua_next(L, table); count++) {
        keys[count] = key_at(L, -2);
        keys[count].place = count + 1;
        lua_copy(L, -2, -1);
        lua_rawseti(L, found, count + 1);
    }
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, found, keys[i].place);
        lua_rawseti(L, sorted, i + 1);
    }
    lua_settop(L, sorted);
    return count;
}

/* Its upvalues are the table, its keys, and how many of those it has given. */
static int step(lua_State *L) {
    lua_Integer given = lua_tointeger(L, lua_upvalueindex(3));
    for (; lua_rawgeti(L, lua_upvalueindex(2), ++given) != LUA_TNIL; lua_pop(L, 2)) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL) continue;
        lua_pushinteger(L, given);
        lua_replace(L, lua_upvalueindex(3));
        return 2;
    }
    return 1;
}

int order_pairs(lua_State *L) {
    lua_settop(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_insert(L, 1);
        lua_call(L, 1, 3);
        return 3;
    }
    need_table(L, 1, "pairs");
    lua_pushvalue(L, 1);
    keys_push(L, 1);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, step, 3);
    lua_insert(L, 1);
    lua_pushnil(L);
    return 3;
}

int order_next(lua_State *L) {
    enum { TABLE = 1, LAST, BEST };
    need_table(L, TABLE, "next");
    lua_settop(L, BEST);
    lua_pushnil(L);
    lua_replace(L, BEST);
    const bool is_first = lua_isnil(L, LAST);
    const struct key last = is_first ? (struct key){0} : key_at(L, LAST);
    struct key best = {0};
    for (lua_pushnil(L); lua_next(L, TABLE); lua_pop(L, 1)) {
        struct key key = key_at(L, -2);
        guard_charge(L, KEY_COST);
        if ((!is_first && compare_keys(&key, &last) <= 0) ||
            (!lua_isnil(L, BEST) && compare_keys(&key, &best) >= 0))
            continue;
        best = key;
        lua_copy(L, -2, BEST);
    }
    if (lua_isnil(L, BEST)) return 1;
    lua_pushvalue(L, BEST);
    lua_rawget(L, TABLE);
    return 2;
}

enum { LIST = 1, LESS, FROM, TO };

static bool goes_before(lua_State *L, lua_Integer a, lua_Integer b) {
    guard_charge(L, KEY_COST);
    lua_pushvalue(L, LESS);
    lua_rawgeti(L, FROM, a);
    lua_rawgeti(L, FROM, b);
    if (!lua_isnil(L, LESS)) lua_call(L, 2, 1);
    bool is_less = lua_isnil(L, LESS) ? lua_compare(L, -2, -1, LUA_OPLT) : lua_toboolean(L, -1);
    lua_settop(L, TO);
    return is_less;
}

static void merge(lua_State *L, lua_Integer first, lua_Integer middle, lua_Integer end) {
    for (lua_Integer at = first, left = first, right = middle; at < end; at++) {
        bool takes_right = left == middle || (right < end && goes_before(L, right, left));
        lua_rawgeti(L, FROM, takes_right ? right++ : left++);
        lua_rawseti(L, TO, at);
    }
}

/* Lua's own chooses its pivots by the clock, so equal items would come out in any order. */
int order_sort(lua_State *L) {
    need_table(L, LIST, "table.sort");
    lua_settop(L, LESS);
    if (!lua_isnil(L, LESS)) need_function(L, LESS, "the order");
    const lua_Integer count = luaL_len(L, LIST);
    lua_newtable(L);
    lua_newtable(L);
    for (lua_Integer i = 1; i <= count; i++) {
        guard_charge(L, 1);
        lua_geti(L, LIST, i);
        lua_rawseti(L, FROM, i);
    }
    for (lua_Integer width = 1; width < count; width *= 2) {
        for (lua_Integer first = 1; first <= count; first += 2 * width) {
            lua_Integer end = first + 2 * width <= count ? first + 2 * width : count + 1;
            merge(L, first, first + width < end ? first + width : end, end);
        }
        lua_insert(L, FROM);
    }
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, FROM, i);
        lua_seti(L, LIST, i);
    }
    return 0;
}
