#include "lua/object.h"

#include "base/text.h"

#include <string.h>

void *scratch_push(lua_State *L, size_t count, size_t size) {
    return memset(lua_newuserdatauv(L, count * size, 0), 0, count * size);
}

void *object_push(lua_State *L, enum object_kind kind, size_t size) {
    struct object *object = scratch_push(L, 1, size);
    *object = (struct object){kind, interpreter_of(L)->serial};
    lua_rawgeti(L, LUA_REGISTRYINDEX, METATABLES);
    lua_rawgeti(L, -1, kind);
    lua_setmetatable(L, -3);
    lua_pop(L, 1);
    return object;
}

void *object_at(lua_State *L, int index, enum object_kind kind) {
    struct object *object = lua_type(L, index) == LUA_TUSERDATA ? lua_touserdata(L, index) : NULL;
    return object && object->kind == kind ? object : NULL;
}

static const char *const kind_names[] = {"actor", "scope", "entry", "component", "vector"};

void object_kind_define(lua_State *L, enum object_kind kind, const luaL_Reg *metamethods) {
    lua_newtable(L);
    lua_insert(L, -2);
    luaL_setfuncs(L, metamethods, 1);
    lua_pushstring(L, kind_names[kind]);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, kind_names[kind]);
    lua_setfield(L, -2, "__metatable");
    lua_rawgeti(L, LUA_REGISTRYINDEX, METATABLES);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, kind);
    lua_pop(L, 1);
    if (kind == OBJECT_LIGHT) {
        lua_pushlightuserdata(L, NULL);
        lua_insert(L, -2);
        lua_setmetatable(L, -2);
    }
    lua_pop(L, 1);
}

void offer_keys(lua_State *L, int table, struct nearest *nearest) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING) nearest_offer(nearest, lua_tostring(L, -2));
    }
}

int object_find_method(lua_State *L) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return 1;
    struct nearest nearest = {.wanted = need_text(L, 2, "the name of a method")};
    offer_keys(L, lua_upvalueindex(1), &nearest);
    bool may_be_type = actor_at(L, 1).id && *nearest.wanted >= 'A' && *nearest.wanted <= 'Z';
    guard_raise(L, DAVIT_UNKNOWN_NAME, "%s has no method '%s'%s", value_description(L, 1),
                nearest.wanted,
                may_be_type ? lua_pushfstring(L, "; did you mean :get(\"%s\")?", nearest.wanted)
                            : nearest_hint(&nearest));
}

int object_concatenate(lua_State *L) {
    for (int i = 1; i <= 2; i++) {
        if (!lua_isstring(L, i) && !lua_isuserdata(L, i)) refuse_value(L, i, "..", "a string");
        luaL_tolstring(L, i, NULL);
    }
    lua_concat(L, 2);
    return 1;
}

void push_scope(lua_State *L, davit_scope scope) {
    struct scope_object *made = object_push(L, OBJECT_SCOPE, sizeof *made);
    made->scope = scope;
}

void push_actor(lua_State *L, davit_actor actor) {
    if (actor.id && !(actor.id & view_bit))
        push_light(L, actor.id);
    else
        lua_pushnil(L);
}

int push_entry(lua_State *L, davit_scope scope, davit_entry entry) {
    struct entry_object *made = object_push(L, OBJECT_ENTRY, sizeof *made);
    made->scope = scope;
    made->id = entry.id;
    return 1;
}

int push_request(lua_State *L, davit_scope scope, davit_request request) {
    push_entry(L, scope, (davit_entry){request.id});
    ((struct entry_object *)lua_touserdata(L, -1))->is_request = true;
    return 1;
}

const char *value_description(lua_State *L, int index) {
    static const char *const objects[] = {"an actor", "a scope", "an entry", "a component",
                                          "a vector"};
    switch (lua_type(L, index)) {
    case LUA_TBOOLEAN: return "a boolean";
    case LUA_TNUMBER: return "a number";
    case LUA_TSTRING: return "a string";
    case LUA_TTABLE: return "a table";
    case LUA_TFUNCTION: return "a function";
    case LUA_TTHREAD: return "a coroutine";
    case LUA_TLIGHTUSERDATA: return objects[actor_at(L, index).id ? 0 : OBJECT_COMPONENT];
    case LUA_TUSERDATA: return objects[((struct object *)lua_touserdata(L, index))->kind];
    default: return "nil";
    }
}

void refuse_value(lua_State *L, int index, const char *what, const char *expected) {
    guard_raise(L, DAVIT_WRONG_TYPE, "%s: expected %s, not %s", what, expected,
                value_description(L, index));
}

const char *need_text(lua_State *L, int index, const char *what) {
    size_t length;
    if (lua_type(L, index) != LUA_TSTRING) refuse_value(L, index, what, "a string");
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length) guard_raise(L, DAVIT_INVALID, "%s: it has a NUL byte", what);
    return text;
}

double need_number(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER) refuse_value(L, index, what, "a number");
    return lua_tonumber(L, index);
}

lua_Integer need_integer(lua_State *L, int index, const char *what, lua_Integer least,
                         lua_Integer most) {
    int is_whole = 0;
    const lua_Integer number =
        lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &is_whole) : 0;
    if (!is_whole || number < least || number > most)
        guard_raise(L, DAVIT_WRONG_TYPE, "%s: expected a whole number from %I to %I", what, least,
                    most);
    return number;
}

davit_name need_name(lua_State *L, davit_scope scope, const char *text, const char *what) {
    const davit_name name = davit_name_intern(scope, text);
    if (*text && !name.key) guard_raise(L, DAVIT_INVALID, "%s: %s", what, davit_error(scope));
    return name;
}

