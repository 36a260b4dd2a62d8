/* What a script holds of the host's, and reading the arguments of a binding.
 *
 * Actors, and the views that a tick gives, are light userdata, which takes no memory. The rest are
 * full userdata that start with a `struct object`. No other userdata ever reaches a script. */
#ifndef DAVIT_LUA_OBJECT_H
#define DAVIT_LUA_OBJECT_H

#include "lua/interpreter.h"

_Static_assert(sizeof(void *) == sizeof(davit_actor), "a light userdata holds an actor");

enum object_kind { OBJECT_LIGHT, OBJECT_SCOPE, OBJECT_ENTRY, OBJECT_COMPONENT, OBJECT_VECTOR };

struct object {
    enum object_kind kind;
    uint64_t serial;
};

struct scope_object {
    struct object object;
    davit_scope scope;
};

struct entry_object {
    struct object object;
    davit_scope scope;
    uint64_t id;
    bool is_request;
};

/* No actor has this bit, which would be that of its two millionth page. */
static const uint64_t view_bit = UINT64_C(1) << 31;

/* What no view is, and no actor. */
static const uint64_t no_view = 1;

static inline void push_light(lua_State *L, uint64_t bits) {
    lua_pushlightuserdata(L, (void *)(uintptr_t)bits); /* NOLINT(performance-no-int-to-ptr) */
}

/* Pushes a zeroed one. */
void *object_push(lua_State *L, enum object_kind kind, size_t size);
/* NULL if the value is something else. */
void *object_at(lua_State *L, int index, enum object_kind kind);
/* Makes the metatable of a kind from the metamethods, each with the table on top as its upvalue. */
void object_kind_define(lua_State *L, enum object_kind kind, const luaL_Reg *metamethods);
/* Offers the names in that table, whose index is not relative. */
struct nearest;
void offer_keys(lua_State *L, int table, struct nearest *nearest);
/* An __index that looks in that table. It raises an error with the nearest name. */
int object_find_method(lua_State *L);

/* A __concat that joins what `tostring` gives. */
int object_concatenate(lua_State *L);

void push_scope(lua_State *L, davit_scope scope);
/* Pushes nil for none. */
void push_actor(lua_State *L, davit_actor actor);
/* Each pushes one, and gives 1 for the binding to return. */
int push_entry(lua_State *L, davit_scope scope, davit_entry entry);
int push_request(lua_State *L, davit_scope scope, davit_request request);

static inline uint64_t light_bits(lua_State *L, int index) {
    return lua_islightuserdata(L, index) ? (uintptr_t)lua_touserdata(L, index) : 0;
}

/* None if the value is something else. */
static inline davit_actor actor_at(lua_State *L, int index) {
    uint64_t bits = light_bits(L, index);
    return (davit_actor){bits & view_bit ? 0 : bits};
}

/* "a number", "an actor" and so on. */
const char *value_description(lua_State *L, int index);

/* These raise an error unless the value is of the sort. `what` names it there. */
_Noreturn void refuse_value(lua_State *L, int index, const char *what, const char *expected);
const char *need_text(lua_State *L, int index, const char *what);
double need_number(lua_State *L, int index, const char *what);
lua_Integer need_integer(lua_State *L, int index, const char *what, lua_Integer least,
                         lua_Integer most);
/* "" gives none. */
davit_name need_name(lua_State *L, davit_scope scope, const char *text, const char *what);
davit_actor need_actor(lua_State *L, int index, const char *what);
davit_actor need_actor_or_nil(lua_State *L, int index, const char *what);
void need_function(lua_State *L, int index, const char *what);
void need_table(lua_State *L, int index, const char *what);
/* The place of a text in a list that ends with NULL. */
int need_choice(lua_State *L, int index, const char *what, const char *const *choices);
/* From one text or an array of them; it pushes what holds the list. */
const char *const *need_names(lua_State *L, int index, const char *what);

/* For a method of a scope: enters the host, and gives the scope at index 1, which is open. */
davit_scope need_self(lua_State *L);

/* Raises an error for a key that is none of `known`. With `has_items`, it may also be an array. */
void options_check(lua_State *L, int index, const char *const *known, bool has_items);
/* These read one key of such a table, and leave its value on the stack. Absent is zero. */
bool option_push(lua_State *L, int index, const char *key);
const char *option_text(lua_State *L, int index, const char *key);
const char *option_needed(lua_State *L, int index, const char *key); /* a text that must be there */
double option_number(lua_State *L, int index, const char *key);
int32_t option_integer(lua_State *L, int index, const char *key);
bool option_flag(lua_State *L, int index, const char *key);
davit_actor option_actor(lua_State *L, int index, const char *key);
const char *const *option_names(lua_State *L, int index, const char *key);
bool option_function(lua_State *L, int index, const char *key);

/* Pushes zeroed memory, which lasts while the stack or a table holds it. */
void *scratch_push(lua_State *L, size_t count, size_t size);

#endif
