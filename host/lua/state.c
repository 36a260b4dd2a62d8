#include "lua/state.h"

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
