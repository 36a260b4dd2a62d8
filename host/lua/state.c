/* A saved table is a list of its keys and values in turn, since its keys need not be names. A
 * string that is not UTF-8 text is a list whose one item, keyed "bytes", is a list of those. */
#include "lua/state.h"

#include "base/text.h"
#include "lua/order.h"
#include "lua/value.h"

#include <string.h>

/* Pushes its userdata, or nil. */
static struct in_world *in_world_push(lua_State *L, davit_scope feature) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, WORLDS);
    lua_rawgeti(L, -1, (lua_Integer)feature.id);
    lua_remove(L, -2);
    return lua_touserdata(L, -1);
}

struct in_world *in_world_find(lua_State *L, davit_scope scope) {
    davit_scope feature;
    if (!davit_script_find(scope, &feature) || !lua_checkstack(L, 2)) return NULL;
    struct in_world *in_world = in_world_push(L, feature);
    lua_pop(L, 1);
    return in_world;
}

static void in_world_drop(void *data) {
    const struct in_world *in_world = data;
    lua_State *L = in_world->it->main;
    in_world->it->world_count--;
    if (!lua_checkstack(L, 2)) return;
    lua_rawgeti(L, LUA_REGISTRYINDEX, WORLDS);
    lua_pushnil(L);
    lua_rawseti(L, -2, (lua_Integer)in_world->feature.id);
    lua_pop(L, 1);
}

void state_push(lua_State *L, davit_scope scope) {
    davit_scope feature;
    davit_world_info world;
    guard_check(L, davit_world_describe(scope, &world));
    struct interpreter *it = davit_script_find(scope, &feature);
    if (!it) guard_raise(L, DAVIT_STALE, "the feature has left that world");
    if (!in_world_push(L, feature)) {
        lua_pop(L, 1);
        struct in_world *in_world = lua_newuserdatauv(L, sizeof *in_world, 1);
        *in_world = (struct in_world){.it = it, .feature = feature};
        lua_newtable(L);
        lua_setiuservalue(L, -2, 1);
        lua_rawgeti(L, LUA_REGISTRYINDEX, WORLDS);
        lua_pushvalue(L, -2);
        lua_rawseti(L, -2, (lua_Integer)feature.id);
        lua_pop(L, 1);
        it->world_count++;
        guard_check(L, davit_undo_add(feature, "script state", in_world_drop, in_world, NULL));
    }
    lua_getiuservalue(L, -1, 1);
    lua_remove(L, -2);
}

static bool is_text(const char *bytes, size_t length) {
    uint32_t code;
    size_t at = 0;
    for (size_t step = 1; step && bytes[at]; at += step) step = utf8_read(bytes + at, &code);
    return at == length;
}

struct saving {
    int holder;
    const void *above[NESTING_LIMIT]; /* the tables that the present one is in */
    char first_lost[TEXT_SIZE / 2];
    size_t lost_count;
};

static davit_value save_bytes(lua_State *L, const struct saving *saving, const char *bytes,
                              size_t length) {
    davit_value *list = scratch_push(L, length + 3, sizeof *list);
    hold(L, saving->holder);
    list[0] = davit_value_list("bytes", list + 2);
    for (size_t i = 0; i < length; i++)
        list[2 + i] = davit_value_i32(NULL, (unsigned char)bytes[i]);
    return davit_value_list(NULL, list);
}

static const davit_value *save_table(lua_State *L, struct saving *saving, int table, int depth);

/* Gives what stands in the way, or NULL. The script's own tables hold the texts. */
static const char *save_value(lua_State *L, struct saving *saving, int index, int depth,
                              davit_value *value) {
    size_t length;
    if (lua_type(L, index) == LUA_TSTRING) {
        const char *bytes = lua_tolstring(L, index, &length);
        *value = is_text(bytes, length) ? davit_value_text(NULL, bytes)
                                        : save_bytes(L, saving, bytes, length);
        return NULL;
    }
    if (!lua_istable(L, index))
        return plain_value_at(L, index, value) ? NULL : value_description(L, index);
    if (depth == NESTING_LIMIT) return "a table that is nested too deep";
    for (int i = 0; i < depth; i++) {
        if (saving->above[i] == lua_topointer(L, index)) return "a table that contains itself";
    }
    *value = davit_value_list(NULL, save_table(L, saving, index, depth));
    return NULL;
}

