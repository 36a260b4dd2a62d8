/* Reading and writing the fields of components by name.
 *
 * A script holds a component as a *reference*, which names an actor and a type; or, in a tick, as a
 * *view*. That is a light userdata with a number that is never used again, so it takes no memory,
 * and cannot come to mean another actor's. Neither holds an address. A tick notes where
 * its numbers lie, and asks the host again after each call that could have changed that. */
#include "lua/bindings.h"
#include "lua/value.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { SHORT_STRING = 40 }; /* Lua has only one copy of a string up to this length */

struct reference {
    struct object object;
    davit_actor actor;
    davit_type type;
};

/* TYPES has a table for each type's handle: its name at 0, and the fields that have been found. */
davit_type need_type(lua_State *L, davit_scope scope, int index) {
    davit_type type;
    index = lua_absindex(L, index);
    guard_check(L, davit_type_find(scope, need_text(L, index, "type"), 0, &type));
    lua_rawgeti(L, LUA_REGISTRYINDEX, TYPES);
    if (lua_rawgeti(L, -1, (lua_Integer)type.id) == LUA_TNIL) {
        lua_newtable(L);
        lua_pushvalue(L, index);
        lua_rawseti(L, -2, 0);
        lua_rawseti(L, -3, (lua_Integer)type.id);
    }
    lua_pop(L, 2);
    return type;
}

void push_component(lua_State *L, davit_actor actor, davit_type type) {
    struct reference *made = object_push(L, OBJECT_COMPONENT, sizeof *made);
    made->actor = actor;
    made->type = type;
}

/* Pushes its table, and its name. */
static const char *type_push(lua_State *L, davit_type type) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, TYPES);
    lua_rawgeti(L, -1, (lua_Integer)type.id);
    lua_rawgeti(L, -1, 0);
    return lua_tostring(L, -1);
}

static davit_field find_field(lua_State *L, davit_type type, struct known_field *known) {
    const char *key = need_text(L, 2, "the name of a field");
    const int top = lua_gettop(L), fields = top + 2;
    const char *type_name = type_push(L, type);
    lua_getfield(L, fields, key);
    davit_field field = {(uint64_t)lua_tointeger(L, -1)};
    if (!field.id) {
        const char *path = lua_pushfstring(L, "%s.%s", type_name, key);
        guard_check(L, davit_field_find(guard_scope(guard_enter_host(L)), path, &field));
        lua_pushinteger(L, (lua_Integer)field.id);
        lua_setfield(L, fields, key);
    }
    lua_settop(L, top);
    if (strlen(key) <= SHORT_STRING)
        *known = (struct known_field){lua_topointer(L, 2), type, field};
    return field;
}

/* The one whose name is at index 2. */
static davit_field field_of(lua_State *L, struct interpreter *it, davit_type type) {
    const void *name = lua_topointer(L, 2);
    struct known_field *known = &it->known_fields[((uintptr_t)name / 16 + type.id) % KNOWN_FIELDS];
    return known->name == name && known->type.id == type.id ? known->field
                                                            : find_field(L, type, known);
}

static int read_field(lua_State *L, davit_actor actor, davit_type type) {
    struct interpreter *it = interpreter_of(L);
    davit_value value;
    davit_status status = davit_field_get(guard_scope(it), actor, field_of(L, it, type), &value);
    if (status) guard_check(L, status);
    /* As it would be after a load. */
    if (value.kind == DAVIT_KIND_ACTOR && !davit_script_rank(it->home, value.as.actor))
        value.as.actor = DAVIT_NO_ACTOR;
    push_value(L, &value);
    return 1;
}

