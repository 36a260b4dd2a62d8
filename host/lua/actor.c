/* The methods of an actor, which act in the scope of the running callback; and spawning. */
#include "lua/bindings.h"
#include "lua/value.h"

static davit_scope present_scope(lua_State *L) {
    return guard_scope(interpreter_of(L));
}

static davit_actor need_any_self(lua_State *L) {
    davit_actor actor = need_actor(L, 1, "call it with a colon, as in actor:get(...)");
    guard_enter_host(L);
    return actor;
}

static davit_actor need_self_actor(lua_State *L) {
    davit_actor actor = need_any_self(L);
    if (davit_actor_class_name(present_scope(L), actor)) return actor;
    guard_check(L, davit_world_describe(present_scope(L), &(davit_world_info){0}));
    guard_raise(L, DAVIT_STALE,
                "the actor has ended, or is of another world; ask actor:is_alive() first");
}

static int is_alive(lua_State *L) {
    davit_actor actor = need_any_self(L);
    lua_pushboolean(L, davit_actor_is_alive(present_scope(L), actor));
    return 1;
}

static davit_class need_class(lua_State *L, davit_scope scope, const char *name) {
    davit_class class = {0};
    if (name) guard_check(L, davit_class_find(scope, name, &class));
    return class;
}

static int is_a(lua_State *L) {
    davit_actor actor = need_self_actor(L);
    davit_class class = need_class(L, present_scope(L), need_text(L, 2, "class"));
    lua_pushboolean(L, davit_actor_is_a(present_scope(L), actor, class));
    return 1;
}

static int class_name(lua_State *L) {
    davit_actor actor = need_self_actor(L);
    lua_pushstring(L, davit_actor_class_name(present_scope(L), actor));
    return 1;
}

static int get(lua_State *L) {
    davit_actor actor = need_self_actor(L);
    davit_type type = need_type(L, present_scope(L), 2);
    davit_component_get(present_scope(L), actor, type) ? push_component(L, actor, type)
                                                       : lua_pushnil(L);
    return 1;
}

static int set_active(lua_State *L) {
    davit_actor actor = need_self_actor(L);
    davit_type type = need_type(L, present_scope(L), 2);
    if (!lua_isboolean(L, 3)) refuse_value(L, 3, "active", "a boolean");
    guard_check(L, davit_component_activate(present_scope(L), actor, type, lua_toboolean(L, 3)));
    return 0;
}

static int act(lua_State *L, davit_status (*call)(davit_scope scope, davit_actor actor)) {
    davit_actor actor = need_self_actor(L);
    guard_check(L, call(present_scope(L), actor));
    return 0;
}

static int destroy(lua_State *L) {
    return act(L, davit_actor_destroy);
}

static int finish(lua_State *L) {
    return act(L, davit_actor_finish);
}

static int get_relative(lua_State *L, davit_actor (*call)(davit_scope scope, davit_actor actor)) {
    davit_actor actor = need_self_actor(L);
    push_actor(L, call(present_scope(L), actor));
    return 1;
}

static int set_relative(lua_State *L, davit_status (*call)(davit_scope, davit_actor, davit_actor)) {
    davit_actor actor = need_self_actor(L);
    guard_check(L, call(present_scope(L), actor, need_actor_or_nil(L, 2, "the other")));
    return 0;
}

static int owner(lua_State *L) {
    return get_relative(L, davit_owner_get);
}

static int root(lua_State *L) {
    return get_relative(L, davit_root_get);
}

static int set_owner(lua_State *L) {
    return set_relative(L, davit_owner_set);
}

static int set_root(lua_State *L) {
    return set_relative(L, davit_root_set);
}

static int has_word(lua_State *L, bool (*holds)(davit_scope, davit_actor, const char *)) {
    davit_actor actor = need_self_actor(L);
    lua_pushboolean(L, holds(present_scope(L), actor, need_text(L, 2, "name")));
    return 1;
}

static int has_fact(lua_State *L) {
    return has_word(L, davit_fact_holds);
}

static int has_tag(lua_State *L) {
    return has_word(L, davit_tag_holds);
}

const luaL_Reg actor_methods[] = {{"is_alive", is_alive},
                                  {"is_a", is_a},
                                  {"class", class_name},
                                  {"get", get},
                                  {"set_active", set_active},
                                  {"destroy", destroy},
                                  {"finish", finish},
                                  {"owner", owner},
                                  {"root", root},
                                  {"set_owner", set_owner},
                                  {"set_root", set_root},
                                  {"has_fact", has_fact},
                                  {"has_tag", has_tag},
                                  {0}};

static int spawn(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_spawn_desc desc = {.of = need_class(L, scope, need_text(L, 2, "class"))};
    davit_actor actor;
    if (!lua_isnoneornil(L, 3)) {
        options_check(L, 3, DAVIT_NAMES("components", "owner", "root", "own_root", "deferred"),
                      false);
        desc.owner = option_actor(L, 3, "owner");
        desc.root = option_actor(L, 3, "root");
        if (option_flag(L, 3, "own_root")) desc.flags |= DAVIT_SPAWN_OWN_ROOT;
        if (option_flag(L, 3, "deferred")) desc.flags |= DAVIT_SPAWN_DEFERRED;
        desc.components = option_values(L, 3, "components");
    }
    guard_check(L, davit_actor_spawn(scope, desc, &actor));
    push_actor(L, actor);
    return 1;
}

static int query(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_query_desc desc = {0};
    size_t count;
    if (!lua_isnoneornil(L, 2)) {
        options_check(L, 2, DAVIT_NAMES("class", "with", "tag", "root"), false);
        desc.of = need_class(L, scope, option_text(L, 2, "class"));
        if (option_push(L, 2, "with")) desc.with = need_type(L, scope, -1);
        desc.tag = option_text(L, 2, "tag");
        desc.root = option_actor(L, 2, "root");
    }
    guard_check(L, davit_actor_query(scope, desc, NULL, 0, &count));
    guard_charge(L, count);
    davit_actor *actors = scratch_push(L, count, sizeof *actors);
    guard_check(L, davit_actor_query(scope, desc, actors, count, &count));
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_actor(L, actors[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

const luaL_Reg spawn_methods[] = {{"spawn", spawn}, {"query", query}, {0}};