static const davit_value *save_table(lua_State *L, struct saving *saving, int table, int depth) {
    saving->above[depth] = lua_topointer(L, table);
    const lua_Integer count = keys_push(L, table);
    const int keys = lua_gettop(L), key = keys + 1;
    davit_value *list = scratch_push(L, 2 * (size_t)count + 1, sizeof *list);
    davit_value *next = list;
    hold(L, saving->holder);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, keys)) {
        lua_rawgeti(L, keys, i);
        lua_pushvalue(L, key);
        lua_rawget(L, table);
        const char *obstacle = lua_istable(L, key) ? "a key that is a table"
                                                   : save_value(L, saving, key, depth + 1, next);
        if (!obstacle) obstacle = save_value(L, saving, key + 1, depth + 1, next + 1);
        if (!obstacle)
            next += 2;
        else if (!saving->lost_count++)
            (void)snprintf(saving->first_lost, sizeof saving->first_lost, "%s, under '%.100s'",
                           obstacle,
                           lua_isstring(L, key) ? lua_tostring(L, key) : value_description(L, key));
    }
    *next = (davit_value){0};
    lua_pop(L, 1);
    return list;
}

/* A failure would keep the script from ever being reloaded, so what cannot cross is only told. */
static void save(lua_State *L, void *result) {
    struct interpreter *it = interpreter_of(L);
    struct saving saving = {.holder = 1};
    lua_newtable(L);
    state_push(L, it->scope);
    const davit_value *list = save_table(L, &saving, 2, 0);
    if (saving.lost_count)
        davit_log(it->home, DAVIT_LOG_WARNING, "its state has %s, which is left out%s",
                  saving.first_lost, saving.lost_count > 1 ? ", as are more such things" : "");
    lua_settop(L, 1);
    guard_keep_answer(L);
    *(const davit_value **)result = list;
}

davit_status state_save(davit_scope feature, const davit_value **state, void *interpreter) {
    return guard_copy(interpreter, feature, save, (void *)state);
}

static bool is_table(const davit_value *value) {
    return value->kind == DAVIT_KIND_LIST && !davit_values_find(value->as.items, "bytes");
}

static void push_saved(lua_State *L, const davit_value *value) {
    luaL_Buffer bytes;
    if (value->kind != DAVIT_KIND_LIST) {
        push_value(L, value);
        return;
    }
    luaL_buffinit(L, &bytes);
    DAVIT_VALUE_EACH(byte, davit_values_list(value->as.items, "bytes"))
        luaL_addchar(&bytes, (char)byte->as.i32);
    luaL_pushresult(&bytes);
}

/* Into the table on top. Its own tables are filled again, since the script may have kept them. */
static void restore_table(lua_State *L, const davit_value *list) {
    const int table = lua_gettop(L), old = table + 1, key = table + 2;
    luaL_checkstack(L, 10, NULL);
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        davit_value value;
        bool was_savable =
            lua_istable(L, -1) || lua_isstring(L, -1) || plain_value_at(L, -1, &value);
        lua_pushvalue(L, key);
        lua_insert(L, -2);
        lua_rawset(L, old);
        if (!was_savable) continue;
        lua_pushvalue(L, key);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
    for (; list && list[0].kind && list[1].kind; list += 2, lua_settop(L, old)) {
        push_saved(L, list);
        if (lua_isnil(L, key) || !lua_rawequal(L, key, key)) continue;
        lua_pushvalue(L, key);
        if (lua_rawget(L, old) != LUA_TTABLE || !is_table(list + 1)) {
            lua_pop(L, 1);
            is_table(list + 1) ? lua_newtable(L) : push_saved(L, list + 1);
        }
        if (is_table(list + 1)) restore_table(L, list[1].as.items);
        lua_rawset(L, table);
    }
    lua_settop(L, table);
}

static void restore(lua_State *L, void *state) {
    state_push(L, interpreter_of(L)->scope);
    restore_table(L, state);
}

davit_status state_restore(davit_scope feature, const davit_value *state, void *interpreter) {
    return guard_call(interpreter, feature, CALL_HOOK, restore, (void *)state);
}