/* Lua's integers are signed, so one below zero is how it has a large u64. */
static davit_status write_uncommon(lua_State *L, davit_actor actor, davit_field field,
                                   davit_value value) {
    const davit_scope scope = guard_scope(interpreter_of(L));
    davit_value old;
    DAVIT_TRY(davit_field_get(scope, actor, field, &old));
    if (lua_isinteger(L, 3) && old.kind == DAVIT_KIND_U64)
        value = davit_value_u64(NULL, (uint64_t)lua_tointeger(L, 3));
    if (lua_isnil(L, 3) && old.kind != DAVIT_KIND_ACTOR) refuse_value(L, 3, old.key, "a value");
    if (lua_istable(L, 3) && old.kind != DAVIT_KIND_LIST && old.kind != DAVIT_KIND_TEXT)
        guard_raise(L, DAVIT_WRONG_TYPE,
                    "%s is no list, and takes no table; a vector is made by davit.vec()", old.key);
    return davit_field_set(scope, actor, field, value);
}

static int write_field(lua_State *L, davit_actor actor, davit_type type) {
    struct interpreter *it = interpreter_of(L);
    const davit_field field = field_of(L, it, type);
    davit_value value;
    if (!plain_value_at(L, 3, &value)) value = need_value(L, 3, lua_tostring(L, 2));
    bool is_common =
        value.kind == DAVIT_KIND_F64 || (value.kind == DAVIT_KIND_I32 && value.as.i32 >= 0);
    guard_expect_changes(it, L);
    davit_status status = is_common ? davit_field_set(guard_scope(it), actor, field, value)
                                    : write_uncommon(L, actor, field, value);
    if (status) guard_check(L, status);
    return 0;
}

static const struct reference *need_reference(lua_State *L) {
    const struct reference *self = object_at(L, 1, OBJECT_COMPONENT);
    if (!self) refuse_value(L, 1, "its first argument", "a component");
    return self;
}

static int read_reference(lua_State *L) {
    const struct reference *self = need_reference(L);
    return read_field(L, self->actor, self->type);
}

static int write_reference(lua_State *L) {
    const struct reference *self = need_reference(L);
    return write_field(L, self->actor, self->type);
}

static int describe_reference(lua_State *L) {
    type_push(L, need_reference(L)->type);
    return 1;
}

static int references_equal(lua_State *L) {
    const struct reference *a = object_at(L, 1, OBJECT_COMPONENT),
                           *b = object_at(L, 2, OBJECT_COMPONENT);
    lua_pushboolean(L, a && b && a->actor.id == b->actor.id && a->type.id == b->type.id);
    return 1;
}

_Noreturn static void refuse_old_view(lua_State *L) {
    guard_raise(L, DAVIT_STALE,
                "a component that a tick gives lasts only for that call; keep the actor, or what "
                "actor:get() gives");
}

static const davit_field_place *place_anew(lua_State *L, struct interpreter *it, uint64_t column) {
    struct viewed *viewed = &it->viewed;
    const davit_field field = field_of(L, it, viewed->types[column]);
    if (viewed->placed_count == MOST_PLACED || lua_rawlen(L, 2) > SHORT_STRING) return NULL;
    struct placed_field *placed = &viewed->placed[viewed->placed_count];
    guard_check(L, davit_script_locate(guard_scope(it), viewed->actor, field, &placed->place));
    placed->name = lua_topointer(L, 2);
    placed->column = column;
    placed->place.bytes = (char *)placed->place.bytes - viewed->index * placed->place.stride;
    viewed->placed_count++;
    return &placed->place;
}

/* Of the field whose name is at index 2; or NULL, if there is no room to note it. */
static inline const davit_field_place *place_of(lua_State *L, struct interpreter *it,
                                                uint64_t column) {
    const void *name = lua_topointer(L, 2);
    const struct placed_field *end = it->viewed.placed + it->viewed.placed_count;
    for (const struct placed_field *placed = it->viewed.placed; placed < end; placed++) {
        if (placed->name == name && placed->column == column) return &placed->place;
    }
    return place_anew(L, it, column);
}

static inline void *bytes_at(const struct interpreter *it, const davit_field_place *place) {
    return (char *)place->bytes + it->viewed.index * place->stride;
}

