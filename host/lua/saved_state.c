/* scope.state as a list of values: docs/save-format.md has the form. Each table is there once, and
 * is named by its number, so tables may be shared and may contain each other, to any depth. */
#include "lua/state.h"

#include "base/text.h"
#include "lua/order.h"
#include "lua/value.h"

#include <string.h>

/* Where both directions keep things on the stack. NUMBERS is by table, and by ended actor. */
enum { TABLES = 1, NUMBERS, HOLDER };

struct saving {
    int32_t table_count, ended_count;
    char first_lost[TEXT_SIZE / 2];
    size_t lost_count;
};

static davit_value *list_make(lua_State *L, size_t count) {
    davit_value *list = scratch_push(L, count + 1, sizeof *list);
    hold(L, HOLDER);
    return list;
}

/* What no plain value can stand for is a list of one item, whose key says what it is. */
static davit_value wrap(lua_State *L, davit_value item) {
    davit_value *list = list_make(L, 1);
    *list = item;
    return davit_value_list(NULL, list);
}

static int32_t number_of(lua_State *L, int index, int32_t *count) {
    lua_pushvalue(L, index);
    int32_t number = lua_rawget(L, NUMBERS) == LUA_TNIL ? 0 : (int32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (number) return number;
    lua_pushvalue(L, index);
    lua_pushinteger(L, ++*count);
    lua_rawset(L, NUMBERS);
    if (!lua_istable(L, index)) return *count;
    lua_pushvalue(L, index);
    lua_rawseti(L, TABLES, *count);
    return *count;
}

/* A vector is a key by its identity, as a table is, and that would be lost. */
static bool can_cross(lua_State *L, int key, int value) {
    davit_value plain;
    return (lua_isstring(L, key) || lua_isboolean(L, key) || actor_at(L, key).id) &&
           (lua_isstring(L, value) || lua_istable(L, value) || plain_value_at(L, value, &plain));
}

/* The script's own tables hold the texts. */
static davit_value save_value(lua_State *L, struct saving *saving, int index) {
    davit_value value;
    size_t length;
    const davit_actor actor = actor_at(L, index);
    if (lua_istable(L, index))
        return wrap(L, davit_value_i32("table", number_of(L, index, &saving->table_count)));
    if (actor.id && !davit_script_rank(interpreter_of(L)->home, actor))
        return wrap(L, davit_value_i32("ended", number_of(L, index, &saving->ended_count)));
    const char *text = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
    if (!text || utf8_span(text, length) == length) {
        plain_value_at(L, index, &value);
        return value;
    }
    davit_value *bytes = list_make(L, length);
    for (size_t i = 0; i < length; i++) bytes[i] = davit_value_i32(NULL, (unsigned char)text[i]);
    return wrap(L, davit_value_list("bytes", bytes));
}

/* That on top of the stack. */
static const davit_value *save_table(lua_State *L, struct saving *saving) {
    const int table = lua_gettop(L), keys = table + 1, key = table + 2, value = table + 3;
    const lua_Integer count = keys_push(L, table);
    davit_value *list = list_make(L, 2 * (size_t)count), *next = list;
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, keys)) {
        lua_rawgeti(L, keys, i);
        lua_pushvalue(L, key);
        lua_rawget(L, table);
        if (can_cross(L, key, value)) {
            *next++ = save_value(L, saving, key);
            *next++ = save_value(L, saving, value);
        } else if (!saving->lost_count++) {
            (void)snprintf(saving->first_lost, sizeof saving->first_lost,
                           lua_isstring(L, key) ? "%s under '%.100s'" : "%s under %s",
                           value_description(L, value),
                           lua_isstring(L, key) ? lua_tostring(L, key) : value_description(L, key));
        }
    }
    return list;
}

static void begin_copying(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    lua_newtable(L);
    state_push(L, guard_scope(interpreter_of(L)));
    number_of(L, HOLDER + 1, &(int32_t){0});
    lua_settop(L, HOLDER);
}

