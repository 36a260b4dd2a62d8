/* Scopes and entries, as a script holds them. */
#include "lua/bindings.h"
#include "lua/callback.h"
#include "lua/state.h"

#include <string.h>

static int push_checked(lua_State *L, davit_status status, const davit_scope *scope) {
    guard_check(L, status);
    push_scope(L, *scope);
    return 1;
}

static int open_scope(lua_State *L) {
    davit_scope scope = need_self(L);
    const char *label = lua_isnoneornil(L, 2) ? NULL : need_text(L, 2, "label");
    return push_checked(L, davit_scope_open(scope, label, &scope), &scope);
}

static int open_link(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_actor first = need_actor(L, 2, "first"), second = need_actor(L, 3, "second");
    return push_checked(L, davit_link_open(scope, first, second, &scope), &scope);
}

static int scope_for_actor(lua_State *L) {
    davit_scope scope = need_self(L);
    return push_checked(L, davit_actor_scope(scope, need_actor(L, 2, "actor"), &scope), &scope);
}

static int scope_of_feature(lua_State *L) {
    davit_scope scope = need_self(L);
    return push_checked(L, davit_feature_scope(scope, &scope), &scope);
}

static int close_scope(lua_State *L) {
    guard_check(L, davit_scope_close(need_self(L)));
    return 0;
}

static davit_scope need_any_scope(lua_State *L) {
    const struct scope_object *self = object_at(L, 1, OBJECT_SCOPE);
    return self ? guard_scope_meant(interpreter_of(L), self->scope) : need_self(L);
}

static int is_open(lua_State *L) {
    lua_pushboolean(L, davit_scope_is_open(need_any_scope(L)));
    return 1;
}

static int write_log(lua_State *L) {
    static const char *const levels[] = {"debug", "info", "warning", "error", NULL};
    davit_scope scope = need_any_scope(L);
    int level = lua_isnoneornil(L, 3) ? DAVIT_LOG_INFO : need_choice(L, 3, "level", levels);
    if (!lua_isstring(L, 2)) refuse_value(L, 2, "text", "a string");
    guard_charge(L, LOG_COST);
    struct interpreter *it = guard_enter_host(L);
    davit_log(davit_scope_is_open(scope) ? scope : it->home, (davit_log_level)level, "%s",
              lua_tostring(L, 2));
    return 0;
}

static void call_undo(lua_State *L, void *anchor) {
    anchor_push(L, anchor);
    lua_call(L, 0, 0);
}

static void on_undo(void *data) {
    struct anchor *anchor = data;
    (void)guard_call(anchor->it, anchor->scope, CALL_ENDING, call_undo, anchor);
    anchor_drop(anchor);
}

static int add_undo(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_entry entry;
    need_function(L, 2, "undo");
    guard_check(L, davit_undo_add(scope, "Lua", on_undo, anchor_add(L, 2, scope), &entry));
    return push_entry(L, scope, entry);
}

static int index_scope(lua_State *L) {
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    if (strcmp(key, "state") != 0) return object_find_method(L);
    davit_scope scope = need_any_scope(L);
    struct interpreter *it = guard_enter_host(L);
    state_push(L, davit_scope_is_open(scope) ? scope : guard_scope(it));
    return 1;
}

static int refuse_write(lua_State *L) {
    guard_raise(L, DAVIT_INVALID, "%s cannot be written to; keep values inside scope.state",
                value_description(L, 1));
}

static int scopes_equal(lua_State *L) {
    const struct scope_object *a = object_at(L, 1, OBJECT_SCOPE),
                              *b = object_at(L, 2, OBJECT_SCOPE);
    lua_pushboolean(L, a && b && a->scope.table == b->scope.table && a->scope.id == b->scope.id);
    return 1;
}

static int describe(lua_State *L) {
    luaL_getmetafield(L, 1, "__name");
    return 1;
}

static const struct entry_object *need_entry(lua_State *L) {
    const struct entry_object *self = object_at(L, 1, OBJECT_ENTRY);
    if (!self) refuse_value(L, 1, "call it with a colon, as in entry:release()", "an entry");
    guard_enter_host(L);
    return self;
}

static int release(lua_State *L) {
    const struct entry_object *self = need_entry(L);
    guard_check(L, self->is_request ? davit_request_release(self->scope, (davit_request){self->id})
                                    : davit_entry_release(self->scope, (davit_entry){self->id}));
    return 0;
}

static int is_held(lua_State *L) {
    lua_pushboolean(L, davit_script_holds(interpreter_of(L)->home, need_entry(L)->id));
    return 1;
}

void scopes_define(lua_State *L) {
    static const luaL_Reg own[] = {{"open", open_scope},
                                   {"link", open_link},
                                   {"for_actor", scope_for_actor},
                                   {"feature", scope_of_feature},
                                   {"close", close_scope},
                                   {"is_open", is_open},
                                   {"log", write_log},
                                   {"undo", add_undo},
                                   {0}};
    static const luaL_Reg *const lists[] = {
        own,           connection_methods, definition_methods, event_methods, function_methods,
        init_methods,  request_methods,    spawn_methods,      task_methods,  tick_methods,
        timer_methods, world_methods};
    static const luaL_Reg of_scope[] = {{"__index", index_scope},
                                        {"__newindex", refuse_write},
                                        {"__eq", scopes_equal},
                                        {"__tostring", describe},
                                        {0}};
    static const luaL_Reg entry_methods[] = {{"release", release}, {"is_held", is_held}, {0}};
    static const luaL_Reg of_entry[] = {{"__index", object_find_method},
                                        {"__newindex", refuse_write},
                                        {"__tostring", describe},
                                        {0}};
    lua_newtable(L);
    for (size_t i = 0; i < sizeof lists / sizeof(void *); i++) luaL_setfuncs(L, lists[i], 0);
    object_kind_define(L, OBJECT_SCOPE, of_scope);
    lua_newtable(L);
    luaL_setfuncs(L, entry_methods, 0);
    object_kind_define(L, OBJECT_ENTRY, of_entry);
}
