#include "lua/callback.h"

#include "lua/object.h"

enum { FEW_CALLBACKS = 64 };

static lua_Integer number_of(const void *user) {
    return (lua_Integer)(uintptr_t)user;
}

/* Takes the value from the stack. */
static void put(lua_State *L, enum registry_table table, lua_Integer number) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, table);
    lua_insert(L, -2);
    lua_rawseti(L, -2, number);
    lua_pop(L, 1);
}

static void drop(lua_State *L, lua_Integer number) {
    lua_pushnil(L);
    put(L, CALLBACKS, number);
    lua_pushnil(L);
    put(L, CALLBACK_ENTRIES, number);
    interpreter_of(L)->callback_count--;
}

void callbacks_sweep(lua_State *L) {
    struct interpreter *it = interpreter_of(L);
    if (!lua_checkstack(L, 6)) return;
    lua_rawgeti(L, LUA_REGISTRYINDEX, CALLBACK_ENTRIES);
    for (lua_pushnil(L); lua_istable(L, -2) && lua_next(L, -2);) {
        uint64_t entry = (uint64_t)lua_tointeger(L, -1);
        lua_pop(L, 1);
        if (entry && !davit_script_holds(it->home, entry)) drop(L, lua_tointeger(L, -1));
    }
    lua_pop(L, 1);
    it->callbacks_to_sweep_at = 2 * it->callback_count + FEW_CALLBACKS;
}

/* Its entry is 0 until it is confirmed, so that confirming needs no memory. */
void *callback_add(lua_State *L, int index) {
    struct interpreter *it = interpreter_of(L);
    if (it->callback_count >= it->callbacks_to_sweep_at) callbacks_sweep(L);
    lua_pushvalue(L, index);
    put(L, CALLBACKS, ++it->last_callback);
    lua_pushinteger(L, 0);
    put(L, CALLBACK_ENTRIES, it->last_callback);
    it->callback_count++;
    return (void *)(uintptr_t)it->last_callback; /* NOLINT(performance-no-int-to-ptr) */
}

void callback_confirm(lua_State *L, void *user, davit_status status, uint64_t entry) {
    if (status || !entry) {
        drop(L, number_of(user));
    } else {
        lua_pushinteger(L, (lua_Integer)entry);
        put(L, CALLBACK_ENTRIES, number_of(user));
    }
    guard_check(L, status);
}

void callback_drop(lua_State *L, void *user) {
    drop(L, number_of(user));
}

struct run {
    void *user;
    call_body *body;
    void *context;
};

static void run_with_value(lua_State *L, void *context) {
    const struct run *run = context;
    lua_rawgeti(L, LUA_REGISTRYINDEX, CALLBACKS);
    lua_rawgeti(L, 1, number_of(run->user));
    lua_replace(L, 1);
    if (!lua_isnil(L, 1)) run->body(L, run->context);
}

davit_status callback_run(davit_scope scope, void *user, enum call_kind kind, call_body *body,
                          void *context) {
    struct interpreter *it = davit_script_find(scope, NULL);
    return it ? guard_call(it, scope, kind, run_with_value, &(struct run){user, body, context})
              : DAVIT_OK;
}

void call_with_scope(lua_State *L, void *actor) {
    push_scope(L, interpreter_of(L)->now.scope);
    if (actor) push_actor(L, *(davit_actor *)actor);
    lua_call(L, actor ? 2 : 1, 0);
}

void callback_with_scope(davit_scope scope, void *user) {
    (void)callback_run(scope, user, CALL_PLAY, call_with_scope, NULL);
}

void callback_with_actor(davit_scope scope, davit_actor actor, void *user) {
    (void)callback_run(scope, user, CALL_PLAY, call_with_scope, &actor);
}

struct anchor *anchor_add(lua_State *L, int index, davit_scope scope) {
    index = lua_absindex(L, index);
    struct anchor *anchor = lua_newuserdatauv(L, sizeof *anchor, 1);
    *anchor = (struct anchor){.it = interpreter_of(L), .scope = scope};
    lua_pushvalue(L, index);
    lua_setiuservalue(L, -2, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, anchor);
    return anchor;
}

void anchor_push(lua_State *L, const struct anchor *anchor) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, anchor);
    lua_getiuservalue(L, -1, 1);
    lua_remove(L, -2);
}

void anchor_drop(void *anchor) {
    lua_State *L = ((struct anchor *)anchor)->it->main;
    if (!lua_checkstack(L, 1)) return;
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, anchor);
}