davit_actor need_actor(lua_State *L, int index, const char *what) {
    if (!actor_at(L, index).id) refuse_value(L, index, what, "an actor");
    return actor_at(L, index);
}

davit_actor need_actor_or_nil(lua_State *L, int index, const char *what) {
    return lua_isnoneornil(L, index) ? DAVIT_NO_ACTOR : need_actor(L, index, what);
}

void need_function(lua_State *L, int index, const char *what) {
    if (!lua_isfunction(L, index)) refuse_value(L, index, what, "a function");
}

void need_table(lua_State *L, int index, const char *what) {
    if (!lua_istable(L, index)) refuse_value(L, index, what, "a table");
}

/* -1 if it is none of them, and then `nearest` has been offered them all. */
static int find_choice(struct nearest *nearest, const char *const *choices) {
    for (int i = 0; choices[i]; i++) {
        if (strcmp(choices[i], nearest->wanted) == 0) return i;
    }
    for (int i = 0; choices[i]; i++) nearest_offer(nearest, choices[i]);
    return -1;
}

int need_choice(lua_State *L, int index, const char *what, const char *const *choices) {
    struct nearest nearest = {.wanted = need_text(L, index, what)};
    int choice = find_choice(&nearest, choices);
    if (choice >= 0) return choice;
    guard_raise(L, DAVIT_UNKNOWN_NAME, "%s: there is no '%s'%s", what, nearest.wanted,
                nearest_hint(&nearest));
}

/* The script's table keeps the text, until the next call into Lua. */
static const char *name_at(lua_State *L, int index, size_t place, const char *what) {
    if (!lua_istable(L, index)) return need_text(L, index, what);
    lua_rawgeti(L, index, (lua_Integer)place + 1);
    const char *text = need_text(L, -1, what);
    lua_pop(L, 1);
    return text;
}

const char *const *need_names(lua_State *L, int index, const char *what) {
    index = lua_absindex(L, index);
    bool is_one = lua_type(L, index) == LUA_TSTRING;
    if (!is_one && !lua_istable(L, index)) refuse_value(L, index, what, "a list of strings");
    size_t count = is_one ? 1 : lua_rawlen(L, index);
    size_t bytes = (count + 1) * sizeof(char *);
    for (size_t i = 0; i < count; i++) bytes += strlen(name_at(L, index, i, what)) + 1;
    guard_charge(L, bytes);
    const char **names = (const char **)scratch_push(L, 1, bytes);
    char *next = (char *)(names + count + 1);
    for (size_t i = 0; i < count; i++) {
        const char *text = name_at(L, index, i, what);
        names[i] = next;
        next = mempcpy(next, text, strlen(text) + 1);
    }
    return names;
}

davit_scope need_self(lua_State *L) {
    const struct scope_object *self = object_at(L, 1, OBJECT_SCOPE);
    if (!self) refuse_value(L, 1, "call it with a colon, as in scope:log(...)", "a scope");
    const davit_scope scope = guard_scope_meant(guard_enter_host(L), self->scope);
    if (!davit_scope_is_open(scope)) guard_raise(L, DAVIT_STALE, "the scope has closed");
    return scope;
}

/* Of several, it names the same one in each run. */
void options_check(lua_State *L, int index, const char *const *known, bool has_items) {
    struct nearest first = {0};
    index = lua_absindex(L, index);
    need_table(L, index, "its options");
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (has_items && lua_isinteger(L, -2)) continue;
        struct nearest nearest = {.wanted = need_text(L, -2, "the key of an option")};
        if (find_choice(&nearest, known) < 0 &&
            (!first.wanted || strcmp(nearest.wanted, first.wanted) < 0))
            first = nearest;
    }
    if (first.wanted)
        guard_raise(L, DAVIT_UNKNOWN_KEY, "there is no option '%s'%s", first.wanted,
                    nearest_hint(&first));
}

bool option_push(lua_State *L, int index, const char *key) {
    index = lua_absindex(L, index);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushstring(L, key);
    return lua_rawget(L, index) != LUA_TNIL;
}

const char *option_text(lua_State *L, int index, const char *key) {
    return option_push(L, index, key) ? need_text(L, -1, key) : NULL;
}

const char *option_needed(lua_State *L, int index, const char *key) {
    const char *text = option_text(L, index, key);
    if (!text) guard_raise(L, DAVIT_MISSING_KEY, "the option '%s' is missing", key);
    return text;
}

double option_number(lua_State *L, int index, const char *key) {
    return option_push(L, index, key) ? need_number(L, -1, key) : 0;
}

int32_t option_integer(lua_State *L, int index, const char *key) {
    double number = option_number(L, index, key);
    if (!(number >= INT32_MIN && number <= INT32_MAX) || number != (int32_t)number)
        guard_raise(L, DAVIT_OUT_OF_RANGE, "%s: expected a whole number of 32 bits", key);
    return (int32_t)number;
}

bool option_flag(lua_State *L, int index, const char *key) {
    if (option_push(L, index, key) && !lua_isboolean(L, -1)) refuse_value(L, -1, key, "a boolean");
    return lua_toboolean(L, -1);
}

davit_actor option_actor(lua_State *L, int index, const char *key) {
    option_push(L, index, key);
    return need_actor_or_nil(L, -1, key);
}

const char *const *option_names(lua_State *L, int index, const char *key) {
    return option_push(L, index, key) ? need_names(L, -1, key) : NULL;
}

bool option_function(lua_State *L, int index, const char *key) {
    bool is_given = option_push(L, index, key);
    if (is_given) need_function(L, -1, key);
    return is_given;
}