/* These two give false for what has to go through the host. */
static inline bool read_in_place(lua_State *L, davit_kind kind, const void *bytes) {
    davit_value value;
    if (kind == DAVIT_KIND_F32)
        lua_pushnumber(L, (double)*(float *)memcpy(&value.as.f32, bytes, sizeof(float)));
    else if (kind == DAVIT_KIND_F64)
        lua_pushnumber(L, *(double *)memcpy(&value.as.f64, bytes, sizeof(double)));
    else if (kind == DAVIT_KIND_I32)
        lua_pushinteger(L, *(int32_t *)memcpy(&value.as.i32, bytes, sizeof(int32_t)));
    else
        return false;
    return true;
}

static inline bool write_in_place(lua_State *L, davit_kind kind, void *bytes) {
    if (lua_type(L, 3) != LUA_TNUMBER) return false;
    const double number = lua_tonumber(L, 3);
    if (kind == DAVIT_KIND_F32 && fabs(number) <= (double)FLT_MAX)
        memcpy(bytes, &(float){(float)number}, sizeof(float));
    else if (kind == DAVIT_KIND_F64 && fabs(number) <= 0x1p52)
        memcpy(bytes, &number, sizeof number);
    else if (kind == DAVIT_KIND_I32 && fabs(number) <= INT32_MAX && number == (int32_t)number)
        memcpy(bytes, &(int32_t){(int32_t)number}, sizeof(int32_t));
    else
        return false;
    return true;
}

static int read_light(lua_State *L) {
    struct interpreter *it = interpreter_of(L);
    const uint64_t bits = (uintptr_t)lua_touserdata(L, 1), column = bits % DAVIT_TICK_COLUMNS;
    if (bits - column != it->viewed.view) {
        if (bits & view_bit) refuse_old_view(L);
        return object_find_method(L);
    }
    const davit_field_place *place = place_of(L, it, column);
    if (place && read_in_place(L, place->kind, bytes_at(it, place))) return 1;
    return read_field(L, it->viewed.actor, it->viewed.types[column]);
}

static int write_light(lua_State *L) {
    struct interpreter *it = interpreter_of(L);
    const uint64_t bits = (uintptr_t)lua_touserdata(L, 1), column = bits % DAVIT_TICK_COLUMNS;
    if (bits - column != it->viewed.view) {
        if (bits & view_bit) refuse_old_view(L);
        guard_raise(L, DAVIT_INVALID,
                    "an actor cannot be written to; set a field of what actor:get() gives");
    }
    const davit_field_place *place = place_of(L, it, column);
    if (place && place->is_plain && write_in_place(L, place->kind, bytes_at(it, place))) return 0;
    return write_field(L, it->viewed.actor, it->viewed.types[column]);
}

/* An actor's handle would differ after a load, so it shows its place among those of its class. */
static int describe_light(lua_State *L) {
    struct interpreter *it = guard_enter_host(L);
    const davit_actor actor = actor_at(L, 1);
    const char *class = davit_actor_class_name(guard_scope(it), actor);
    if (class)
        lua_pushfstring(L, "%s#%I", class,
                        (lua_Integer)(uint32_t)davit_script_rank(guard_scope(it), actor) + 1);
    else
        lua_pushstring(L, actor.id ? "an actor that has ended" : "component");
    return 1;
}

void fields_define(lua_State *L) {
    static const luaL_Reg of_light[] = {{"__index", read_light},
                                        {"__newindex", write_light},
                                        {"__tostring", describe_light},
                                        {"__concat", object_concatenate},
                                        {0}};
    static const luaL_Reg of_reference[] = {{"__index", read_reference},
                                            {"__newindex", write_reference},
                                            {"__eq", references_equal},
                                            {"__tostring", describe_reference},
                                            {0}};
    lua_newtable(L);
    luaL_setfuncs(L, actor_methods, 0);
    object_kind_define(L, OBJECT_LIGHT, of_light);
    lua_newtable(L);
    object_kind_define(L, OBJECT_COMPONENT, of_reference);
}