/* A failure would keep the script from ever being reloaded, so what cannot cross is only told. */
static void save(lua_State *L, void *result) {
    const struct interpreter *it = interpreter_of(L);
    struct saving saving = {.table_count = 1};
    begin_copying(L);
    for (int32_t i = 1; i <= saving.table_count; i++, lua_settop(L, HOLDER)) {
        lua_rawgeti(L, TABLES, i);
        lua_pushlightuserdata(L, (void *)save_table(L, &saving));
        lua_rawseti(L, TABLES, i);
    }
    davit_value *list = list_make(L, (size_t)saving.table_count + 1);
    list[0] = davit_value_u64(NULL, it->source_hash);
    for (int32_t i = 1; i <= saving.table_count; i++, lua_settop(L, HOLDER)) {
        lua_rawgeti(L, TABLES, i);
        list[i] = davit_value_list(NULL, lua_touserdata(L, -1));
    }
    if (saving.lost_count)
        davit_log(it->home, DAVIT_LOG_WARNING, "its state has %s, which is left out%s",
                  saving.first_lost, saving.lost_count > 1 ? ", as are more such things" : "");
    guard_keep_answer(L);
    *(const davit_value **)result = list;
}

davit_status state_save(davit_scope feature, const davit_value **state, void *interpreter) {
    return guard_copy(interpreter, feature, save, (void *)state);
}

/* The table on top, which the script has in that place now, is used again if it can be, since the
 * script may have kept it. */
static void push_table(lua_State *L, lua_Integer number) {
    const int present = lua_gettop(L);
    if (lua_rawgeti(L, TABLES, number) == LUA_TTABLE) return;
    lua_pushvalue(L, present);
    bool is_free = lua_istable(L, present) && lua_rawget(L, NUMBERS) == LUA_TNIL;
    lua_settop(L, present);
    is_free ? lua_pushvalue(L, present) : lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawseti(L, TABLES, number);
    lua_pushvalue(L, -1);
    lua_pushboolean(L, true);
    lua_rawset(L, NUMBERS);
}

static void push_saved(lua_State *L, const davit_value *value) {
    const davit_value *item = value->kind == DAVIT_KIND_LIST ? value->as.items : NULL;
    luaL_Buffer bytes;
    if (!item) {
        push_value(L, value);
    } else if (davit_values_find(item, "table")) {
        push_table(L, item->as.i32);
    } else if (davit_values_find(item, "ended")) { /* on the last page that there could be */
        push_light(L, (uint64_t)(uint32_t)item->as.i32 << 32 | (view_bit - 1));
    } else {
        luaL_buffinit(L, &bytes);
        DAVIT_VALUE_EACH(byte, davit_values_list(item, "bytes"))
            luaL_addchar(&bytes, (char)byte->as.i32);
        luaL_pushresult(&bytes);
    }
}

/* That on top of the stack. If the script has been edited since the save, the names that it has
 * added may be new ones, so those stay. */
static void restore_table(lua_State *L, const davit_value *list, bool is_edited) {
    const int table = lua_gettop(L), old = table + 1, key = table + 2;
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        bool stays = !can_cross(L, key, key + 1) || (is_edited && lua_type(L, key) == LUA_TSTRING);
        lua_pushvalue(L, key);
        lua_insert(L, -2);
        lua_rawset(L, old);
        if (stays) continue;
        lua_pushvalue(L, key);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
    for (; list[0].kind && list[1].kind; list += 2, lua_settop(L, old)) {
        lua_pushnil(L);
        push_saved(L, list);
        lua_replace(L, key);
        lua_pushvalue(L, key);
        lua_rawget(L, old);
        push_saved(L, list + 1);
        lua_replace(L, key + 1);
        if (!lua_isnil(L, key) && lua_rawequal(L, key, key)) lua_rawset(L, table);
    }
}

static void restore(lua_State *L, void *state) {
    const davit_value *list = state;
    const bool is_edited = list->as.u64 != interpreter_of(L)->source_hash;
    begin_copying(L);
    for (lua_Integer i = 1; list->kind && list[i].kind == DAVIT_KIND_LIST;
         i++, lua_settop(L, HOLDER)) {
        if (lua_rawgeti(L, TABLES, i) == LUA_TTABLE) restore_table(L, list[i].as.items, is_edited);
    }
}

davit_status state_restore(davit_scope feature, const davit_value *state, void *interpreter) {
    return guard_copy(interpreter, feature, restore, (void *)state);
}
